#include "health/recording.h"

#include <errno.h>
#include <string.h>

#include "base/charset.h"
#include "base/limits.h"
#include "store/store.h"

#define RECORDING_VERSION 1

static char *path_of(const char *folder, const ScSite *site, const ScOperation *op)
{
    g_autofree char *name = g_strconcat(op->name, ".json", NULL);

    return g_build_filename(folder, site->name, name, NULL);
}

static char *harmless_text(const ScOperation *op, const GPtrArray *results)
{
    g_autoptr(ScJson) json = sc_operation_to_json(op);
    GString *text = g_string_new(NULL);

    sc_json_write(text, json);
    for (guint i = 0; i < results->len; i++) {
        g_autofree char *data = sc_json_to_canonical(sc_json_get(results->pdata[i], "data"));

        sc_json_write(g_string_append(text, data), sc_json_get(results->pdata[i], "nextPage"));
    }
    return g_string_free(text, FALSE);
}

bool sc_recording_save(const char *folder, const ScSite *site, const ScOperation *op, ScTape *tape,
                       const GPtrArray *results, GError **error)
{
    g_autofree char *path = path_of(folder, site, op);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *harmless = harmless_text(op, results);
    g_autoptr(ScJson) json = sc_json_new_object();

    sc_tape_remove_tokens(tape, harmless);
    sc_json_set_integer(json, "recording", RECORDING_VERSION);
    sc_json_set(json, "exchanges", tape->exchanges);

    g_autofree char *pretty = sc_json_to_pretty(json);
    g_autofree char *text = g_strconcat(pretty, "\n", NULL);

    if (g_mkdir_with_parents(parent, 0700) != 0)
        return sc_fail(error, SC_ERROR_INPUT, "cannot make the folder %s: %s", parent,
                       g_strerror(errno));
    return sc_file_replace(path, text, strlen(text), error);
}

ScJson *sc_recording_load(const char *folder, const ScSite *site, const ScOperation *op,
                          GError **error)
{
    g_autofree char *path = path_of(folder, site, op);

    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        sc_fail(error, SC_ERROR_UNKNOWN, "there is no recording %s", path);
        sc_advise(error, "make one with `sitecall verify %s --record %s`", site->name, folder);
        return NULL;
    }

    g_autoptr(GBytes) bytes = sc_file_read(path, SC_MAX_CAPTURE_BYTES, error);
    g_autoptr(GBytes) text = bytes ? sc_charset_decode(bytes, NULL) : NULL;
    g_autoptr(ScJson) json = text ? sc_json_parse_bytes(text, error) : NULL;

    if (sc_json_get_integer(json, "recording", 0) == RECORDING_VERSION &&
        sc_json_is(sc_json_get(json, "exchanges"), SC_JSON_ARRAY))
        return sc_json_copy(sc_json_get(json, "exchanges"));
    if (json)
        sc_fail(error, SC_ERROR_INPUT, "it is no recording of version %d", RECORDING_VERSION);
    if (bytes)
        g_prefix_error(error, "%s: ", path);
    sc_advise(error, "record it again, with `sitecall verify %s --record %s`", site->name, folder);
    return NULL;
}
