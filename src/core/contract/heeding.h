/* What a contract says of each param: what it changes, how an answer shows that it was heeded, and
 * how the site answers nonsense for it. All of that is found by experiment, and none by its name.
 */
#pragma once

#include "contract/sample.h"

typedef enum {
    SC_SHOWS_NOTHING,
    SC_SHOWS_VALUE, /* every row holds the value itself, as with a filter */
    SC_SHOWS_WORDS, /* nearly every row holds a word of it, as with a search */
    SC_SHOWS_COUNT, /* it is the number of rows */
} ScShows;

typedef enum {
    SC_CHANGES_UNKNOWN,
    SC_CHANGES_ROWS,    /* another value gave other rows */
    SC_CHANGES_DETAILS, /* it gave the same rows in another order, or with other values */
} ScChanges;

typedef enum {
    SC_NONSENSE_UNTRIED,
    SC_NONSENSE_NOTHING,   /* no rows, or a refusal */
    SC_NONSENSE_STAND_INS, /* rows that are no answer: offers, or a "not found" page */
    SC_NONSENSE_RANDOM,    /* such rows, and others each time */
    SC_NONSENSE_DEFAULT,   /* what some true value gives too, as with a sort order */
} ScNonsense;

typedef struct {
    ScShows shows;
    bool is_repeated; /* the answer repeats the value outside the rows, as in its search box */
    ScChanges changes;
    ScNonsense nonsense;
    const char *nothing; /* the digest of nonsense's rows, or else of its answer's gist; or NULL */
    const char *unlike;  /* the digests of the values whose rows were not the default's; or NULL */
    const char *field;   /* the field of text that shows its words; or NULL */
} ScHeeding;

ScHeeding sc_contract_heeding(const ScJson *contract, const char *param);

/* Whether the param chooses which things are answered, so that nonsense has no true answer. */
bool sc_heeding_selects(const ScHeeding *heeding);

/* Returns the param that is most surely a search's words, or NULL if none selects. */
const ScParam *sc_contract_search(const ScOperation *op);

/* Returns a value that no site has anything for, or NULL if the param takes no such value. */
ScJson *sc_param_nonsense(const ScParam *param);
bool sc_sample_has_nonsense(const ScSample *sample);

/* What a sample with rows shows of one argument. */
typedef enum {
    SC_SIGN_HEEDED,
    SC_SIGN_NONE,
    SC_SIGN_LACKING,   /* it does not show as it did: a word, an order or a count is missing */
    SC_SIGN_STAND_INS, /* the rows are, or may be, those that nonsense gives */
} ScSign;

ScSign sc_heeding_judge(const ScJson *contract, const char *param, const ScSample *sample);

/* Whether a sample with no rows says just what nonsense for the param was answered with. */
bool sc_heeding_is_nothing(const ScJson *contract, const char *param, const ScSample *sample);

/* Whether a row holds the value, or a word of it. */
bool sc_row_shows(const ScJson *row, const ScJson *value);

/* Whether nearly all the rows do, for a value that is long enough to tell. */
bool sc_rows_show(const ScJson *rows, const ScJson *value);

/* Whether a page shows the value or has it in a control, or data has it outside its lists. */
bool sc_answer_repeats(ScAnswer *answer, const ScJson *value);

/* For an operation that was proved before it had a contract: its params do change the rows. */
void sc_heeding_assume(ScJson *contract, const ScOperation *op);

/* Makes a contract's `params`. `key` is the rows', or NULL. */
ScJson *sc_heeding_record(const ScOperation *op, const char *key, const ScSample *samples,
                          size_t count);
