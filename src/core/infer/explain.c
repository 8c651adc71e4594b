/* Decides where each value of a request comes from. */
#include <string.h>

#include "base/bytes.h"
#include "base/names.h"
#include "base/regex.h"
#include "base/text.h"
#include "infer/steps.h"
#include "infer/volatile.h"
#include "policy/names.h"
#include "template/place.h"
#include "template/slots.h"

/* Each search reads every earlier answer, so a huge body gets only so many. */
#define MAX_SEARCHES 200

#define UUID "(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$"
#define ONE_USE_NAME "(?i)idempoten|nonce|request|correlation|trace|mutation|client|transaction"

static bool claim_uuid(const ScStudy *study, ScDraft *draft, ScCell *cell)
{
    const char *text = cell->texts[0];
    bool is_new = cell->texts[1]
                      ? sc_cell_differs(cell) && sc_regex_occurs(UUID, cell->texts[1], -1)
                      : sc_regex_occurs(ONE_USE_NAME, cell->name, -1);

    if (cell->pieces->len || !sc_regex_occurs(UUID, text, -1) || !is_new ||
        sc_study_find_supplier(study, draft, text))
        return false;

    sc_draft_guess(draft, cell, "is a new UUID on each call");
    sc_draft_claim_whole(draft, cell, SC_SLOT_UUID, NULL);
    return true;
}

/* A revision or a form field that a write quotes from its page goes stale, so it is looked up
 * even if both runs agree on it. */
static bool claim_page_state(ScStudy *study, ScDraft *draft, ScCell *cell)
{
    bool in_form =
        sc_place_starts_in(cell->at, SC_LAYER_FORM) || sc_place_starts_in(cell->at, SC_LAYER_PART);

    if (cell->pieces->len || sc_study_enters(study, 0, cell->texts[0]))
        return false;
    return (sc_name_is_revision(cell->name) &&
            sc_claim_lookup(study, draft, cell, SC_SEEK_NAMED, NULL)) ||
           (in_form && sc_claim_lookup(study, draft, cell, SC_SEEK_FIELD, NULL));
}

static bool claim_fresh_value(ScStudy *study, ScDraft *draft, ScCell *cell, int *searches)
{
    bool writes = study->lesson->write && draft->depth == 0;

    if (cell->echoes || cell->in_trigger || !(writes || sc_cell_differs(cell)) ||
        ++*searches > MAX_SEARCHES)
        return false;
    if (sc_cell_differs(cell))
        return sc_claim_lookup(study, draft, cell, SC_SEEK_CHANGED, NULL);
    return claim_page_state(study, draft, cell) ||
           (sc_cell_is_handed_out(study, draft, cell) &&
            sc_claim_lookup(study, draft, cell, SC_SEEK_TOKEN, NULL));
}

static bool claim_steady_token(ScStudy *study, ScDraft *draft, ScCell *cell, int *searches)
{
    if (cell->echoes || !sc_cell_is_handed_out(study, draft, cell) || sc_cell_differs(cell) ||
        ++*searches > MAX_SEARCHES)
        return false;
    return sc_claim_lookup(study, draft, cell, SC_SEEK_TOKEN, NULL);
}

/* A random value that an answer gave may belong to the user. If no lookup can read it again, it
 * is kept in the session and not in the spec. */
static bool claim_private_value(const ScStudy *study, ScDraft *draft, ScCell *cell)
{
    const ScExchange *supplier = !cell->echoes && sc_cell_is_handed_out(study, draft, cell)
                                     ? sc_study_find_supplier(study, draft, cell->texts[0])
                                     : NULL;

    if (!supplier || supplier->kind == SC_RESOURCE_SCRIPT)
        return false;
    sc_claim_session_value(study, draft, cell);
    return true;
}

/* Tries each source in turn. One that gives the value afresh comes before a stored copy of it. */
static bool explain_cell(ScStudy *study, ScDraft *draft, ScCell *cell, int *searches)
{
    return sc_claim_field_name(study, draft, cell) || sc_claim_handshake(study, draft, cell) ||
           (!study->lesson->write && sc_claim_clock(study, draft, cell, true)) ||
           claim_fresh_value(study, draft, cell, searches) ||
           sc_claim_stored_secret(study, draft, cell) ||
           sc_claim_clock(study, draft, cell, false) || claim_uuid(study, draft, cell) ||
           claim_steady_token(study, draft, cell, searches) || sc_claim_token(study, draft, cell) ||
           claim_private_value(study, draft, cell);
}

static bool is_open(const ScCell *cell)
{
    return !cell->closed && cell->type != SC_JSON_ARRAY && cell->type != SC_JSON_OBJECT &&
           (*cell->texts[0] || sc_cell_differs(cell));
}

/* A token that was recognised by its name in one cell may stand in others too, so the cells are
 * gone over once more. */
static void settle_the_rest(const ScStudy *study, ScDraft *draft)
{
    for (guint i = 0; i < draft->cells->len; i++) {
        ScCell *cell = draft->cells->pdata[i];

        if (!is_open(cell) || sc_draft_claimed_inside(draft, cell, false))
            continue;
        sc_claim_stored_secret(study, draft, cell);
        sc_claim_tokens_in_text(study, draft, cell);
        sc_settle_tokens_by_origin(study, draft, cell);
        if (!cell->pieces->len && !cell->in_trigger && !sc_cell_differs(cell))
            sc_note_volatile(study, draft, cell);
    }
}

/* A form's own address is read with the form. */
static bool is_in_action(const ScDraft *draft, const ScCell *cell)
{
    const ScSlot *form = sc_slots_find_form(draft->slots);

    return form && sc_json_get_boolean(form->form, "action") && cell->texts[1] &&
           (sc_place_in_path(cell->at) || sc_place_starts_in(cell->at, SC_LAYER_QUERY)) &&
           strpbrk(cell->texts[0], G_CSET_DIGITS) && strpbrk(cell->texts[1], G_CSET_DIGITS);
}

static void note_nonces(ScDraft *draft)
{
    for (guint i = 0; draft->exchanges[1] && i < draft->cells->len; i++) {
        const ScCell *cell = draft->cells->pdata[i];
        bool vanished =
            !cell->texts[1] && !cell->pieces->len && !sc_place_starts_in(cell->at, SC_LAYER_HEADER);

        if (cell->closed || cell->echoes || cell->inner_count || is_in_action(draft, cell) ||
            !(vanished || sc_cell_differs(cell)))
            continue;

        sc_names_add(draft->nonces, cell->place);
        draft->keeps_base_nonce = true;
    }
}

static bool refuse_param_in_credential(const ScCell *cell, GError **error)
{
    sc_fail(error, SC_ERROR_INPUT, "an argument lies inside %s, which is a credential",
            cell->place);
    return sc_advise(error, "choose another request with --pick-request");
}

static bool check_body(const ScRequest *request, GError **error)
{
    size_t length;
    const char *body = sc_bytes_data(request->body, &length);

    if (length &&
        (sc_text_equal(request->method, "GET") || sc_text_equal(request->method, "HEAD"))) {
        sc_fail(error, SC_ERROR_INPUT,
                "the request is a %s with a body, which a call would not send", request->method);
        return sc_advise(error, "if the site also takes it as a POST, import that request instead");
    }
    if (g_utf8_validate_len(body, length, NULL))
        return true;
    sc_fail(error, SC_ERROR_INPUT, "the request's body is binary, and only text can be stored");
    return sc_advise(error, "choose another request with --pick-request");
}

static bool explain_open_cells(ScStudy *study, ScDraft *draft, GError **error)
{
    int searches = 0;

    for (guint i = 0; i < draft->cells->len; i++) {
        ScCell *cell = draft->cells->pdata[i];

        if (!is_open(cell) || cell->fixed)
            continue;
        if (!sc_draft_claimed_inside(draft, cell, false))
            explain_cell(study, draft, cell, &searches);
        else if (sc_draft_claimed_inside(draft, cell, true) &&
                 sc_cell_is_credential(study, draft, cell))
            return refuse_param_in_credential(cell, error);
    }
    return true;
}

/* A text that holds the record's id and that the site itself gave, such as the record's address, is
 * the record's. The next record's need not be made in the same way. */
static void claim_supplied_texts(ScStudy *study, ScDraft *draft)
{
    for (guint i = 0; i < draft->cells->len; i++) {
        ScCell *cell = draft->cells->pdata[i];
        bool in_body =
            sc_place_starts_in(cell->at, SC_LAYER_BODY) || sc_place_is_form_field(cell->at);

        for (guint j = 0;
             in_body && is_open(cell) && !cell->inner_count && j < study->examples->len; j++) {
            const ScExample *example = study->examples->pdata[j];

            if (!cell->echoes && !sc_place_is_key(cell->at) &&
                sc_study_page_takes(study, example) &&
                sc_text_holds(cell->texts[0], example->texts[0]) &&
                !sc_text_equal(cell->texts[0], example->texts[0]))
                sc_claim_lookup(study, draft, cell, SC_SEEK_WHOLE, NULL);
        }
    }
}

bool sc_explain(ScStudy *study, ScDraft *draft, GError **error)
{
    bool is_write = study->lesson->write && draft->depth == 0;

    if (!check_body(draft->requests[0], error))
        return false;
    if (study->lesson->write && !sc_method_is_safe(draft->requests[0]->method))
        sc_claim_form(study, draft);
    if (is_write)
        sc_claim_record(study, draft);
    sc_add_key_cells(study, draft);
    sc_take_basic_auth(draft);
    if (!sc_overrides_apply(study, draft, error))
        return false;
    sc_keep_old_slots(study, draft);
    if (is_write) {
        sc_claim_members(study, draft);
        claim_supplied_texts(study, draft);
    }
    if (!sc_place_arguments(study, draft, error))
        return false;
    if (is_write)
        sc_note_server_state(study, draft);
    sc_keep_old_copies(study, draft);
    if (!explain_open_cells(study, draft, error))
        return false;
    sc_place_respellings(study, draft);
    sc_claim_calendar_dates(study, draft);
    settle_the_rest(study, draft);
    sc_note_legacy_charsets(study, draft);
    note_nonces(draft);
    if (is_write)
        sc_note_unexplained_blanks(study, draft);
    return sc_draft_finish(draft, error);
}
