#include "learn/tables.h"

#include <math.h>

#include "base/text.h"
#include "extract/embedded.h"
#include "proof/align.h"
#include "proof/exact.h"
#include "proof/hidden.h"
#include "proof/places.h"
#include "proof/propose.h"
#include "table/data_tree.h"
#include "json/rows.h"

#define MAX_TABLES 5
#define MAX_DATA_SOURCES 8
#define MAX_SETTING_COLUMNS 2 /* a name and a value */
/* A page that no browser drew is a shell if its rows have less than this share of the text that the
 * rows of its data have. */
#define MAX_SHELL_SHARE 0.2

ScPages *sc_loads_pages(const ScLoads *loads, const ScSource *page, GError **error)
{
    g_autofree char *hidden = sc_loads_were_drawn(loads) ? sc_hidden_when_drawn(&page->evidence)
                                                         : sc_hidden_by_markup(&page->evidence);

    return sc_pages_new(&page->evidence, hidden, NULL, error);
}

bool sc_loads_show(const ScLoads *loads, const ScTable *table)
{
    g_autoptr(ScSource) page = sc_loads_page(loads);

    return page && table->recipe->html &&
           table->answers->pdata[0] == sc_visit_answer(&page->evidence.visits[0]);
}

static ScTable *first_of(const GPtrArray *tables)
{
    return tables && tables->len ? tables->pdata[0] : NULL;
}

static double text_of(const ScTable *table)
{
    g_autoptr(GPtrArray) texts = sc_rows_texts(table ? sc_table_rows(table, 0) : NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    double length = 0;

    for (guint i = 0; i < texts->len; i++)
        length += g_hash_table_add(seen, texts->pdata[i]) ? sc_readable_length(texts->pdata[i]) : 0;
    return length;
}

/* Whether the examples' rows differ in nothing but the arguments that they repeat. */
static bool only_echoes(const ScLoads *loads, const ScTable *table)
{
    const ScJson *first = sc_loads_arguments(loads, 0),
                 *second = sc_loads_arguments(loads, loads->examples - 1);
    g_autofree char *text = sc_json_to_string(sc_table_rows(table, 0));
    g_autofree char *other = sc_json_to_string(sc_table_rows(table, loads->examples - 1));
    g_autoptr(GString) swapped = g_string_new(text);

    for (size_t i = 0; i < sc_json_length(first); i++) {
        const char *value = sc_json_scalar_text(sc_json_at(first, i));
        const char *next = sc_json_scalar_text(sc_json_get(second, sc_json_key_at(first, i)));

        if (value && next && *value)
            g_string_replace(swapped, value, next, 0);
    }
    return g_str_equal(swapped->str, other);
}

static GPtrArray *tables_in_markup(const ScEvidence *evidence, const char *within, GError **error)
{
    g_autoptr(ScPages) pages = sc_pages_new(evidence, NULL, within, error);

    if (!pages)
        return NULL;
    return sc_evidence_has_wants(evidence) ? sc_propose_wanted(pages, evidence->wants, error)
                                           : sc_propose_unaided(pages, MAX_TABLES);
}

/* Returns the tables in a source's own data, in the HTML inside that, or in a piece of HTML. */
static GPtrArray *tables_in_source(const ScSource *source, bool is_page, GError **error)
{
    const ScEvidence *evidence = &source->evidence;
    ScAnswer *answer = sc_visit_answer(&evidence->visits[0]);
    g_autoptr(GPtrArray) paths = sc_markup_paths(answer);
    bool is_markup =
        !is_page && !sc_answer_data(answer, NULL) && sc_answer_kind(answer) == SC_ANSWER_HTML;
    g_autoptr(GPtrArray) inner =
        paths->len || is_markup
            ? tables_in_markup(evidence, paths->len ? paths->pdata[0] : NULL, NULL)
            : NULL;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GPtrArray) own = sc_propose_data(evidence, MAX_TABLES, &failure);

    /* A record that is looked up may hold HTML with a list. An envelope holds little else. */
    if (first_of(inner) &&
        (!first_of(own) || is_markup ||
         (first_of(own)->is_record && !first_of(inner)->is_record &&
          first_of(own)->columns->len <= MAX_TABLES && first_of(inner)->columns->len > 1)))
        return g_steal_pointer(&inner);
    if (!own)
        g_propagate_error(error, g_steal_pointer(&failure));
    return g_steal_pointer(&own);
}

/* Returns the tables of the first source that has the wanted values in rows that follow the
 * examples, or else of the first that has them at all. */
static GPtrArray *wanted_in_data(const ScLoads *loads, const GPtrArray *sources,
                                 const ScExchange *page, GError **error)
{
    g_autoptr(GPtrArray) steady = NULL;
    g_autoptr(GError) failure = NULL;

    for (guint i = 0; i < sources->len; i++) {
        const ScSource *source = sources->pdata[i];
        g_autoptr(GPtrArray) tables =
            tables_in_source(source, source->exchange == page, failure ? NULL : &failure);

        if (first_of(tables) && !sc_table_is_steady(first_of(tables), loads->examples))
            return g_steal_pointer(&tables);
        steady = steady ? steady : g_steal_pointer(&tables);
    }
    if (!steady && failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (!steady)
        sc_fail(error, SC_ERROR_INPUT, "the address gave neither a page nor data");
    return g_steal_pointer(&steady);
}

/* With no wanted values the tables of all sources compete, each by the text that its source's best
 * has. */
static GPtrArray *tables_in_data(const ScLoads *loads, ScPin pin, const ScExchange *page,
                                 GError **error)
{
    g_autoptr(GPtrArray) sources = sc_loads_sources(loads, pin.match, pin.request);

    if (sc_json_length(loads->wants))
        return wanted_in_data(loads, sources, page, error);

    GPtrArray *all = sc_tables_new();
    bool varies = false;

    for (guint i = 0; i < MIN(sources->len, MAX_DATA_SOURCES); i++) {
        const ScSource *source = sources->pdata[i];
        GPtrArray *tables = tables_in_source(source, source->exchange == page, NULL);
        double weight = sqrt(text_of(first_of(tables))) * (source->carries ? 1 : MAX_SHELL_SHARE);

        for (guint k = 0; tables && k < tables->len; k++) {
            ((ScTable *)tables->pdata[k])->score *= weight;
            varies |= !sc_table_is_steady(tables->pdata[k], loads->examples);
        }
        if (tables)
            g_ptr_array_extend_and_steal(all, tables);
    }
    for (guint i = all->len; varies && i-- > 0;) {
        if (sc_table_is_steady(all->pdata[i], loads->examples))
            g_ptr_array_remove_index(all, i);
    }
    sc_tables_sort(all);
    return all;
}

static ScJson *wants_on_page(const ScPages *pages, const ScJson *wants)
{
    const ScLayout *layout = sc_page_at(pages, 0);
    g_autoptr(ScTextIndex) index = sc_text_index_new(layout->body);
    ScJson *shown = sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(wants); i++) {
        g_autoptr(GArray) hits =
            sc_hits_find(layout, index, sc_json_scalar_text(sc_json_at(wants, i)));

        if (hits->len)
            sc_json_set(shown, sc_json_key_at(wants, i), sc_json_at(wants, i));
    }
    return shown;
}

/* Some values may be in the data alone, such as an id. The others then find the shown rows,
 * provided that a source has both. */
static GPtrArray *partly_shown_tables(const ScLoads *loads, ScPin pin, const ScPages *pages)
{
    g_autoptr(ScJson) shown = wants_on_page(pages, loads->wants);
    bool is_part = sc_json_length(shown) && sc_json_length(shown) < sc_json_length(loads->wants);
    g_autoptr(GPtrArray) tables = is_part ? sc_propose_wanted(pages, shown, NULL) : NULL;
    g_autoptr(GPtrArray) aligned = tables ? sc_loads_align(loads, pin, tables->pdata[0]) : NULL;

    if (!first_of(aligned))
        return NULL;
    g_ptr_array_set_size(tables, 1);
    return g_steal_pointer(&tables);
}

/* Whether the data's list has the page's rows and more, all of which the page shows too. The page's
 * list then goes on in other markup. */
static bool goes_on_in_data(const ScPages *pages, const ScTable *shown, const ScTable *data)
{
    const ScJson *rows = sc_table_rows(data, 0), *own = sc_table_rows(shown, 0);
    const char *name = sc_table_column(data, 0)->name;
    g_autoptr(ScTextIndex) index = sc_text_index_new(sc_page_at(pages, 0)->body);
    size_t shared = 0;

    for (size_t i = 0; i < sc_rows_count(rows) && sc_rows_count(rows) > sc_rows_count(own); i++) {
        g_autofree char *text = sc_cell_text(sc_rows_at(rows, i), name);
        g_autofree char *next = sc_cell_text(sc_rows_at(own, shared), name);
        g_autoptr(GArray) hits = sc_text_index_find(index, text ? text : "", true);

        if (!hits->len || !sc_hit_at(hits, 0)->is_exact)
            return false;
        shared += next && sc_reads_the_same(text, next);
    }
    return shared > 1 && shared == sc_rows_count(own);
}

static bool cuts_texts(const ScTable *table)
{
    for (guint i = 0; i < table->columns->len; i++) {
        if (strstr(sc_table_column(table, i)->spec, "::match("))
            return true;
    }
    return false;
}

/* Returns the tables in the data if those have the wanted values better than the page, or NULL. */
static GPtrArray *better_in_data(const ScLoads *loads, ScPin pin, const ScPages *pages,
                                 const ScExchange *page, const ScTable *shown)
{
    /* A page does not draw its new rows while it waits for a request that we may not send. */
    bool is_stalled = sc_table_is_steady(shown, loads->examples);
    /* A whole value beats a part of a text that every row repeats. */
    bool is_mention = cuts_texts(shown) && sc_rows_count(sc_table_rows(shown, 0)) > 1 &&
                      sc_json_equal(sc_rows_at(sc_table_rows(shown, 0), 0),
                                    sc_rows_at(sc_table_rows(shown, 0), 1));
    g_autoptr(GPtrArray) data = is_stalled || is_mention || !sc_loads_were_drawn(loads)
                                    ? tables_in_data(loads, pin, page, NULL)
                                    : NULL;

    if (data && (is_stalled ? !sc_table_is_steady(data->pdata[0], loads->examples)
                            : is_mention || goes_on_in_data(pages, shown, data->pdata[0])))
        return g_steal_pointer(&data);
    return NULL;
}

static GPtrArray *wanted_tables(const ScLoads *loads, ScPin pin, const ScPages *pages,
                                const ScExchange *page, GError **error)
{
    g_autoptr(GError) failure = NULL;
    GPtrArray *tables = sc_propose_wanted(pages, loads->wants, &failure);
    GPtrArray *data = tables ? better_in_data(loads, pin, pages, page, tables->pdata[0]) : NULL;

    if (data) {
        g_ptr_array_unref(tables);
        return data;
    }
    tables = tables ? tables : partly_shown_tables(loads, pin, pages);
    tables = tables ? tables : tables_in_data(loads, pin, page, NULL);
    if (!tables)
        g_propagate_error(error, g_steal_pointer(&failure));
    return tables;
}

static bool has_heading_of(const ScPages *pages, const ScTable *table)
{
    const ScNode *heading = sc_node_find(sc_page_at(pages, 0)->body, "h1");
    g_autofree char *text = heading ? sc_node_text(heading) : NULL;
    g_autoptr(GPtrArray) values = sc_rows_texts(sc_table_rows(table, 0));

    return text && table->is_record &&
           g_ptr_array_find_with_equal_func(values, text, g_str_equal, NULL);
}

/* Settings and labels are embedded in any page. So a record or a list of pairs there has to
 * vary with the arguments or, where there is one example, be what the page's heading names. */
static void drop_settings(GPtrArray *tables, const ScLoads *loads, const ScPages *pages)
{
    for (guint i = tables->len; i-- > 0;) {
        const ScTable *table = tables->pdata[i];

        if (table->recipe->embedded &&
            (table->is_record || table->columns->len <= MAX_SETTING_COLUMNS) &&
            !loads->one_record &&
            (loads->examples == 1 ? !has_heading_of(pages, table) : only_echoes(loads, table)))
            g_ptr_array_remove_index(tables, i);
    }
}

/* Whether the page's one varying text is JSON, as in a browsable API. */
static bool shows_json(const ScLoads *loads, const ScTable *data)
{
    return data->recipe->embedded &&
           sc_text_equal(data->recipe->embedded->source, SC_EMBEDDED_PRE) && loads->examples > 1 &&
           !sc_table_is_steady(data, loads->examples);
}

/* Whether the examples' lists name the same things, whatever else they say of them. */
static bool names_the_same(const ScLoads *loads, const ScTable *list)
{
    const ScJson *rows = sc_table_rows(list, 0), *others = sc_table_rows(list, 1);
    bool is_same = loads->examples > 1 && list->columns->len && sc_rows_count(rows) > 1 &&
                   sc_rows_count(rows) == sc_rows_count(others);

    for (size_t i = 0; is_same && i < sc_rows_count(rows); i++)
        is_same = sc_json_equal(sc_json_get(sc_rows_at(rows, i), sc_table_column(list, 0)->name),
                                sc_json_get(sc_rows_at(others, i), sc_table_column(list, 0)->name));
    return is_same;
}

/* A list that stands beside the search differs too, once its ages have moved on. The answer is then
 * the request whose rows are other things for each example. */
static bool is_answered_by(const ScLoads *loads, const ScTable *shown, const ScTable *data)
{
    return names_the_same(loads, shown) && !data->is_record && !data->recipe->embedded &&
           !sc_table_is_steady(data, loads->examples) && !names_the_same(loads, data);
}

static GPtrArray *unaided_tables(const ScLoads *loads, ScPin pin, const ScPages *pages,
                                 const ScExchange *page)
{
    g_autoptr(GPtrArray) shown = sc_propose_unaided(pages, MAX_TABLES);
    const ScTable *leader = first_of(shown);

    bool is_trusted = leader && !sc_table_is_steady(leader, loads->examples) &&
                      (sc_loads_were_drawn(loads) || loads->one_record);

    if (is_trusted && !leader->is_record && !names_the_same(loads, leader))
        return g_steal_pointer(&shown);

    g_autoptr(GPtrArray) data = tables_in_data(loads, pin, page, NULL);

    drop_settings(data, loads, pages);
    if (first_of(data) &&
        (!leader || leader->is_record ? shows_json(loads, first_of(data))
                                      : is_answered_by(loads, leader, first_of(data))))
        return g_steal_pointer(&data);
    if (is_trusted || !first_of(data) ||
        (leader && sc_table_is_steady(first_of(data), loads->examples) &&
         sc_table_is_steady(leader, loads->examples)))
        return g_steal_pointer(&shown);
    bool is_shell =
        leader && text_of(leader) < MAX_SHELL_SHARE * text_of(first_of(data)) &&
        sc_rows_count(sc_table_rows(leader, 0)) != sc_rows_count(sc_table_rows(first_of(data), 0));

    return !leader || sc_table_is_steady(leader, loads->examples) || is_shell
               ? g_steal_pointer(&data)
               : g_steal_pointer(&shown);
}

GPtrArray *sc_loads_tables(const ScLoads *loads, ScPin pin, GError **error)
{
    g_autoptr(ScSource) page = sc_loads_page(loads);

    if (!page)
        return tables_in_data(loads, pin, NULL, error);

    g_autoptr(ScPages) pages = sc_loads_pages(loads, page, error);

    if (!pages)
        return NULL;
    return sc_json_length(loads->wants) ? wanted_tables(loads, pin, pages, page->exchange, error)
                                        : unaided_tables(loads, pin, pages, page->exchange);
}

GPtrArray *sc_loads_align(const ScLoads *loads, ScPin pin, const ScTable *shown)
{
    g_autoptr(ScSource) page = sc_loads_page(loads);
    g_autoptr(GPtrArray) sources = sc_loads_sources(loads, pin.match, pin.request);
    g_autofree char *hidden = sc_loads_were_drawn(loads)
                                  ? sc_hidden_when_served(&page->evidence, shown)
                                  : g_strdup(shown->recipe->html->hidden);
    GPtrArray *tables = sc_tables_new();

    for (guint i = 0; i < sources->len; i++) {
        const ScEvidence *source = &((const ScSource *)sources->pdata[i])->evidence;
        ScTable *aligned[] = {sc_align_data(shown, source), sc_align_markup(shown, source, hidden)};

        for (size_t k = 0; k < G_N_ELEMENTS(aligned); k++) {
            if (aligned[k])
                g_ptr_array_add(tables, aligned[k]);
        }
    }
    sc_tables_sort(tables);
    return tables;
}
