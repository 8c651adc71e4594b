/* Learns an operation again for a heal, and checks that nothing was lost or leaked on the way. */
#include <string.h>

#include "base/names.h"
#include "base/text.h"
#include "infer/heal.h"
#include "infer/occurrences.h"
#include "spec/site.h"
#include "template/boxes.h"
#include "template/holes.h"
#include "template/layers.h"
#include "template/match.h"
#include "template/session.h"
#include "template/slots.h"
#include "template/trigger.h"

#define MAX_REQUESTS_TRIED 8
#define BLANK "_"

#define SWAP(one, other)      \
    G_STMT_START              \
    {                         \
        void *first_ = (one); \
        (one) = (other);      \
        (other) = first_;     \
    }                         \
    G_STMT_END

static const char *const source_words[] = {
    [SC_SLOT_PARAM] = "param",           [SC_SLOT_COOKIE] = "cookie",
    [SC_SLOT_SESSION] = "session value", [SC_SLOT_UUID] = "UUID",
    [SC_SLOT_LOOKUP] = "lookup",         [SC_SLOT_CLOCK] = "clock",
    [SC_SLOT_HANDSHAKE] = "handshake",
};

/* Returns the arguments that the trigger has holes for, boxes aside. The page knows no others. */
static ScJson *arguments_on_page(const ScOperation *operation, const ScJson *arguments)
{
    g_auto(GStrv) holes = sc_trigger_hole_names(operation->trigger);
    ScJson *given = sc_json_new_object();

    for (size_t i = 0; holes[i]; i++) {
        const ScParam *param = sc_operation_find_param(operation, holes[i]);

        if (sc_json_type(sc_json_get(arguments, holes[i])) != SC_JSON_NULL &&
            !(param && param->sends))
            sc_json_set(given, holes[i], sc_json_get(arguments, holes[i]));
    }
    return given;
}

static bool is_in_base64(const ScSlot *slot)
{
    for (size_t i = 0; slot->at[i]; i++) {
        if (g_str_has_prefix(slot->at[i], SC_STEP_BASE64))
            return true;
    }
    return false;
}

/* Returns whether the fresh slot does the job of the old one. */
static bool stands_for(const ScSlot *fresh, const ScSlot *old)
{
    if (sc_place_is_echo(fresh->at))
        return false;
    if (old->source == SC_SLOT_PARAM)
        return sc_slot_sends_param(fresh, old->name) && is_in_base64(fresh) == is_in_base64(old) &&
               fresh->transform == old->transform &&
               (fresh->escape == old->escape || !sc_place_equal(fresh->at, old->at));
    if (old->source == SC_SLOT_CLOCK)
        return fresh->source == SC_SLOT_CLOCK && fresh->clock.offset_ms == old->clock.offset_ms;
    return fresh->source == old->source;
}

/* An optional param that this run left out, such as a cursor, has no place in the new request.
 * If it was a plain pair, its slot can be kept, because filling it adds the key. */
static bool can_be_appended(const ScSlot *slot, const ScOperation *old, const ScJson *given)
{
    const ScParam *param =
        slot->source == SC_SLOT_PARAM ? sc_operation_find_param(old, slot->name) : NULL;

    return param && !param->required && !sc_json_get(given, slot->name) && !slot->at[1] &&
           (sc_place_starts_in(slot->at, SC_LAYER_QUERY) ||
            sc_place_starts_in(slot->at, SC_LAYER_FORM));
}

/* An argument such as "lamp" cannot show that the page escapes it, so a fresh slot with the same
 * text around the same param keeps the old slot's escape. */
static void keep_escape(const ScSlot *old, ScOperation *fresh, const ScJson *given)
{
    const char *argument = old->source == SC_SLOT_PARAM && !sc_place_is_echo(old->at)
                               ? sc_json_get_string(given, old->name)
                               : NULL;
    g_autofree char *escaped = argument ? sc_escape_apply(argument, old->escape) : NULL;

    if (!argument || old->escape == SC_ESCAPE_NONE || !sc_text_equal(escaped, argument))
        return;

    g_autofree char *alone = g_strdup_printf("{%s}", old->name);

    for (guint i = 0; i < fresh->slots->len; i++) {
        ScSlot *slot = fresh->slots->pdata[i];

        if (sc_slot_sends_param(slot, old->name) &&
            sc_text_equal(slot->template ? slot->template : alone, old->template))
            sc_slot_set_escape(slot, old->escape);
    }
}

static bool keep_every_slot(const ScOperation *old, ScOperation *fresh, const ScJson *given,
                            GError **error)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < old->slots->len; i++) {
        const ScSlot *slot = old->slots->pdata[i];
        bool kept = sc_place_is_echo(slot->at) ||
                    (slot->source == SC_SLOT_LOOKUP && sc_slots_send_back(fresh->slots, slot->at));

        keep_escape(slot, fresh, given);
        for (guint j = 0; j < fresh->slots->len && !kept; j++)
            kept =
                stands_for(fresh->slots->pdata[j], slot) &&
                (slot->source == SC_SLOT_PARAM || g_hash_table_add(taken, fresh->slots->pdata[j]));
        if (kept)
            continue;

        g_autofree char *place = sc_place_describe(slot->at);

        if (!can_be_appended(slot, old, given))
            return sc_fail(error, SC_ERROR_DRIFT,
                           "the page's request has no place for the %s%s%s at %s",
                           source_words[slot->source], slot->name ? " " : "",
                           slot->name ? slot->name : "", place);
        g_ptr_array_add(fresh->slots, sc_slot_copy(slot));
    }
    return true;
}

typedef struct {
    const ScOperation *old;
    const ScJson *arguments;
    GError **error;
} Scrub;

/* Returns the slot's template filled with the old examples, and with blanks in its other holes. */
static ScJson *template_filler(const ScOperation *old, const ScSlot *slot)
{
    g_auto(GStrv) parts = sc_holes_split(slot->template, SC_HOLES_TEMPLATE);

    for (size_t i = 1; parts[i]; i += 2) {
        const ScParam *param = sc_operation_find_param(old, parts[i]);
        const char *example = param ? sc_json_scalar_text(param->example) : NULL;

        sc_holes_put(parts, i, sc_escape_apply(example ? example : BLANK, slot->escape));
    }

    g_autofree char *text = g_strjoinv(NULL, parts);

    return sc_json_new_string(text);
}

/* Returns what to store at the slot's place instead of this run's value: the old example, or
 * else a blank. */
static ScJson *filler_for(const Scrub *scrub, const ScSlot *slot, const ScJson *sent)
{
    const ScParam *param =
        slot->source == SC_SLOT_PARAM ? sc_operation_find_param(scrub->old, slot->name) : NULL;
    ScLayer layer;

    /* The steps of later slots count on a span's length. */
    if (sc_layer_parse(slot->at[0], &layer, NULL) && layer.kind == SC_LAYER_SPAN) {
        g_autoptr(GString) blanks = g_string_new(BLANK);

        for (guint i = layer.index; i < layer.last; i++)
            g_string_append(blanks, "/" BLANK);
        return sc_json_new_string(blanks->str);
    }
    if (slot->template)
        return template_filler(scrub->old, slot);
    if (param && param->example)
        return sc_json_ref(param->example);
    if (sc_json_is(sent, SC_JSON_NUMBER))
        return sc_json_new_integer(0);
    return sc_json_new_string(sc_place_in_path(slot->at) ? BLANK : "");
}

static bool scrub_slot(const Scrub *scrub, ScRequest *request, const ScSlot *slot)
{
    g_autoptr(ScJson) sent = sc_layers_read(request, slot->at);

    /* Other slots find their places by a key's stored spelling. */
    if (slot->form || slot->merges || sc_place_is_key(slot->at))
        return true;
    if (!sent || slot->source == SC_SLOT_UUID || (slot->source == SC_SLOT_CLOCK && !slot->template))
        return true;

    g_autoptr(ScJson) filler = filler_for(scrub, slot, sent);

    return sc_layers_replace(request, slot->at, filler, scrub->error);
}

/* Returns the name of an argument that the leaf holds in some spelling, or NULL if it holds none
 * or always had this text. */
static char *argument_in(const Scrub *scrub, const ScLeaf *leaf)
{
    g_autoptr(GPtrArray) arguments = sc_examples_new(scrub->arguments, NULL);
    g_autofree char *folded = g_strdelimit(sc_text_fold(leaf->text), "_-", ' ');

    for (guint i = 0; i < arguments->len; i++) {
        const ScExample *argument = arguments->pdata[i];
        g_autofree char *value = g_strdelimit(sc_text_fold(argument->texts[0]), "_-", ' ');

        if (!argument->distinctive || !sc_text_holds(folded, value))
            continue;

        g_autofree char *old_text = sc_layers_read_text(scrub->old->request, leaf->at);

        return sc_text_equal(old_text, leaf->text) ? NULL : g_strdup(argument->name);
    }
    return NULL;
}

/* Takes this run's arguments out of the request, and fails if one stands where no slot is. */
static bool scrub_request(ScRequest *request, GPtrArray *slots, void *user_data)
{
    const Scrub *scrub = user_data;
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        bool is_constant = !leaf->encloses && !sc_slots_find_around(slots, leaf->at) &&
                           !sc_place_is_browser_made(leaf->at) &&
                           !sc_text_equal(leaf->at[0], "header:origin");
        g_autofree char *name = is_constant ? argument_in(scrub, leaf) : NULL;
        g_autofree char *place = name ? sc_place_describe(leaf->at) : NULL;

        if (name && sc_place_is_echo(leaf->at))
            sc_headers_remove(request->headers, leaf->at[0] + strlen("header:"));
        else if (name)
            return sc_fail(scrub->error, SC_ERROR_DRIFT,
                           "the page now respells the argument \"%s\", at %s", name, place);
    }
    for (guint i = 0; i < slots->len; i++) {
        if (!scrub_slot(scrub, request, slots->pdata[i]))
            return false;
    }
    return true;
}

/* Returns a copy of the old operation with the request that it takes from `fresh`. */
static ScOperation *with_new_request(const ScOperation *old, ScOperation *fresh)
{
    ScOperation *healed = sc_operation_copy(old);

    SWAP(healed->request, fresh->request);
    SWAP(healed->slots, fresh->slots);
    SWAP(healed->volatiles, fresh->volatiles);
    if (!sc_match_request(healed->match, healed->request))
        SWAP(healed->match, fresh->match);

    for (char **name = fresh->public_names; name && *name; name++)
        sc_strv_add(&healed->public_names, *name);
    return healed;
}

static ScLearned *relearn_request(const ScLesson *lesson, GError **error)
{
    const ScOperation *old = lesson->previous;
    g_autoptr(ScLearned) learned = sc_learn(lesson, error);
    Scrub scrub = {old, lesson->runs[0].examples, error};

    if (!learned || !keep_every_slot(old, learned->operation, lesson->runs[0].examples, error))
        return NULL;
    if (lesson->write && learned->nonces->len && old->min_tier < SC_MAX_TIER) {
        sc_fail(error, SC_ERROR_DRIFT, "only the page can now make %s",
                (const char *)learned->nonces->pdata[0]);
        return NULL;
    }

    sc_session_refresh(learned->operation, lesson->runs[0].capture, learned->credentials);
    if (!sc_operation_each_request(learned->operation, scrub_request, &scrub))
        return NULL;

    g_autoptr(ScOperation) fresh = learned->operation;

    learned->operation = with_new_request(old, fresh);
    return g_steal_pointer(&learned);
}

/* Returns the exchanges to learn from, those that still fit the old match first. Among the rest,
 * a read has to fit its recipe or rank best, and a write has to keep its method. */
static GPtrArray *requests_to_try(const ScOperation *operation, const GPtrArray *choices)
{
    GPtrArray *exchanges = g_ptr_array_new();

    for (int matching = 1; matching >= 0; matching--) {
        for (guint i = 0; i < choices->len; i++) {
            const ScChoice *choice = choices->pdata[i];
            const ScRequest *request = choice->exchange->request;
            bool stopped = choice->exchange->stopped;
            bool fits_read = !stopped && (matching || choice->recipe_resolves || i == 0);
            bool fits_write = stopped && sc_text_equal(request->method, operation->request->method);

            if ((operation->read_only ? fits_read : fits_write) &&
                sc_match_request(operation->match, request) == matching)
                g_ptr_array_add(exchanges, (void *)choice->exchange);
        }
    }
    return exchanges;
}

ScLearned *sc_relearn(const ScOperation *operation, const ScCapture *capture,
                      const ScJson *arguments, GError **error)
{
    g_autoptr(ScJson) given = arguments_on_page(operation, arguments);
    ScWanted wanted = {given, NULL, operation->recipe, !operation->read_only};
    g_autoptr(GPtrArray) choices = sc_learn_candidates(capture, &wanted);
    g_autoptr(GPtrArray) exchanges = requests_to_try(operation, choices);
    g_autoptr(ScTrigger) trigger = sc_boxes_set_steps(operation, arguments);
    g_autoptr(GError) failure = NULL;
    ScLesson lesson = {.name = operation->name,
                       .runs = {{capture, given}},
                       .trigger = trigger,
                       .recipe = operation->recipe,
                       .write = !operation->read_only,
                       .previous = operation,
                       .heals = true,
                       .now = capture->started_at};

    for (guint i = 0; i < MIN(exchanges->len, MAX_REQUESTS_TRIED); i++) {
        const ScExchange *exchange = exchanges->pdata[i];

        if (!sc_boxes_are_shown(operation, arguments, exchange->request, true))
            continue;
        lesson.runs[0].picked = exchange->id;

        ScLearned *learned = relearn_request(&lesson, failure ? NULL : &failure);

        if (learned)
            return learned;
    }
    sc_fail(error, SC_ERROR_DRIFT, "%s",
            failure ? failure->message : "the page no longer sends a request like the operation's");
    return NULL;
}
