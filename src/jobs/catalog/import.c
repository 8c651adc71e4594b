#include "catalog/import.h"

#include <string.h>

#include "base/bytes.h"
#include "base/charset.h"
#include "base/limits.h"
#include "base/platform.h"
#include "base/regex.h"
#include "base/text.h"
#include "catalog/relocate.h"
#include "catalog/webrecipe.h"
#include "extract/validate.h"
#include "learn/listing.h"
#include "store/captures.h"
#include "store/sites.h"
#include "template/fill.h"
#include "traffic/curl.h"
#include "traffic/har.h"

#define FORMATS "a HAR file, a \"Copy as cURL\" command, a site's spec or a webrecipe plan"
#define OTHER_COPY_FORMATS "\\bInvoke-(WebRequest|RestMethod)\\b|^\\s*(await )?fetch\\("

static ScJson *keep_capture(ScStore *store, ScCapture *capture, const ScImport *import,
                            GError **error)
{
    if (import->base_url) {
        sc_fail(error, SC_ERROR_INPUT, "--base moves a spec, and this is captured traffic");
        sc_advise(error, "leave out --base");
        return NULL;
    }
    sc_json_merge(capture->examples, import->examples);

    g_autofree char *id = sc_captures_save(store, capture, error);

    return id ? sc_capture_listing(capture, id, &(ScWanted){.examples = capture->examples},
                                   import->outline)
              : NULL;
}

static bool check_operations(const ScSite *site, GError **error)
{
    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *operation = site->operations->pdata[i];

        if (!sc_operation_validate_recipes(operation, error) ||
            !sc_template_check(operation, error)) {
            g_prefix_error(error, "operation \"%s\": ", operation->name);
            return false;
        }
    }
    return true;
}

static ScJson *install(ScStore *store, ScSite *site, const ScImport *import, GError **error)
{
    if (!sc_site_name_check(site->name, error) || !check_operations(site, error) ||
        (import->base_url && !sc_site_move_whole(site, import->base_url, error)) ||
        !sc_sites_install(store, site, error))
        return NULL;

    ScJson *result = sc_json_new_object();
    g_autofree char *name = g_ascii_strdown(site->name, -1);

    sc_json_set_string(result, "site", name);

    ScJson *names = sc_json_set_array(result, "operations");

    for (guint i = 0; i < site->operations->len; i++)
        sc_json_append_string(names, ((const ScOperation *)site->operations->pdata[i])->name);
    sc_json_set_printf(result, "next", "run `sitecall ops %s` to see how to call them", name);
    return result;
}

/* Returns the text of a file that may accompany the imported one, or NULL if it cannot be read. */
static char *read_neighbour(const char *path)
{
    g_autoptr(GBytes) bytes = sc_file_read(path, SC_MAX_SPEC_BYTES, NULL);
    g_autoptr(GBytes) decoded = bytes ? sc_charset_decode(bytes, NULL) : NULL;
    size_t length;
    const char *text = sc_bytes_data(decoded, &length);

    return decoded ? g_strndup(text, length) : NULL;
}

static char *without_extension(const char *path)
{
    return g_strndup(path, strlen(path) - (g_str_has_suffix(path, ".json") ? strlen(".json") : 0));
}

/* An operation of api-anything's may be a shell command in place of a request. sitecall runs none,
 * so this takes them out of the spec, and returns their names. */
static ScJson *take_out_commands(ScJson *spec)
{
    g_autoptr(ScJson) all = sc_json_ref(sc_json_get(spec, "operations"));
    ScJson *names = sc_json_new_array();
    ScJson *kept = sc_json_is(all, SC_JSON_ARRAY) ? sc_json_set_array(spec, "operations") : NULL;

    for (size_t i = 0; kept && i < sc_json_length(all); i++) {
        const ScJson *operation = sc_json_at(all, i);

        if (sc_json_get(operation, "local") && !sc_json_get(operation, "request"))
            sc_json_append(names, sc_json_get(operation, "name"));
        else
            sc_json_append(kept, operation);
    }
    return names;
}

static ScJson *import_spec(ScStore *store, const ScJson *json, const ScImport *import,
                           GError **error)
{
    g_autoptr(ScJson) spec = sc_json_copy(json);
    g_autoptr(ScJson) commands = take_out_commands(spec);
    g_autoptr(ScSite) site = sc_site_from_json(sc_json_length(commands) ? spec : json, error);
    const char *name = import->name;

    if (!site)
        return NULL;
    if (name) {
        g_free(site->name);
        site->name = g_strdup(name);
    }

    g_autoptr(ScJson) result = install(store, site, import, error);
    g_autofree char *stem = without_extension(import->file);
    g_autofree char *notes_path = g_strconcat(stem, ".md", NULL);
    bool has_neighbours = !sc_text_equal(import->file, "-");
    g_autofree char *notes = result && has_neighbours ? read_neighbour(notes_path) : NULL;

    if (notes && !sc_sites_offer_notes(store, site->name, notes, error))
        return NULL;
    if (result && sc_json_length(commands) > 0) {
        sc_json_set(result, "leftOut", commands);
        sc_json_set_string(
            result, "reason",
            "the operations left out are shell commands, which sitecall does not run");
    }
    return g_steal_pointer(&result);
}

/* webrecipe keeps a plan in plans/SITE/OP.json, and records under recipes/ whether the plain HTML
 * held the rows. */
static bool plan_needs_browser(const char *folder, const char *site, const char *name)
{
    g_autofree char *recipe_path =
        g_strdup_printf("%s/../../recipes/%s/%s.yaml", folder, site, name);
    g_autofree char *failure_path =
        g_strdup_printf("%s/../../recipes/%s/%s.failure.json", folder, site, name);
    g_autofree char *recipe = read_neighbour(recipe_path);

    return recipe ? !strstr(recipe, "http-html") : g_file_test(failure_path, G_FILE_TEST_EXISTS);
}

static ScJson *import_plan(ScStore *store, const ScJson *plan, const ScImport *import,
                           GError **error)
{
    const char *file = import->file, *task = import->name;
    g_autofree char *path = g_canonicalize_filename(file, NULL);
    g_autofree char *stem = without_extension(path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *own_site = g_path_get_basename(folder);
    g_autofree char *own_name = g_path_get_basename(stem);
    g_auto(GStrv) given = g_strsplit(task ? task : "", "/", 2);
    bool is_named = task ? g_strv_length(given) == 2 : !sc_text_equal(file, "-");

    if (!is_named) {
        sc_fail(error, SC_ERROR_INPUT, "a plan does not hold its own name");
        sc_advise(error, "name it with --as SITE/OP");
        return NULL;
    }

    const char *name = task ? given[1] : own_name;

    if (!sc_operation_name_check(name, error))
        return NULL;

    bool rendered = plan_needs_browser(folder, own_site, own_name);
    ScOperation *operation = sc_webrecipe_plan_read(plan, name, rendered, error);

    if (!operation)
        return NULL;

    g_autoptr(ScSite) site = sc_site_new();

    site->name = g_strdup(task ? given[0] : own_site);
    site->base_url = sc_url_origin(operation->request->url);
    g_ptr_array_add(site->operations, operation);
    return install(store, site, import, error);
}

static ScJson *refuse_foreign(const char *what, GError **error)
{
    sc_fail(error, SC_ERROR_INPUT, "%s", what);
    sc_advise(error, "give " FORMATS);
    return NULL;
}

/* The capture grows as large as the file, which can shrink meanwhile. */
static void discard_text(size_t start, size_t end, void *text)
{
    sc_platform_discard((char *)sc_bytes_data(text, NULL) + start, end - start);
}

/* Only a HAR file may have bad bytes: some tools write binary answers into it as they came. */
static ScJson *import_json(ScStore *store, GBytes *bytes, GBytes *text, const ScImport *import,
                           ScCapture **capture, GError **error)
{
    g_autoptr(ScJson) json = sc_json_parse_bytes(text, error);

    if (!json) {
        sc_advise(error, "it is not whole, strict JSON: correct it there, or export it again");
        return NULL;
    }
    if (sc_har_recognise(json)) {
        *capture = sc_har_read(json, sc_clock_now(), discard_text, text, error);
        return NULL;
    }
    if (!sc_charset_check(bytes, error))
        return NULL;
    if (sc_webrecipe_plan_recognise(json))
        return import_plan(store, json, import, error);
    if (sc_json_get(json, "baseUrl") || sc_json_get(json, "operations"))
        return import_spec(store, json, import, error);
    return refuse_foreign("line 1: this JSON has no log, baseUrl or urlTemplate at its top", error);
}

/* What is pasted from a chat or a README often comes in a code fence. Its first line stays, empty,
 * so that positions in messages are still right. */
static GBytes *without_fence(GBytes *text)
{
    g_autoptr(ScRegex) fence = sc_regex_new("^\\s*```\\w*[ \\t\\r]*(\\n[^]*)```\\s*$", NULL);
    size_t length;
    const char *data = sc_bytes_data(text, &length);
    ScRegexMatch match;

    if (!sc_regex_search(fence, data, length, 0, &match, NULL) || !match.found)
        return g_bytes_ref(text);
    return g_bytes_new_from_bytes(text, match.group_start, match.group_end - match.group_start);
}

/* Traffic gives no result yet: it sets `capture`, which is kept once the file's memory is free. */
static ScJson *import_text(ScStore *store, GBytes *bytes, const ScImport *import,
                           ScCapture **capture, GError **error)
{
    g_autoptr(GBytes) decoded = sc_charset_decode(bytes, NULL);
    g_autoptr(GBytes) text = without_fence(decoded);
    size_t length;
    const char *data = sc_bytes_data(text, &length);

    if (sc_regex_occurs("^\\s*[{\\[]", data, (gssize)length))
        return import_json(store, bytes, text, import, capture, error);
    if (memchr(data, '\0', length))
        return refuse_foreign("it is not text; an archive has to be unpacked first", error);

    g_autofree char *command = g_strstrip(g_strndup(data, length));

    if (!*command)
        return refuse_foreign("it is empty", error);
    if (!sc_curl_recognise(command))
        return refuse_foreign(sc_regex_occurs(OTHER_COPY_FORMATS, command, -1)
                                  ? "it was copied as PowerShell or as fetch, not as cURL"
                                  : "line 1: it starts neither JSON nor a curl command",
                              error);

    g_autofree char *whole = g_strndup(data, length);

    if (sc_charset_check(bytes, error))
        *capture = sc_curl_read(whole, sc_clock_now(), error);
    return NULL;
}

ScJson *sc_import(ScRuntime *runtime, const ScImport *import, GError **error)
{
    const char *file = import->file;
    g_autoptr(GBytes) bytes = sc_file_read(file, SC_MAX_CAPTURE_BYTES, error);
    ScStore *store = bytes ? sc_runtime_store(runtime, error) : NULL;

    if (!store)
        return NULL;

    g_autoptr(ScCapture) capture = NULL;
    ScJson *result = import_text(store, bytes, import, &capture, error);

    g_clear_pointer(&bytes, g_bytes_unref);
    if (capture)
        result = keep_capture(store, capture, import, error);
    if (!result) {
        g_prefix_error(error, "%s: ", sc_text_equal(file, "-") ? "standard input" : file);
        if (error && !sc_error_advice(*error))
            sc_advise(error, "correct that, and import it again");
    }
    return result;
}
