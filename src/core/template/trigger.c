#include "template/trigger.h"

#include <string.h>

#include "base/names.h"
#include "base/regex.h"
#include "base/text.h"
#include "spec/site.h"
#include "template/holes.h"
#include "template/place.h"
#include "template/quotes.h"

#define PAST_THE_ORIGIN "://[^/]*/|^(?![^]*://)"

typedef enum {
    TEXT_ADDRESS,
    TEXT_VALUE,
    TEXT_SELECTOR,
} TextKind;

typedef bool (*TextVisitor)(char **text, TextKind kind, void *user_data);

typedef struct {
    const ScOperation *operation;
    const ScJson *arguments;
    GError **error;
} Filling;

/* Visits each text that may have holes, or is NULL, until a visit returns false. */
static bool each_text(ScTrigger *trigger, TextVisitor visit, void *user_data)
{
    if (!visit(&trigger->url, TEXT_ADDRESS, user_data) ||
        !visit(&trigger->soft_from, TEXT_ADDRESS, user_data))
        return false;

    for (guint i = 0; i < trigger->steps->len; i++) {
        ScStep *step = trigger->steps->pdata[i];
        bool loads = step->action == SC_STEP_GOTO;

        if (!visit(&step->selector, loads ? TEXT_ADDRESS : TEXT_SELECTOR, user_data) ||
            !visit(&step->value, loads ? TEXT_ADDRESS : TEXT_VALUE, user_data))
            return false;
    }
    return true;
}

static bool spans_segments(const ScOperation *operation, const char *name)
{
    const ScParam *param = operation ? sc_operation_find_param(operation, name) : NULL;
    const char *example = param ? sc_json_string(param->example) : NULL;

    if (!operation || (example && strchr(example, '/')))
        return true;

    for (guint i = 0; i < operation->slots->len; i++) {
        const ScSlot *slot = operation->slots->pdata[i];

        if (sc_place_starts_in(slot->at, SC_LAYER_SPAN) && sc_text_equal(slot->name, name))
            return true;
    }
    return false;
}

static char *address_value(const Filling *filling, char *const *parts, size_t hole,
                           const char *value)
{
    g_autofree char *before = sc_quotes_text_before(parts, hole);
    bool in_path = !strchr(before, '?');
    bool spans = in_path && spans_segments(filling->operation, parts[hole]);

    if (in_path && !sc_path_value_check(value, strlen(value), spans, filling->error))
        return NULL;

    g_autofree char *safe = sc_quotes_protect(parts, hole, SC_ESCAPE_URL, value, filling->error);

    if (!safe || !spans || !sc_regex_occurs(PAST_THE_ORIGIN, before, -1))
        return g_steal_pointer(&safe);

    /* The router of a page tells /@scope/name from its escaped form. */
    g_autofree char *with_slashes = sc_text_replace(safe, "%2F", "/");

    return sc_text_replace(with_slashes, "%40", "@");
}

static char *protect_value(const Filling *filling, TextKind kind, char *const *parts, size_t hole,
                           const char *value)
{
    if (kind == TEXT_ADDRESS)
        return address_value(filling, parts, hole, value);
    if (kind == TEXT_SELECTOR)
        return sc_quotes_protect_selector(parts, hole, value);
    return sc_quotes_protect(parts, hole, SC_ESCAPE_NONE, value, filling->error);
}

/* Returns "" for a param that was left out, and NULL for a name that is no param. */
static char *argument_text(const Filling *filling, const char *name)
{
    const ScJson *argument = sc_json_get(filling->arguments, name);

    if (sc_json_type(argument) != SC_JSON_NULL)
        return sc_json_to_text(argument);
    if (argument || (filling->operation && sc_operation_find_param(filling->operation, name)))
        return g_strdup("");
    return NULL;
}

static bool fill_text(char **text, TextKind kind, void *user_data)
{
    const Filling *filling = user_data;

    if (!*text)
        return true;

    g_auto(GStrv) parts = sc_holes_split(*text, SC_HOLES_TRIGGER);

    for (size_t i = 1; parts[i]; i += 2) {
        g_autofree char *value = argument_text(filling, parts[i]);
        char *safe = value ? protect_value(filling, kind, parts, i, value) : NULL;

        if (value && !safe) {
            g_prefix_error(filling->error, "argument \"%s\": ", parts[i]);
            return false;
        }
        sc_holes_put(parts, i, safe);
    }
    g_free(*text);
    *text = g_strjoinv(NULL, parts);
    return true;
}

ScTrigger *sc_template_fill_trigger(const ScTrigger *trigger, const ScOperation *operation,
                                    const ScJson *arguments, GError **error)
{
    g_autoptr(ScTrigger) filled = sc_trigger_copy(trigger);
    Filling filling = {operation, arguments, error};

    return each_text(filled, fill_text, &filling) ? g_steal_pointer(&filled) : NULL;
}

static bool collect_names(char **text, TextKind kind G_GNUC_UNUSED, void *names)
{
    g_auto(GStrv) parts = sc_holes_split(*text ? *text : "", SC_HOLES_TRIGGER);

    for (size_t i = 1; parts[i]; i += 2)
        sc_names_add(names, parts[i]);
    return true;
}

char **sc_trigger_hole_names(const ScTrigger *trigger)
{
    GPtrArray *names = g_ptr_array_new();

    each_text((ScTrigger *)trigger, collect_names, names);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

static bool has_fixed_origin(char **text, TextKind kind, G_GNUC_UNUSED void *unused)
{
    return kind != TEXT_ADDRESS || !*text || !sc_regex_occurs("^([^/?#]*//)?[^/?#]*\\{", *text, -1);
}

bool sc_trigger_has_open_origin(const ScTrigger *trigger)
{
    return !each_text((ScTrigger *)trigger, has_fixed_origin, NULL);
}

bool sc_trigger_takes_any_text(const ScTrigger *trigger, const char *param)
{
    g_autofree char *hole = g_strdup_printf("{%s}", param);

    for (guint i = 0; i < trigger->steps->len; i++) {
        const ScStep *step = trigger->steps->pdata[i];

        if ((step->selector && strstr(step->selector, hole)) ||
            (step->action == SC_STEP_SELECT && strstr(step->value, hole)))
            return false;
    }
    return true;
}
