/* The steps that explain the cells of a draft. Private to this folder.
 *
 * A step that is given one cell and returns a bool claims what it can of that cell, and says
 * whether it claimed anything. */
#pragma once

#include "infer/study.h"
#include "policy/names.h"

/* explain.c */

/* Runs all the steps in their order, and finishes the draft. Fails with SC_ERROR_INPUT for a
 * request that cannot be stored. */
bool sc_explain(ScStudy *study, ScDraft *draft, GError **error);

/* overrides.c */

/* Parses the --slot flags, which may be NULL. Fails for one that names no source. */
GPtrArray *sc_overrides_parse(const char *const *flags, GError **error);

/* Claims the cells that the flags name. Fails if a flag's source cannot give the value. */
bool sc_overrides_apply(ScStudy *study, ScDraft *draft, GError **error);

/* Returns whether a flag names the form's field, which is then the write's own. */
bool sc_overrides_name_field(const ScStudy *study, const char *name);

/* Fails for a flag that named no place of any draft. */
bool sc_overrides_check_used(const ScStudy *study, const ScDraft *draft, GError **error);

/* kept.c */

/* In a heal, carries over the slots and constants of the old template, which one run cannot show.
 */
void sc_keep_old_slots(ScStudy *study, ScDraft *draft);

/* Does the same for the fields that a write copies, which the function above passes over. Call it
 * after sc_claim_members(), so that the record as it is now has the first say. */
void sc_keep_old_copies(ScStudy *study, ScDraft *draft);

/* arguments.c */

/* Claims the places that follow the examples. Fails if two params could be meant in one place. */
bool sc_place_arguments(const ScStudy *study, ScDraft *draft, GError **error);

/* Claims arguments that the page sent in another case, or as slugs. It runs late, because a slug
 * that an answer supplied is better looked up than made. */
void sc_place_respellings(const ScStudy *study, ScDraft *draft);

/* form.c and record.c take values out of the requests, so they run before any cell is claimed.
 * Where they see a form or a record that no template can send back, they add it to the nonces. */

/* Learns the request as the submission of an earlier page's form, if it is one. */
void sc_claim_form(ScStudy *study, ScDraft *draft);

/* Learns the request as the edit of a record that an earlier answer gave, if it is one. The first
 * does so where all of the record goes back, and the second, later, for single members. */
void sc_claim_record(ScStudy *study, ScDraft *draft);
void sc_claim_members(ScStudy *study, ScDraft *draft);

/* keys.c */

/* Adds a cell for each key that varies, and lines up the values under it. */
void sc_add_key_cells(const ScStudy *study, ScDraft *draft);

/* Claims the name of a form's field that holds an id which only the form's page knows. */
bool sc_claim_field_name(ScStudy *study, ScDraft *draft, ScCell *cell);

/* state.c */

/* Adds to the nonces any document of the server's that the write still repeats. */
void sc_note_server_state(ScStudy *study, ScDraft *draft);

/* Adds to them any blank that a script put in an edit, and that nothing has explained. It may stand
 * for a field that both examples' records had empty. */
void sc_note_unexplained_blanks(const ScStudy *study, ScDraft *draft);

/* credentials.c */

/* Moves HTTP Basic credentials from the request to the draft's secrets. */
void sc_take_basic_auth(ScDraft *draft);

/* Claims each cookie or stored value that the cell holds, as a reference to it. */
bool sc_claim_stored_secret(const ScStudy *study, ScDraft *draft, ScCell *cell);

/* Claims a value that is named or shaped like a token. One from a public script stays, as public.
 */
bool sc_claim_token(const ScStudy *study, ScDraft *draft, ScCell *cell);

/* Claims the tokens that are named inside a text which has no layers of its own, such as XML. */
void sc_claim_tokens_in_text(const ScStudy *study, ScDraft *draft, ScCell *cell);

/* Returns whether the cell looks like a token that the site handed out, and so should be looked up
 * or kept in the session. */
bool sc_cell_is_handed_out(const ScStudy *study, const ScDraft *draft, const ScCell *cell);

/* Settles what could be a token in the rest of the cell, whatever its name or place. One that only
 * the signed-in page knew becomes a reference, and one that anybody gets is listed as public. */
void sc_settle_tokens_by_origin(const ScStudy *study, ScDraft *draft, ScCell *cell);

/* Lists the cell's tokens as public. */
void sc_note_public(ScDraft *draft, const ScCell *cell);

/* Makes the cell a `session:` reference to a value of its own. */
void sc_claim_session_value(const ScStudy *study, ScDraft *draft, ScCell *cell);

/* Returns whether the cell is a credential, by its name or because the browser holds its value. */
bool sc_cell_is_credential(const ScStudy *study, const ScDraft *draft, const ScCell *cell);

/* Returns whether that part of the cell's text lies in a longer value that the browser holds. */
bool sc_cell_has_in_held_value(const ScDraft *draft, const ScCell *cell, size_t start, size_t end);

/* chains.c */

/* Why a value is searched for in earlier answers, which decides how good a find has to be. */
typedef enum {
    SC_SEEK_CHANGED, /* it differs between the runs, so any read that gives both values is proved */
    SC_SEEK_WHOLE,   /* only a read that gives all of it, and not by its position, will do */
    SC_SEEK_TOKEN,   /* it is too random to be found by chance */
    SC_SEEK_FIELD,   /* only a form control of its name will do */
    SC_SEEK_NAMED,   /* only a value under a similar name will do */
    SC_SEEK_ORDERED, /* the user or the old template says that it is looked up */
} ScSeek;

/* What is known about a lookup beforehand. Any member may be NULL. */
typedef struct {
    const char *source; /* the id or the path of the request to repeat */
    const ScRead *read;
    const ScLookup *old; /* in a heal, the lookup as it was */
} ScLookupOrder;

/* Claims a value that an earlier answer supplied, as a lookup. `order` may be NULL. */
bool sc_claim_lookup(ScStudy *study, ScDraft *draft, ScCell *cell, ScSeek seek,
                     const ScLookupOrder *order);

/* Claims a value that came in a header of an earlier refusal. */
bool sc_claim_handshake(const ScStudy *study, ScDraft *draft, ScCell *cell);

/* Adds to the draft a slot that repeats `source`, whose counterpart in the other run is `other`,
 * and returns it borrowed, to be completed. Returns NULL if that request cannot be a lookup. */
ScSlot *sc_draft_add_lookup(ScStudy *study, ScDraft *draft, const ScExchange *source,
                            const ScExchange *other);

/* Returns whether the base run's request only reads, and so may be sent before each call. */
bool sc_study_may_repeat(const ScStudy *study, const ScExchange *exchange);

/* For a single run, returns an earlier exchange through which an argument seems to lead to the
 * cell's value, or NULL. */
const ScExchange *sc_suspect_lookup(ScStudy *study, const ScDraft *draft, const ScCell *cell);

/* clocks.c */

/* Claims the times that stand at a fixed distance from now. With `only_now`, that must be zero. */
bool sc_claim_clock(const ScStudy *study, ScDraft *draft, ScCell *cell, bool only_now);

/* calendar.c */

/* Claims this month, and today's date in parts, among the cells that are still constant. */
void sc_claim_calendar_dates(const ScStudy *study, ScDraft *draft);

/* charsets.c */

/* Gives a charset to each claimed cell that a form sent from a page which is not in UTF-8. */
void sc_note_legacy_charsets(ScStudy *study, ScDraft *draft);

/* assemble.c */

/* Returns the operation, with its params, trigger and match. It takes the draft's slots and
 * volatile ids. */
ScOperation *sc_assemble(ScStudy *study, ScDraft *draft, GError **error);
