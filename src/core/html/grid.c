/* A row is kept as the runs of columns that its cells cover, so a wide span costs no more than a
 * narrow one. */
#include "html/grid.h"

#include "html/tree.h"

#define MAX_COLSPAN 1000 /* HTML, 4.9.11 */
#define MAX_ROWSPAN 65534
#define MAX_COLUMNS 4096
#define MAX_RUNS_PER_NODE 16
#define MAX_HEADINGS 32 /* header rows that name a column */

typedef struct {
    const ScNode *cell;
    guint start, end; /* columns */
    guint rows_left;  /* that it covers below this one */
} Run;

typedef struct {
    const ScNode *node;
    guint first_run, run_count;
    bool is_header;
} Row;

typedef struct {
    const ScNode *table;
    GArray *rows; /* of Row, in page order; empty for a table past the limits */
    GArray *runs;
    GArray *headers; /* the indexes of the first header rows */
    guint width;
} Grid;

static void grid_free(void *pointer)
{
    Grid *grid = pointer;

    g_array_unref(grid->rows);
    g_array_unref(grid->runs);
    g_array_unref(grid->headers);
    g_free(grid);
}

static bool has_role(const ScNode *node, const char *roles)
{
    const char *role = sc_node_attribute(node, "role");

    return role && sc_html_list_has(roles, role, true);
}

static bool is_table(const ScNode *node)
{
    return sc_node_is(node, "table") || has_role(node, "table grid treegrid");
}

static bool is_row(const ScNode *node)
{
    return sc_node_is(node, "tr") || has_role(node, "row");
}

static bool is_heading(const ScNode *node)
{
    return sc_node_is(node, "th") || has_role(node, "columnheader");
}

static bool is_cell(const ScNode *node)
{
    return sc_node_is(node, "td") || is_heading(node) || has_role(node, "cell gridcell rowheader");
}

/* Returns the first row or cell from `at` on within `parent`, passing over inner tables. */
static const ScNode *next_part(const ScNode *at, const ScNode *parent,
                               bool (*is_part)(const ScNode *))
{
    while (at < sc_node_end(parent) && !is_part(at))
        at = is_table(at) ? sc_node_end(at) : at + 1;
    return at < sc_node_end(parent) ? at : NULL;
}

/* Returns the span that the attribute or its ARIA twin gives, or 1. */
static guint span_of(const ScNode *cell, const char *name, const char *aria_name, guint most)
{
    const char *text = sc_node_attribute(cell, name);
    char *end = NULL;

    text = text ? text : sc_node_attribute(cell, aria_name);

    gint64 span = text ? g_ascii_strtoll(text, &end, 10) : 1;

    return end == text || span < 0 ? 1 : (guint)MIN(span, most);
}

static Run *run_at(const Grid *grid, guint index)
{
    return &g_array_index(grid->runs, Run, index);
}

static Row *row_at(const Grid *grid, guint index)
{
    return &g_array_index(grid->rows, Row, index);
}

/* Carries down the runs of the row above, from *next to `end`, that start by `column`. Returns the
 * first column that is then free. */
static guint carry_down(Grid *grid, guint *next, guint end, guint column)
{
    for (; *next < end && run_at(grid, *next)->start <= column; ++*next) {
        Run run = *run_at(grid, *next);

        if (run.rows_left-- == 0)
            continue;
        g_array_append_val(grid->runs, run);
        column = MAX(column, run.end);
    }
    return column;
}

static void add_row(Grid *grid, const ScNode *node)
{
    const Row *above = grid->rows->len ? row_at(grid, grid->rows->len - 1) : NULL;
    Row row = {.node = node, .first_run = grid->runs->len};
    /* No span reaches past its <thead> or <tbody>. */
    guint next = above && above->node->parent == node->parent ? above->first_run : row.first_run;
    guint column = 0;

    for (const ScNode *cell = next_part(node + 1, node, is_cell); cell && column <= MAX_COLUMNS;
         cell = next_part(sc_node_end(cell), node, is_cell)) {
        guint columns = span_of(cell, "colspan", "aria-colspan", MAX_COLSPAN);
        guint rows = span_of(cell, "rowspan", "aria-rowspan", MAX_ROWSPAN);
        guint start = carry_down(grid, &next, row.first_run, column);
        Run run = {cell, start, start + MAX(columns, 1), rows ? rows - 1 : G_MAXUINT};

        g_array_append_val(grid->runs, run);
        grid->width = MAX(grid->width, start + 1);
        column = run.end;
    }
    carry_down(grid, &next, row.first_run, G_MAXUINT);
    grid->width = column > MAX_COLUMNS ? G_MAXUINT : grid->width;
    row.run_count = grid->runs->len - row.first_run;
    g_array_append_val(grid->rows, row);
}

typedef enum {
    ROW_BLANK,
    ROW_HEADINGS,
    ROW_DATA,
} RowKind;

static RowKind kind_of(const Grid *grid, const Row *row)
{
    RowKind kind = ROW_BLANK;

    for (guint i = 0; i < row->run_count; i++) {
        const ScNode *cell = run_at(grid, row->first_run + i)->cell;

        if (is_heading(cell))
            kind = ROW_HEADINGS;
        else if (cell->text_length)
            return ROW_DATA;
    }
    return kind;
}

/* Under the columns' headings, a row of one cell heads a group of rows and not the columns. */
static guint count_leading_headers(const Grid *grid)
{
    guint count = 0;
    bool named_columns = false;

    for (guint i = 0; i < grid->rows->len; i++) {
        const Row *row = row_at(grid, i);
        RowKind kind = kind_of(grid, row);

        if (kind == ROW_DATA || (named_columns && row->run_count == 1))
            break;
        if (kind == ROW_HEADINGS) {
            count = i + 1;
            named_columns |= row->run_count > 1;
        }
    }
    return count;
}

static void mark_headers(Grid *grid)
{
    bool has_head = false;

    for (guint i = 0; i < grid->rows->len; i++)
        has_head |= sc_node_is(row_at(grid, i)->node->parent, "thead");

    guint leading = has_head ? 0 : count_leading_headers(grid);

    for (guint i = 0; i < grid->rows->len; i++) {
        Row *row = row_at(grid, i);

        row->is_header = i < leading || sc_node_is(row->node->parent, "thead");
        if (row->is_header && grid->headers->len < MAX_HEADINGS)
            g_array_append_val(grid->headers, i);
    }
}

static Grid *grid_new(const ScNode *table)
{
    Grid *grid = g_new0(Grid, 1);
    bool fits = true;

    grid->table = table;
    grid->rows = g_array_new(FALSE, FALSE, sizeof(Row));
    grid->runs = g_array_new(FALSE, FALSE, sizeof(Run));
    grid->headers = g_array_new(FALSE, FALSE, sizeof(guint));
    for (const ScNode *row = next_part(table + 1, table, is_row); row && fits;
         row = next_part(sc_node_end(row), table, is_row)) {
        add_row(grid, row);
        fits = grid->width <= MAX_COLUMNS && grid->runs->len / MAX_RUNS_PER_NODE <= table->size;
    }
    if (!fits)
        g_array_set_size(grid->rows, 0);
    mark_headers(grid);
    return grid;
}

static const Grid *grid_around(const ScNode *node)
{
    ScTree *tree = (ScTree *)sc_node_tree(node);
    const ScNode *table = node->parent;

    while (table && !is_table(table))
        table = table->parent;
    if (!table)
        return NULL;
    if (!tree->grids)
        tree->grids = g_hash_table_new_full(NULL, NULL, NULL, grid_free);
    if (!g_hash_table_contains(tree->grids, table))
        g_hash_table_insert(tree->grids, (void *)table, grid_new(table));
    return g_hash_table_lookup(tree->grids, table);
}

/* Returns the row that is the node or holds it, or NULL. */
static const Row *row_around(const Grid *grid, const ScNode *node)
{
    guint low = 0, high = grid->rows->len;

    while (low < high) {
        guint middle = low + (high - low) / 2;
        const Row *row = row_at(grid, middle);

        if (sc_node_contains(row->node, node))
            return row;
        if (row->node < node)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static const Row *find_row(const ScNode *node, const Grid **grid)
{
    *grid = node && is_row(node) ? grid_around(node) : NULL;

    const Row *row = *grid ? row_around(*grid, node) : NULL;

    return row && row->node == node ? row : NULL;
}

static const ScNode *cell_at(const Grid *grid, const Row *row, guint column)
{
    guint low = 0, high = row->run_count;

    while (low < high) {
        guint middle = low + (high - low) / 2;

        if (run_at(grid, row->first_run + middle)->start <= column)
            low = middle + 1;
        else
            high = middle;
    }

    const Run *run = low ? run_at(grid, row->first_run + low - 1) : NULL;

    return run && column < MIN(run->end, grid->width) ? run->cell : NULL;
}

const ScNode *sc_grid_cell(const ScNode *row, guint column)
{
    const Grid *grid;
    const Row *found = find_row(row, &grid);

    return found ? cell_at(grid, found, column) : NULL;
}

guint sc_grid_width(const ScNode *row)
{
    const Grid *grid;

    return find_row(row, &grid) ? grid->width : 0;
}

int sc_grid_column_of(const ScNode *cell)
{
    const Grid *grid = cell && is_cell(cell) ? grid_around(cell) : NULL;
    const Row *row = grid ? row_around(grid, cell) : NULL;

    for (guint i = 0; row && i < row->run_count; i++) {
        if (run_at(grid, row->first_run + i)->cell == cell)
            return (int)run_at(grid, row->first_run + i)->start;
    }
    return -1;
}

char **sc_grid_headings(const ScNode *row, guint column)
{
    const Grid *grid;
    const ScNode *last = NULL;

    if (!find_row(row, &grid))
        return NULL;

    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();

    for (guint i = 0; i < grid->headers->len; i++) {
        const ScNode *cell =
            cell_at(grid, row_at(grid, g_array_index(grid->headers, guint, i)), column);

        if (!cell || cell == last || !cell->text_length)
            continue;

        g_autofree char *text = sc_node_text(cell);

        g_strv_builder_add(texts, text);
        last = cell;
    }
    return last ? g_strv_builder_end(texts) : NULL;
}

bool sc_grid_is_header(const ScNode *row)
{
    const Grid *grid;
    const Row *found = find_row(row, &grid);

    return found && found->is_header;
}

const ScNode *sc_grid_table(const ScNode *row)
{
    const Grid *grid;

    return find_row(row, &grid) ? grid->table : NULL;
}
