/* Finds the places of a request that follow the params. */
#include <string.h>

#include "base/names.h"
#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "infer/steps.h"
#include "policy/tokens.h"
#include "template/layers.h"
#include "template/session.h"
#include "template/trigger.h"

/* Text that is an address, or a query of its own, up to a hole. */
#define ADDRESS_BEFORE_HOLE "^https?://\\S*$|^\\S*[?&][\\w.%\\[\\]-]+=[^&\\s]*$"
/* Text that is a query of several pairs, or a path with a query. */
#define FIRST_PAIR "^([\\w.%\\[\\]-]+=[^&\\s]*&|/\\S*\\?)[\\w.%\\[\\]-]+="
#define QUERY_KEY "(?i)^(params|qs|query_?string)$"
#define MARKER_BASE 908172600

/* When the request is the page itself, the trigger is filled with made-up values to make a guide.
 * Where those turn up is where the arguments go, however short the examples are. */
typedef struct {
    ScRequest *request;
    GPtrArray *examples;
} Guide;

static char *decoded_address(const char *text)
{
    g_autoptr(ScUrl) url = sc_url_parse(text, NULL);
    g_autofree char *sent = url ? sc_url_to_string(url) : g_strdup(text);

    return g_string_free(sc_form_decode(sent, -1), FALSE);
}

static ScJson *marked_arguments(const GPtrArray *examples)
{
    ScJson *arguments = sc_json_new_object();

    for (guint i = 0; i < examples->len; i++) {
        const ScExample *example = examples->pdata[i];
        g_autoptr(GString) marker = g_string_new(NULL);

        /* Each slash is kept, so that the segments after it stay where they are. */
        g_string_printf(marker, "%u", MARKER_BASE + i);
        for (const char *at = example->texts[0]; (at = strchr(at, '/')); at++)
            g_string_append(marker, "/0");
        sc_json_set_string(arguments, example->name, marker->str);
    }
    return arguments;
}

static void guide_init(Guide *guide, const ScStudy *study, const ScDraft *draft)
{
    const ScTrigger *trigger = study->lesson->trigger;

    if (!trigger)
        return;

    g_autoptr(ScJson) marked = marked_arguments(study->examples);
    g_autoptr(ScTrigger) real = sc_template_fill_trigger(trigger, NULL, study->arguments[0], NULL);
    g_autoptr(ScTrigger) made_up = sc_template_fill_trigger(trigger, NULL, marked, NULL);
    g_autofree char *page = real ? decoded_address(real->url) : NULL;
    g_autofree char *sent = decoded_address(draft->requests[0]->url);

    if (made_up && sc_text_equal(page, sent)) {
        guide->request = sc_request_new("GET", made_up->url);
        guide->examples = sc_examples_new(study->arguments[0], marked);
    }
}

static void guide_clear(Guide *guide)
{
    sc_request_free(guide->request);
    g_clear_pointer(&guide->examples, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Guide, guide_clear)

static bool equals_example(const ScCell *cell, int run, const ScExample *example)
{
    const char *text = cell->texts[run];

    if (sc_text_is_value(text, example->texts[run]))
        return true;
    if (!text || cell->type == SC_JSON_STRING)
        return false;

    g_autoptr(ScJson) sent = sc_json_parse(text, -1, NULL);
    g_autoptr(ScJson) given = sc_json_parse(example->texts[run], -1, NULL);

    return sent && given && sc_json_equal(sent, given);
}

/* In a heal, returns whether the cell takes over the param's old place: it has the same key, or
 * the old place no longer holds the example. */
static bool replaces_old_place(const ScDraft *draft, const ScCell *cell, const ScExample *example)
{
    for (guint i = 0; draft->old_slots && i < draft->old_slots->len; i++) {
        const ScSlot *slot = draft->old_slots->pdata[i];

        if (slot->source != SC_SLOT_PARAM || !sc_text_equal(slot->name, example->name) ||
            sc_place_is_echo(slot->at) || slot->template)
            continue;

        g_autofree char *name = sc_place_name(slot->at);
        g_autofree char *now_there = sc_layers_read_text(draft->requests[0], slot->at);

        if (sc_place_equal(slot->at, cell->at) || (*name && sc_text_equal(name, cell->name)) ||
            (!sc_text_is_value(now_there, example->texts[0]) &&
             !sc_names_contain(draft->placed, example->name)))
            return true;
    }
    return false;
}

/* Returns whether the cell's key is the param's name, or the key that the trigger gives the
 * param. */
static bool is_named_for(const ScStudy *study, const ScCell *cell, const ScExample *example)
{
    const ScTrigger *trigger = study->lesson->trigger;
    g_autofree char *pair = g_strdup_printf("%s={%s}", cell->name, example->name);

    return sc_text_equal_ascii_case(cell->name, example->name) ||
           (*cell->name && trigger && sc_text_holds(trigger->url, pair));
}

/* Why a cell that equals an example is taken for that param, from the weakest reason up. */
typedef enum {
    EVIDENCE_NONE,
    EVIDENCE_VALUE,   /* the example is too long to be there by chance */
    EVIDENCE_NAME,    /* the cell is named for the param */
    EVIDENCE_FOLLOWS, /* the cell changed with the example */
    EVIDENCE_FOLLOWS_AND_NAME,
} Evidence;

/* Pages leave out a first page, a zero offset and an empty filter. */
static bool may_be_left_out(const char *value)
{
    static const char *const defaults[] = {"", "0", "1", "false", NULL};

    return g_strv_contains(defaults, value);
}

static Evidence whole_evidence(const ScStudy *study, const ScDraft *draft, const ScCell *cell,
                               const ScExample *example)
{
    if (!equals_example(cell, 0, example))
        return EVIDENCE_NONE;

    bool named = is_named_for(study, cell, example) || replaces_old_place(draft, cell, example);

    if (example->changed && draft->exchanges[1]) {
        bool follows =
            cell->texts[1] ? equals_example(cell, 1, example) : may_be_left_out(example->texts[1]);

        if (!follows)
            return EVIDENCE_NONE;
        return named ? EVIDENCE_FOLLOWS_AND_NAME : EVIDENCE_FOLLOWS;
    }
    if (cell->texts[1] && !equals_example(cell, 1, example))
        return EVIDENCE_NONE;
    if (named)
        return EVIDENCE_NAME;
    return example->distinctive ? EVIDENCE_VALUE : EVIDENCE_NONE;
}

static bool place_whole(const ScStudy *study, ScDraft *draft, ScCell *cell, GError **error)
{
    const ScExample *best = NULL, *rival = NULL;
    Evidence strongest = EVIDENCE_NONE;

    for (guint i = 0; i < study->examples->len; i++) {
        const ScExample *example = study->examples->pdata[i];
        Evidence evidence = whole_evidence(study, draft, cell, example);

        if (evidence > strongest) {
            strongest = evidence;
            best = example;
            rival = NULL;
        } else if (evidence == strongest && best) {
            rival = example;
        }
    }
    if (rival) {
        sc_fail(error, SC_ERROR_INPUT,
                "\"%s\" and \"%s\" have the same example, so %s could be either", best->name,
                rival->name, cell->place);
        return sc_advise(error, "give each param an example of its own");
    }
    if (best) {
        ScPiece piece = sc_cell_whole(cell);

        piece.hole = g_strdup(best->name);
        piece.is_param = true;
        sc_draft_claim(draft, cell, piece, NULL);
    }
    return true;
}

/* Examples of plain letters do not show whether the page escapes them. If the text around them
 * is an address or a query, it must. */
static ScEscape likely_escape(const ScCell *cell, const GArray *pieces)
{
    const ScPiece *last = &g_array_index(pieces, ScPiece, pieces->len - 1);
    g_autofree char *value = sc_cell_piece_text(cell, last);
    const char *text = cell->texts[0];

    if (strpbrk(value, " /&=?#") || strpbrk(last->other, " /&=?#"))
        return SC_ESCAPE_NONE;

    bool in_address = sc_regex_occurs(ADDRESS_BEFORE_HOLE, text, (gssize)last->start);
    bool in_pairs = sc_regex_occurs(FIRST_PAIR, text, -1);
    bool in_lone_pair =
        sc_regex_occurs(QUERY_KEY, cell->name, -1) && last->start && text[last->start - 1] == '=';

    return in_address || in_pairs || in_lone_pair ? SC_ESCAPE_URL : SC_ESCAPE_NONE;
}

/* /tag/red+kite looks like a value that was encoded twice, but it is encoded once, as in a form. */
static bool has_plus_for_space(const ScCell *cell)
{
    return sc_place_in_path(cell->at) && !cell->at[1] && !strchr(cell->texts[0], '%') &&
           !(cell->texts[1] && strchr(cell->texts[1], '%'));
}

static void claim_pieces(ScDraft *draft, ScCell *cell, GArray *pieces, ScEscape escape)
{
    if (!pieces->len)
        return;

    cell->escape = escape != SC_ESCAPE_NONE ? escape : likely_escape(cell, pieces);
    if (escape == SC_ESCAPE_URL && has_plus_for_space(cell))
        cell->escape = SC_ESCAPE_NONE;
    for (guint i = 0; i < pieces->len; i++)
        sc_draft_claim(draft, cell, sc_piece_steal(&g_array_index(pieces, ScPiece, i)), NULL);
}

/* Claims what the guide shows in the cell, and returns whether it accounts for the cell. */
static bool place_by_guide(const Guide *guide, ScDraft *draft, ScCell *cell)
{
    bool in_address = sc_place_in_path(cell->at) || sc_place_starts_in(cell->at, SC_LAYER_QUERY);
    g_autofree char *made_up =
        guide->request && in_address ? sc_layers_read_text(guide->request, cell->at) : NULL;
    ScEscape escape;

    if (!made_up || cell->inner_count)
        return false;

    g_autoptr(GArray) pieces = sc_pieces_find(cell->texts[0], made_up, guide->examples, &escape);

    if (!pieces->len && !sc_text_equal(made_up, cell->texts[0]))
        return false;
    cell->in_trigger = true;
    claim_pieces(draft, cell, pieces, escape);
    cell->closed = cell->pieces->len > 0;
    return true;
}

static void place_inside(const ScStudy *study, ScDraft *draft, ScCell *cell)
{
    const char *text = cell->texts[0];
    bool is_opaque = sc_secret_is_token(cell->at, text) || sc_text_is_hash_like(text);
    ScEscape escape;

    if (cell->type != SC_JSON_STRING || cell->inner_count)
        return;

    g_autoptr(GArray) pieces = sc_pieces_find(text, cell->texts[1], study->examples, &escape);

    /* Three characters turn up in a token by chance; a longer value does not. */
    if (is_opaque && pieces->len == 1) {
        const ScPiece *piece = &g_array_index(pieces, ScPiece, 0);

        if (piece->end - piece->start <= SC_MIN_EXAMPLE_CHARACTERS &&
            sc_text_equal(text, cell->texts[cell->texts[1] != NULL]))
            return;
    }
    claim_pieces(draft, cell, pieces, escape);
}

bool sc_place_arguments(const ScStudy *study, ScDraft *draft, GError **error)
{
    g_auto(Guide) guide = {0};

    guide_init(&guide, study, draft);
    for (guint i = 0; i < draft->cells->len; i++) {
        ScCell *cell = draft->cells->pdata[i];

        if (cell->closed || cell->fixed || cell->pieces->len || place_by_guide(&guide, draft, cell))
            continue;
        if (!place_whole(study, draft, cell, error))
            return false;
        if (!cell->closed)
            place_inside(study, draft, cell);
    }
    return true;
}

static bool place_respelled(ScDraft *draft, ScCell *cell, const GPtrArray *respelled,
                            ScTransform transform)
{
    ScEscape escape;
    g_autoptr(GArray) pieces = sc_pieces_find(cell->texts[0], cell->texts[1], respelled, &escape);
    ScCell tried = *cell;

    tried.pieces = pieces;
    if (!pieces->len || sc_cell_differs(&tried))
        return false;

    claim_pieces(draft, cell, pieces, escape);
    cell->slot = sc_slot_new();
    cell->slot->source = SC_SLOT_PARAM;
    cell->slot->name = g_strdup(((const ScExample *)respelled->pdata[0])->name);
    cell->slot->transform = transform;
    cell->closed = true;
    return true;
}

/* Without a second example to confirm it, a respelling is taken only if the argument has no
 * other place. */
static void find_respellings(ScDraft *draft, const ScExample *example)
{
    static const char *const spellings[] = {
        [SC_TRANSFORM_LOWER] = "in lower case",
        [SC_TRANSFORM_UPPER] = "in upper case",
        [SC_TRANSFORM_UNDERSCORES] = "with underscores for spaces",
        [SC_TRANSFORM_SLUG] = "as a slug",
    };

    if (draft->old_slots || (!example->changed && sc_names_contain(draft->placed, example->name)))
        return;

    for (ScTransform transform = SC_TRANSFORM_LOWER; transform <= SC_TRANSFORM_SLUG; transform++) {
        g_autoptr(GPtrArray) respelled = sc_example_respelled(example, transform);

        for (guint i = 0; respelled->len && i < draft->cells->len; i++) {
            ScCell *cell = draft->cells->pdata[i];
            bool is_open = !cell->closed && !cell->pieces->len && !cell->inner_count &&
                           !cell->echoes && cell->type == SC_JSON_STRING;

            if (is_open && (!example->changed || sc_cell_differs(cell)) &&
                place_respelled(draft, cell, respelled, transform))
                sc_draft_guess(draft, cell, "is \"%s\" %s", example->name, spellings[transform]);
        }
    }
}

void sc_place_respellings(const ScStudy *study, ScDraft *draft)
{
    for (guint i = 0; i < study->examples->len; i++)
        find_respellings(draft, study->examples->pdata[i]);
}
