/* Lists the scripts that a page or a script names, including those that it loads on demand. */
#include <string.h>

#include "base/bytes.h"
#include "base/names.h"
#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "html/document.h"
#include "html/selector.h"
#include "infer/heal.h"

#define MAX_SCRIPTS 512

#define SCRIPT_LINKS \
    "link[rel~=modulepreload][href], link[as=script][href], link[rel~=prefetch][href$='.js']"
#define NAMED_SCRIPT "(?<![+\\w])[\"'`]([\\w@:./~-]*\\w\\.m?js(?:\\?[\\w=.&-]*)?)[\"'`]"
#define PUBLIC_PATH "\\.p\\s*=\\s*\"([^\"]*/)\""

/* Bundlers build a chunk's name from tables: "js/" + ({7:"list"}[e] || e) + "." + {7:"a1f"}[e] +
 * ".js" */
#define STRING "\"[^\"\\\\]*+\""
#define TABLE "\\{(?:\\s*(?:[\\w$]++|" STRING ")\\s*:\\s*" STRING "\\s*,?)++\\s*\\}"
#define TERM "(?:" STRING "|\\(*+" TABLE "\\)?\\[[\\w$]+\\](?:\\s*\\|\\|\\s*[\\w$]+\\))?|[\\w$]++)"
#define CHUNK_NAME "(?=[\"({])(?:" TERM "\\s*\\+\\s*){1,8}\"[^\"\\\\]*\\.m?js\""
#define ENTRY "(?:[\\w$]+|" STRING ")\\s*:\\s*" STRING

typedef struct {
    const char *url;
    char *public_path;
    GPtrArray *found;
} Scan;

/* Returns the text of each match, or of its group 1 if it has one. */
static GPtrArray *find_all(const char *pattern, const char *text, size_t length)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(ScRegex) regex = sc_regex_new(pattern, NULL);
    ScRegexMatch match = {0};

    while (texts->len < MAX_SCRIPTS &&
           sc_regex_search(regex, text, length, match.end, &match, NULL) && match.found)
        g_ptr_array_add(texts,
                        g_strndup(text + match.group_start, match.group_end - match.group_start));
    return texts;
}

/* Returns the address that the name is relative to. A bare name such as assets/list.js starts at
 * the bundle's root, wherever the script that names it lies. */
static char *base_for(const Scan *scan, const char *name)
{
    if (*name == '.' || *name == '/')
        return g_strdup(scan->url);
    if (scan->public_path)
        return sc_url_resolve(scan->url, scan->public_path);

    g_autofree char *folder = g_strdup_printf("/%.*s/", (int)strcspn(name, "/"), name);
    const char *root = strchr(name, '/') ? strstr(scan->url, folder) : NULL;

    return root ? g_strndup(scan->url, (size_t)(root - scan->url) + 1) : g_strdup(scan->url);
}

static void add_address(Scan *scan, const char *url)
{
    g_autofree char *origin = url ? sc_url_origin(url) : NULL;

    if (origin && scan->found->len < MAX_SCRIPTS)
        sc_names_add(scan->found, url);
}

static void add_name(Scan *scan, const char *name)
{
    g_autofree char *base = base_for(scan, name);
    g_autofree char *url = base ? sc_url_resolve(base, name) : NULL;

    add_address(scan, url);
}

static char *unquoted(const char *text, size_t length)
{
    g_autofree char *plain = g_strndup(text, length);

    return sc_text_replace(g_strstrip(plain), "\"", "");
}

static void read_table(const char *term, ScJson *table)
{
    g_autoptr(GPtrArray) entries = find_all(ENTRY, term, strlen(term));

    for (guint i = 0; i < entries->len; i++) {
        const char *entry = entries->pdata[i], *value = strchr(entry, ':') + 1;
        g_autofree char *key = unquoted(entry, (size_t)(value - entry) - 1);
        g_autofree char *text = unquoted(value, strlen(value));

        sc_json_set_string(table, key, text);
    }
}

static void add_chunks(Scan *scan, const char *expression)
{
    g_autoptr(GPtrArray) terms = find_all(TERM, expression, strlen(expression));
    g_autoptr(ScJson) tables = sc_json_new_array();
    g_autoptr(ScJson) ids = sc_json_new_object();

    for (guint i = 0; i < terms->len; i++) {
        ScJson *table = sc_json_append_object(tables);

        read_table(terms->pdata[i], table);
        sc_json_merge(ids, table);
    }
    for (size_t i = 0; i < sc_json_length(ids); i++) {
        const char *id = sc_json_key_at(ids, i);
        g_autoptr(GString) name = g_string_new(NULL);

        for (guint j = 0; j < terms->len; j++) {
            const char *term = terms->pdata[j],
                       *entry = sc_json_get_string(sc_json_at(tables, j), id);

            if (*term == '"')
                g_string_append_len(name, term + 1, (gssize)strlen(term) - 2);
            else
                g_string_append(name, entry ? entry : id);
        }
        add_name(scan, name->str);
    }
}

static void scan_code(Scan *scan, const char *code, size_t length)
{
    g_autoptr(GPtrArray) roots = find_all(PUBLIC_PATH, code, length);
    g_autoptr(GPtrArray) names = find_all(NAMED_SCRIPT, code, length);
    g_autoptr(GPtrArray) expressions = find_all(CHUNK_NAME, code, length);

    scan->public_path = roots->len ? roots->pdata[0] : NULL;
    for (guint i = 0; i < names->len; i++) {
        if (*(char *)names->pdata[i] != '.' || strchr(names->pdata[i], '/'))
            add_name(scan, names->pdata[i]);
    }
    for (guint i = 0; i < expressions->len; i++)
        add_chunks(scan, expressions->pdata[i]);
    scan->public_path = NULL;
}

static void scan_page(Scan *scan, const ScNode *root)
{
    g_autoptr(GPtrArray) nodes = sc_select_all(root, "script, " SCRIPT_LINKS);

    for (guint i = 0; i < nodes->len; i++) {
        const ScNode *node = nodes->pdata[i];
        g_autofree char *url = sc_node_link(node, sc_node_is(node, "script") ? "src" : "href");
        g_autofree char *code = sc_node_raw_text(node);

        add_address(scan, url);
        scan_code(scan, code, strlen(code));
    }
}

char **sc_rescan_scripts(const ScResponse *source)
{
    g_autoptr(ScAnswer) answer = sc_answer_new(source);
    Scan scan = {source->url, NULL, g_ptr_array_new()};

    if (sc_answer_kind(answer) == SC_ANSWER_HTML) {
        const ScDocument *document = sc_answer_document(answer, NULL);

        if (document)
            scan_page(&scan, sc_document_source(document));
    } else {
        size_t length;
        const char *code = sc_bytes_data(sc_answer_text(answer), &length);

        scan_code(&scan, code, length);
    }
    g_ptr_array_add(scan.found, NULL);
    return (char **)g_ptr_array_free(scan.found, FALSE);
}
