/* Input: a language tag, then a file of the user's: inputs for --each, whose values are also typed
 * and read as addresses, or an export of Chrome's Recorder. */
#include "dataset/address.h"
#include "dataset/inputs.h"
#include "fuzz.h"
#include "recording/chrome.h"
#include "spec/site.h"
#include "value/typing.h"

static const char spec[] =
    "{\"name\":\"shop\",\"baseUrl\":\"https://a.test\",\"operations\":[{\"name\":\"find\","
    "\"readOnly\":true,\"request\":{\"method\":\"GET\",\"url\":\"https://a.test/\"},"
    "\"trigger\":{\"url\":\"https://a.test/p/{query}.html?n={n}\"},\"params\":["
    "{\"name\":\"query\"},{\"name\":\"n\",\"type\":\"number\",\"required\":false}]}]}";

static void keep_row(const ScInput *input, void *rows)
{
    if (input->row)
        sc_json_append(rows, input->row);
}

static void read_inputs(const ScOperation *op, const char *file, size_t size, ScJson *rows)
{
    g_autoptr(ScJson) fixed = sc_json_new_object();
    g_autoptr(ScInputs) inputs = sc_inputs_new(op->params, fixed, keep_row, rows);
    g_autoptr(GError) error = NULL;
    size_t first = size / 2;
    bool is_read = sc_inputs_feed(inputs, file, first, &error) &&
                   sc_inputs_feed(inputs, file + first, size - first, &error) &&
                   sc_inputs_finish(inputs, &error);

    fuzz_succeeded(is_read ? inputs : NULL, error);
}

static void type_values(const ScJson *rows, const char *language)
{
    g_autoptr(ScTyping) typing = sc_typing_new(true);

    for (ScValueKind kind = SC_VALUE_NUMBER; kind <= SC_VALUE_DATE; kind++)
        sc_typing_set_kind(typing, sc_value_kind_name(kind), kind);
    sc_typing_set_locale(typing, *language ? language : NULL);
    sc_typing_study(typing, rows);

    g_autoptr(ScJson) typed = sc_typing_convert(typing, rows, NULL);

    fuzz_check_json(typed);
}

static void read_addresses(const ScOperation *op, const ScJson *rows)
{
    g_autoptr(ScJson) urls = sc_json_new_array();
    g_autoptr(ScJson) examples = sc_json_new_array();

    for (size_t i = 0; i < sc_json_length(rows); i++) {
        const ScJson *url = sc_json_get(sc_json_at(rows, i), "url");

        if (!sc_json_string(url))
            continue;
        sc_json_append(urls, url);
        sc_json_unref(sc_address_arguments(op, sc_json_string(url)));
    }
    g_free(sc_address_generalize(urls, examples));
}

static void read_recording(const char *file, size_t size)
{
    g_autoptr(ScJson) given = sc_json_parse(file, (gssize)size, NULL);
    g_autoptr(ScJson) values = sc_json_parse("{\"query\":\"lamp\"}", -1, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(ScJson) json = given ? sc_chrome_recording_steps(given, values, &error) : NULL;

    if (!given || !fuzz_succeeded(json, error))
        return;

    g_autoptr(GPtrArray) steps = sc_steps_from_json(json, &error);

    fuzz_succeeded(steps, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) text = g_bytes_new_static(spec, strlen(spec));
    g_autoptr(ScSite) site = sc_site_parse(text, NULL);
    g_autofree char *language = fuzz_take_line(&data, &size);
    g_autoptr(ScJson) rows = sc_json_new_array();

    read_inputs(site->operations->pdata[0], (const char *)data, size, rows);
    type_values(rows, language);
    read_addresses(site->operations->pdata[0], rows);
    read_recording((const char *)data, size);
    return 0;
}
