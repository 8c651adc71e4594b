#include "extract/big_integers.h"

#include <string.h>

#define LARGEST_SAFE_INTEGER "9007199254740991"
#define SAFE_INTEGER_DIGITS (sizeof LARGEST_SAFE_INTEGER - 1)

static bool is_big_integer(const char *number, size_t length)
{
    size_t sign = *number == '-';
    size_t digits = length - sign;

    if (digits < SAFE_INTEGER_DIGITS || strspn(number + sign, "0123456789") != digits)
        return false;
    return digits > SAFE_INTEGER_DIGITS || memcmp(number + sign, LARGEST_SAFE_INTEGER, digits) > 0;
}

static const char *end_of_string(const char *quote)
{
    const char *at = quote + 1;

    while (*(at += strcspn(at, "\"\\")) == '\\')
        at += 2;
    return at + 1;
}

/* A quick test that looks at every eighth byte: in any run of 16 digits, one of those bytes starts
 * a run of more than 8. */
static bool may_hold_big_integer(const GString *json)
{
    const size_t stride = SAFE_INTEGER_DIGITS / 2;

    for (size_t i = 0; i + stride < json->len; i += stride) {
        if (g_ascii_isdigit(json->str[i]) && strspn(json->str + i, G_CSET_DIGITS) > stride)
            return true;
    }
    return false;
}

bool sc_quote_big_integers_in(GString *json)
{
    g_autoptr(GString) quoted = g_string_new(NULL);
    const char *copied = json->str;

    if (!may_hold_big_integer(json))
        return false;
    for (const char *at = json->str; *at;) {
        if (*at != '-' && !g_ascii_isdigit(*at)) {
            at = *at == '"' ? end_of_string(at) : at + 1;
            continue;
        }

        size_t length = strcspn(at, ",]}");

        if (is_big_integer(at, length)) {
            g_string_append_len(quoted, copied, at - copied);
            g_string_append_printf(quoted, "\"%.*s\"", (int)length, at);
            copied = at + length;
        }
        at += length;
    }
    if (quoted->len == 0)
        return false;
    g_string_assign(json, g_string_append(quoted, copied)->str);
    return true;
}

ScJson *sc_quote_big_integers(const ScJson *value)
{
    g_autoptr(GString) text = g_string_new(NULL);

    sc_json_write(text, value);

    ScJson *quoted =
        sc_quote_big_integers_in(text) ? sc_json_parse(text->str, text->len, NULL) : NULL;

    return quoted ? quoted : sc_json_ref(value);
}
