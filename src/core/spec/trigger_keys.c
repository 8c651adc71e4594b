/* The keys of triggers, their steps, and matches. */
#include "base/clock.h"
#include "spec/schema.h"

#define MAX_WAIT_MS (10 * SC_MINUTE_MS)

static const ScKey match_keys[] = {
    {"method", SC_KEY_TEXT, offsetof(ScMatch, method)},
    {"host", SC_KEY_TEXT, offsetof(ScMatch, host)},
    {"path", SC_KEY_TEXT, offsetof(ScMatch, path)},
    {"operationName", SC_KEY_TEXT, offsetof(ScMatch, operation_name)},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScMatch, sc_match, .keys = match_keys, .typed_by_hand = true)

static const char *const actions[] = {
    [SC_STEP_CLICK] = "click",
    [SC_STEP_FILL] = "fill",
    [SC_STEP_PRESS] = "press",
    [SC_STEP_SELECT] = "select",
    [SC_STEP_WAIT] = "wait",
    [SC_STEP_GOTO] = "goto",
    NULL,
};

static const char *const buttons[] = {"left", "right", "middle", NULL};

static bool finish_step(const ScReader *reader, G_GNUC_UNUSED const ScJson *json, void *value)
{
    const ScStep *step = value;
    ScStepAction action = step->action;
    bool needs_selector =
        action == SC_STEP_CLICK || action == SC_STEP_FILL || action == SC_STEP_SELECT;
    bool needs_value = action == SC_STEP_PRESS || action == SC_STEP_SELECT ||
                       (action == SC_STEP_GOTO && !step->selector);

    if (needs_selector && (!step->selector || !*step->selector))
        return sc_reader_fail(reader, NULL, "%s needs a \"selector\"", actions[action]);
    if (needs_value && !step->value)
        return sc_reader_fail(reader, NULL, "%s needs a \"value\"", actions[action]);
    return true;
}

static const ScKey step_keys[] = {
    {"action", SC_KEY_CHOICE, offsetof(ScStep, action), .required = true, .choices = actions},
    {"selector", SC_KEY_TEXT, offsetof(ScStep, selector)},
    {"value", SC_KEY_TEXT, offsetof(ScStep, value), .scalars = true},
    {"button", SC_KEY_TEXT, offsetof(ScStep, button), .choices = buttons},
    {"opens", SC_KEY_BOOLEAN, offsetof(ScStep, opens)},
    {"optional", SC_KEY_BOOLEAN, offsetof(ScStep, optional)},
    {"ms", SC_KEY_INT64, offsetof(ScStep, ms), .fallback = -1, .maximum = MAX_WAIT_MS},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScStep, sc_step, .keys = step_keys, .finish = finish_step,
                    .typed_by_hand = true)

GPtrArray *sc_steps_from_json(const ScJson *json, GError **error)
{
    return sc_schema_read_list(&sc_step_schema, "steps", json, error);
}

ScJson *sc_steps_to_json(const GPtrArray *steps)
{
    return sc_schema_write_list(&sc_step_schema, steps);
}

const char *sc_step_action_name(ScStepAction action)
{
    return actions[action];
}

static const ScKey confirm_keys[] = {
    {"step", SC_KEY_INT, offsetof(ScConfirm, step), .required = true, .minimum = -1,
     .maximum = G_MAXINT},
    {"digest", SC_KEY_TEXT, offsetof(ScConfirm, digest), .required = true},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScConfirm, sc_confirm, .keys = confirm_keys)

static bool finish_trigger(const ScReader *reader, G_GNUC_UNUSED const ScJson *json, void *value)
{
    const ScTrigger *trigger = value;

    return sc_reader_check_url(reader, "url", trigger->url) &&
           (!trigger->soft_from || sc_reader_check_url(reader, "softFrom", trigger->soft_from));
}

static const ScKey trigger_keys[] = {
    {"url", SC_KEY_TEXT, offsetof(ScTrigger, url), .required = true},
    {"softFrom", SC_KEY_TEXT, offsetof(ScTrigger, soft_from)},
    {"steps", SC_KEY_LIST, offsetof(ScTrigger, steps), .schema = &sc_step_schema},
    {"confirms", SC_KEY_LIST, offsetof(ScTrigger, confirms), .schema = &sc_confirm_schema},
    {"companions", SC_KEY_LIST, offsetof(ScTrigger, companions), .schema = &sc_match_schema},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScTrigger, sc_trigger, .keys = trigger_keys, .finish = finish_trigger)
