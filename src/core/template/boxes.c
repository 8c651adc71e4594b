#include "template/boxes.h"

#include <string.h>

#include "base/names.h"
#include "base/text.h"
#include "spec/site.h"
#include "template/holes.h"
#include "template/layers.h"
#include "template/slots.h"

#define TICKED "true"
#define CLEAR "false"

static bool is_pair(char *const *at)
{
    return sc_place_is_form_field(at) || (sc_place_starts_in(at, SC_LAYER_QUERY) && !at[1]);
}

/* Returns the value that only one of the states sends, or NULL if both send one. */
static const ScJson *lone_value(const ScJson *send)
{
    const ScJson *ticked = sc_json_get(send, TICKED), *clear = sc_json_get(send, CLEAR);

    return ticked && clear ? NULL : ticked ? ticked : clear;
}

/* Pairs. Several boxes may share a name, and a hidden field often shares a box's, so a box is known
 * by its value among those of the name. */

static char *namesake_step(const char *step, guint index)
{
    int kind = (int)strcspn(step, "[:");

    return index ? g_strdup_printf("%.*s[%u]%s", kind, step, index, strchr(step, ':'))
                 : g_strdup_printf("%.*s%s", kind, step, strchr(step, ':'));
}

static GPtrArray *read_namesakes(const ScRequest *request, const char *step)
{
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);

    for (;;) {
        g_autofree char *next = namesake_step(step, values->len);
        char *value = sc_layers_read_text(request, (char *[]){next, NULL});

        if (!value)
            return values;
        g_ptr_array_add(values, value);
    }
}

static bool set_pair(ScRequest *request, const char *step, const char *value, bool is_sent,
                     GError **error)
{
    g_autoptr(GPtrArray) values = read_namesakes(request, step);
    guint index = 0;
    ScLayer layer;

    if (g_ptr_array_find_with_equal_func(values, value, g_str_equal, &index) == is_sent)
        return true;
    if (!is_sent) {
        g_autofree char *own = namesake_step(step, index);

        sc_layers_remove(request, (char *[]){own, NULL});
        return true;
    }
    sc_layer_parse(step, &layer, NULL);
    index = MIN(layer.index, values->len);
    g_ptr_array_insert(values, (int)index, g_strdup(value));
    for (; index < values->len; index++) {
        g_autofree char *moved = namesake_step(step, index);

        if (!sc_layers_replace_text(request, (char *[]){moved, NULL}, values->pdata[index], error))
            return false;
    }
    return true;
}

/* Members of a JSON object. */

/* Returns the place of the object around a member, and sets `*key`; or returns NULL. */
static char **place_around(char *const *at, char **key)
{
    g_auto(GStrv) outer = g_strdupv((char **)at);
    char *step = outer[g_strv_length(outer) - 1];
    char *slash = g_str_has_prefix(step, "json:") ? strrchr(step, '/') : NULL;

    if (!slash || strchr(slash, '~'))
        return NULL;
    *key = g_strdup(slash + 1);
    *slash = '\0';
    return g_steal_pointer(&outer);
}

static bool set_member(ScRequest *request, char *const *at, const ScJson *value, GError **error)
{
    g_autofree char *key = NULL;
    g_auto(GStrv) outer = place_around(at, &key);
    g_autoptr(ScJson) found = outer ? sc_layers_read(request, outer) : NULL;
    g_autoptr(ScJson) object = sc_json_copy(found);

    if (!sc_json_is(object, SC_JSON_OBJECT))
        return sc_fail(error, SC_ERROR_INPUT, "the request has no object around a box's place");
    if (value)
        sc_json_set(object, key, value);
    else
        sc_json_remove(object, key);
    return sc_layers_replace(request, outer, object, error);
}

/* Filling. */

static bool may_hold_a_box(char *const *at)
{
    return at[0] && !sc_place_in_path(at) && !sc_place_starts_in(at, SC_LAYER_HEADER);
}

static bool fill_send(const ScJson *send, const char *state, ScRequest *request, GError **error)
{
    g_auto(GStrv) at = sc_json_to_strv(sc_json_get(send, "at"));
    const ScJson *value = sc_json_get(send, state), *lone = lone_value(send);

    if (!may_hold_a_box(at) || (!value && !lone))
        return sc_fail(error, SC_ERROR_INPUT,
                       "a box needs a value and a place in the query or the body");
    if (!lone)
        return sc_layers_replace(request, at, value, error);
    if (!is_pair(at))
        return set_member(request, at, value, error);

    g_autofree char *text = sc_json_to_text(lone);

    return set_pair(request, at[0], text, value != NULL, error);
}

static const char *state_of(const ScParam *param, const ScJson *arguments)
{
    const ScJson *given = sc_json_get(arguments, param->name);

    return sc_json_is_true(given ? given : param->default_value) ? TICKED : CLEAR;
}

bool sc_boxes_fill(const ScOperation *operation, const ScJson *arguments, ScRequest *request,
                   GError **error)
{
    for (guint i = 0; i < operation->params->len; i++) {
        const ScParam *param = operation->params->pdata[i];

        for (size_t j = 0; j < sc_json_length(param->sends); j++) {
            if (!fill_send(sc_json_at(param->sends, j), state_of(param, arguments), request, error))
                return false;
        }
    }
    return true;
}

static bool shows_send(const ScJson *send, const char *state, const ScRequest *request)
{
    g_auto(GStrv) at = sc_json_to_strv(sc_json_get(send, "at"));
    const ScJson *value = sc_json_get(send, state), *lone = lone_value(send);

    if (!may_hold_a_box(at))
        return false;
    if (lone && is_pair(at)) {
        g_autoptr(GPtrArray) values = read_namesakes(request, at[0]);
        g_autofree char *text = sc_json_to_text(lone);

        return g_ptr_array_find_with_equal_func(values, text, g_str_equal, NULL) == (value != NULL);
    }

    g_autoptr(ScJson) sent = sc_layers_read(request, at);

    return value ? sent && sc_json_equal(sent, value) : !sent;
}

bool sc_boxes_are_shown(const ScOperation *operation, const ScJson *arguments,
                        const ScRequest *request, bool needs_sign)
{
    for (guint i = 0; i < operation->params->len; i++) {
        const ScParam *param = operation->params->pdata[i];
        bool has_sign = false;

        for (size_t j = 0; j < sc_json_length(param->sends); j++) {
            if (!shows_send(sc_json_at(param->sends, j), state_of(param, arguments), request))
                return false;
            has_sign |=
                sc_json_get(sc_json_at(param->sends, j), state_of(param, arguments)) != NULL;
        }
        if (param->sends && needs_sign && !has_sign)
            return false;
    }
    return true;
}

ScJson *sc_boxes_omit(const ScOperation *operation, const ScJson *rules)
{
    ScJson *widened = sc_json_copy(rules);

    for (guint i = 0; i < operation->params->len; i++) {
        const ScJson *sends = ((const ScParam *)operation->params->pdata[i])->sends;

        for (size_t j = 0; j < sc_json_length(sends); j++) {
            g_auto(GStrv) at = sc_json_to_strv(sc_json_get(sc_json_at(sends, j), "at"));
            const char *value = sc_json_string(lone_value(sc_json_at(sends, j)));
            ScJson *omitted = sc_json_get(widened, "omit");

            if (value && at[0] && sc_place_is_form_field(at))
                sc_json_append_printf(omitted ? omitted : sc_json_set_array(widened, "omit"),
                                      "%s=%s", strchr(at[0], ':') + 1, value);
        }
    }
    return widened;
}

ScTrigger *sc_boxes_set_steps(const ScOperation *operation, const ScJson *arguments)
{
    ScTrigger *trigger = sc_trigger_copy(operation->trigger);

    for (guint i = 0; i < trigger->steps->len; i++) {
        ScStep *step = trigger->steps->pdata[i];
        g_auto(GStrv) holes = sc_holes_names(step->value);
        const ScParam *param = holes[0] ? sc_operation_find_param(operation, holes[0]) : NULL;

        if (param && param->sends) {
            g_free(step->value);
            step->value = g_strdup(state_of(param, arguments));
        }
    }
    return trigger;
}

/* Finding what a box sends. */

typedef struct {
    const ScOperation *operation;
    const GPtrArray *nonces;
    ScRequest *requests[2]; /* ticked and clear; each difference is evened out once it is noted */
    ScJson *sends;
} Contrast;

static bool changes_by_itself(const Contrast *contrast, char *const *at)
{
    const ScSlot *slot = sc_slots_find_around(contrast->operation->slots, at);
    g_autofree char *place = sc_place_describe(at);

    return sc_place_starts_in(at, SC_LAYER_HEADER) || (slot && slot->source != SC_SLOT_PARAM) ||
           sc_names_contain(contrast->nonces, place);
}

/* Two boxes that set one value would overwrite each other. */
static bool is_taken(const ScOperation *operation, char *const *at)
{
    for (guint i = 0; i < operation->params->len; i++) {
        const ScJson *sends = ((const ScParam *)operation->params->pdata[i])->sends;

        for (size_t j = 0; j < sc_json_length(sends); j++) {
            g_auto(GStrv) other = sc_json_to_strv(sc_json_get(sc_json_at(sends, j), "at"));

            if (sc_place_within(at, other) || sc_place_within(other, at))
                return true;
        }
    }
    return sc_slots_fill_place(operation->slots, at);
}

/* `values` are what each request has at the place. */
static bool note_send(Contrast *contrast, char *const *at, ScJson *const values[2])
{
    ScJson *send = sc_json_append_object(contrast->sends);

    sc_json_set_strv(send, "at", (const char *const *)at);
    sc_json_set(send, TICKED, values[0]);
    sc_json_set(send, CLEAR, values[1]);
    return fill_send(send, TICKED, contrast->requests[1], NULL) &&
           shows_send(send, TICKED, contrast->requests[0]);
}

/* Notes the first value of the name that only the request with more of them has. */
static bool note_added_pair(Contrast *contrast, const char *step, GPtrArray *const namesakes[2])
{
    guint longer = namesakes[1]->len > namesakes[0]->len, index = 0;
    const GPtrArray *more = namesakes[longer], *fewer = namesakes[!longer];

    while (index < fewer->len && g_str_equal(more->pdata[index], fewer->pdata[index]))
        index++;

    g_autofree char *own = namesake_step(step, index);
    g_autoptr(ScJson) value = sc_json_new_string(more->pdata[index]);

    return note_send(contrast, (char *[]){own, NULL},
                     (ScJson *[]){longer ? NULL : value, longer ? value : NULL});
}

/* An object, or a text that encloses one, differs by what is inside it, which has its own turn. */
static bool explain_place(Contrast *contrast, const ScLeaf *leaf)
{
    g_autoptr(GPtrArray) ticked_pairs =
        is_pair(leaf->at) ? read_namesakes(contrast->requests[0], leaf->at[0]) : NULL;
    g_autoptr(GPtrArray) clear_pairs =
        ticked_pairs ? read_namesakes(contrast->requests[1], leaf->at[0]) : NULL;
    g_autoptr(ScJson) ticked = sc_layers_read(contrast->requests[0], leaf->at);
    g_autoptr(ScJson) clear = sc_layers_read(contrast->requests[1], leaf->at);
    bool are_in_both = ticked && clear;

    if (ticked_pairs && ticked_pairs->len != clear_pairs->len)
        return note_added_pair(contrast, leaf->at[0], (GPtrArray *[]){ticked_pairs, clear_pairs});
    if ((!ticked && !clear) || (are_in_both && ((leaf->encloses && leaf->type == SC_JSON_STRING) ||
                                                sc_json_equal(ticked, clear))))
        return true;
    if (are_in_both && sc_json_is_container(ticked) &&
        sc_json_type(ticked) == sc_json_type(clear) &&
        (sc_json_is(ticked, SC_JSON_OBJECT) || sc_json_length(ticked) == sc_json_length(clear)))
        return true;
    return !is_taken(contrast->operation, leaf->at) &&
           note_send(contrast, leaf->at, (ScJson *[]){ticked, clear});
}

ScJson *sc_box_find_sends(const ScOperation *operation, const ScRequest *ticked,
                          const ScRequest *clear, const GPtrArray *nonces)
{
    g_autoptr(ScRequest) first = sc_request_copy(ticked), second = sc_request_copy(clear);
    g_autoptr(ScJson) sends = sc_json_new_array();
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(ticked);
    Contrast contrast = {operation, nonces, {first, second}, sends};

    g_ptr_array_extend_and_steal(leaves, sc_layers_leaves(clear));
    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];

        if (!changes_by_itself(&contrast, leaf->at) && !explain_place(&contrast, leaf))
            return NULL;
    }
    return sc_json_length(sends) && sc_text_equal(ticked->method, clear->method)
               ? g_steal_pointer(&sends)
               : NULL;
}
