/* The state that the steps of one learning share. Private to this folder.
 *
 * A request that is being explained is a draft. It has one cell for each value in the request, and
 * a cell holds that value's text from both runs. Each step claims the pieces of cells that it can
 * explain, and at the end the claims become slots.
 *
 * In every array of two, index 0 is the base run, whose request is the one stored. Index 1 is the
 * other run, and is NULL where there was only one. */
#pragma once

#include "base/text.h"
#include "extract/answer.h"
#include "infer/cells.h"
#include "policy/redact.h"

typedef struct {
    const ScLesson *lesson;
    const ScCapture *captures[SC_MAX_RUNS];
    const ScJson *arguments[SC_MAX_RUNS];
    ScTrigger *triggers[SC_MAX_RUNS]; /* with each run's values in them; NULL for an import */
    GPtrArray *examples;              /* of ScExample */
    GPtrArray *overrides;             /* the parsed --slot flags, borrowed */
    ScRedactor *redactor;             /* knows the credentials of both runs */
    GHashTable *answers;              /* ScExchange * -> ScAnswer *: the answers parsed so far */
    GHashTable *sources;              /* ScExchange * -> its ScDraft * as a lookup, or NULL */
} ScStudy;

typedef struct {
    int run_count;
    const ScExchange *exchanges[SC_MAX_RUNS];
    ScRequest *requests[SC_MAX_RUNS]; /* as they would be stored */
    GPtrArray *cells;                 /* of ScCell, each before those inside it */
    GArray *held;                     /* of ScHeld */
    int depth;                        /* 0 for the operation's own request, 1 for its lookups... */
    int height;                       /* the length of the longest chain of lookups before it */
    const ScExchange *form_page;      /* the page whose form it submits, or NULL */
    GPtrArray *slots;                 /* completed by sc_draft_finish() */
    GPtrArray *volatiles;

    /* In a heal, the template that this one replaces. */
    const ScRequest *old_request;
    const GPtrArray *old_slots;

    /* The rest includes what the drafts of its lookups found. Each list is a set of char *. */
    ScCredentials *secrets;  /* the values of its `session:` references */
    GPtrArray *placed;       /* the params that decide what is asked for */
    GPtrArray *token_params; /* the params that reach the request only by way of a token */
    GPtrArray *public_names;
    GPtrArray *nonces; /* the places that changed between the runs with no explanation */
    GPtrArray *guesses;
    GPtrArray *warnings;
    bool keeps_base_nonce; /* a nonce stays in the stored request, and not only in the session */
} ScDraft;

/* study.c */

/* `base` is the index of the lesson's run that becomes the base run. */
ScStudy *sc_study_new(const ScLesson *lesson, int base, GPtrArray *overrides);
void sc_study_free(ScStudy *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScStudy, sc_study_free)

/* Returns the exchange's own answer, borrowed and parsed at most once, or NULL if it has none. */
ScAnswer *sc_study_answer(ScStudy *study, const ScExchange *exchange);

/* Returns the same for a page or a fetch that came before `later`, and else NULL. */
ScAnswer *sc_study_answer_before(ScStudy *study, const ScExchange *later,
                                 const ScExchange *exchange);

/* Returns whether the user wrote the text anywhere in the trigger. */
bool sc_study_trigger_holds(const ScStudy *study, const char *text);

/* Returns whether the user typed or chose exactly that text in the run. Where no steps are known,
 * that goes for each example that is not in the page's address. */
bool sc_study_enters(const ScStudy *study, int run, const char *text);

/* Returns whether the user entered the cell's text in each run. */
bool sc_cell_is_entered(const ScStudy *study, const ScCell *cell);

/* Returns whether the example is in the address of the page, or of one that a step loads. */
bool sc_study_page_takes(const ScStudy *study, const ScExample *example);

/* Returns whether any example is, so that the page differs with the arguments. */
bool sc_study_is_about_a_record(const ScStudy *study);

/* Returns whether the text holds one of the base run's examples. */
bool sc_study_holds_example(const ScStudy *study, const char *text);

/* Returns whether an example is a date. The request's other dates are then most likely worked out
 * from that one, and not from the clock. */
bool sc_study_has_date_argument(const ScStudy *study, gint64 now);

/* Returns the latest exchange before the draft's whose answer holds the text, or NULL. */
const ScExchange *sc_study_find_supplier(const ScStudy *study, const ScDraft *draft,
                                         const char *text);

/* draft.c */

ScDraft *sc_draft_new(const ScStudy *study, const ScExchange *base, const ScExchange *other,
                      int depth);
void sc_draft_free(ScDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScDraft, sc_draft_free)

/* Makes the cells anew, after a step has taken values out of the requests. */
void sc_draft_make_cells(const ScStudy *study, ScDraft *draft);

/* Claims a piece of the cell. Takes over the piece and `slot`, which is NULL for an argument. */
void sc_draft_claim(ScDraft *draft, ScCell *cell, ScPiece piece, ScSlot *slot);

/* Claims all of an unclaimed cell for a new slot, and returns that, borrowed, to be completed.
 * `name` is that of the param or the cookie, and NULL for other sources. */
ScSlot *sc_draft_claim_whole(ScDraft *draft, ScCell *cell, ScSlotSource source, const char *name);

/* Keeps later steps from claiming the cell or those inside it. */
void sc_draft_close(ScDraft *draft, ScCell *cell);

/* Returns whether a cell inside this one has a claim. With `by_param`, only an argument counts. */
bool sc_draft_claimed_inside(const ScDraft *draft, const ScCell *cell, bool by_param);

/* Notes a guess about the cell, with the flag that undoes it. */
void sc_draft_guess(ScDraft *draft, const ScCell *cell, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Takes in what the draft of a lookup found. `gives_token` says that the value looked up is a
 * token, so that the lookup's params do not decide what the request asks for. */
void sc_draft_absorb(ScDraft *draft, const ScDraft *source, bool gives_token);

/* Turns the claims into slots, and takes the secrets out of the base request. Fails if a claimed
 * place cannot be filled. */
bool sc_draft_finish(ScDraft *draft, GError **error);
