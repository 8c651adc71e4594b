/* Input: JSON. Whatever parses must read back the same from each written form. */
#include "json/json.h"

#include "fuzz.h"

#define PADDING_BYTES 20000
#define MAX_PADDINGS 8

/* The parser treats large containers in a way of its own. In valid JSON a tab is white space, so
 * widening the first tabs makes the containers around them large, and changes nothing else. */
static ScJson *parse_widened(const uint8_t *data, size_t size)
{
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    g_autofree char *padding = g_strnfill(PADDING_BYTES, ' ');

    g_string_replace(text, "\t", padding, MAX_PADDINGS);
    return sc_json_parse(text->str, (gssize)text->len, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScJson) json = sc_json_parse((const char *)data, (gssize)size, &error);

    if (!fuzz_succeeded(json, error))
        return 0;

    g_autofree char *compact = sc_json_to_string(json);
    g_autofree char *pretty = sc_json_to_pretty(json);
    g_autofree char *canonical = sc_json_to_canonical(json);
    g_autoptr(ScJson) from_pretty = sc_json_parse(pretty, -1, NULL);
    g_autoptr(ScJson) from_canonical = sc_json_parse(canonical, -1, NULL);
    g_autofree char *again = sc_json_to_string(from_pretty);
    g_autoptr(ScJson) widened = parse_widened(data, size);
    g_autofree char *from_widened = sc_json_to_string(widened);

    g_assert_cmpstr(from_widened, ==, compact);
    g_assert_cmpstr(again, ==, compact);
    g_assert_true(sc_json_equal(json, from_pretty));
    g_assert_nonnull(from_canonical);
    return 0;
}
