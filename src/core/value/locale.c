#include "value/locale.h"

#include <string.h>
#include <unicode/ucurr.h>
#include <unicode/udat.h>
#include <unicode/uloc.h>
#include <unicode/unum.h>

#include "base/library.h"
#include "base/text.h"

#define FALLBACK "en"
#define MAX_TEXT 128
#define MAX_MAGNITUDE 12
#define AMBIGUOUS (-1)
/* So many countries write their own money with these that a language does not tell which. */
#define SHARED_DOLLAR "$"
#define SHARED_YEN "¥"

/* clang-format off */
#define ICU_FUNCTIONS(each) \
    each(uloc_forLanguageTag) each(uloc_getCountry) each(uloc_getLanguage) \
    each(uloc_addLikelySubtags) each(uloc_countAvailable) each(uloc_getAvailable) \
    each(unum_open) each(unum_close) each(unum_getSymbol) each(unum_formatInt64) \
    each(udat_open) each(udat_close) each(udat_toPattern) each(udat_countSymbols) \
    each(udat_getSymbols) each(ucurr_openISOCurrencies) each(ucurr_getName) each(ucurr_forLocale) \
    each(ucurr_getDefaultFractionDigits) each(uenum_next) each(uenum_close)
/* clang-format on */

/* ICU's headers add its version to each name, so the names are expanded before they are quoted. */
#define ICU_NAME(function) G_STRINGIFY(function),
#define ICU_FILE(version) SC_LIBRARY_FILE("icui18n", version)

static struct {
    ICU_FUNCTIONS(SC_LIBRARY_MEMBER)
} icu;

/* Each table is made when it is first asked. */
struct ScLocale {
    char *tag;
    bool is_open;
    GError *fault;
    char id[ULOC_FULLNAME_CAPACITY]; /* empty if the locale is not known */
    bool names_region;
    char decimal_mark;
    GHashTable *magnitudes;
    GHashTable *currencies;
    GHashTable *words;
    GHashTable *foreign_months;
    bool has_order;
    ScDateOrder order;
};

ScLocale *sc_locale_new(const char *tag)
{
    ScLocale *locale = g_new0(ScLocale, 1);

    locale->tag = tag ? g_strdelimit(g_strstrip(g_strdup(tag)), "_", '-') : NULL;
    return locale;
}

void sc_locale_free(ScLocale *locale)
{
    if (!locale)
        return;
    g_free(locale->tag);
    g_clear_error(&locale->fault);
    g_clear_pointer(&locale->magnitudes, g_hash_table_unref);
    g_clear_pointer(&locale->currencies, g_hash_table_unref);
    g_clear_pointer(&locale->words, g_hash_table_unref);
    g_clear_pointer(&locale->foreign_months, g_hash_table_unref);
    g_free(locale);
}

bool sc_locale_check(const ScLocale *locale, GError **error)
{
    if (locale->fault)
        g_propagate_error(error, g_error_copy(locale->fault));
    return !locale->fault;
}

/* Returns "" for a call that failed. Wide and no-break forms become their plain ones. */
static char *to_text(const UChar *text, int length, UErrorCode status)
{
    g_autofree char *raw =
        U_SUCCESS(status) && text ? g_utf16_to_utf8(text, length, NULL, NULL, NULL) : NULL;

    return g_utf8_normalize(raw ? raw : "", -1, G_NORMALIZE_NFKC);
}

static bool has_language(const char *language)
{
    for (int i = 0; i < icu.uloc_countAvailable(); i++) {
        if (sc_text_equal(icu.uloc_getAvailable(i), language))
            return true;
    }
    return false;
}

static bool open_icu(ScLocale *locale)
{
    static const char *const names[] = {ICU_FUNCTIONS(ICU_NAME) NULL};
    char part[ULOC_FULLNAME_CAPACITY] = "";
    UErrorCode status = U_ZERO_ERROR;

    if (locale->is_open || locale->fault)
        return locale->is_open;
    locale->is_open =
        sc_library_open(ICU_FILE(U_ICU_VERSION_MAJOR_NUM), names, &icu, &locale->fault);
    if (!locale->is_open || !locale->tag)
        return locale->is_open;
    icu.uloc_forLanguageTag(locale->tag, locale->id, sizeof locale->id - 1, NULL, &status);
    locale->names_region = icu.uloc_getCountry(locale->id, part, sizeof part - 1, &status) > 0;
    icu.uloc_getLanguage(locale->id, part, sizeof part - 1, &status);
    if (U_FAILURE(status) || !has_language(part))
        locale->id[0] = '\0';
    return true;
}

bool sc_locale_is_known(ScLocale *locale)
{
    return locale->tag && open_icu(locale) && locale->id[0];
}

static GHashTable *table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

char sc_locale_decimal_mark(ScLocale *locale)
{
    if (locale->decimal_mark || !sc_locale_is_known(locale))
        return locale->decimal_mark;

    UErrorCode status = U_ZERO_ERROR;
    UChar mark[MAX_TEXT] = {0};
    UNumberFormat *format = icu.unum_open(UNUM_DECIMAL, NULL, 0, locale->id, NULL, &status);

    icu.unum_getSymbol(format, UNUM_DECIMAL_SEPARATOR_SYMBOL, mark, MAX_TEXT, &status);
    icu.unum_close(format);
    if (U_SUCCESS(status))
        locale->decimal_mark = mark[0] == ',' ? ',' : '.';
    return locale->decimal_mark;
}

/* Writes `digit` times each power of ten, and keeps what follows the digit where it stands alone.
 */
static void add_magnitudes(GHashTable *table, const UNumberFormat *format, int digit)
{
    gint64 number = digit;

    for (int power = 0; power <= MAX_MAGNITUDE; power++, number *= 10) {
        UErrorCode status = U_ZERO_ERROR;
        UChar written[MAX_TEXT];
        int length = icu.unum_formatInt64(format, number, written, MAX_TEXT, NULL, &status);
        g_autofree char *text = to_text(written, length, status);
        const char *suffix = *text ? g_utf8_next_char(text) : text;

        if (g_unichar_isalpha(g_utf8_get_char(suffix + (*suffix == ' '))))
            g_hash_table_insert(table, g_strdup(suffix), GINT_TO_POINTER(power));
    }
}

int sc_locale_magnitude(ScLocale *locale, const char *suffix)
{
    static const UNumberFormatStyle styles[] = {UNUM_DECIMAL_COMPACT_SHORT,
                                                UNUM_DECIMAL_COMPACT_LONG};
    static const int plural_forms[] = {1, 2, 5};

    if (!locale->magnitudes && open_icu(locale)) {
        locale->magnitudes = table_new(NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(styles); i++) {
            UErrorCode status = U_ZERO_ERROR;
            UNumberFormat *format = icu.unum_open(
                styles[i], NULL, 0, locale->id[0] ? locale->id : FALLBACK, NULL, &status);

            for (size_t j = 0; format && j < G_N_ELEMENTS(plural_forms); j++)
                add_magnitudes(locale->magnitudes, format, plural_forms[j]);
            icu.unum_close(format);
        }
    }
    return locale->magnitudes ? GPOINTER_TO_INT(g_hash_table_lookup(locale->magnitudes, suffix))
                              : 0;
}

/* Returns the sign without the full stop that some writers leave out. */
static char *sign_of(const char *code, const char *id, UCurrNameStyle style)
{
    g_autofree UChar *wide = g_utf8_to_utf16(code, -1, NULL, NULL, NULL);
    UErrorCode status = U_ZERO_ERROR;
    int length = 0;
    const UChar *name = icu.ucurr_getName(wide, id, style, NULL, &length, &status);
    char *sign = to_text(name, length, status);

    if (g_str_has_suffix(sign, "."))
        sign[strlen(sign) - 1] = '\0';
    return sign;
}

static void add_world_currencies(GHashTable *table)
{
    UErrorCode status = U_ZERO_ERROR;
    UEnumeration *codes = icu.ucurr_openISOCurrencies(UCURR_COMMON | UCURR_NON_DEPRECATED, &status);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);

    for (const char *code; codes && (code = icu.uenum_next(codes, NULL, &status));)
        g_ptr_array_add(all, g_strdup(code));
    icu.uenum_close(codes);
    for (guint i = 0; i < all->len; i++) {
        char *sign = sign_of(all->pdata[i], FALLBACK, UCURR_NARROW_SYMBOL_NAME);

        /* A sign of one or two plain letters, such as K or kr, is as often a unit. */
        if (g_str_is_ascii(sign) && !strchr(sign, '$'))
            g_free(sign);
        else
            g_hash_table_insert(
                table, sign, g_strdup(g_hash_table_contains(table, sign) ? sign : all->pdata[i]));
    }
    for (guint i = 0; i < all->len; i++) {
        const char *code = all->pdata[i];

        g_hash_table_insert(table, sign_of(code, FALLBACK, UCURR_SYMBOL_NAME), g_strdup(code));
        g_hash_table_insert(table, sign_of(code, "", UCURR_SYMBOL_NAME), g_strdup(code));
        g_hash_table_insert(table, g_strdup(code), g_strdup(code));
    }
    g_hash_table_insert(table, g_strdup(SHARED_DOLLAR), g_strdup(SHARED_DOLLAR));
    g_hash_table_insert(table, g_strdup(SHARED_YEN), g_strdup(SHARED_YEN));
}

static void add_own_currency(const ScLocale *locale)
{
    static const UCurrNameStyle styles[] = {UCURR_LONG_NAME, UCURR_NARROW_SYMBOL_NAME,
                                            UCURR_SYMBOL_NAME};
    char likely[ULOC_FULLNAME_CAPACITY] = "";
    UChar wide[MAX_TEXT];
    UErrorCode status = U_ZERO_ERROR;

    icu.uloc_addLikelySubtags(locale->id, likely, sizeof likely - 1, &status);

    int length = icu.ucurr_forLocale(likely, wide, MAX_TEXT, &status);
    g_autofree char *code = to_text(wide, length, status);

    for (size_t i = 0; *code && i < G_N_ELEMENTS(styles); i++) {
        g_autofree char *sign = sign_of(code, likely, styles[i]);

        if (locale->names_region || !sc_text_equal(sign, SHARED_DOLLAR))
            g_hash_table_insert(locale->currencies, g_steal_pointer(&sign), g_strdup(code));
    }
}

char *sc_locale_currency(ScLocale *locale, const char *sign)
{
    if (!locale->currencies && open_icu(locale)) {
        locale->currencies = table_new(g_free);
        add_world_currencies(locale->currencies);
        if (locale->id[0])
            add_own_currency(locale);
    }

    g_autofree char *bare = g_strndup(sign, strlen(sign) - g_str_has_suffix(sign, "."));

    return locale->currencies && *bare ? g_strdup(g_hash_table_lookup(locale->currencies, bare))
                                       : NULL;
}

bool sc_locale_has_thousandths(ScLocale *locale, const char *code)
{
    g_autofree UChar *wide = g_utf8_to_utf16(code, -1, NULL, NULL, NULL);
    UErrorCode status = U_ZERO_ERROR;

    return strlen(code) == strlen("USD") && g_str_is_ascii(code) && open_icu(locale) &&
           icu.ucurr_getDefaultFractionDigits(wide, &status) > 2;
}

static UDateFormat *open_dates(const char *id, UDateFormatStyle time, UDateFormatStyle date)
{
    static const UChar zone[] = {'U', 'T', 'C', 0};
    g_autofree char *gregorian = g_strconcat(id, "@calendar=gregorian", NULL);
    UErrorCode status = U_ZERO_ERROR;

    return icu.udat_open(time, date, gregorian, zone, -1, NULL, 0, &status);
}

static char *pattern_of(const UDateFormat *format)
{
    UChar pattern[MAX_TEXT];
    UErrorCode status = U_ZERO_ERROR;
    int length = format ? icu.udat_toPattern(format, false, pattern, MAX_TEXT, &status) : 0;

    return to_text(pattern, length, status);
}

ScDateOrder sc_locale_date_order(ScLocale *locale)
{
    /* English is written in both orders, so it takes a region to tell. */
    if (locale->has_order || !sc_locale_is_known(locale) || sc_text_equal(locale->id, FALLBACK))
        return locale->order;

    UDateFormat *format = open_dates(locale->id, UDAT_NONE, UDAT_SHORT);
    g_autofree char *pattern = pattern_of(format);
    const char *first = strpbrk(pattern, "dMy");

    icu.udat_close(format);
    locale->has_order = true;
    if (first && *first != 'y')
        locale->order = *first == 'd' ? SC_ORDER_DAY_FIRST : SC_ORDER_MONTH_FIRST;
    return locale->order;
}

static char *word_key(const char *word)
{
    char *key = sc_text_fold(word);

    if (g_str_has_suffix(key, "."))
        key[strlen(key) - 1] = '\0';
    return key;
}

/* A `meaning` below SC_WORD_FILLER or above it counts up with the symbols. A word that gets two
 * months is AMBIGUOUS; otherwise its first meaning stays. */
static void add_symbols(GHashTable *table, const UDateFormat *format, UDateFormatSymbolType type,
                        int meaning)
{
    for (int i = 0; format && i < icu.udat_countSymbols(format, type); i++) {
        UChar symbol[MAX_TEXT];
        UErrorCode status = U_ZERO_ERROR;
        int length = icu.udat_getSymbols(format, type, i, symbol, MAX_TEXT, &status);
        g_autofree char *text = to_text(symbol, length, status);
        g_autofree char *key = word_key(text);
        int own = meaning == SC_WORD_FILLER ? meaning : meaning + i;
        int earlier = GPOINTER_TO_INT(g_hash_table_lookup(table, key));

        if (!earlier || (earlier != own && own < SC_WORD_FILLER))
            g_hash_table_insert(table, g_steal_pointer(&key),
                                GINT_TO_POINTER(earlier ? AMBIGUOUS : own));
    }
}

/* In a pattern, the words are what is quoted, and the letters that are not ASCII. */
static void add_pattern_words(GHashTable *table, const UDateFormat *format)
{
    g_autofree char *pattern = pattern_of(format);
    g_autoptr(GString) word = g_string_new(NULL);
    bool quoted = false;

    for (const char *at = pattern;; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        quoted ^= character == '\'';
        if (g_unichar_isalpha(character) && (quoted || character > G_MAXINT8)) {
            g_string_append_unichar(word, character);
        } else if (word->len) {
            g_hash_table_insert(table, word_key(word->str), GINT_TO_POINTER(SC_WORD_FILLER));
            g_string_truncate(word, 0);
        }
        if (!character)
            return;
    }
}

static GHashTable *words_of(const char *id)
{
    GHashTable *table = table_new(NULL);
    UDateFormat *format = open_dates(id, UDAT_SHORT, UDAT_FULL);

    add_symbols(table, format, UDAT_MONTHS, 1);
    add_symbols(table, format, UDAT_SHORT_MONTHS, 1);
    add_symbols(table, format, UDAT_STANDALONE_MONTHS, 1);
    add_symbols(table, format, UDAT_STANDALONE_SHORT_MONTHS, 1);
    add_symbols(table, format, UDAT_WEEKDAYS, SC_WORD_FILLER);
    add_symbols(table, format, UDAT_SHORT_WEEKDAYS, SC_WORD_FILLER);
    add_symbols(table, format, UDAT_AM_PMS, SC_WORD_MORNING);
    add_pattern_words(table, format);
    icu.udat_close(format);
    return table;
}

static void add_words_of(GHashTable *table, const char *id)
{
    g_autoptr(GHashTable) words = words_of(id);
    GHashTableIter each;
    void *word, *meaning;

    for (g_hash_table_iter_init(&each, words); g_hash_table_iter_next(&each, &word, &meaning);)
        g_hash_table_insert(table, g_strdup(word), meaning);
}

static GHashTable *months_of_all_languages(void)
{
    GHashTable *table = table_new(NULL);

    for (int i = 0; i < icu.uloc_countAvailable(); i++) {
        const char *id = icu.uloc_getAvailable(i);
        UDateFormat *format =
            strlen(id) == strlen(FALLBACK) ? open_dates(id, UDAT_NONE, UDAT_LONG) : NULL;

        add_symbols(table, format, UDAT_MONTHS, 1);
        icu.udat_close(format);
    }
    return table;
}

int sc_locale_date_word(ScLocale *locale, const char *word)
{
    if (!open_icu(locale))
        return SC_WORD_UNKNOWN;
    if (!locale->words) {
        locale->words = words_of("en_GB");
        add_words_of(locale->words, FALLBACK);
        if (locale->id[0])
            add_words_of(locale->words, locale->id);
    }

    g_autofree char *key = word_key(word);
    int meaning = GPOINTER_TO_INT(g_hash_table_lookup(locale->words, key));

    if (!meaning && !locale->id[0] && !locale->foreign_months)
        locale->foreign_months = months_of_all_languages();
    if (!meaning && locale->foreign_months)
        meaning = GPOINTER_TO_INT(g_hash_table_lookup(locale->foreign_months, key));
    return MAX(meaning, SC_WORD_UNKNOWN);
}
