#include "template/transform.h"

#include <string.h>

#include "base/url.h"

static char *without_quotes(const char *text)
{
    const char *start = *text == '"' ? text + 1 : text;

    return g_strndup(start, strlen(start) - (g_str_has_suffix(start, "\"") ? 1 : 0));
}

/* Accents are dropped from Latin letters only: in other scripts, a mark makes another letter. */
static char *slug_of(const char *text)
{
    g_autofree char *lower = g_utf8_strdown(text, -1);
    g_autofree char *decomposed = g_utf8_normalize(lower, -1, G_NORMALIZE_NFD);
    g_autoptr(GString) slug = g_string_new(NULL);
    bool after_gap = false, after_latin = false;

    for (const char *at = decomposed; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_mark = g_unichar_ismark(character);

        if (!is_mark && !g_unichar_isalnum(character)) {
            after_gap = slug->len > 0;
        } else if (!is_mark || !after_latin) {
            g_string_append_unichar(g_string_append(slug, after_gap ? "-" : ""), character);
            after_gap = false;
            after_latin = g_ascii_isalpha(*at);
        }
    }
    return g_utf8_normalize(slug->str, -1, G_NORMALIZE_NFC);
}

char *sc_transform_apply(const char *text, ScTransform transform)
{
    switch (transform) {
    case SC_TRANSFORM_STRIP_QUOTES:
        return without_quotes(text);
    case SC_TRANSFORM_URL_DECODE:
        return g_string_free(sc_percent_decode(text, -1), FALSE);
    case SC_TRANSFORM_LOWER:
        return g_utf8_strdown(text, -1);
    case SC_TRANSFORM_UPPER:
        return g_utf8_strup(text, -1);
    case SC_TRANSFORM_UNDERSCORES:
        return g_strdelimit(g_strdup(text), " ", '_');
    case SC_TRANSFORM_SLUG:
        return slug_of(text);
    case SC_TRANSFORM_NONE:
        break;
    }
    return g_strdup(text);
}
