/* column() and above(): the ways in which a field leaves its row. */
#include "base/text.h"
#include "html/field_parts.h"
#include "html/grid.h"
#include "html/tree.h"

struct ScFieldStart {
    char **headings;
    guint number;
    ScSelector *above;

    guint serial;        /* of the tree that the members below are about */
    const ScNode *table; /* that `columns` are about */
    GArray *columns;     /* those under the headings */
    GPtrArray *matches;  /* of `above`, in page order */
    GPtrArray *outside;  /* for each of them, the last earlier one that does not hold it */
};

ScFieldStart *sc_field_start_under(char **headings)
{
    ScFieldStart *start = g_new0(ScFieldStart, 1);

    start->headings = headings;
    start->columns = g_array_new(FALSE, FALSE, sizeof(guint));
    return start;
}

ScFieldStart *sc_field_start_at_column(guint number)
{
    ScFieldStart *start = g_new0(ScFieldStart, 1);

    start->number = number;
    return start;
}

ScFieldStart *sc_field_start_above(ScSelector *selector)
{
    ScFieldStart *start = g_new0(ScFieldStart, 1);

    start->above = selector;
    return start;
}

void sc_field_start_free(ScFieldStart *start)
{
    if (!start)
        return;
    g_strfreev(start->headings);
    sc_selector_free(start->above);
    g_clear_pointer(&start->columns, g_array_unref);
    g_clear_pointer(&start->matches, g_ptr_array_unref);
    g_clear_pointer(&start->outside, g_ptr_array_unref);
    g_free(start);
}

/* Returns the heading's letters and digits without case, or all of it if it has none, as "#". */
static char *heading_key(const char *heading)
{
    g_autofree char *folded = sc_text_fold(heading);
    GString *key = g_string_new(NULL);
    bool is_kept = false;

    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        is_kept = g_unichar_isalnum(character) || (is_kept && g_unichar_ismark(character));
        if (is_kept)
            g_string_append_unichar(key, character);
    }
    return g_string_free(key->len ? key : g_string_append(key, folded), FALSE);
}

/* The better fit wins, which tells "Change" from "Change %". */
typedef enum {
    FIT_NONE,
    FIT_AMONG_OTHERS,
    FIT_ALL,
    FIT_AS_WRITTEN,
} Fit;

static Fit fit_of(char **wanted, char **headings)
{
    size_t found = 0, count = 0;

    if (!headings)
        return FIT_NONE;
    if (g_strv_equal((const char *const *)wanted, (const char *const *)headings))
        return FIT_AS_WRITTEN;
    for (; headings[count]; count++) {
        g_autofree char *key = heading_key(headings[count]);
        g_autofree char *wanted_key = wanted[found] ? heading_key(wanted[found]) : NULL;

        found += sc_text_equal(key, wanted_key);
    }
    if (wanted[found])
        return FIT_NONE;
    return found == count ? FIT_ALL : FIT_AMONG_OTHERS;
}

static void find_columns(ScFieldStart *start, const ScNode *row)
{
    Fit best = FIT_AMONG_OTHERS;

    g_array_set_size(start->columns, 0);
    for (guint column = 0, width = sc_grid_width(row); column < width; column++) {
        g_auto(GStrv) headings = sc_grid_headings(row, column);
        Fit fit = fit_of(start->headings, headings);

        if (fit > best)
            g_array_set_size(start->columns, 0);
        if (fit >= best)
            g_array_append_val(start->columns, column);
        best = MAX(best, fit);
    }
}

/* A heading that spans columns names a cell only if that spans them too. */
static const ScNode *find_cell(ScFieldStart *start, const ScNode *row)
{
    const ScNode *table = sc_grid_table(row);
    const ScNode *cell = NULL;

    if (start->serial != sc_node_tree(row)->serial || start->table != table)
        find_columns(start, row);
    start->serial = sc_node_tree(row)->serial;
    start->table = table;
    for (guint i = 0; i < start->columns->len; i++) {
        const ScNode *next = sc_grid_cell(row, g_array_index(start->columns, guint, i));

        if (i > 0 && next != cell)
            return NULL;
        cell = next;
    }

    /* A cell across the whole table, such as "No entries", is under no heading in particular. */
    guint width = sc_grid_width(row);

    return width > start->columns->len && sc_grid_cell(row, 0) == sc_grid_cell(row, width - 1)
               ? NULL
               : cell;
}

/* An item that is no row, such as a record's page, may hold a table of one. */
static const ScNode *find_cell_within(ScFieldStart *start, const ScNode *item)
{
    for (const ScNode *row = item + 1; row < sc_node_end(item); row++) {
        const ScNode *cell =
            sc_grid_width(row) && !sc_grid_is_header(row) ? find_cell(start, row) : NULL;

        if (cell)
            return cell;
    }
    return NULL;
}

/* Returns the match at `index`, or else the last one before it that does not hold the node. */
static const ScNode *last_outside(const ScFieldStart *start, guint index, const ScNode *node)
{
    const ScNode *match = start->matches->pdata[index];

    return sc_node_contains(match, node) ? start->outside->pdata[index] : match;
}

static void find_matches(ScFieldStart *start, const ScNode *item)
{
    g_clear_pointer(&start->matches, g_ptr_array_unref);
    g_clear_pointer(&start->outside, g_ptr_array_unref);
    start->serial = sc_node_tree(item)->serial;
    start->matches = sc_selector_all(start->above, sc_node_root(item));
    start->outside = g_ptr_array_new();
    for (guint i = 0; i < start->matches->len; i++)
        g_ptr_array_add(start->outside,
                        i ? (void *)last_outside(start, i - 1, start->matches->pdata[i]) : NULL);
}

static const ScNode *find_above(ScFieldStart *start, const ScNode *item)
{
    if (start->serial != sc_node_tree(item)->serial)
        find_matches(start, item);

    guint low = 0, high = start->matches->len;

    while (low < high) {
        guint middle = low + (high - low) / 2;

        if ((const ScNode *)start->matches->pdata[middle] < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? last_outside(start, low - 1, item) : NULL;
}

const ScNode *sc_field_start_find(ScFieldStart *start, const ScNode *item)
{
    if (start->above)
        return find_above(start, item);
    if (!start->headings)
        return sc_grid_cell(item, start->number - 1);
    return sc_grid_table(item) ? find_cell(start, item) : find_cell_within(start, item);
}
