/* Every call tells kinds, so this is done by hand: compiling regexes would cost more. */
#include "contract/kind.h"

#include <glib.h>
#include <string.h>

#define NUMERALS G_CSET_DIGITS ",.' "
#define CURRENCY_LETTERS "元円원" /* the yuan, the yen and the won */
#define YEAR_DIGITS 4
#define GROUP_DIGITS 3

static bool is_link(const char *text)
{
    return (*text == '/' || g_str_has_prefix(text, "http://") ||
            g_str_has_prefix(text, "https://")) &&
           (*text != '/' || !strchr(text, ' '));
}

static bool is_date(const char *text)
{
    size_t lengths[3];

    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        lengths[i] = strspn(text, G_CSET_DIGITS);
        text += lengths[i];
        if (!lengths[i] || (i < 2 && (!*text || !strchr("-./", *text++))))
            return false;
    }
    return lengths[1] <= 2 && MIN(lengths[0], lengths[2]) <= 2 &&
           MAX(lengths[0], lengths[2]) == YEAR_DIGITS;
}

/* Skips spaces and currency signs, and notes in *is_price whether there was such a sign. */
static const char *skip_currency(const char *text, bool *is_price)
{
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);

        if (g_unichar_type(character) == G_UNICODE_CURRENCY_SYMBOL ||
            g_utf8_strchr(CURRENCY_LETTERS, -1, character))
            *is_price = true;
        else if (!g_unichar_isspace(character))
            break;
    }
    return text;
}

ScKind sc_kind_of(const char *text)
{
    bool is_price = false;

    if (!g_utf8_validate(text, -1, NULL))
        return SC_KIND_TEXT;
    if (is_link(text))
        return SC_KIND_LINK;
    if (is_date(text))
        return SC_KIND_DATE;
    text = skip_currency(text + strspn(text, "-+#"), &is_price);
    if (!g_ascii_isdigit(*text))
        return SC_KIND_TEXT;
    text = skip_currency(text + strspn(text, NUMERALS), &is_price);
    if (*text && (text[1] || !strchr("kKM%", *text)))
        return SC_KIND_AMOUNT;
    return is_price ? SC_KIND_PRICE : SC_KIND_NUMBER;
}

const char *sc_kind_name(ScKind kind)
{
    static const char *const names[] = {"link", "date", "number", "price", "amount", "text"};

    return names[kind];
}

bool sc_kinds_are_kindred(ScKind one, ScKind other)
{
    ScKind first = MIN(one, other), last = MAX(one, other);

    return first == last || (first == SC_KIND_NUMBER && last == SC_KIND_PRICE) ||
           (first == SC_KIND_DATE && last == SC_KIND_AMOUNT) ||
           (first == SC_KIND_AMOUNT && last == SC_KIND_TEXT);
}

static const char *find_fraction(const char *start, const char *end)
{
    const char *digits = end;

    while (digits > start && g_ascii_isdigit(digits[-1]))
        digits--;
    if (digits == start || !strchr(".,", digits[-1]))
        return NULL;
    return end - digits != GROUP_DIGITS || strchr(start, '.') == digits - 1 ? digits - 1 : NULL;
}

bool sc_kind_read_number(const char *text, double *number)
{
    const char *start = text ? strpbrk(text, G_CSET_DIGITS) : NULL;

    if (!start)
        return false;

    const char *end = start + strspn(start, NUMERALS);
    g_autoptr(GString) plain = g_string_new(*text == '-' ? "-" : "");

    while (!g_ascii_isdigit(end[-1]))
        end--;
    for (const char *at = start, *fraction = find_fraction(start, end); at < end; at++) {
        if (at == fraction || g_ascii_isdigit(*at))
            g_string_append_c(plain, at == fraction ? '.' : *at);
    }
    *number = g_ascii_strtod(plain->str, NULL);
    return true;
}
