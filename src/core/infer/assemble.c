/* Builds an operation from a finished draft. */
#include <string.h>

#include "base/clock.h"
#include "base/names.h"
#include "base/text.h"
#include "extract/extract.h"
#include "infer/steps.h"
#include "spec/params.h"
#include "spec/site.h"
#include "template/fill.h"
#include "template/layers.h"
#include "template/match.h"
#include "template/rpc.h"
#include "template/upload.h"

#define MAX_COMPANIONS 8

/* Gives the param the JSON type that the page sent it as, if that is not text. */
static bool note_sent_type(ScRequest *request, GPtrArray *slots, void *user_data)
{
    ScParam *param = user_data;

    for (guint i = 0; i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];
        bool is_whole = slot->source == SC_SLOT_PARAM && !slot->template &&
                        sc_text_equal(slot->name, param->name);
        g_autoptr(ScJson) sent = is_whole ? sc_layers_read(request, slot->at) : NULL;

        if (sc_json_type(sent) != SC_JSON_NULL && sc_json_type(sent) != SC_JSON_STRING)
            param->type = sc_json_type(sent);
    }
    return true;
}

/* If the operation was learned before, the param keeps its description and its limits. */
static ScParam *make_param(const ScOperation *operation, const ScOperation *previous,
                           const char *name, const ScJson *example)
{
    const ScParam *earlier = previous ? sc_operation_find_param(previous, name) : NULL;
    ScParam *param = earlier ? sc_param_copy(earlier) : sc_param_new();

    g_clear_pointer(&param->sends, sc_json_unref);
    if (!earlier) {
        param->name = g_strdup(name);
        param->type =
            sc_json_type(example) == SC_JSON_NULL ? SC_JSON_STRING : sc_json_type(example);
    }
    sc_operation_each_request(operation, note_sent_type, param);

    g_autoptr(ScParam) unconstrained = sc_param_new();

    unconstrained->name = g_strdup(name);
    unconstrained->type = param->type;
    sc_json_unref(param->example);
    param->example = sc_json_type(example) == SC_JSON_NULL
                         ? NULL
                         : sc_param_coerce(unconstrained, example, NULL);
    return param;
}

/* The example's cursor leads to a second page. It is taken out, so that a call without one gets
 * the first. */
static bool forget_cursor(ScOperation *operation, GError **error)
{
    const char *cursor = sc_template_cursor(operation);
    ScParam *param = cursor ? sc_operation_find_param(operation, cursor) : NULL;

    if (!param)
        return true;

    param->required = false;
    g_clear_pointer(&param->example, sc_json_unref);
    for (guint i = 0; i < operation->slots->len; i++) {
        const ScSlot *slot = operation->slots->pdata[i];

        if (slot->source == SC_SLOT_PARAM && sc_text_equal(slot->name, cursor) && !slot->template &&
            !sc_place_in_path(slot->at) &&
            !sc_layers_replace_text(operation->request, slot->at, "", error))
            return false;
    }
    return true;
}

/* Returns the text with a hole in place of each example. `other` is the other run's text, or
 * NULL. */
static char *with_holes(const char *text, const char *other, const GPtrArray *examples)
{
    ScEscape escape;
    g_autoptr(GArray) pieces = sc_pieces_find(text, other, examples, &escape);
    GString *holed = g_string_new(text);

    for (guint i = pieces->len; i-- > 0;) {
        const ScPiece *piece = &g_array_index(pieces, ScPiece, i);
        g_autofree char *hole = g_strdup_printf("{%s}", piece->hole);

        g_string_erase(holed, (gssize)piece->start, (gssize)(piece->end - piece->start));
        g_string_insert(holed, (gssize)piece->start, hole);
    }
    return g_string_free(holed, FALSE);
}

static void punch_holes(char **text, const char *other, const GPtrArray *examples)
{
    g_autofree char *earlier = *text;

    *text = earlier ? with_holes(earlier, other, examples) : NULL;
}

/* A short example may turn up anywhere by chance, so it gets a hole only in a pair that is named
 * for it, such as page=2. */
static void add_named_holes(char **address, const GPtrArray *examples)
{
    for (guint i = 0; i < examples->len; i++) {
        const ScExample *example = examples->pdata[i];
        g_autofree char *pair = g_strconcat(example->name, "=", example->texts[0], NULL);
        char *at = strstr(*address, pair);

        if (at && at > *address && strchr("?&", at[-1]) && strchr("&#", at[strlen(pair)])) {
            g_autofree char *earlier = *address;

            *address = g_strdup_printf("%.*s%s={%s}%s", (int)(at - earlier), earlier, example->name,
                                       example->name, at + strlen(pair));
        }
    }
}

/* Puts holes in an address, but never in its origin. */
static void punch_address(char **address, const char *other, const GPtrArray *examples)
{
    if (!*address)
        return;

    g_autofree char *whole = *address;
    const char *tail = sc_url_after_host(whole);
    g_autofree char *rest = with_holes(tail, other ? sc_url_after_host(other) : NULL, examples);

    add_named_holes(&rest, examples);
    *address = g_strdup_printf("%.*s%s", (int)(tail - whole), whole, rest);
}

/* Returns the address of the page that made an imported request. It is read from the stored
 * request, from which the tokens have been removed. */
static char *imported_page(const ScStudy *study, const ScDraft *draft, int run)
{
    const ScRequest *request = draft->requests[run];
    const char *referer = sc_headers_get(request->headers, "referer");
    g_autofree char *referer_origin = referer ? sc_url_origin(referer) : NULL;
    bool loads_itself = !study->lesson->write && sc_method_is_safe(request->method);

    if (referer_origin && !(loads_itself && draft->exchanges[run]->kind == SC_RESOURCE_DOCUMENT))
        return g_strdup(referer);
    return loads_itself ? g_strdup(request->url) : sc_url_resolve(request->url, "/");
}

/* Returns the trigger that would repeat the run, with that run's values still in it. */
static ScTrigger *trigger_of_run(const ScStudy *study, const ScDraft *draft, int run)
{
    const ScCapture *capture = study->captures[run];
    ScTrigger *trigger = capture->trigger ? sc_trigger_from_json(capture->trigger, NULL) : NULL;
    bool is_page = sc_text_equal(capture->url, draft->exchanges[run]->request->url);

    if (trigger)
        return trigger;
    trigger = sc_trigger_new();
    if (sc_capture_is_import(capture))
        trigger->url = imported_page(study, draft, run);
    else
        trigger->url = g_strdup(is_page ? draft->requests[run]->url : capture->url);
    return trigger;
}

static ScTrigger *derive_trigger(const ScStudy *study, const ScDraft *draft)
{
    ScTrigger *trigger = trigger_of_run(study, draft, 0);
    g_autoptr(ScTrigger) other = draft->exchanges[1] ? trigger_of_run(study, draft, 1) : NULL;

    punch_address(&trigger->url, other ? other->url : NULL, study->examples);
    punch_address(&trigger->soft_from, other ? other->soft_from : NULL, study->examples);
    for (guint i = 0; i < trigger->steps->len; i++) {
        ScStep *step = trigger->steps->pdata[i];
        const ScStep *same = other && i < other->steps->len ? other->steps->pdata[i] : NULL;

        punch_holes(&step->value, same ? same->value : NULL, study->examples);
        /* One run cannot tell an example in a selector from a class that is spelled the same. */
        if (same || (step->selector && strstr(step->selector, "text")))
            punch_holes(&step->selector, same ? same->selector : NULL, study->examples);
    }
    return trigger;
}

/* Returns a slot for each path segment that holds an example or is a number, so that
 * sc_match_from_request() makes it a wildcard. */
static GPtrArray *varying_segments(const ScRequest *request, const GPtrArray *examples)
{
    GPtrArray *slots = g_ptr_array_new_with_free_func((GDestroyNotify)sc_slot_free);
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        bool varies = sc_text_is_digits(leaf->text);

        for (guint j = 0; j < examples->len; j++)
            varies =
                varies || sc_text_holds(leaf->text, ((ScExample *)examples->pdata[j])->texts[0]);
        if (varies && sc_place_in_path(leaf->at)) {
            ScSlot *slot = sc_slot_new();

            slot->at = g_strdupv(leaf->at);
            g_ptr_array_add(slots, slot);
        }
    }
    return slots;
}

static bool any_matches(const GPtrArray *matches, const ScRequest *request)
{
    for (guint i = 0; i < matches->len; i++) {
        if (sc_match_request(matches->pdata[i], request))
            return true;
    }
    return false;
}

/* Notes the other writes that the steps sent to the same site, such as the saving of a draft. */
static void find_companions(const ScStudy *study, ScOperation *operation)
{
    const GPtrArray *exchanges = study->captures[0]->exchanges;
    GPtrArray *companions = operation->trigger->companions;

    g_ptr_array_set_size(companions, 0);
    for (guint i = 0; i < exchanges->len && companions->len < MAX_COMPANIONS; i++) {
        const ScExchange *exchange = exchanges->pdata[i];
        const ScRequest *request = exchange->request;

        if (!exchange->stopped || sc_request_is_read(request) ||
            !sc_url_same_site(request->url, operation->request->url) ||
            sc_match_request(operation->match, request) || any_matches(companions, request))
            continue;

        g_autoptr(GPtrArray) slots = varying_segments(request, study->examples);

        g_ptr_array_add(companions, sc_match_from_request(request, slots));
    }
}

/* A write's match decides what tier 3 lets out of the browser, so a loose --match does not
 * replace it. */
static ScMatch *make_match(const ScLesson *lesson, const ScDraft *draft)
{
    if (lesson->match && !lesson->write)
        return sc_match_copy(lesson->match);
    return sc_match_from_request(draft->requests[0], draft->slots);
}

static ScRecipe *make_recipe(ScStudy *study, const ScDraft *draft)
{
    const ScRecipe *given = study->lesson->recipe;
    ScRecipe *recipe = given ? sc_recipe_copy(given) : sc_recipe_new();
    ScAnswer *answer =
        sc_study_answer(study, sc_capture_last_hop(study->captures[0], draft->exchanges[0]));

    if (!answer)
        return recipe;
    if (!recipe->content_type)
        recipe->content_type = sc_headers_media_type(sc_answer_response(answer)->headers);
    if (given)
        sc_recipe_adopt_format(recipe, answer);
    if (!given && sc_answer_kind(answer) > SC_ANSWER_JSON)
        recipe->format = SC_FORMAT_HTML;
    return recipe;
}

static void keep_annotations(ScOperation *operation, const ScOperation *previous)
{
    g_autoptr(ScOperation) kept = sc_operation_copy(previous);

    operation->description = g_steal_pointer(&kept->description);
    operation->unknown = g_steal_pointer(&kept->unknown);
    g_ptr_array_extend_and_steal(operation->checks, g_ptr_array_ref(kept->checks));
    g_ptr_array_extend_and_steal(operation->links, g_ptr_array_ref(kept->links));
    if (!operation->read_only) {
        operation->readback = g_steal_pointer(&kept->readback);
        operation->success = g_steal_pointer(&kept->success);
    }
    if (!operation->paging && kept->paging &&
        sc_operation_find_param(operation, kept->paging->param))
        operation->paging = g_steal_pointer(&kept->paging);
}

ScOperation *sc_assemble(ScStudy *study, ScDraft *draft, GError **error)
{
    const ScLesson *lesson = study->lesson;
    const ScJson *examples = lesson->runs[0].examples;
    g_autoptr(ScOperation) operation = sc_operation_new();

    operation->name = g_strdup(lesson->name);
    operation->read_only = !lesson->write;
    operation->learned_at = sc_clock_to_iso(lesson->now);
    operation->request = sc_request_copy(draft->requests[0]);
    for (guint i = 0; i < draft->public_names->len; i++)
        sc_strv_add(&operation->public_names, draft->public_names->pdata[i]);
    operation->paging = sc_paging_copy(lesson->paging);
    sc_match_free(operation->match);
    operation->match = make_match(lesson, draft);
    sc_recipe_free(operation->recipe);
    operation->recipe = make_recipe(study, draft);
    sc_trigger_free(operation->trigger);
    operation->trigger =
        lesson->trigger ? sc_trigger_copy(lesson->trigger) : derive_trigger(study, draft);
    g_ptr_array_extend_and_steal(operation->slots, g_ptr_array_ref(draft->slots));
    g_ptr_array_extend_and_steal(operation->volatiles, g_ptr_array_ref(draft->volatiles));

    for (size_t i = 0; i < sc_json_length(examples); i++)
        g_ptr_array_add(operation->params,
                        make_param(operation, lesson->previous, sc_json_key_at(examples, i),
                                   sc_json_at(examples, i)));
    for (guint i = 0; lesson->write && i < operation->params->len; i++) {
        ScParam *param = operation->params->pdata[i];

        param->is_file =
            sc_upload_has_stand_in(draft->exchanges[0]->request, sc_json_string(param->example));
    }
    if (lesson->write)
        find_companions(study, operation);
    if (lesson->previous)
        keep_annotations(operation, lesson->previous);
    return forget_cursor(operation, error) ? g_steal_pointer(&operation) : NULL;
}
