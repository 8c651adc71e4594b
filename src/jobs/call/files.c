#include "call/files.h"

#include <string.h>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/regex.h"
#include "base/text.h"
#include "extract/file.h"
#include "learn/observe.h"
#include "template/upload.h"
#include "transport/attempt.h"
#include "transport/send.h"

#define MAX_UPLOAD_BYTES (512 * SC_MIB)

bool sc_files_check_local(const ScRuntime *runtime, const char *what, GError **error)
{
    if (!runtime->for_agent)
        return true;
    sc_fail(error, SC_ERROR_FORBIDDEN, "%s names a file on this machine, which only its user may",
            what);
    return sc_advise(error, "ask the user to run the command");
}

static ScUpload *read_upload(const ScCall *call, const char *param, const ScJson *value,
                             GError **error)
{
    const char *path = sc_json_string(value);
    const char *name = sc_json_get_string(value, "name");
    const char *encoded = sc_json_get_string(value, "base64");
    g_autoptr(GBytes) content = NULL;

    if (path && !call->runtime->for_agent) {
        g_autofree char *base = g_path_get_basename(path);

        content = sc_file_read(path, MAX_UPLOAD_BYTES, error);
        return content ? sc_upload_new(base, content) : NULL;
    }
    content = name && *name && encoded ? sc_base64_decode(encoded, -1) : NULL;
    if (content)
        return sc_upload_new(name, content);
    sc_fail(error, SC_ERROR_INPUT, "argument \"%s\" must be %s{\"name\", \"base64\"}", param,
            call->runtime->for_agent ? "the file itself and no path, as " : "a path, or ");
    return NULL;
}

static bool take_uploads(ScCall *call, ScJson *arguments, GError **error)
{
    for (guint i = 0; i < call->op->params->len; i++) {
        const ScParam *param = call->op->params->pdata[i];
        const ScJson *value = sc_json_get(arguments, param->name);

        if (!param->is_file || sc_json_type(value) == SC_JSON_NULL)
            continue;
        if (call->op->min_tier >= SC_TIER_TRIGGER)
            return sc_fail(error, SC_ERROR_INPUT,
                           "%s works only through its page, where no file can be sent",
                           call->op->name);

        ScUpload *upload = read_upload(call, param->name, value, error);

        if (!upload)
            return false;
        if (!call->files.uploads)
            call->files.uploads = g_ptr_array_new_with_free_func((GDestroyNotify)sc_upload_free);
        g_ptr_array_add(call->files.uploads, upload);
        sc_json_set_string(arguments, param->name, upload->token);
    }
    return true;
}

/* An export that was learned for its rows, or an answer that is taken whole, is a file as well. */
static bool expect_file(ScCall *call, ScCallOptions *options, GError **error)
{
    ScOperation *op = call->op;
    ScFormat format = op->recipe->format;

    if (op->read_only && format == SC_FORMAT_FILE)
        return true;
    if (!op->read_only || (format != SC_FORMAT_CSV && format != SC_FORMAT_XML &&
                           sc_recipe_is_selective(op->recipe))) {
        sc_fail(error, SC_ERROR_INPUT, "--out saves a file, and %s gives none", op->name);
        return sc_advise(error, "to save rows, add -o csv or -o jsonl, and > FILE");
    }

    g_autoptr(ScRecipe) learned = op->recipe;

    op->recipe = sc_recipe_new();
    op->recipe->format = SC_FORMAT_FILE;
    op->recipe->content_type = g_strdup(learned->content_type);
    g_clear_pointer(&op->paging, sc_paging_free);
    *options = *call->options;
    options->no_heal = true; /* a heal would save this recipe */
    call->options = options;
    return true;
}

ScJson *sc_files_prepare(ScCall *call, ScCallOptions *options, const ScJson *arguments,
                         GError **error)
{
    const char *out = call->options->out;
    g_autoptr(ScJson) given = sc_json_new_object();

    if (out && !(sc_files_check_local(call->runtime, "out", error) &&
                 expect_file(call, options, error) && (call->files.sink = sc_sink_new(out, error))))
        return NULL;
    if (!sc_json_is(arguments, SC_JSON_OBJECT))
        return arguments ? sc_json_ref(arguments) : g_steal_pointer(&given);
    sc_json_merge(given, arguments);
    return take_uploads(call, given, error) ? g_steal_pointer(&given) : NULL;
}

static bool keep(ScSink *sink, const ScResponse *response, ScJson *file, GError **error)
{
    g_autofree char *path = sc_sink_keep(sink, response, sc_json_get_string(file, "name"), error);

    sc_json_set_string(file, "path", path);
    return path;
}

void sc_files_keep(ScCall *call, ScReply *reply)
{
    GError *error = NULL;

    if (!call->files.sink || !sc_reply_data(reply))
        return;
    if (call->op->recipe->format != SC_FORMAT_FILE || !sc_reply_has_rows(reply))
        sc_reply_reject(reply, SC_ERROR_INPUT, "the site has no such file");
    else if (!keep(call->files.sink, sc_answer_response(reply->answer),
                   reply->verdict->extraction->data, &error))
        sc_reply_fail(reply, error);
}

/* The name that the user gave says whether a page or a piece of JSON may be what they want. */
static bool check_is_file(ScClient *client, const ScResponse *response, const char *url,
                          const char *out, GError **error)
{
    g_autoptr(ScAnswer) answer = sc_answer_new(response);
    bool wants_text = sc_regex_occurs("(?i)\\.(?:x?html?|json|txt)$", out, -1);
    const char *objection = sc_file_objection(
        response, wants_text ? sc_headers_get(response->headers, "content-type") : NULL);

    if (!objection && (sc_file_is_binary(response) || sc_file_is_attachment(response)))
        return true;
    if (!sc_client_check_answer(client, answer, url, error))
        return false;
    if (!objection)
        return true;

    g_autofree char *quote = sc_answer_quote(answer);

    return sc_fail(error, SC_ERROR_NO_PAGE, "%s (HTTP %d): %s", objection, response->status, quote);
}

ScJson *sc_files_get(ScRuntime *runtime, const char *url, const char *site_name, const char *out,
                     GError **error)
{
    g_autoptr(ScUrl) address =
        sc_files_check_local(runtime, "out", error) ? sc_url_parse(url, error) : NULL;
    g_autoptr(ScSink) sink = address ? sc_sink_new(out, error) : NULL;
    g_autoptr(ScSite) site = NULL;
    g_autoptr(ScClient) client =
        sink ? sc_observer_new(runtime, site_name, url, &site, error) : NULL;

    if (!client)
        return NULL;

    g_autofree char *target = sc_url_to_string(address);
    g_autoptr(ScRequest) request = sc_request_new("GET", target);
    g_autoptr(ScResponse) response = sc_send(client, request, &(ScSend){.sink = sink}, error);
    g_autoptr(ScJson) file = response && check_is_file(client, response, url, out, error)
                                 ? sc_file_describe(response)
                                 : NULL;

    sc_client_save(client, NULL);
    sc_client_redact_error(client, error);
    if (!file || !keep(sink, response, file, error))
        return NULL;

    ScJson *result = sc_json_new_object();

    sc_json_set(result, "data", file);
    return result;
}
