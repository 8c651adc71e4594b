/* A reading is one set of rows in an answer with every column that they offer. Learning describes
 * the recipe's own reading, and a repair holds each reading of a new answer against that. Private
 * to this folder. */
#pragma once

#include "proof/pages.h"
#include "table/data_tree.h"
#include "table/groups.h"

#define SC_MAX_ROWS_READ 200

typedef struct {
    char *spec;
    GPtrArray *texts; /* one for each row; NULL where it has none */
    /* Those of looks.h, and what the source says of the column: {type, id?, heading?, names?,
     * role?, within?, leadsTo?, isCompound?, isPlaced?}. Its `id` changes with any of its names. */
    ScJson *looks;
    const ScNode *node; /* the element that it reads in some row, or NULL */
} ScOffer;

typedef struct {
    ScTable *table;    /* without columns */
    GPtrArray *offers; /* of ScOffer */
    guint count;
    /* {id?, names?, heading?, isRecord?, isMain?, isAside?, subheading?} */
    ScJson *looks;
    ScGroup *group;         /* for a page */
    const ScBranch *branch; /* for data, unless the recipe's own path found the rows */
    bool has_frame;         /* some of its rows stay whatever is asked, as adverts do */
    bool is_partial;        /* it leaves out rows of its list */
} ScRowReading;

/* An answer, ready to be read in the place of `recipe`. */
typedef struct {
    ScAnswer *answer;
    const ScRecipe *recipe;
    ScLoneVisit lone;
    ScPages *pages;      /* NULL unless the answer has markup */
    GPtrArray *branches; /* NULL until its data is read */
    GPtrArray *readings; /* of ScRowReading, the likeliest first */
} ScRowSurvey;

/* `evidence` may be NULL. If not, its first visit has this answer, and the rest tell the frame. */
ScRowSurvey *sc_survey_new(const ScRecipe *recipe, ScAnswer *answer, const ScEvidence *evidence);
void sc_survey_free(ScRowSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRowSurvey, sc_survey_free)

/* Takes the table. The reading belongs to the survey. */
ScRowReading *sc_survey_add_reading(ScRowSurvey *survey, ScTable *table, guint count);

/* Takes the texts. Returns the offer, borrowed; or NULL if it has no value, or is there already. */
ScOffer *sc_reading_offer(ScRowReading *reading, const char *spec, GPtrArray *texts);

/* Returns the offer with that spec, or NULL. */
ScOffer *sc_reading_find(const ScRowReading *reading, const char *spec);

/* Whether the element of either holds that of the other. */
bool sc_offers_are_nested(const ScOffer *one, const ScOffer *other);

/* Whether they are the same part of the answer, perhaps cut in two ways. */
bool sc_readings_overlap(const ScRowReading *one, const ScRowReading *other);

/* Returns the recipe's fields, as the columns of a table. */
ScTable *sc_recipe_columns(const ScRecipe *recipe);

/* Whether the rows stand in the page's margin, or under a subheading, where the learned ones did
 * not. */
bool sc_reading_is_beside(const ScJson *learned, const ScRowReading *reading);

/* These add readings to the survey. Those for the recipe return its own, if it finds any rows. */

ScRowReading *sc_survey_read_recipe(ScRowSurvey *survey);
ScRowReading *sc_page_read_recipe(ScRowSurvey *survey);
ScRowReading *sc_data_read_recipe(ScRowSurvey *survey);

/* The lists that learning finds unaided. Unless `with_offers`, only their looks are measured. */
void sc_page_read_lists(ScRowSurvey *survey, bool with_offers);
void sc_data_read_lists(ScRowSurvey *survey, bool is_record, bool with_offers);

/* The lists that learning finds for these wanted values. */
void sc_page_read_wanted(ScRowSurvey *survey, const ScJson *wants);

/* The page as one record. It offers the elements that have one of the values in `row`, which may be
 * NULL, or the heading or a name of one of the `fields`. */
void sc_page_read_record(ScRowSurvey *survey, const ScJson *fields, const ScJson *row);

/* Whether the page has this text outside the rows, in an element like those of the offer or in one
 * just beside the list. */
bool sc_page_shows_beside(const ScRowSurvey *survey, const ScRowReading *reading,
                          const ScOffer *offer, const char *text);
