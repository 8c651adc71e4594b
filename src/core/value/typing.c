#include "value/typing.h"

#include <string.h>

#include "base/spelling.h"
#include "base/text.h"
#include "contract/column.h"
#include "extract/extract.h"

/* No number or date is longer, so a body is passed over at once. */
#define MAX_VALUE_BYTES 160
/* Rows keyed by ids would otherwise add columns without end. */
#define MAX_COLUMNS 10000

static const char *const kind_names[] = {
    [SC_VALUE_TEXT] = "text",         [SC_VALUE_NUMBER] = "number",   [SC_VALUE_MONEY] = "money",
    [SC_VALUE_PERCENT] = "percent",   [SC_VALUE_BOOLEAN] = "boolean", [SC_VALUE_DATE] = "date",
    [SC_VALUE_MARKDOWN] = "markdown", [SC_VALUE_COUNT] = NULL,
};

/* ICU has no words for these. */
static const char *const truths[] = {"true", "✓",   "✔",   "✅",  "yes",  "ja", "oui", "sí",
                                     "sì",   "sim", "tak", "да", "はい", "是", NULL};
static const char *const untruths[] = {"false", "✗",   "✘",   "❌",   "no",     "nein", "nee", "nej",
                                       "non",   "não", "nie", "нет", "いいえ", "否",   NULL};

typedef struct {
    bool is_seen;
    bool had_prices, had_only_words; /* at learning */
    bool is_given;
    ScValueKind given;
    size_t counts[SC_VALUE_COUNT];
    size_t codes; /* texts with digits that are of no kind, such as 1.3.10 or 01234 */
    ScHabit habit;
} Column;

struct ScTyping {
    bool guesses;
    GHashTable *columns;
    ScLocale *locale;
    bool has_tag;
};

bool sc_value_kind_parse(const char *name, ScValueKind *kind, GError **error)
{
    for (*kind = 0; *kind < SC_VALUE_COUNT; ++*kind) {
        if (sc_text_equal_ascii_case(name, kind_names[*kind]))
            return true;
    }

    g_autofree char *hint = sc_did_you_mean(name, kind_names);
    g_autofree char *all = g_strjoinv(", ", (char **)kind_names);

    sc_fail(error, SC_ERROR_INPUT, "\"%s\" is no kind of value%s", name, hint);
    return sc_advise(error, "use one of %s", all);
}

const char *sc_value_kind_name(ScValueKind kind)
{
    return kind_names[kind];
}

ScTyping *sc_typing_new(bool guesses)
{
    ScTyping *typing = g_new(ScTyping, 1);

    *typing = (ScTyping){guesses, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         sc_locale_new(NULL)};
    return typing;
}

void sc_typing_free(ScTyping *typing)
{
    if (!typing)
        return;
    g_hash_table_unref(typing->columns);
    sc_locale_free(typing->locale);
    g_free(typing);
}

static Column *column_of(ScTyping *typing, const char *field)
{
    Column *column = g_hash_table_lookup(typing->columns, field);

    if (!column && g_hash_table_size(typing->columns) < MAX_COLUMNS)
        g_hash_table_insert(typing->columns, g_strdup(field), column = g_new0(Column, 1));
    return column;
}

void sc_typing_set_kind(ScTyping *typing, const char *field, ScValueKind kind)
{
    Column *column = column_of(typing, field);

    if (!column)
        return;
    column->is_given = true;
    column->given = kind;
}

static guint kinds_learned(const ScOperation *op, const char *field)
{
    ScColumnFacts facts;

    return sc_contract_column(op->contract, field, &facts) ? facts.kinds : 0;
}

ScValueKind sc_value_kind_learned(const ScOperation *op, const char *field)
{
    guint kinds = kinds_learned(op, field);

    if (kinds == 1U << SC_KIND_PRICE)
        return SC_VALUE_MONEY;
    if (kinds == 1U << SC_KIND_DATE)
        return SC_VALUE_DATE;
    return kinds == 1U << SC_KIND_NUMBER ? SC_VALUE_NUMBER : SC_VALUE_TEXT;
}

void sc_typing_recall(ScTyping *typing, const ScOperation *op, const char *prefix)
{
    g_auto(GStrv) names = sc_recipe_field_names(op->recipe);

    for (char **name = names; typing->guesses && *name; name++) {
        g_autofree char *field = g_strconcat(prefix, *name, NULL);
        guint kinds = kinds_learned(op, *name);
        Column *column = column_of(typing, field);

        if (!column)
            return;
        column->had_prices = kinds & (1U << SC_KIND_PRICE);
        column->had_only_words = kinds && !(kinds & ~(1U << SC_KIND_TEXT | 1U << SC_KIND_LINK));
    }
}

void sc_typing_set_locale(ScTyping *typing, const char *tag)
{
    if (typing->has_tag || !tag || !*tag)
        return;
    typing->has_tag = true;
    sc_locale_free(typing->locale);
    typing->locale = sc_locale_new(tag);
}

static ScValueKind kind_of(const Column *column)
{
    size_t total = 0;
    ScValueKind most = SC_VALUE_TEXT;

    if (!column || column->is_given)
        return column ? column->given : SC_VALUE_TEXT;
    for (ScValueKind kind = 0; kind < SC_VALUE_COUNT; kind++) {
        total += column->counts[kind];
        most = column->counts[kind] > column->counts[most] ? kind : most;
    }
    /* Bare digits and short words have no mark of their kind, so they take more to be believed. */
    if ((most == SC_VALUE_NUMBER && (column->codes || column->had_only_words)) ||
        (most == SC_VALUE_BOOLEAN && column->counts[most] < total))
        return SC_VALUE_TEXT;
    /* A price is known by its sign, however many other rows say that they are free or sold. */
    if (most == SC_VALUE_TEXT && column->counts[SC_VALUE_MONEY] > column->codes &&
        (column->counts[SC_VALUE_MONEY] > 1 || column->had_prices))
        return SC_VALUE_MONEY;
    return 2 * column->counts[most] > total ? most : SC_VALUE_TEXT;
}

ScValueKind sc_typing_kind(const ScTyping *typing, const char *field)
{
    return kind_of(g_hash_table_lookup(typing->columns, field));
}

bool sc_typing_takes_dates(const ScTyping *typing, const char *field)
{
    const Column *column = g_hash_table_lookup(typing->columns, field);

    return column && column->is_given ? column->given == SC_VALUE_DATE : typing->guesses;
}

bool sc_typing_has_seen(const ScTyping *typing, const char *field)
{
    const Column *column = g_hash_table_lookup(typing->columns, field);

    return column && column->is_seen;
}

/* Returns the text in the form that the readers take. One with raised or fractional digits gives
 * "", since 10² is not 102. */
static char *plain_form(const char *text)
{
    if (g_str_is_ascii(text))
        return sc_text_collapse(text, -1);

    g_autoptr(GString) plain = g_string_new(NULL);

    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        GUnicodeType type = g_unichar_type(character);

        if (type == G_UNICODE_OTHER_NUMBER)
            return g_strdup("");
        if (type == G_UNICODE_DECIMAL_NUMBER)
            g_string_append_c(plain, (char)('0' + g_unichar_digit_value(character)));
        else if (character == U'−' || character == U'–')
            g_string_append_c(plain, '-');
        else if (character == U'’' || character == U'٬')
            g_string_append_c(plain, '\'');
        else if (character == U'٫')
            g_string_append_c(plain, '.');
        else if (type != G_UNICODE_FORMAT && character != U'\uFE0F')
            g_string_append_unichar(plain, character);
    }

    g_autofree char *normal = g_utf8_normalize(plain->str, -1, G_NORMALIZE_NFKC);

    return sc_text_collapse(normal, -1);
}

static ScValueReading read_boolean(const char *text, bool takes_digits)
{
    g_autofree char *folded = g_utf8_strdown(text, -1);
    bool is_true = g_strv_contains(truths, folded) || (takes_digits && sc_text_equal(text, "1"));

    if (is_true || g_strv_contains(untruths, folded) || (takes_digits && sc_text_equal(text, "0")))
        return (ScValueReading){SC_VALUE_BOOLEAN, sc_json_new_boolean(is_true)};
    return (ScValueReading){0};
}

static ScValueReading read_text(const ScTyping *typing, const Column *column, const char *text)
{
    const ScValueRules rules = {typing->locale, column->habit, column->is_given};

    if (strlen(text) > MAX_VALUE_BYTES || !g_utf8_validate(text, -1, NULL))
        return (ScValueReading){0};

    g_autofree char *plain = plain_form(text);

    if (column->given == SC_VALUE_BOOLEAN || !strpbrk(plain, G_CSET_DIGITS))
        return read_boolean(plain, column->is_given);

    ScValueReading reading = sc_read_number(plain, &rules);

    return reading.kind ? reading : sc_read_date(plain, &rules);
}

static void study_text(const ScTyping *typing, Column *column, const char *text)
{
    if (!*text || (column->is_given ? column->given == SC_VALUE_TEXT : !typing->guesses))
        return;

    ScValueReading reading = read_text(typing, column, text);

    column->counts[reading.kind]++;
    column->codes += reading.kind == SC_VALUE_TEXT && strpbrk(text, G_CSET_DIGITS);
    column->habit.decimal_marks |= reading.shows.decimal_marks;
    column->habit.date_orders |= reading.shows.date_orders;
    sc_json_unref(reading.value);
}

static char *inner_field(const char *field, const char *key)
{
    return g_strconcat(field, *field ? "." : "", key, NULL);
}

static void study(ScTyping *typing, const char *field, const ScJson *value)
{
    Column *column = column_of(typing, field);

    if (!column)
        return;
    column->is_seen = true;
    if (sc_json_string(value))
        study_text(typing, column, sc_json_string(value));
    for (size_t i = 0; i < sc_json_length(value); i++) {
        const char *key = sc_json_key_at(value, i);
        g_autofree char *inner = key ? inner_field(field, key) : NULL;

        study(typing, key ? inner : field, sc_json_at(value, i));
    }
}

void sc_typing_study(ScTyping *typing, const ScJson *rows)
{
    study(typing, "", rows);
}

/* The user may call a price a number, and get its amount, or a bare number money. */
static ScJson *as_kind(const ScValueReading *reading, ScValueKind kind)
{
    if (!reading->value || reading->kind == kind)
        return sc_json_ref(reading->value);
    if (kind == SC_VALUE_NUMBER && reading->kind == SC_VALUE_MONEY)
        return sc_json_ref(sc_json_get(reading->value, "amount"));
    if (kind != SC_VALUE_MONEY || reading->kind != SC_VALUE_NUMBER)
        return NULL;

    ScJson *money = sc_json_new_object();

    sc_json_set(money, "amount", reading->value);
    sc_json_set_null(money, "currency");
    return money;
}

static ScJson *convert_text(const ScTyping *typing, const Column *column, const ScJson *value)
{
    ScValueKind kind = kind_of(column);

    if (kind == SC_VALUE_TEXT || kind == SC_VALUE_MARKDOWN)
        return sc_json_ref(value);
    if (!*sc_json_string(value))
        return sc_json_new_null();

    ScValueReading reading = read_text(typing, column, sc_json_string(value));
    ScJson *typed = column->is_given || reading.kind == kind ? as_kind(&reading, kind) : NULL;

    sc_json_unref(reading.value);
    return typed ? typed : sc_json_ref(value);
}

static ScJson *convert(const ScTyping *typing, const char *field, const ScJson *value)
{
    const Column *column = g_hash_table_lookup(typing->columns, field);

    if (sc_json_string(value))
        return convert_text(typing, column, value);
    if (sc_json_scalar_text(value) && column && column->is_given && column->given == SC_VALUE_TEXT)
        return sc_json_new_string(sc_json_scalar_text(value));
    if (!sc_json_is_container(value))
        return sc_json_ref(value);

    ScJson *typed = sc_json_is(value, SC_JSON_ARRAY) ? sc_json_new_array() : sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(value); i++) {
        const char *key = sc_json_key_at(value, i);
        g_autofree char *inner = key ? inner_field(field, key) : NULL;
        g_autoptr(ScJson) member = convert(typing, key ? inner : field, sc_json_at(value, i));

        if (key)
            sc_json_set(typed, key, member);
        else
            sc_json_append(typed, member);
    }
    return typed;
}

ScJson *sc_typing_convert(ScTyping *typing, const ScJson *rows, GError **error)
{
    g_autoptr(ScJson) typed = convert(typing, "", rows);

    return sc_locale_check(typing->locale, error) ? g_steal_pointer(&typed) : NULL;
}
