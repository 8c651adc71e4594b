/* Numbers, money and percentages. Digits are moved and never computed with, so none is rounded. */
#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "value/reading.h"

#define GROUP 3
/* More digits than this do not survive a reader that uses doubles, and are an id anyway. */
#define MAX_DIGITS 15
#define MARKS ".,' "
#define GROUPED "^[1-9]\\d{0,2}(?:([.,' ])\\d{3}(?:\\1\\d{3})*|(?:,\\d\\d)+,\\d{3})$"
#define ADDRESS_OR_PHONE "^(?:\\d{1,3}(?:\\.\\d{1,3}){3}|\\+[\\d ]{7,})$"

/* A text, split around its one run of digits and marks. */
typedef struct {
    char *before, *digits, *after;
    bool is_negative;
    int power;
    char *currency;
} Parts;

static void parts_clear(Parts *parts)
{
    g_free(parts->before);
    g_free(parts->digits);
    g_free(parts->after);
    g_free(parts->currency);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parts, parts_clear)

/* A sign stands at the very start or right before the digits, as in -$5 and $-5. */
static void take_sign(Parts *parts)
{
    size_t length = strlen(parts->before);
    char *sign = length && strchr("+-", parts->before[length - 1]) ? &parts->before[length - 1]
                                                                   : parts->before;

    if (!*sign || !strchr("+-", *sign) || sign[1] == ' ' ||
        (sign > parts->before && g_ascii_isalpha(sign[-1])))
        return;
    parts->is_negative = *sign == '-';
    memmove(sign, sign + 1, strlen(sign));
}

static bool split(const char *text, Parts *parts)
{
    const char *start = text + strcspn(text, G_CSET_DIGITS);
    const char *end = start;

    while (g_ascii_isdigit(*end) || (*end && strchr(MARKS, *end) && g_ascii_isdigit(end[1])))
        end++;
    if (start == end || strpbrk(end, G_CSET_DIGITS))
        return false;

    /* In .5 the point is the number's, and in Rs.5 it is not. */
    bool lacks_zero =
        start > text && start[-1] == '.' &&
        (start == text + 1 || !g_unichar_isalpha(g_utf8_get_char(g_utf8_prev_char(start - 1))));

    parts->before = g_strndup(text, start - text - lacks_zero);
    parts->digits = g_strdup_printf("%s%.*s", lacks_zero ? "0." : "", (int)(end - start), start);
    /* 12,- is how a whole price is written in much of Europe. */
    parts->after =
        g_strdup(end + (g_str_has_prefix(end, ",-") || g_str_has_prefix(end, ".-") ? 2 : 0));
    take_sign(parts);
    g_strstrip(parts->before);
    return true;
}

/* Takes a suffix such as k or Mio. off the start of what follows the digits. */
static void take_magnitude(Parts *parts, ScLocale *locale)
{
    char *rest = parts->after + (*parts->after == ' ');

    if (!g_unichar_isalpha(g_utf8_get_char(rest)))
        return;
    for (char *end = rest + strcspn(rest, " "); end > rest; end = g_utf8_prev_char(end)) {
        g_autofree char *suffix = g_strndup(parts->after, end - parts->after);
        gunichar next = g_utf8_get_char(end);

        /* Scripts without spaces let the unit follow at once, as in 3万円. */
        if (g_unichar_isalpha(next) && !g_unichar_iswide(next))
            continue;
        parts->power =
            sc_text_equal_ascii_case(suffix, "k") ? GROUP : sc_locale_magnitude(locale, suffix);
        if (parts->power) {
            memmove(parts->after, end, strlen(end) + 1);
            return;
        }
    }
}

static char *currency_of(ScLocale *locale, const char *sign)
{
    /* ICU knows the yen's character only as a part of its name. */
    return sc_text_equal(sign, "円") ? g_strdup("JPY") : sc_locale_currency(locale, sign);
}

static bool is_code(const char *currency)
{
    return currency && sc_regex_occurs("^[A-Z]{3}$", currency, -1);
}

static bool take_currency(Parts *parts, const ScValueRules *rules)
{
    g_autofree char *joined = sc_text_replace(parts->before, " ", "");
    const char *last_word = strrchr(parts->before, ' ');
    g_autofree char *first_word = g_strndup(parts->after, strcspn(parts->after, " /"));
    g_autofree char *leading = *joined ? currency_of(rules->locale, joined) : NULL;
    g_autofree char *trailing =
        *parts->after ? currency_of(rules->locale, rules->among_words ? first_word : parts->after)
                      : NULL;

    if (!leading && last_word && rules->among_words)
        leading = currency_of(rules->locale, last_word + 1);
    if (!rules->among_words && ((*joined && !leading) || (*parts->after && !trailing)))
        return false;
    parts->currency = g_strdup(!leading || is_code(trailing) ? trailing : leading);
    return parts->currency;
}

/* A suffix that was not understood may well be a magnitude, so one that touches the digits or is a
 * mere letter or two is never passed over as a word. */
static bool has_only_words_around(const Parts *parts)
{
    return !sc_regex_occurs("[(-]$", parts->before, -1) &&
           !sc_regex_occurs("^(?: ?[A-Z]| ?[A-Za-z]{1,4}\\.|[a-z]{1,2})(?:\\s|$)", parts->after,
                            -1);
}

static ScValueKind kind_of(Parts *parts, const ScValueRules *rules)
{
    take_magnitude(parts, rules->locale);
    g_strstrip(parts->after);

    g_autofree char *marks = g_strconcat(parts->before, parts->after, NULL);

    if (!*marks || (sc_text_equal(parts->before, "#") && !*parts->after))
        return SC_VALUE_NUMBER;
    if (sc_text_equal(marks, "%") || (rules->among_words && *parts->after == '%'))
        return SC_VALUE_PERCENT;
    if (take_currency(parts, rules))
        return SC_VALUE_MONEY;
    return rules->among_words ? SC_VALUE_NUMBER : SC_VALUE_TEXT;
}

/* Whether the digits make sense with that decimal mark. */
static bool fits(const char *digits, char mark)
{
    const char *point = strchr(digits, mark);
    g_autofree char *whole = g_strndup(digits, point ? (size_t)(point - digits) : strlen(digits));

    if (point && !sc_text_is_digits(point + 1))
        return false;
    return sc_text_is_digits(whole) ? whole[0] != '0' || !whole[1]
                                    : sc_regex_occurs(GROUPED, whole, -1);
}

/* Settles 1.234, which both marks fit. Returns 0 if nothing does. */
static char settle(const Parts *parts, const ScValueRules *rules)
{
    if (rules->habit.decimal_marks == SC_MARK_POINT)
        return '.';
    if (rules->habit.decimal_marks)
        return rules->habit.decimal_marks == SC_MARK_COMMA ? ',' : 0;

    char mark = sc_locale_decimal_mark(rules->locale);

    /* Many a page keeps its template's language, and 275.000 € is no price in thousandths. */
    if (mark && parts->currency && strchr(parts->digits, mark) &&
        !sc_locale_has_thousandths(rules->locale, parts->currency))
        return 0;
    return mark;
}

static ScJson *spell(const Parts *parts, char mark, int power)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *point = strchr(parts->digits, mark);
    int decimals = (point ? (int)strlen(point + 1) : 0) - power;

    for (const char *at = parts->digits; *at; at++) {
        if (g_ascii_isdigit(*at) && (text->len || *at != '0'))
            g_string_append_c(text, *at);
    }
    if (!point && text->len > MAX_DIGITS)
        return NULL;
    for (; decimals < 0; decimals++)
        g_string_append(text, text->len ? "0" : "");
    while ((int)text->len <= decimals)
        g_string_prepend_c(text, '0');
    if (decimals)
        g_string_insert_c(text, (gssize)text->len - decimals, '.');
    if (parts->is_negative)
        g_string_prepend_c(text, '-');
    return sc_json_parse(text->str, -1, NULL);
}

static ScJson *value_of(const Parts *parts, ScValueKind kind, char mark)
{
    g_autoptr(ScJson) number =
        spell(parts, mark, parts->power - (kind == SC_VALUE_PERCENT ? 2 : 0));

    if (!number || kind != SC_VALUE_MONEY)
        return g_steal_pointer(&number);

    ScJson *money = sc_json_new_object();

    sc_json_set(money, "amount", number);
    sc_json_set_string(money, "currency", parts->currency);
    return money;
}

/* With nothing around them, 1.100.200 may be a version and 555 123 456 a telephone. They are
 * numbers only where the decimal mark is a comma, as it is wherever groups are written so. */
static bool may_be_a_code(const Parts *parts, const ScValueRules *rules)
{
    return !rules->among_words && !parts->power && rules->habit.decimal_marks != SC_MARK_COMMA &&
           sc_regex_occurs("^\\d+(?:(?: \\d+)+|(?:\\.\\d+){2,})$", parts->digits, -1) &&
           sc_locale_decimal_mark(rules->locale) != ',';
}

ScValueReading sc_read_number(const char *text, const ScValueRules *rules)
{
    g_auto(Parts) parts = {0};

    if (!split(text, &parts) || sc_regex_occurs(ADDRESS_OR_PHONE, text, -1))
        return (ScValueReading){0};

    bool by_point = fits(parts.digits, '.');
    bool by_comma = fits(parts.digits, ',');
    ScValueReading reading = {by_point || by_comma ? kind_of(&parts, rules) : SC_VALUE_TEXT};
    char mark = by_point ? '.' : ',';

    if (reading.kind == SC_VALUE_NUMBER &&
        (may_be_a_code(&parts, rules) || (rules->among_words && !has_only_words_around(&parts))))
        reading.kind = SC_VALUE_TEXT;
    if (reading.kind == SC_VALUE_TEXT)
        return reading;
    if (by_point != by_comma)
        reading.shows.decimal_marks = by_point ? SC_MARK_POINT : SC_MARK_COMMA;
    else if (strpbrk(parts.digits, ".,"))
        mark = settle(&parts, rules);
    reading.value = mark ? value_of(&parts, reading.kind, mark) : NULL;
    return reading;
}
