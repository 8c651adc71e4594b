/* Rows and columns, from any source: JSON, embedded data, XML, CSV, served HTML or the shown page.
 * A table's recipe says where each cell comes from, and its rows are what that recipe read. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

typedef struct {
    char *name;
    char *spec; /* an HTML field spec, or a pick entry without its name */
} ScTableColumn;

typedef enum {
    SC_ROWS_OTHER,
    SC_ROWS_LINKED,
    SC_ROWS_IN_GRID,
    SC_ROWS_OF_PROSE, /* the paragraphs or sections of a text */
} ScRowBuild;

typedef struct {
    ScRecipe *recipe;   /* without fields, which sc_table_recipe() adds */
    GPtrArray *columns; /* of ScTableColumn, the most useful first */
    GPtrArray *rows;    /* an ScJson for each visit, once it has been read; NULL for no data */
    GPtrArray *answers; /* the ScAnswer, borrowed, that each of those was read in */
    double score;       /* from 0 to 1. It orders candidates, and accepts none */
    bool is_record;     /* the one record of a page about one thing */
    bool is_captioned;  /* it is a record with several captioned values that vary, above any list */
    bool is_part;       /* it is a better table's rows again, cut in another way */
    ScRowBuild build;
} ScTable;

/* `items` is a selector for HTML, and otherwise a path. */
ScTable *sc_table_new(ScFormat format, const char *items);
void sc_table_free(ScTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScTable, sc_table_free)

/* Returns an empty array that owns the tables put in it. */
GPtrArray *sc_tables_new(void);

/* Sorts by score, the highest first. */
void sc_tables_sort(GPtrArray *tables);

/* Adds a column. A name that is taken gets a number. */
void sc_table_add_column(ScTable *table, const char *name, const char *spec);

static inline ScTableColumn *sc_table_column(const ScTable *table, guint index)
{
    return table->columns->pdata[index];
}

/* Returns the rows' selector or path, borrowed. */
const char *sc_table_items(const ScTable *table);

/* Returns the recipe that reads these rows and columns. */
ScRecipe *sc_table_recipe(const ScTable *table);

/* Reads the rows of one more visit. `answer` is NULL if none came. */
void sc_table_read(ScTable *table, ScAnswer *answer, const ScJson *arguments);

/* Returns the rows that were read in a visit, borrowed, or NULL. */
const ScJson *sc_table_rows(const ScTable *table, guint visit);

/* Whether there is more than one example, and the first two gave the same rows. */
bool sc_table_is_steady(const ScTable *table, guint examples);

/* Returns the text of a row's cell on one line, or NULL if the cell is missing or empty. The items
 * of a list have commas between them. */
char *sc_cell_text(const ScJson *row, const char *name);

/* Returns {items, count, sample, fields: [{name, spec, cover, distinct, sample}]}, from the rows of
 * the first visit. */
ScJson *sc_table_to_json(const ScTable *table);
