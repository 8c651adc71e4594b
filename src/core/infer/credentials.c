/* Turns cookies, web storage and tokens into references, so that no spec holds one. */
#include <string.h>

#include "base/bytes.h"
#include "base/names.h"
#include "base/regex.h"
#include "base/text.h"
#include "infer/held.h"
#include "infer/origins.h"
#include "infer/steps.h"
#include "policy/names.h"
#include "policy/tokens.h"
#include "template/holes.h"
#include "template/place.h"
#include "template/session.h"

#define MIN_EMBEDDED_SECRET 16
#define BASIC_SCHEME "Basic "
#define PERSISTED_QUERY_NAME \
    "(?i)^(sha256hash|hash|query_?(id|hash)|doc(ument)?_?id|operation_?id)$"
/* A name and a long value, as in "key":"...", key=... or <key>... */
#define NAMED_VALUE "(?<![\\w-])[\\w-]++[\"']?\\s*(?:[:=]\\s*[\"']?|>)([\\w.~+/=%-]{16,})"

/* Storage also holds plain settings, which a request may share by chance. */
static bool is_worth_a_reference(const ScStudy *study, const ScCell *cell, const ScHeld *held)
{
    if (held->source == SC_SLOT_COOKIE || held->is_certain)
        return true;
    return sc_secret_is_token(cell->at, held->value) ||
           sc_redactor_find(study->redactor, held->value, -1);
}

/* Returns a name for a session value that is no secret itself, and that no other operation or
 * place uses. */
static char *made_up_name(const ScStudy *study, const ScDraft *draft, const ScCell *cell,
                          const char *key)
{
    g_autofree char *word = g_strcanon(g_strdup(*key ? key : "value"),
                                       G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-", '_');
    g_autofree char *origin = sc_url_origin(draft->requests[0]->url);
    g_autofree char *stem = draft->depth ? g_strdup_printf("%s.%d.%s", study->lesson->name,
                                                           draft->exchanges[0]->id, word)
                                         : g_strdup_printf("%s.%s", study->lesson->name, word);
    char *name = g_strdup(stem);

    for (guint i = cell->index; sc_credentials_find(draft->secrets, SC_SECRET_VALUE, origin, name);
         i++) {
        g_free(name);
        name = g_strdup_printf("%s.%u", stem, i);
    }
    return name;
}

static bool is_surely_a_token(const ScCell *cell, const ScHeld *held)
{
    return sc_is_credential_header(cell->name) ||
           (held->name &&
            (sc_secret_is_token(cell->at, held->value) || sc_name_suggests_secret(held->name)));
}

static void claim_reference(const ScStudy *study, ScDraft *draft, ScCell *cell, ScPiece piece,
                            const ScHeld *held)
{
    g_autofree char *text = sc_cell_piece_text(cell, &piece);
    g_autofree char *origin = sc_url_origin(draft->requests[0]->url);
    const char *key = held->key ? held->key : cell->name;
    bool is_cookie = held->source == SC_SLOT_COOKIE;
    bool name_will_do = held->name && !strpbrk(held->name, "{}") &&
                        !sc_redactor_find(study->redactor, held->name, -1);
    ScSlot *slot = sc_slot_new();

    slot->source = held->source;
    slot->transform = held->transform;
    slot->name =
        is_cookie || name_will_do ? g_strdup(held->name) : made_up_name(study, draft, cell, key);
    if (!is_cookie) {
        /* The credentials that are kept are the last run's, and a token may be tied to them. */
        bool base_is_last = study->captures[0] != study->lesson->runs[0].capture;
        g_autofree char *value = sc_escape_undo(base_is_last ? text : piece.other, cell->escape);

        sc_credentials_put(draft->secrets, SC_SECRET_VALUE, origin, slot->name, value);
    }
    if (!sc_text_equal(text, piece.other) && !cell->echoes) {
        /* A value that changed may also be a signature, or an id that goes with the argument. */
        if (!study->lesson->write || !is_surely_a_token(cell, held))
            sc_names_add(draft->nonces, cell->place);
    }
    piece.hole = g_strconcat(is_cookie ? SC_COOKIE_PREFIX : SC_SESSION_PREFIX, slot->name, NULL);
    piece.is_secret = true;
    sc_draft_claim(draft, cell, piece, slot);
}

/* Returns what stands in the other run where the base has `piece`, going by the text on each
 * side. */
static char *other_text(const ScCell *cell, const ScPiece *piece)
{
    const char *text = cell->texts[0], *other = cell->texts[1];
    g_autofree char *value = sc_cell_piece_text(cell, piece);
    size_t after = strlen(text) - piece->end;

    if (!other || strstr(other, value) || strlen(other) < piece->start + after ||
        strncmp(text, other, piece->start) != 0 || !g_str_has_suffix(other, text + piece->end))
        return g_steal_pointer(&value);
    return g_strndup(other + piece->start, strlen(other) - after - piece->start);
}

/* Claims a held value that is a part of the cell's text, plain or escaped. */
static bool claim_embedded(const ScStudy *study, ScDraft *draft, ScCell *cell, const ScHeld *held)
{
    const ScEscape escapes[] = {cell->escape, SC_ESCAPE_URL, SC_ESCAPE_JSON};

    /* A slot has one transform, for its own reference, and one escape for all its holes. */
    if (strlen(held->value) < MIN_EMBEDDED_SECRET || cell->type != SC_JSON_STRING ||
        cell->inner_count || (cell->slot && held->transform != SC_TRANSFORM_NONE))
        return false;

    for (size_t i = 0; i < (cell->slot ? 1 : G_N_ELEMENTS(escapes)); i++) {
        g_autofree char *spelled = sc_escape_apply(held->value, escapes[i]);
        const char *at = strstr(cell->texts[0], spelled);
        ScPiece piece = {0};

        if (!at)
            continue;
        piece.start = (size_t)(at - cell->texts[0]);
        piece.end = piece.start + strlen(spelled);
        if (!sc_cell_is_free(cell, piece.start, piece.end) ||
            !is_worth_a_reference(study, cell, held))
            return false;
        piece.other = other_text(cell, &piece);
        cell->escape = escapes[i];
        claim_reference(study, draft, cell, piece, held);
        return true;
    }
    return false;
}

static const ScHeld *find_whole(const ScStudy *study, const ScDraft *draft, const ScCell *cell)
{
    for (guint i = 0; i < draft->held->len; i++) {
        const ScHeld *held = &g_array_index(draft->held, ScHeld, i);

        if (sc_text_equal(held->value, cell->texts[0]) && is_worth_a_reference(study, cell, held))
            return held;
    }
    return NULL;
}

bool sc_claim_stored_secret(const ScStudy *study, ScDraft *draft, ScCell *cell)
{
    const ScHeld *whole = cell->pieces->len ? NULL : find_whole(study, draft, cell);
    bool claimed = false;

    if (whole) {
        claim_reference(study, draft, cell, sc_cell_whole(cell), whole);
        return true;
    }
    for (guint i = 0; i < draft->held->len && !cell->closed; i++)
        claimed |= claim_embedded(study, draft, cell, &g_array_index(draft->held, ScHeld, i));
    return claimed;
}

bool sc_cell_is_credential(const ScStudy *study, const ScDraft *draft, const ScCell *cell)
{
    return find_whole(study, draft, cell) || sc_secret_is_token(cell->at, cell->texts[0]);
}

bool sc_cell_has_in_held_value(const ScDraft *draft, const ScCell *cell, size_t start, size_t end)
{
    for (guint i = 0; i < draft->held->len; i++) {
        const char *value = g_array_index(draft->held, ScHeld, i).value;
        const char *at = strstr(cell->texts[0], value);
        size_t length = strlen(value);

        if (at && length > end - start && at <= cell->texts[0] + start &&
            at + length >= cell->texts[0] + end)
            return true;
    }
    return false;
}

void sc_claim_session_value(const ScStudy *study, ScDraft *draft, ScCell *cell)
{
    ScCell base_alone = *cell;
    ScPiece piece = {0};

    base_alone.texts[1] = NULL;
    sc_cell_core(&base_alone, true, &piece);
    g_free(piece.other);
    piece.other = other_text(cell, &piece);

    g_autofree char *value = sc_cell_piece_text(cell, &piece);

    claim_reference(study, draft, cell, piece, &(ScHeld){SC_SLOT_SESSION});
    if (strlen(value) >= SC_MIN_HELD_LENGTH) {
        ScHeld held = {SC_SLOT_SESSION, g_strdup(cell->slot->name), g_steal_pointer(&value),
                       .is_certain = true};

        g_array_append_val(draft->held, held);
    }
}

bool sc_claim_token(const ScStudy *study, ScDraft *draft, ScCell *cell)
{
    const char *text = cell->texts[0];
    bool in_header = sc_place_starts_in(cell->at, SC_LAYER_HEADER) && !cell->at[1];
    bool by_name_alone = (in_header && sc_is_credential_header(cell->name)) ||
                         sc_is_credential_field(cell->name, text);

    if (!*text || cell->pieces->len ||
        !(sc_secret_is_token(cell->at, text) || sc_known_key_kind(text)))
        return false;

    const ScExchange *supplier = by_name_alone ? NULL : sc_study_find_supplier(study, draft, text);

    if (supplier && sc_is_public_script(study->captures[0], supplier) && !sc_cell_differs(cell)) {
        sc_names_add(draft->public_names, cell->name);
        sc_draft_close(draft, cell);
        return true;
    }
    sc_claim_session_value(study, draft, cell);
    return true;
}

static void claim_if_token(const ScStudy *study, ScDraft *draft, ScCell *cell,
                           const ScRegexMatch *match)
{
    const char *start = cell->texts[0] + match->start;
    ScPiece piece = {match->group_start, match->group_end};
    g_autofree char *key = g_strndup(start, strcspn(start, "\"' \t\r\n:=>"));
    g_autofree char *value = sc_cell_piece_text(cell, &piece);

    if (!sc_field_holds_token(key, value) || !sc_cell_is_free(cell, piece.start, piece.end) ||
        sc_study_trigger_holds(study, value))
        return;

    const ScExchange *supplier = sc_study_find_supplier(study, draft, value);

    if (supplier && sc_is_public_script(study->captures[0], supplier))
        return;
    piece.other = other_text(cell, &piece);
    claim_reference(study, draft, cell, piece, &(ScHeld){SC_SLOT_SESSION, .key = key});
}

void sc_claim_tokens_in_text(const ScStudy *study, ScDraft *draft, ScCell *cell)
{
    const char *text = cell->texts[0];
    size_t length = strlen(text);

    if (cell->closed || cell->echoes || cell->inner_count ||
        !sc_regex_occurs(NAMED_VALUE, text, -1))
        return;

    g_autoptr(ScRegex) regex = sc_regex_new(NAMED_VALUE, NULL);
    ScRegexMatch match = {0};

    while (sc_regex_search(regex, text, length, match.end, &match, NULL) && match.found)
        claim_if_token(study, draft, cell, &match);
}

/* A persisted query's id is a digest of the site's own code, wherever in a script it comes from. */
static ScOrigin origin_of(const ScStudy *study, const ScDraft *draft, const ScCell *cell,
                          const char *token)
{
    g_autofree char *examples = sc_json_to_string(study->arguments[0]);

    if (cell->in_trigger || sc_study_trigger_holds(study, token) || strstr(examples, token))
        return SC_ORIGIN_USER;

    ScOrigin origin = sc_token_origin(study->captures[0], draft->exchanges[0], token);
    bool is_scripts = origin == SC_ORIGIN_PRIVATE_SCRIPT || origin == SC_ORIGIN_WORKED_OUT ||
                      origin == SC_ORIGIN_UNKNOWN;

    return is_scripts && sc_regex_occurs(PERSISTED_QUERY_NAME, cell->name, -1) ? SC_ORIGIN_PUBLIC
                                                                               : origin;
}

bool sc_cell_is_handed_out(const ScStudy *study, const ScDraft *draft, const ScCell *cell)
{
    const char *text = cell->texts[0];
    bool may_name_a_release =
        sc_place_in_path(cell->at) || sc_regex_occurs(PERSISTED_QUERY_NAME, cell->name, -1);
    ScTokenSpan span = {0};

    if (cell->pieces->len || cell->in_trigger)
        return false;
    if (!may_name_a_release && sc_secret_is_token(cell->at, text))
        return true;
    if (sc_is_short_token(text) && !sc_place_is_key(cell->at))
        return origin_of(study, draft, cell, text) == SC_ORIGIN_PRIVATE_ANSWER;
    if (cell->inner_count || !sc_could_be_token(text) || !sc_token_next(text, &span))
        return false;

    g_autofree char *token = g_strndup(text + span.start, span.end - span.start);

    if (!may_name_a_release)
        return !sc_study_trigger_holds(study, token);
    /* The id of a release rarely changes, and healing finds the next. */
    return origin_of(study, draft, cell, token) == SC_ORIGIN_PRIVATE_ANSWER;
}

/* The operation's own request is listed by place, which still holds when healing changes the id. */
static void list_as_public(ScDraft *draft, const ScCell *cell, const char *token)
{
    sc_names_add(draft->public_names, draft->depth || cell->echoes ? token : cell->place);
}

void sc_note_public(ScDraft *draft, const ScCell *cell)
{
    const char *text = cell->texts[0];

    if (sc_secret_is_token(cell->at, text)) {
        sc_names_add(draft->public_names, cell->name);
        return;
    }
    for (ScTokenSpan span = {0}; sc_token_next(text, &span);) {
        g_autofree char *token = g_strndup(text + span.start, span.end - span.start);

        list_as_public(draft, cell, token);
    }
}

/* Returns whether the token has been claimed, or may stay with no word from the user. */
static bool settle_token(const ScStudy *study, ScDraft *draft, ScCell *cell, ScPiece piece)
{
    g_autofree char *token = sc_cell_piece_text(cell, &piece);
    g_autofree char *other = other_text(cell, &piece);
    ScOrigin origin = origin_of(study, draft, cell, token);
    bool is_steady = !cell->texts[1] || strstr(cell->texts[1], token);
    bool is_scripts = origin == SC_ORIGIN_PRIVATE_SCRIPT || origin == SC_ORIGIN_WORKED_OUT;

    /* One that a script makes anew for each request opens nothing. */
    if (origin == SC_ORIGIN_PRIVATE_ANSWER || (is_scripts && is_steady)) {
        piece.other = g_steal_pointer(&other);
        claim_reference(study, draft, cell, piece, &(ScHeld){SC_SLOT_SESSION});
        return true;
    }
    if (origin == SC_ORIGIN_PUBLIC && (draft->depth || cell->echoes))
        list_as_public(draft, cell, token);
    return origin == SC_ORIGIN_PUBLIC;
}

static void settle_short_tokens(const ScStudy *study, ScDraft *draft, ScCell *cell)
{
    for (ScTokenSpan span = {0}; sc_short_token_next(cell->texts[0], &span);) {
        ScPiece piece = {span.start, span.end};
        g_autofree char *token = sc_cell_piece_text(cell, &piece);

        if (sc_cell_is_free(cell, span.start, span.end) && !sc_place_is_key(cell->at) &&
            sc_origin_is_private(origin_of(study, draft, cell, token)))
            settle_token(study, draft, cell, piece);
    }
}

void sc_settle_tokens_by_origin(const ScStudy *study, ScDraft *draft, ScCell *cell)
{
    bool are_harmless = true, one_stays = false;

    if (cell->closed || cell->fixed || cell->inner_count || cell->type != SC_JSON_STRING ||
        sc_place_is_browser_made(cell->at))
        return;
    for (ScTokenSpan span = {0}; sc_token_next(cell->texts[0], &span);) {
        if (!sc_cell_is_free(cell, span.start, span.end))
            continue;
        are_harmless &= settle_token(study, draft, cell, (ScPiece){span.start, span.end});
        one_stays |= sc_cell_is_free(cell, span.start, span.end);
    }
    if (one_stays && are_harmless && !draft->depth && !cell->echoes)
        list_as_public(draft, cell, NULL);
    settle_short_tokens(study, draft, cell);
}

void sc_take_basic_auth(ScDraft *draft)
{
    const char *header = sc_headers_get(draft->requests[0]->headers, "authorization");

    if (!header || g_ascii_strncasecmp(header, BASIC_SCHEME, strlen(BASIC_SCHEME)) != 0)
        return;

    g_autoptr(GBytes) bytes = sc_base64_decode(header + strlen(BASIC_SCHEME), -1);
    size_t length;
    const char *data = sc_bytes_data(bytes, &length);
    g_autofree char *text = g_strndup(data, length);
    g_auto(GStrv) login = g_strsplit(text, ":", 2);
    g_autofree char *origin = sc_url_origin(draft->requests[0]->url);

    if (!login[0] || !login[1] || !g_utf8_validate(text, -1, NULL))
        return;

    sc_credentials_put(draft->secrets, SC_SECRET_BASIC, origin, login[0], login[1]);
    sc_headers_remove(draft->requests[0]->headers, "authorization");
    for (guint i = 0; i < draft->cells->len; i++) {
        ScCell *cell = draft->cells->pdata[i];

        cell->closed |= sc_text_equal(cell->at[0], "header:authorization");
    }
}
