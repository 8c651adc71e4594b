/* Dates, with or without a time, written as ISO 8601. A time keeps its zone, and gets none. */
#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "value/reading.h"

#define ISO "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?:Z|[+-]\\d\\d:\\d\\d)?$"
/* With no letter or digit stuck to its front. */
#define HAS_YEAR "(?<![\\dA-Za-z])\\d{4}(?!\\d)"
#define PUNCTUATION " .,/-()"
#define MIN_YEAR 1000
#define MAX_YEAR 2200 /* later ones are of another calendar */
#define MONTHS 12
#define NOON 12
#define MAX_NUMBERS 3

typedef struct {
    int numbers[MAX_NUMBERS]; /* in their order */
    int count;
    int year_at; /* the year's place among them, or -1 */
    int month;   /* if it is named */
    int spaces;  /* how many numbers follow another after nothing but a space */
    bool has_time;
    int hour, minute, second;
    int half_of_day;
    char zone[sizeof "+00:00"];
} Date;

static int take_digits(const char **at, size_t most)
{
    int number = 0;

    for (; most > 0 && g_ascii_isdigit(**at); most--)
        number = 10 * number + (*(*at)++ - '0');
    return number;
}

static bool take_time(Date *date, const char **at)
{
    if (date->has_time || !sc_regex_occurs("^\\d\\d?(?::\\d\\d){1,2}(?![\\d:])", *at, -1))
        return false;
    date->has_time = true;
    date->hour = take_digits(at, 2);
    ++*at;
    date->minute = take_digits(at, 2);
    if (**at != ':')
        return true;
    ++*at;
    date->second = take_digits(at, 2);
    if (**at == '.')
        *at += 1 + strspn(*at + 1, G_CSET_DIGITS);
    return true;
}

static bool take_offset(Date *date, const char **at)
{
    if (!date->has_time || !sc_regex_occurs("^[+-](?:0\\d|1[0-4]):?[03-4][05](?!\\d)", *at, -1))
        return false;

    char sign = *(*at)++;
    int hours = take_digits(at, 2);

    *at += **at == ':';
    g_snprintf(date->zone, sizeof date->zone, "%c%02d:%02d", sign, hours, take_digits(at, 2));
    return true;
}

static bool take_number(Date *date, const char *text, const char **at)
{
    size_t length = strspn(*at, G_CSET_DIGITS);
    bool is_year = length == strlen("2000");

    if (date->count == MAX_NUMBERS || (is_year ? date->year_at >= 0 : length > 2))
        return false;
    date->spaces += *at > text + 1 && (*at)[-1] == ' ' && g_ascii_isdigit((*at)[-2]);
    date->year_at = is_year ? date->count : date->year_at;
    date->numbers[date->count++] = take_digits(at, length);
    if (!is_year && sc_regex_occurs("^(?:st|nd|rd|th|er)\\b", *at, -1))
        *at += strlen("st");
    return true;
}

static bool take_word(Date *date, const char **at, const ScValueRules *rules)
{
    static const char *const universal[] = {"Z", "UTC", "GMT", NULL};
    const char *start = *at;

    if (sc_regex_occurs("(?i)^[ap]\\. ?m\\.", start, -1)) {
        date->half_of_day = g_ascii_tolower(*start) == 'a' ? SC_WORD_MORNING : SC_WORD_AFTERNOON;
        *at = strchr(start + strlen("a."), '.');
        return true;
    }
    while (g_unichar_isalpha(g_utf8_get_char(*at)) || g_unichar_ismark(g_utf8_get_char(*at)))
        *at = g_utf8_next_char(*at);

    g_autofree char *word = g_strndup(start, *at - start);

    if (date->has_time && g_strv_contains(universal, word))
        return g_strlcpy(date->zone, "Z", sizeof date->zone);
    if (sc_text_equal(word, "T"))
        return true;

    int meaning = sc_locale_date_word(rules->locale, word);

    if (meaning > SC_WORD_FILLER)
        date->half_of_day = meaning;
    /* Of two months the first is a weekday, as mar is in Spanish, unless a number came before. */
    if (meaning && meaning <= MONTHS && date->month && date->count > 1)
        return false;
    if (meaning && meaning <= MONTHS)
        date->month = meaning;
    /* A word after the time may be a zone that we do not know. */
    return meaning || (rules->among_words && !date->has_time);
}

static bool scan(Date *date, const char *text, const ScValueRules *rules)
{
    for (const char *at = text; *at;) {
        if (take_offset(date, &at) || (g_ascii_isdigit(*at) && take_time(date, &at)))
            continue;
        if (strchr(PUNCTUATION, *at) || (*at == ':' && rules->among_words))
            at++;
        else if (g_ascii_isdigit(*at)
                     ? !take_number(date, text, &at)
                     : !g_unichar_isalpha(g_utf8_get_char(at)) || !take_word(date, &at, rules))
            return false;
    }
    return date->year_at >= 0 && date->count == (date->month ? 2 : MAX_NUMBERS) &&
           (date->month || (date->year_at != 1 && date->spaces < 2));
}

static bool settle_time(Date *date)
{
    if (date->half_of_day && (!date->has_time || date->hour < 1 || date->hour > NOON))
        return false;
    if (date->half_of_day)
        date->hour = date->hour % NOON + (date->half_of_day == SC_WORD_AFTERNOON ? NOON : 0);
    return date->hour < 24 && date->minute < 60 && date->second < 60;
}

static ScJson *write_iso(const Date *date, int month, int day)
{
    int year = date->numbers[date->year_at];

    if (year < MIN_YEAR || year > MAX_YEAR || !g_date_valid_dmy(day, month, year))
        return NULL;

    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "%04d-%02d-%02d", year, month, day);
    if (date->has_time)
        g_string_append_printf(text, "T%02d:%02d:%02d%s", date->hour, date->minute, date->second,
                               date->zone);
    return sc_json_new_string(text->str);
}

static ScDateOrder settle(const ScValueRules *rules)
{
    if (!rules->habit.date_orders)
        return sc_locale_date_order(rules->locale);
    if (rules->habit.date_orders == 1U << SC_ORDER_DAY_FIRST)
        return SC_ORDER_DAY_FIRST;
    return rules->habit.date_orders == 1U << SC_ORDER_MONTH_FIRST ? SC_ORDER_MONTH_FIRST
                                                                  : SC_ORDER_UNKNOWN;
}

/* Reads three numbers of which the year is the last. */
static ScValueReading read_in_either_order(const Date *date, const ScValueRules *rules)
{
    g_autoptr(ScJson) day_first = write_iso(date, date->numbers[1], date->numbers[0]);
    g_autoptr(ScJson) month_first = write_iso(date, date->numbers[0], date->numbers[1]);
    ScDateOrder order = day_first ? SC_ORDER_DAY_FIRST : SC_ORDER_MONTH_FIRST;
    ScValueReading reading = {day_first || month_first ? SC_VALUE_DATE : SC_VALUE_TEXT};

    if (!day_first != !month_first)
        reading.shows.date_orders = 1U << order;
    else if (day_first && date->numbers[0] != date->numbers[1])
        order = settle(rules);
    if (order)
        reading.value = sc_json_ref(order == SC_ORDER_DAY_FIRST ? day_first : month_first);
    return reading;
}

static bool has_two_numbers(const char *text)
{
    const char *first = text + strcspn(text, G_CSET_DIGITS);

    return strpbrk(first + strspn(first, G_CSET_DIGITS), G_CSET_DIGITS);
}

ScValueReading sc_read_date(const char *text, const ScValueRules *rules)
{
    Date date = {.year_at = -1};

    if (!has_two_numbers(text) || !sc_regex_occurs(HAS_YEAR, text, -1) ||
        !scan(&date, text, rules) || !settle_time(&date))
        return (ScValueReading){0};
    if (!date.month && date.year_at > 0)
        return read_in_either_order(&date, rules);

    g_autoptr(ScJson) value = date.month
                                  ? write_iso(&date, date.month, date.numbers[1 - date.year_at])
                                  : write_iso(&date, date.numbers[1], date.numbers[2]);

    if (!value)
        return (ScValueReading){0};
    return (ScValueReading){SC_VALUE_DATE, sc_regex_occurs(ISO, text, -1)
                                               ? sc_json_new_string(text)
                                               : g_steal_pointer(&value)};
}
