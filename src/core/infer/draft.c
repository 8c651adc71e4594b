/* Keeps the claims on a request's cells, and turns them into slots. */
#include <string.h>

#include "base/names.h"
#include "base/shell.h"
#include "base/text.h"
#include "infer/cells.h"
#include "infer/held.h"
#include "infer/storable.h"
#include "infer/study.h"
#include "template/holes.h"

#define BASE64_GROUP 4
#define BLANK_SEGMENT "_"

ScDraft *sc_draft_new(const ScStudy *study, const ScExchange *base, const ScExchange *other,
                      int depth)
{
    ScDraft *draft = g_new0(ScDraft, 1);
    GPtrArray **lists[] = {&draft->placed, &draft->token_params, &draft->public_names,
                           &draft->nonces, &draft->guesses,      &draft->warnings};

    draft->run_count = other ? 2 : 1;
    draft->exchanges[0] = base;
    draft->exchanges[1] = other;
    draft->requests[0] = sc_request_storable(base->request);
    draft->requests[1] = other ? sc_request_storable(other->request) : NULL;
    draft->held = sc_held_values(study->captures[0]->credentials, base);
    draft->depth = depth;
    draft->slots = g_ptr_array_new_with_free_func((GDestroyNotify)sc_slot_free);
    draft->volatiles = g_ptr_array_new_with_free_func((GDestroyNotify)sc_volatile_free);
    draft->secrets = sc_credentials_new();
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = g_ptr_array_new_with_free_func(g_free);
    sc_draft_make_cells(study, draft);
    return draft;
}

void sc_draft_make_cells(const ScStudy *study, ScDraft *draft)
{
    g_clear_pointer(&draft->cells, g_ptr_array_unref);
    draft->cells = sc_cells_new(draft->requests[0], draft->requests[1], study->examples);
    for (guint i = 0; i < draft->cells->len; i++) {
        ScCell *cell = draft->cells->pdata[i];

        cell->echoes = !cell->inner_count &&
                       sc_value_echoes_page(study->captures[0], cell->at, cell->texts[0]);
    }
}

void sc_draft_free(ScDraft *draft)
{
    if (!draft)
        return;

    GPtrArray *lists[] = {draft->cells,        draft->slots,   draft->volatiles,
                          draft->placed,       draft->nonces,  draft->token_params,
                          draft->public_names, draft->guesses, draft->warnings};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    sc_request_free(draft->requests[0]);
    sc_request_free(draft->requests[1]);
    sc_credentials_free(draft->secrets);
    g_array_unref(draft->held);
    g_free(draft);
}

/* Returns the first of the `cell->inner_count` cells that lie inside the cell. */
static ScCell **inner_cells(const ScDraft *draft, const ScCell *cell)
{
    return (ScCell **)draft->cells->pdata + cell->index + 1;
}

void sc_draft_close(ScDraft *draft, ScCell *cell)
{
    cell->closed = true;
    for (guint i = 0; i < cell->inner_count; i++)
        inner_cells(draft, cell)[i]->closed = true;

    /* The cells of keys come last. The cell's own key is not inside it. */
    for (guint i = draft->cells->len; cell->inner_count && i-- > 0;) {
        ScCell *key = draft->cells->pdata[i];

        if (!sc_place_is_key(key->at))
            break;

        g_autofree char *own_key = g_strconcat(cell->place, " > " SC_STEP_KEY, NULL);

        key->closed |= sc_place_within(key->at, cell->at) && !sc_text_equal(key->place, own_key);
    }
}

bool sc_draft_claimed_inside(const ScDraft *draft, const ScCell *cell, bool by_param)
{
    for (guint i = 0; i < cell->inner_count; i++) {
        const GArray *pieces = inner_cells(draft, cell)[i]->pieces;

        for (guint j = 0; j < pieces->len; j++) {
            if (!by_param || g_array_index(pieces, ScPiece, j).is_param)
                return true;
        }
    }
    return false;
}

static bool is_whole(const ScCell *cell, const ScPiece *piece)
{
    return piece->start == 0 && !cell->texts[0][piece->end];
}

void sc_draft_claim(ScDraft *draft, ScCell *cell, ScPiece piece, ScSlot *slot)
{
    sc_draft_close(draft, cell);
    cell->closed = is_whole(cell, &piece);
    if (piece.is_param && !cell->echoes)
        sc_names_add(draft->placed, piece.hole);
    sc_pieces_add(cell->pieces, piece);
    if (cell->slot)
        sc_slot_free(slot);
    else
        cell->slot = slot;
}

ScSlot *sc_draft_claim_whole(ScDraft *draft, ScCell *cell, ScSlotSource source, const char *name)
{
    ScSlot *slot = sc_slot_new();
    ScPiece piece = sc_cell_whole(cell);

    slot->source = source;
    slot->name = g_strdup(name);
    piece.hole = g_strdup(name ? name : SC_OWN_HOLE);
    piece.is_param = source == SC_SLOT_PARAM;
    piece.is_secret = source == SC_SLOT_COOKIE || source == SC_SLOT_HANDSHAKE;
    sc_draft_claim(draft, cell, piece, slot);
    return cell->slot;
}

void sc_draft_guess(ScDraft *draft, const ScCell *cell, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *guess = g_strdup_vprintf(format, arguments);

    va_end(arguments);

    g_autofree char *flag = g_strconcat(cell->place, "=constant", NULL);
    g_autofree char *word = sc_shell_word(flag);
    g_autofree char *note = g_strdup_printf("%s %s (if not: --slot %s)", cell->place, guess, word);

    sc_names_add(draft->guesses, note);
}

static void add_all(GPtrArray *names, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++)
        sc_names_add(names, more->pdata[i]);
}

void sc_draft_absorb(ScDraft *draft, const ScDraft *source, bool gives_token)
{
    add_all(gives_token ? draft->token_params : draft->placed, source->placed);
    add_all(draft->token_params, source->token_params);
    add_all(draft->public_names, source->public_names);
    add_all(draft->nonces, source->nonces);
    add_all(draft->guesses, source->guesses);
    add_all(draft->warnings, source->warnings);
    sc_credentials_merge(draft->secrets, source->secrets);
    draft->height = MAX(draft->height, source->height + 1);
    draft->keeps_base_nonce |= source->keeps_base_nonce;
}

static char *template_of(const ScCell *cell)
{
    GString *template = g_string_new(NULL);
    size_t copied = 0;

    for (guint i = 0; i < cell->pieces->len; i++) {
        const ScPiece *piece = &g_array_index(cell->pieces, ScPiece, i);

        sc_holes_append_literal(template, cell->texts[0] + copied, piece->start - copied);
        g_string_append_printf(template, "{%s}", piece->hole);
        copied = piece->end;
    }
    sc_holes_append_literal(template, cell->texts[0] + copied, strlen(cell->texts[0] + copied));
    return g_string_free(template, FALSE);
}

/* Returns whether the page pads its base64 although the stored text shows no padding. If no
 * run's length needed any, it is assumed to, as btoa() does, unless it uses the URL-safe
 * alphabet. */
static bool padding_is_hidden(const ScDraft *draft, char *const *outer)
{
    bool hidden = true;

    for (int run = 0; run < draft->run_count; run++) {
        g_autofree char *text = sc_layers_read_text(draft->requests[run], outer);

        if (text && strchr(text, '='))
            return run > 0;
        hidden = hidden && (!text || (strlen(text) % BASE64_GROUP == 0 && !strpbrk(text, "-_")));
    }
    return hidden;
}

static char **slot_place(const ScDraft *draft, const ScCell *cell)
{
    char **at = g_new0(char *, g_strv_length(cell->at) + 1);

    for (size_t i = 0; cell->at[i]; i++) {
        bool pads = sc_text_equal(cell->at[i], SC_STEP_BASE64) && padding_is_hidden(draft, at);

        at[i] = g_strdup(pads ? SC_STEP_PADDED_BASE64 : cell->at[i]);
    }
    return at;
}

static ScSlot *slot_of(const ScDraft *draft, ScCell *cell)
{
    const ScPiece *first = &g_array_index(cell->pieces, ScPiece, 0);
    ScSlot *slot = g_steal_pointer(&cell->slot);

    if (!slot) {
        slot = sc_slot_new();
        slot->source = SC_SLOT_PARAM;
        slot->name = g_strdup(first->hole);
    }
    g_strfreev(slot->at);
    slot->at = slot_place(draft, cell);
    if (!slot->charset)
        slot->charset = g_steal_pointer(&cell->charset);
    if (!slot->template && (!is_whole(cell, first) || cell->escape != SC_ESCAPE_NONE)) {
        slot->template = template_of(cell);
        slot->escape = cell->escape;
    }
    return slot;
}

static bool blank_secrets(ScRequest *request, const ScCell *cell, const ScSlot *slot,
                          GError **error)
{
    g_autoptr(GString) text = g_string_new(cell->texts[0]);

    for (guint i = cell->pieces->len; i-- > 0;) {
        const ScPiece *piece = &g_array_index(cell->pieces, ScPiece, i);

        if (piece->is_secret)
            g_string_erase(text, (gssize)piece->start, (gssize)(piece->end - piece->start));
    }
    /* Slots find their places by a key's stored spelling. */
    if (sc_text_equal(text->str, cell->texts[0]) || sc_place_is_key(cell->at))
        return true;

    bool empties_segment = !text->len && sc_place_in_path(cell->at);
    g_autoptr(ScJson) blank = cell->type == SC_JSON_NUMBER
                                  ? sc_json_new_integer(0)
                                  : sc_json_new_string(empties_segment ? BLANK_SEGMENT : text->str);

    return sc_layers_replace(request, slot->at, blank, error);
}

bool sc_draft_finish(ScDraft *draft, GError **error)
{
    for (guint i = 0; i < draft->cells->len; i++) {
        ScCell *cell = draft->cells->pdata[i];

        if (!cell->pieces->len)
            continue;
        if (cell->repeated) {
            sc_fail(error, SC_ERROR_INPUT,
                    "the request's JSON repeats the key at %s, so no slot can say which of its "
                    "values the site reads",
                    cell->place);
            return sc_advise(error, "choose another request with --pick-request");
        }

        ScSlot *slot = slot_of(draft, cell);

        g_ptr_array_add(draft->slots, slot);
        if (!blank_secrets(draft->requests[0], cell, slot, error))
            return false;
    }
    return true;
}
