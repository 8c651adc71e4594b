/* Profiles and repair for HTML recipes. What is recorded stands under the profile's key `page`. */
#pragma once

#include "repair/repair.h"
#include "table/groups.h"

/* Adds to the profile what tells the recipe's rows from the page's other lists, and their fields
 * from other elements. The recipe must find rows. */
void sc_page_profile(ScJson *profile, const ScHtmlRecipe *recipe, const ScDocument *document);

/* Adds to a profile's `page` what the checks of page_check.c compare with. */
void sc_page_record_markup(ScJson *page, const ScHtmlRecipe *recipe, const GPtrArray *rows,
                           const ScLayout *layout);

/* Whether the rows stand in a menu, a sidebar or a footer, or under a heading such as "You may also
 * like", where the learned ones did not. */
bool sc_page_rows_are_beside(const ScJson *page, const GPtrArray *rows, const ScLayout *layout);

/* Whether a column's links all had a word, such as /item/, that these values lack. */
bool sc_page_links_differ(const ScJson *column, const GPtrArray *values);

bool sc_page_is_by_position(const char *spec);

/* Fails with SC_ERROR_DRIFT when the markup has changed and the selectors now find something unlike
 * what was learned. It reads only a few rows. */
bool sc_page_profile_fits(const ScJson *profile, const ScHtmlRecipe *recipe,
                          const ScDocument *document, GError **error);

/* Each sets the repair's recipe if anything comes near, and its `doubt` unless the evidence is
 * strong. */
void sc_page_repair_list(ScRepair *repair, const ScJson *profile, const ScRecipe *recipe,
                         const ScLayout *layout);
void sc_page_repair_record(ScRepair *repair, const ScJson *profile, const ScRecipe *recipe,
                           const ScLayout *layout);

/* Returns the text that a field spec reads in each of the first rows, or NULL where it reads
 * none. */
GPtrArray *sc_page_values(const char *spec, const GPtrArray *rows, guint max_rows);

/* Returns what a field is like in these rows, or NULL if none has it: {traits, words, names,
 * label?, tag, isWholeRow, isLink, isHeading, place}. */
ScJson *sc_page_column_profile(const char *spec, const GPtrArray *rows, const ScLayout *layout);

/* Returns the column heading or the label of an element in a row, or NULL. */
char *sc_page_label(const ScNode *node, const ScNode *row);

/* These return the bag of words in the classes around some rows, and in the headings just above
 * them. */
ScJson *sc_page_row_names(const GPtrArray *rows, const ScLayout *layout);
ScJson *sc_page_row_headings(const GPtrArray *rows);

/* Returns a short digest of an element's text, as the profile's `elsewhere` holds them. */
gint64 sc_page_text_digest(const ScNode *node);

/* The fields of a recipe, as found again in a group's rows. */
typedef struct {
    GPtrArray *specs;     /* a char * for each field, in the recipe's order */
    double likeness;      /* the mean over the fields, from 0 to 1 */
    double wording;       /* the best agreement of a field's recurring words, from 0 to 1 */
    bool leads_elsewhere; /* a field's links have another shape */
    const char *doubt;    /* NULL when each field has one clear counterpart */
} ScFieldMatch;

/* Finds each of the recipe's fields in the group's rows; the caller owns `specs`. `same_rows` says
 * that these are, for the most part, the very rows that were recorded. */
ScFieldMatch sc_page_match_fields(const ScJson *profile, const ScHtmlRecipe *recipe,
                                  const ScGroup *group, const ScLayout *layout, bool same_rows);

/* Returns a copy of the recipe with other selectors. */
ScRecipe *sc_page_recipe_with(const ScRecipe *recipe, const char *items, const GPtrArray *specs,
                              const ScLayout *layout);
