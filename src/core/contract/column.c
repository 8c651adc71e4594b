#include "contract/column.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "extract/shape.h"
#include "json/rows.h"

#define MAX_COLUMNS 40
#define MAX_ROWS_RECORDED 200
#define MAX_ROWS_CHECKED 24
#define MIN_VALUES_TO_JUDGE 3
#define MAX_LENGTH_RATIO 3
#define LENGTH_SLACK 3         /* so that short values may differ by a few characters */
#define MAX_CHANCE 0.01        /* below which a field's absence from every row is no accident */
#define MIN_CHANGE_OF_UNIT 1.5 /* in powers of ten: cents are 2, and no price moves as far */
#define CENTS 100

const char *sc_column_text(const ScJson *row, const char *name)
{
    const char *text = sc_json_scalar_text(sc_rows_at(sc_json_get(row, name), 0));

    return text && *text ? text : NULL;
}

static bool is_filled(const ScJson *row, const char *name)
{
    return sc_column_text(row, name) || sc_json_length(sc_json_get(row, name));
}

/* The field's values in the first rows that have one, borrowed. */
static GPtrArray *texts_of(const ScJson *rows, const char *name, size_t max_rows)
{
    GPtrArray *texts = g_ptr_array_new();

    for (size_t i = 0; i < MIN(sc_rows_count(rows), max_rows); i++) {
        const char *text = sc_column_text(sc_rows_at(rows, i), name);

        if (text)
            g_ptr_array_add(texts, (char *)text);
    }
    return texts;
}

static double number_at(const ScJson *column, const char *key)
{
    return sc_json_double(sc_json_get(column, key), 0);
}

static ScColumnFacts read_column(const ScJson *json)
{
    const char *kinds = sc_json_get_string(json, "kinds");
    ScColumnFacts column = {.count = sc_json_get_integer(json, "count", 0),
                            .filled = number_at(json, "filled"),
                            .shortest =
                                CLAMP(sc_json_get_integer(json, "shortest", 0), 0, G_MAXINT),
                            .longest = CLAMP(sc_json_get_integer(json, "longest", 0), 0, G_MAXINT)};

    for (ScKind kind = 0; kinds && kind < SC_KIND_COUNT; kind++)
        column.kinds |= strstr(kinds, sc_kind_name(kind)) ? 1U << kind : 0;
    column.count = CLAMP(column.count, 0, MAX_ROWS_RECORDED);
    return column;
}

static void write_column(ScJson *json, const ScColumnFacts *column)
{
    g_autoptr(GString) kinds = g_string_new(NULL);

    for (ScKind kind = 0; kind < SC_KIND_COUNT; kind++) {
        if (column->kinds & 1U << kind)
            g_string_append_printf(kinds, "%s%s", kinds->len ? " " : "", sc_kind_name(kind));
    }
    sc_json_set_string(json, "kinds", kinds->str);
    sc_json_set_integer(json, "count", MIN(column->count, MAX_ROWS_RECORDED));
    sc_json_set_double(json, "filled", floor(column->filled * 100) / 100);
    sc_json_set_integer(json, "shortest", column->shortest);
    sc_json_set_integer(json, "longest", column->longest);
}

const char *sc_contract_key(const ScJson *contract)
{
    return sc_json_get_string(contract, "key");
}

bool sc_contract_is_list(const ScJson *contract)
{
    return sc_json_get_integer(contract, "most", 0) > 1;
}

bool sc_contract_column(const ScJson *contract, const char *name, ScColumnFacts *column)
{
    const ScJson *json = sc_json_get(sc_json_get(contract, "columns"), name);

    *column = read_column(json);
    return json != NULL;
}

bool sc_column_takes(const ScColumnFacts *column, const char *text)
{
    ScKind own = sc_kind_of(text);

    for (ScKind kind = 0; kind < SC_KIND_COUNT; kind++) {
        if (column->kinds & 1U << kind && sc_kinds_are_kindred(kind, own))
            return true;
    }
    return !column->kinds;
}

bool sc_column_fits(const ScColumnFacts *column, const GPtrArray *texts)
{
    guint count = 0, fitting = 0;

    for (guint i = 0; i < texts->len; i++) {
        const char *text = texts->pdata[i];
        gint64 length = text ? g_utf8_strlen(text, -1) + LENGTH_SLACK : 0;

        count += text != NULL;
        fitting += text && sc_column_takes(column, text) &&
                   length <= MAX_LENGTH_RATIO * (column->longest + LENGTH_SLACK) &&
                   MAX_LENGTH_RATIO * length >= column->shortest + LENGTH_SLACK;
    }
    return 2 * fitting >= count;
}

/* What the numbers of a field are like, those that are 0 aside. */
typedef struct {
    guint count;
    double scale; /* the power of ten of their median */
    bool are_whole, are_hundreds;
} Numbers;

static int compare_doubles(const void *one, const void *other)
{
    double difference = *(const double *)one - *(const double *)other;

    return (difference > 0) - (difference < 0);
}

static Numbers measure_numbers(const GPtrArray *texts)
{
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(double));
    Numbers numbers = {.are_whole = true, .are_hundreds = true};

    for (guint i = 0; i < texts->len; i++) {
        double number = 0;

        if (!sc_kinds_are_kindred(sc_kind_of(texts->pdata[i]), SC_KIND_NUMBER) ||
            !sc_kind_read_number(texts->pdata[i], &number) || number == 0 || !isfinite(number))
            continue;
        number = fabs(number);
        numbers.are_whole &= number == floor(number);
        numbers.are_hundreds &= fmod(number, CENTS) == 0;
        g_array_append_val(sizes, number);
    }
    g_array_sort(sizes, compare_doubles);
    numbers.count = sizes->len;
    if (sizes->len)
        numbers.scale = round(4 * log10(g_array_index(sizes, double, sizes->len / 2))) / 4;
    return numbers;
}

/* Returns the currency's sign that every one of the values has, or 0. */
static gunichar sole_currency(const GPtrArray *texts)
{
    gunichar sole = 0;

    for (guint i = 0; i < texts->len; i++) {
        const char *at = texts->pdata[i];

        if (sc_kind_of(at) != SC_KIND_PRICE)
            return 0;
        while (g_unichar_type(g_utf8_get_char(at)) != G_UNICODE_CURRENCY_SYMBOL)
            at = g_utf8_next_char(at);
        if (sole && sole != g_utf8_get_char(at))
            return 0;
        sole = g_utf8_get_char(at);
    }
    return sole;
}

/* A call measures only the first rows, whose scale in a sorted list is not that of all. */
static void record_numbers(ScJson *json, const GPtrArray *texts, const GPtrArray *first_texts)
{
    Numbers numbers = measure_numbers(texts), first = measure_numbers(first_texts);
    double first_scale = first.count ? first.scale : numbers.scale;
    char currency[sizeof(gunichar) + 1] = {0};

    if (!numbers.count)
        return;
    sc_json_set_double(json, "leastScale", MIN(numbers.scale, first_scale));
    sc_json_set_double(json, "mostScale", MAX(numbers.scale, first_scale));
    sc_json_set_boolean(json, "whole", numbers.are_whole);
    g_unichar_to_utf8(sole_currency(texts), currency);
    sc_json_set_string(json, "currency", *currency ? currency : NULL);
}

static void record_column(ScJson *json, const ScJson *rows, const char *name)
{
    g_autoptr(GPtrArray) texts = texts_of(rows, name, MAX_ROWS_RECORDED);
    g_autoptr(GPtrArray) first_texts = texts_of(rows, name, MAX_ROWS_CHECKED);
    size_t count = MIN(sc_rows_count(rows), MAX_ROWS_RECORDED), filled = 0;
    ScColumnFacts column = {.count = texts->len};

    for (size_t i = 0; i < count; i++)
        filled += is_filled(sc_rows_at(rows, i), name);
    column.filled = (double)filled / (double)MAX(count, 1);
    for (guint i = 0; i < texts->len; i++) {
        gint64 length = g_utf8_strlen(texts->pdata[i], -1);

        column.kinds |= 1U << sc_kind_of(texts->pdata[i]);
        column.shortest = i ? MIN(column.shortest, length) : length;
        column.longest = MAX(column.longest, length);
    }
    write_column(json, &column);
    record_numbers(json, texts, first_texts);
}

ScJson *sc_columns_record(const ScJson *rows)
{
    ScJson *columns = sc_json_new_object();

    for (size_t i = 0; i < MIN(sc_rows_count(rows), MAX_ROWS_RECORDED); i++) {
        const char *name;

        for (size_t key = 0; (name = sc_json_key_at(sc_rows_at(rows, i), key)); key++) {
            /* An id in a key's place is a row's value. */
            if (!sc_json_get(columns, name) && sc_json_length(columns) < MAX_COLUMNS &&
                !sc_key_is_id(name))
                record_column(sc_json_set_object(columns, name), rows, name);
        }
    }
    return columns;
}

static void merge_numbers(ScJson *json, const ScJson *one, const ScJson *other)
{
    const ScJson *first = sc_json_get(one, "whole") ? one : other;
    const ScJson *second = sc_json_get(other, "whole") ? other : one;
    const char *currency = sc_json_get_string(first, "currency");

    if (!sc_json_get(first, "whole"))
        return;
    sc_json_set_double(json, "leastScale",
                       MIN(number_at(first, "leastScale"), number_at(second, "leastScale")));
    sc_json_set_double(json, "mostScale",
                       MAX(number_at(first, "mostScale"), number_at(second, "mostScale")));
    sc_json_set_boolean(
        json, "whole", sc_json_get_boolean(first, "whole") && sc_json_get_boolean(second, "whole"));
    if (sc_text_equal(currency, sc_json_get_string(second, "currency")))
        sc_json_set_string(json, "currency", currency);
}

static void merge_column(ScJson *json, const ScJson *one, const ScJson *other, double weight)
{
    ScColumnFacts first = read_column(one), second = read_column(other);
    ScColumnFacts both = {.kinds = first.kinds | second.kinds,
                          .count = first.count + second.count,
                          .filled = second.filled + weight * (first.filled - second.filled),
                          .shortest = first.count && second.count
                                          ? MIN(first.shortest, second.shortest)
                                          : first.shortest + second.shortest,
                          .longest = MAX(first.longest, second.longest)};

    write_column(json, &both);
    merge_numbers(json, one, other);
}

ScJson *sc_columns_merge(const ScJson *one, size_t rows, const ScJson *other, size_t other_rows)
{
    g_autoptr(ScJson) names = sc_json_new_object();
    ScJson *columns = sc_json_new_object();
    double weight = (double)rows / (double)MAX(rows + other_rows, 1);

    sc_json_merge(names, one);
    sc_json_merge(names, other);
    for (size_t i = 0; i < MIN(sc_json_length(names), MAX_COLUMNS); i++) {
        const char *name = sc_json_key_at(names, i);

        merge_column(sc_json_set_object(columns, name), sc_json_get(one, name),
                     sc_json_get(other, name), weight);
    }
    return columns;
}

static bool is_gone(const ScColumnFacts *column, const ScJson *rows, const char *name)
{
    size_t count = MIN(sc_rows_count(rows), MAX_ROWS_RECORDED);

    for (size_t i = 0; i < count; i++) {
        if (is_filled(sc_rows_at(rows, i), name))
            return false;
    }
    return pow(1 - column->filled, (double)count) < MAX_CHANCE;
}

/* One odd value says little, as a title may be "1984". An address for a number is no accident. */
static bool is_of_another_kind(const ScColumnFacts *column, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++) {
        if (sc_column_takes(column, texts->pdata[i]))
            return false;
    }
    return MIN(column->count, texts->len) >= MIN_VALUES_TO_JUDGE ||
           (texts->len && !(column->kinds & (1U << SC_KIND_TEXT | 1U << SC_KIND_AMOUNT)) &&
            (column->kinds == 1U << SC_KIND_LINK || sc_kind_of(texts->pdata[0]) == SC_KIND_LINK));
}

/* Counters and rates leap by themselves. A new unit also moves the decimal point. */
static bool has_another_scale(const ScJson *json, const GPtrArray *texts)
{
    Numbers now = sc_json_get(json, "whole") ? measure_numbers(texts) : (Numbers){0};
    bool were_whole = sc_json_get_boolean(json, "whole");
    bool are_several = now.count >= MIN_VALUES_TO_JUDGE;

    if (now.count && now.scale >= number_at(json, "mostScale") + MIN_CHANGE_OF_UNIT)
        return were_whole ? now.are_hundreds && are_several : now.are_whole;
    return now.count && now.scale <= number_at(json, "leastScale") - MIN_CHANGE_OF_UNIT &&
           were_whole && !now.are_whole;
}

static bool has_another_currency(const ScJson *json, const GPtrArray *texts)
{
    const char *learned = sc_json_get_string(json, "currency");
    gunichar now = learned ? sole_currency(texts) : 0;

    return now && now != g_utf8_get_char_validated(learned, -1);
}

static const char *find_change(const ScJson *json, const ScJson *rows, const char *name,
                               bool is_named)
{
    ScColumnFacts column = read_column(json);
    g_autoptr(GPtrArray) texts = texts_of(rows, name, MAX_ROWS_CHECKED);

    if (is_named && is_gone(&column, rows, name))
        return "is missing from every row";
    if (is_of_another_kind(&column, texts))
        return "now reads another kind of value than was learned";
    if (has_another_scale(json, texts))
        return "has numbers of another scale than was learned, as if in another unit";
    return has_another_currency(json, texts) ? "is in another currency than was learned" : NULL;
}

bool sc_columns_check(const ScJson *contract, const ScRecipe *recipe, const ScJson *rows,
                      GError **error)
{
    const ScJson *columns = sc_json_get(contract, "columns");
    const char *name;

    for (size_t i = 0; i < MAX_COLUMNS && (name = sc_json_key_at(columns, i)); i++) {
        const char *change =
            find_change(sc_json_at(columns, i), rows, name, recipe->pick || recipe->html);

        if (change)
            return sc_fail(error, SC_ERROR_DRIFT, "the field \"%s\" %s", name, change);
    }
    return true;
}

bool sc_columns_check_rows(const ScJson *contract, const ScJson *rows, GError **error)
{
    const ScJson *columns = sc_json_get(contract, "columns");
    const char *key = sc_contract_key(contract), *name;

    for (size_t row = 0; key && row < MIN(sc_rows_count(rows), MAX_ROWS_RECORDED); row++) {
        size_t due = 0, lacking = 0;

        if (is_filled(sc_rows_at(rows, row), key))
            continue;
        for (size_t i = 0; (name = sc_json_key_at(columns, i)); i++) {
            bool is_due = number_at(sc_json_at(columns, i), "filled") >= 1;

            due += is_due;
            lacking += is_due && !is_filled(sc_rows_at(rows, row), name);
        }
        if (lacking > 1 && 2 * lacking > due)
            return sc_fail(error, SC_ERROR_DRIFT,
                           "row %zu lacks \"%s\" and most other fields that every row had", row + 1,
                           key);
    }
    return true;
}

static GHashTable *value_set(const ScJson *rows, const char *name)
{
    g_autoptr(GPtrArray) texts = texts_of(rows, name, MAX_ROWS_RECORDED);
    GHashTable *set = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < texts->len; i++)
        g_hash_table_add(set, texts->pdata[i]);
    return set;
}

/* A tracking code differs in each row, but also in each answer to the same question. */
static bool comes_back(GHashTable *values, const ScJson *again, const char *name)
{
    g_autoptr(GPtrArray) texts = texts_of(again, name, MAX_ROWS_RECORDED);
    guint back = 0;

    for (guint i = 0; i < texts->len; i++)
        back += g_hash_table_contains(values, texts->pdata[i]);
    return 2 * back >= texts->len;
}

static bool tells_rows_apart(const GArray *samples, const char *name)
{
    for (guint i = 0; i < samples->len; i++) {
        const ScSample *sample = &g_array_index(samples, ScSample, i);
        g_autoptr(GHashTable) values = value_set(sample->rows, name);

        if (g_hash_table_size(values) < MIN(sc_rows_count(sample->rows), MAX_ROWS_RECORDED))
            return false;
        for (guint later = i + 1; later < samples->len; later++) {
            const ScSample *again = &g_array_index(samples, ScSample, later);

            if (sc_json_equal(sample->arguments, again->arguments) &&
                !comes_back(values, again->rows, name))
                return false;
        }
    }
    return true;
}

/* Whether the field only numbers the rows of each answer. */
static bool is_rank(const GArray *samples, const char *name)
{
    for (guint i = 0; i < samples->len; i++) {
        double first = 0;

        if (!sc_kind_read_number(
                sc_column_text(sc_rows_at(g_array_index(samples, ScSample, i).rows, 0), name),
                &first) ||
            first > 1)
            return false;
    }
    return true;
}

/* An address names a row, and so does a whole number that comes first. A text usually does. Any
 * other number differs only by chance. */
static int worth_as_key(const ScJson *columns, size_t index, const GArray *samples)
{
    const ScJson *json = sc_json_at(columns, index);
    guint kinds = read_column(json).kinds;

    if (kinds == 1U << SC_KIND_NUMBER && index == 0 && sc_json_get_boolean(json, "whole") &&
        !is_rank(samples, sc_json_key_at(columns, index)))
        return 3;
    return kinds == 1U << SC_KIND_LINK ? 2 : (kinds & 1U << SC_KIND_TEXT) != 0;
}

const char *sc_columns_find_key(const ScJson *columns, const GArray *samples)
{
    const char *key = NULL, *name;
    int best = 0;

    for (size_t i = 0; (name = sc_json_key_at(columns, i)); i++) {
        int worth = worth_as_key(columns, i, samples);

        if (worth > best && tells_rows_apart(samples, name)) {
            best = worth;
            key = name;
        }
    }
    return key;
}
