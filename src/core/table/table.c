#include "table/table.h"

#include <math.h>

#include "base/text.h"
#include "extract/extract.h"
#include "selector/sort.h"
#include "json/rows.h"

#define MAX_CELL_SAMPLE_CHARACTERS 60
#define MAX_ROW_SAMPLE_CHARACTERS 90

static void column_free(void *pointer)
{
    ScTableColumn *column = pointer;

    g_free(column->name);
    g_free(column->spec);
    g_free(column);
}

ScTable *sc_table_new(ScFormat format, const char *items)
{
    ScTable *table = g_new0(ScTable, 1);

    table->recipe = sc_recipe_new();
    table->recipe->format = format;
    if (format == SC_FORMAT_HTML) {
        table->recipe->html = sc_html_recipe_new();
        table->recipe->html->items = g_strdup(items);
    } else {
        table->recipe->extract = g_strdup(items);
    }
    table->columns = g_ptr_array_new_with_free_func(column_free);
    table->rows = g_ptr_array_new_with_free_func((GDestroyNotify)sc_json_unref);
    table->answers = g_ptr_array_new();
    return table;
}

void sc_table_free(ScTable *table)
{
    if (!table)
        return;
    sc_recipe_free(table->recipe);
    g_ptr_array_unref(table->columns);
    g_ptr_array_unref(table->rows);
    g_ptr_array_unref(table->answers);
    g_free(table);
}

GPtrArray *sc_tables_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)sc_table_free);
}

void sc_tables_sort(GPtrArray *tables)
{
    sc_sort_pointers_by_score(tables, offsetof(ScTable, score));
}

static gboolean is_named(const void *column, const void *name)
{
    return g_str_equal(((const ScTableColumn *)column)->name, name);
}

void sc_table_add_column(ScTable *table, const char *name, const char *spec)
{
    ScTableColumn *column = g_new(ScTableColumn, 1);

    *column = (ScTableColumn){g_strdup(name), g_strdup(spec)};
    for (int n = 2; g_ptr_array_find_with_equal_func(table->columns, column->name, is_named, NULL);
         n++) {
        g_free(column->name);
        column->name = g_strdup_printf("%s_%d", name, n);
    }
    g_ptr_array_add(table->columns, column);
}

const char *sc_table_items(const ScTable *table)
{
    return table->recipe->html ? table->recipe->html->items : table->recipe->extract;
}

ScRecipe *sc_table_recipe(const ScTable *table)
{
    ScRecipe *recipe = sc_recipe_copy(table->recipe);

    if (!recipe->html && table->columns->len)
        recipe->pick = g_new0(char *, table->columns->len + 1);
    for (guint i = 0; i < table->columns->len; i++) {
        const ScTableColumn *column = sc_table_column(table, i);

        if (recipe->html)
            sc_html_recipe_set_field(recipe->html, column->name, column->spec);
        else if (g_str_equal(column->name, column->spec))
            recipe->pick[i] = g_strdup(column->spec);
        else
            recipe->pick[i] = g_strdup_printf("%s=%s", column->name, column->spec);
    }
    return recipe;
}

void sc_table_read(ScTable *table, ScAnswer *answer, const ScJson *arguments)
{
    g_autoptr(ScRecipe) recipe = sc_table_recipe(table);

    g_ptr_array_add(table->rows, answer ? sc_extract_data(recipe, answer, arguments, NULL) : NULL);
    g_ptr_array_add(table->answers, answer);
}

const ScJson *sc_table_rows(const ScTable *table, guint visit)
{
    return visit < table->rows->len ? table->rows->pdata[visit] : NULL;
}

bool sc_table_is_steady(const ScTable *table, guint examples)
{
    return examples > 1 && sc_rows_same(sc_table_rows(table, 0), sc_table_rows(table, 1));
}

char *sc_cell_text(const ScJson *row, const char *name)
{
    const ScJson *cell = name ? sc_json_get(row, name) : row;
    g_autoptr(GPtrArray) texts = sc_rows_texts(cell);

    g_ptr_array_add(texts, NULL);

    g_autofree char *joined = g_strjoinv(", ", (char **)texts->pdata);
    g_autofree char *line = sc_text_collapse(joined, -1);

    return *line ? g_steal_pointer(&line) : NULL;
}

/* Rounds to two decimals, but never up to 1, which would say that no row lacks the field. */
static double share_of(size_t part, size_t whole)
{
    return MIN(round(100.0 * (double)part / (double)MAX(whole, 1)), part < whole ? 99 : 100) / 100;
}

static void describe_column(ScJson *entry, const ScTableColumn *column, const ScJson *rows)
{
    g_autoptr(GHashTable) different = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *sample = NULL;
    size_t count = sc_rows_count(rows), filled = 0;

    for (size_t i = 0; i < count; i++) {
        char *text = sc_cell_text(sc_rows_at(rows, i), column->name);

        if (text && !filled++)
            sample = sc_text_shorten(text, -1, MAX_CELL_SAMPLE_CHARACTERS);
        if (text)
            g_hash_table_add(different, text);
    }
    sc_json_set_string(entry, "name", column->name);
    sc_json_set_string(entry, "spec", column->spec);
    sc_json_set_double(entry, "cover", share_of(filled, count));
    sc_json_set_double(entry, "distinct", share_of(g_hash_table_size(different), count));
    sc_json_set_string(entry, "sample", sample ? sample : "");
}

ScJson *sc_table_to_json(const ScTable *table)
{
    const ScJson *rows = sc_table_rows(table, 0);
    g_autofree char *first = sc_cell_text(sc_rows_at(rows, 0), NULL);
    g_autofree char *sample = sc_text_shorten(first ? first : "", -1, MAX_ROW_SAMPLE_CHARACTERS);
    ScJson *json = sc_json_new_object();

    sc_json_set_string(json, "items", sc_table_items(table));
    sc_json_set_integer(json, "count", (gint64)sc_rows_count(rows));
    sc_json_set_string(json, "sample", sample);

    ScJson *fields = sc_json_set_array(json, "fields");

    for (guint i = 0; i < table->columns->len; i++)
        describe_column(sc_json_append_object(fields), sc_table_column(table, i), rows);
    return json;
}
