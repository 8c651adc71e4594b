#include "record/picks.h"

#include "base/text.h"
#include "browser/see.h"
#include "learn/tables.h"
#include "json/rows.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-"

ScPicks *sc_picks_new(void)
{
    ScPicks *picks = g_new0(ScPicks, 1);

    picks->list = sc_json_new_array();
    return picks;
}

void sc_picks_free(ScPicks *picks)
{
    sc_json_unref(picks->list);
    sc_json_unref(picks->rows);
    g_free(picks->problem);
    g_free(picks);
}

/* Returns the rows that learning would propose first. */
static ScJson *find_rows(ScTab *tab, const ScJson *wants, GError **error)
{
    g_autoptr(ScLoads) loads = sc_loads_new(wants, false);

    g_clear_pointer(&tab->capture->rendered_html, g_bytes_unref);
    g_clear_pointer(&tab->capture->charset, g_free);
    if (!sc_see(tab, NULL, error))
        return NULL;
    sc_loads_add(loads, sc_load_new(tab->capture, tab->capture->examples), true);

    g_autoptr(GPtrArray) tables = sc_loads_tables(loads, (ScPin){0}, error);

    return tables && tables->len ? sc_json_copy(sc_table_rows(tables->pdata[0], 0)) : NULL;
}

static const char *column_with(const ScJson *rows, const char *value)
{
    for (size_t i = 0; i < sc_rows_count(rows); i++) {
        const ScJson *row = sc_rows_at(rows, i);

        for (size_t j = 0; j < sc_json_length(row); j++) {
            g_autofree char *cell = sc_cell_text(row, sc_json_key_at(row, j));

            if (sc_text_equal(cell, value))
                return sc_json_key_at(row, j);
        }
    }
    return NULL;
}

void sc_picks_add(ScPicks *picks, ScTab *tab, const char *value)
{
    g_autoptr(ScJson) rows = find_rows(tab, NULL, NULL), wants = sc_picks_wants(picks);
    const char *column = column_with(rows, value), *stem = column ? column : "value";
    g_autofree char *name = g_strdup(stem);
    ScJson *pick = sc_json_append_object(picks->list);

    for (int number = 2; sc_json_get(wants, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s%d", stem, number);
    }
    sc_json_set_string(pick, "value", value);
    sc_picks_rename(picks, sc_json_length(picks->list) - 1, name);
}

void sc_picks_rename(ScPicks *picks, size_t index, const char *name)
{
    ScJson *pick = sc_json_at(picks->list, index);
    g_autofree char *plain = g_strstrip(g_str_to_ascii(name, "C"));

    if (pick)
        sc_json_set_string(pick, "name", g_strcanon(plain, NAME_CHARACTERS, '_'));
}

void sc_picks_remove(ScPicks *picks, size_t index)
{
    g_autoptr(ScJson) all = picks->list;

    picks->list = sc_json_new_array();
    for (size_t i = 0; i < sc_json_length(all); i++) {
        if (i != index)
            sc_json_append(picks->list, sc_json_at(all, i));
    }
}

void sc_picks_clear(ScPicks *picks)
{
    sc_json_unref(picks->list);
    picks->list = sc_json_new_array();
    g_clear_pointer(&picks->rows, sc_json_unref);
    g_clear_pointer(&picks->problem, g_free);
}

ScJson *sc_picks_wants(const ScPicks *picks)
{
    ScJson *wants = sc_json_length(picks->list) ? sc_json_new_object() : NULL;

    for (size_t i = 0; i < sc_json_length(picks->list); i++) {
        const ScJson *pick = sc_json_at(picks->list, i);

        sc_json_set(wants, sc_json_get_string(pick, "name"), sc_json_get(pick, "value"));
    }
    return wants;
}

void sc_picks_look(ScPicks *picks, ScTab *tab)
{
    g_autoptr(ScJson) wants = sc_picks_wants(picks);
    g_autoptr(GError) failure = NULL;

    g_clear_pointer(&picks->problem, g_free);
    if (sc_json_length(wants) < sc_json_length(picks->list) || sc_json_get(wants, "")) {
        picks->problem = g_strdup("Give each value a name of its own.");
        return;
    }
    sc_json_unref(picks->rows);
    picks->rows = find_rows(tab, wants, &failure);
    if (wants && failure)
        picks->problem = g_strdup_printf("Pick values of one row: %s.", failure->message);
}
