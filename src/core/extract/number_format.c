#include "extract/number_format.h"

#include <string.h>

#include "base/regex.h"

#define DIGITS "0123456789"
#define GROUP_SIZE 3

bool sc_number_format_is_sample(const char *text)
{
    return sc_regex_occurs("^1\\D?234(\\D0+)?$", text, -1);
}

/* Returns the digits of the number's size times ten to the `places`, rounded, with at least one
 * more digit than `places`. */
static GString *scaled_digits(const char *unsigned_number, size_t places)
{
    size_t whole = strspn(unsigned_number, DIGITS);
    const char *fraction = unsigned_number + whole + (unsigned_number[whole] == '.');
    const char *exponent = strpbrk(fraction, "eE");
    GString *digits = g_string_new_len(unsigned_number, (gssize)whole);
    gint64 kept =
        (gint64)(whole + places) + (exponent ? g_ascii_strtoll(exponent + 1, NULL, 10) : 0);

    g_string_append_len(digits, fraction, (gssize)strspn(fraction, DIGITS));
    for (; kept <= (gint64)places; kept++)
        g_string_prepend_c(digits, '0');
    while ((gint64)digits->len <= kept)
        g_string_append_c(digits, '0');

    bool carries = digits->str[kept] >= '5';

    g_string_truncate(digits, kept);
    for (size_t i = digits->len; carries && i-- > 0;) {
        carries = digits->str[i] == '9';
        digits->str[i] = (char)(carries ? '0' : digits->str[i] + 1);
    }
    if (carries)
        g_string_prepend_c(digits, '1');
    return g_string_erase(digits, 0,
                          (gssize)MIN(strspn(digits->str, "0"), digits->len - places - 1));
}

char *sc_number_format(const char *number, const char *sample)
{
    if (!sc_regex_occurs("^-?\\d+(\\.\\d+)?([eE][+-]?\\d{1,3})?$", number, -1))
        return NULL;

    const char *group_mark = sample + strlen("1");
    const char *point = strstr(group_mark, "234") + strlen("234");
    size_t point_length = strcspn(point, "0"), places = strlen(point + point_length);
    g_autoptr(GString) digits = scaled_digits(number + (*number == '-'), places);
    size_t whole = digits->len - places;
    GString *text = g_string_new(*number == '-' && strpbrk(digits->str, "123456789") ? "-" : "");

    for (size_t i = 0; i < whole; i++) {
        if (i > 0 && (whole - i) % GROUP_SIZE == 0)
            g_string_append_len(text, group_mark, (gssize)strcspn(group_mark, "2"));
        g_string_append_c(text, digits->str[i]);
    }
    g_string_append_len(text, point, (gssize)point_length);
    return g_string_free(g_string_append(text, digits->str + whole), FALSE);
}
