#include "recording/chrome.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"

#define WEB_ADDRESS "^https?://"
#define BY_PLACE_OR_NUMBER ":nth-|\\d{3}|\\\\:"
#define ROLE_MARK "[role=\""

/* How well a selector is likely to last, the worst first. */
typedef enum {
    UNUSABLE,
    BY_PATH,
    BY_PLACE,
    BY_TEXT,
    BY_ROLE,
    BY_NAME
} Durability;

typedef struct {
    const ScJson *values;
    const ScJson *start; /* the recording's own first step, or NULL */
    GPtrArray *steps;    /* of ScJson */
    const char *held;    /* the modifier key that is down, or NULL */
} Reading;

static bool is(const ScJson *step, const char *type)
{
    return sc_text_equal(sc_json_get_string(step, "type"), type);
}

static bool goes_to_the_web(const ScJson *step)
{
    const char *url = sc_json_get_string(step, "url");

    return is(step, "navigate") && url && sc_regex_occurs(WEB_ADDRESS, url, -1);
}

static const ScJson *first_step(const ScJson *recording)
{
    const ScJson *steps = sc_json_get(recording, "steps");

    for (size_t i = 0; i < sc_json_length(steps); i++) {
        if (goes_to_the_web(sc_json_at(steps, i)))
            return sc_json_at(steps, i);
        if (sc_json_get(sc_json_at(steps, i), "selectors"))
            break;
    }
    return NULL;
}

/* A name with no role cannot be looked for. */
static Durability append_role(GString *selector, const char *aria)
{
    const char *mark = strstr(aria, ROLE_MARK), *role = mark ? mark + strlen(ROLE_MARK) : NULL;

    if (!mark || mark == aria)
        return UNUSABLE;
    g_string_append_printf(selector, "role=%.*s[name=\"", (int)strcspn(role, "\""), role);
    sc_json_write_escaped(selector, aria, mark - aria);
    g_string_append(selector, "\"]");
    return BY_ROLE;
}

/* A field's text is what was typed in it, and not its name. */
static Durability append_part(GString *selector, const char *part, bool is_field)
{
    const char *rest = strchr(part, '/');

    if (g_str_has_prefix(part, "aria/"))
        return append_role(selector, rest + 1);
    if (g_str_has_prefix(part, "text/")) {
        g_string_append_printf(selector, "text=%s", rest + 1);
        return is_field ? UNUSABLE : BY_TEXT;
    }
    if (g_str_has_prefix(part, "xpath/")) {
        g_string_append_printf(selector, "xpath=%s", rest + 1);
        return BY_PATH;
    }
    g_string_append(selector, g_str_has_prefix(part, "pierce/") ? rest + 1 : part);
    return sc_regex_occurs(BY_PLACE_OR_NUMBER, part, -1) ? BY_PLACE
           : strpbrk(part, "#[")                         ? BY_NAME
                                                         : BY_TEXT;
}

/* An alternative is one selector, or a chain of them through shadow roots. */
static Durability append_chain(GString *selector, const ScJson *chain, bool is_field)
{
    size_t length = sc_json_is(chain, SC_JSON_ARRAY) ? sc_json_length(chain) : 1;
    Durability weakest = length ? BY_NAME : UNUSABLE;

    for (size_t i = 0; i < length; i++) {
        const char *part = sc_json_string(sc_json_string(chain) ? chain : sc_json_at(chain, i));

        g_string_append(selector, i ? " >> " : "");

        Durability own = part && *part ? append_part(selector, part, is_field) : UNUSABLE;

        weakest = MIN(weakest, own);
    }
    return weakest;
}

static char *best_selector(const ScJson *step, bool is_field)
{
    const ScJson *alternatives = sc_json_get(step, "selectors");
    Durability best = UNUSABLE;
    char *found = NULL;

    for (size_t i = 0; i < sc_json_length(alternatives); i++) {
        g_autoptr(GString) selector = g_string_new(NULL);
        Durability durability = append_chain(selector, sc_json_at(alternatives, i), is_field);

        if (durability > best) {
            best = durability;
            g_free(found);
            found = g_strdup(selector->str);
        }
    }
    return found;
}

static ScJson *add_step(Reading *reading, const char *action, const char *selector,
                        const char *value)
{
    ScJson *step = sc_json_new_object();

    sc_json_set_string(step, "action", action);
    sc_json_set_string(step, "selector", selector);
    sc_json_set_string(step, "value", value);
    g_ptr_array_add(reading->steps, step);
    return step;
}

static char *hole_or_text(const Reading *reading, const char *text)
{
    for (size_t i = 0; i < sc_json_length(reading->values); i++) {
        if (sc_text_equal(sc_json_scalar_text(sc_json_at(reading->values, i)), text))
            return g_strdup_printf("{%s}", sc_json_key_at(reading->values, i));
    }
    return g_strdup(text ? text : "");
}

/* A fill needs no click into its field, and replaces what was typed before it. */
static void add_fill(Reading *reading, const ScJson *step, const char *selector)
{
    GPtrArray *steps = reading->steps;
    g_autofree char *value = hole_or_text(reading, sc_json_scalar_text(sc_json_get(step, "value")));

    while (steps->len &&
           sc_text_equal(sc_json_get_string(steps->pdata[steps->len - 1], "selector"), selector))
        g_ptr_array_remove_index(steps, steps->len - 1);
    add_step(reading, "fill", selector, value);
}

static bool add_element_step(Reading *reading, const ScJson *step, GError **error)
{
    g_autofree char *selector = best_selector(step, is(step, "change"));
    const char *button = sc_json_get_string(step, "button");

    if (!selector)
        return sc_fail(error, SC_ERROR_INPUT, "it has no CSS, XPath or text selector");
    if (is(step, "change")) {
        add_fill(reading, step, selector);
        return true;
    }

    ScJson *added = add_step(reading, is(step, "click") ? "click" : "wait", selector, NULL);

    sc_json_merge_keys(added, step, (const char *const[]){"opens", "optional", NULL});
    if (sc_text_equal(button, "secondary") || sc_text_equal(button, "auxiliary"))
        sc_json_set_string(added, "button", g_str_equal(button, "secondary") ? "right" : "middle");
    return true;
}

/* The keys that edit a text need no step, since the change that follows has their outcome. */
static void add_key(Reading *reading, const ScJson *step)
{
    static const char *const modifiers[] = {"Control", "Meta", NULL};
    static const char *const acting[] = {"Enter", "Escape", "ArrowDown", "ArrowUp", NULL};
    const char *key = sc_json_get_string(step, "key");

    if (key && sc_text_listed(key, modifiers)) {
        reading->held = is(step, "keyDown") ? key : NULL;
    } else if (key && is(step, "keyDown") && sc_text_listed(key, acting)) {
        g_autofree char *chord =
            reading->held ? g_strjoin("+", reading->held, key, NULL) : g_strdup(key);

        add_step(reading, "press", NULL, chord);
    }
}

static bool is_needless(const Reading *reading, const ScJson *step)
{
    static const char *const types[] = {
        "setViewport", "emulateNetworkConditions", "scroll", "hover", "close", NULL};
    const char *type = sc_json_get_string(step, "type");
    const ScJson *visible = sc_json_get(step, "visible");

    return step == reading->start || (type && sc_text_listed(type, types)) ||
           (is(step, "navigate") && !goes_to_the_web(step)) ||
           (visible && !sc_json_is_true(visible));
}

static bool read_step(Reading *reading, const ScJson *step, GError **error)
{
    const char *type = sc_json_get_string(step, "type"), *tab = sc_json_get_string(step, "target");

    if (is_needless(reading, step))
        return true;
    if (tab && !g_str_equal(tab, "main"))
        return sc_fail(error, SC_ERROR_INPUT, "it is in another tab or another site's frame");
    if (is(step, "click") || is(step, "change") || is(step, "waitForElement"))
        return add_element_step(reading, step, error);
    if (is(step, "keyDown") || is(step, "keyUp"))
        add_key(reading, step);
    else if (is(step, "navigate"))
        add_step(reading, "goto", NULL, sc_json_get_string(step, "url"));
    else
        return sc_fail(error, SC_ERROR_INPUT, "no step does \"%s\"", type ? type : "");
    return true;
}

ScJson *sc_chrome_recording_steps(const ScJson *given, const ScJson *values, GError **error)
{
    const ScJson *recorded = sc_json_get(given, "steps");

    if (!sc_json_is(recorded, SC_JSON_ARRAY))
        return given ? sc_json_ref(given) : sc_json_new_array();

    g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func((GDestroyNotify)sc_json_unref);
    Reading reading = {values, first_step(given), steps};

    for (size_t i = 0; i < sc_json_length(recorded); i++) {
        if (!read_step(&reading, sc_json_at(recorded, i), error)) {
            g_prefix_error(error, "step %zu of the recording: ", i + 1);
            sc_advise(error, "remove that step in the Recorder, or use `sitecall record URL`");
            return NULL;
        }
    }

    ScJson *list = sc_json_new_array();

    for (guint i = 0; i < steps->len; i++)
        sc_json_append(list, steps->pdata[i]);
    return list;
}
