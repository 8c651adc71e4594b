/* How a language writes numbers, money and dates. The data is ICU's, which is opened when the first
 * question needs it. Without ICU every question has the answer "unknown". */
#pragma once

#include "base/error.h"

typedef struct ScLocale ScLocale;

/* `tag` is a language tag such as de-CH. NULL, or one that ICU does not know, gives a locale that
 * settles nothing. */
ScLocale *sc_locale_new(const char *tag);
void sc_locale_free(ScLocale *locale);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScLocale, sc_locale_free)

/* Fails if a question needed ICU, and it could not be loaded. */
bool sc_locale_check(const ScLocale *locale, GError **error);

bool sc_locale_is_known(ScLocale *locale);

/* Returns '.' or ',', or 0 if that is not known. */
char sc_locale_decimal_mark(ScLocale *locale);

/* Returns the power of ten that a suffix such as "K", " Mio." or "万" stands for, or 0. The suffix
 * starts with a space if one stood before it. */
int sc_locale_magnitude(ScLocale *locale, const char *suffix);

/* Returns the ISO code of a currency's sign or code, the sign itself if it is that of several
 * currencies, or NULL if it is none. */
char *sc_locale_currency(ScLocale *locale, const char *sign);

/* Whether the currency has thousandths, as the dinars do. */
bool sc_locale_has_thousandths(ScLocale *locale, const char *code);

typedef enum {
    SC_ORDER_UNKNOWN,
    SC_ORDER_DAY_FIRST,
    SC_ORDER_MONTH_FIRST,
} ScDateOrder;

ScDateOrder sc_locale_date_order(ScLocale *locale);

/* What a word means in a date. The months are 1 to 12. */
enum {
    SC_WORD_UNKNOWN = 0,
    SC_WORD_FILLER = 13, /* a weekday, or a word of the date's pattern, such as "de" */
    SC_WORD_MORNING,
    SC_WORD_AFTERNOON,
};

/* Looks the word up in the locale, and then in English. If the locale is not known, a month's whole
 * name counts in any language, provided that all agree on it. */
int sc_locale_date_word(ScLocale *locale, const char *word);
