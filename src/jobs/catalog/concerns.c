/* Finding what may be personal in a spec that is about to leave this machine. Unlike a credential,
 * which is refused, such a concern is a warning on export and needs consent to publish. */
#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "catalog/export.h"
#include "share/rules.h"
#include "spec/site.h"
#include "template/holes.h"
#include "template/layers.h"
#include "template/slots.h"

#define MIN_TELLING_EXAMPLE 4 /* characters; a shorter one turns up by chance */

static const struct {
    const char *pattern;
    const char *kind;
} personal_patterns[] = {
    {"[\\w.+-]{1,64}@[\\w-]{1,63}\\.[A-Za-z]{2}", "an e-mail address"},
    {"(?i)\\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\\b", "a UUID"},
    {"(?<![\\w./\"])(\\d{1,3}\\.){3}\\d{1,3}(?![\\w.])", "an IP address"},
};

typedef struct {
    const ScOperation *operation; /* NULL for the site's own text */
    const ScJson *examples;
    ScJson *concerns;
} Inspection;

/* The value itself is not quoted: these lines are printed before any search for secrets. */
static void note(const Inspection *inspection, const char *place, const char *what)
{
    const char *owner = inspection->operation ? inspection->operation->name : "the site";

    sc_json_append_printf(inspection->concerns, "%s: %s holds %s", owner, place, what);
}

static void inspect_text(const Inspection *inspection, const char *place, const char *text)
{
    g_autoptr(GString) decoded = sc_form_decode(text, -1);

    for (size_t i = 0; i < G_N_ELEMENTS(personal_patterns); i++) {
        if (sc_regex_occurs(personal_patterns[i].pattern, decoded->str, -1))
            note(inspection, place, personal_patterns[i].kind);
    }
    for (size_t i = 0; i < sc_json_length(inspection->examples); i++) {
        const char *example = sc_json_string(sc_json_at(inspection->examples, i));

        if (example && strlen(example) >= MIN_TELLING_EXAMPLE &&
            sc_text_has_word(decoded->str, example))
            note(inspection, place, "an example's value");
    }
}

static bool inspect_request(ScRequest *request, GPtrArray *slots, void *user_data)
{
    const Inspection *inspection = user_data;
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *place = sc_place_describe(leaf->at);

        if (leaf->encloses || sc_place_is_browser_made(leaf->at) ||
            sc_slots_fill_place(slots, leaf->at))
            continue;
        inspect_text(inspection, place, leaf->text);
        if (sc_place_in_path(leaf->at) && sc_regex_occurs("^\\d{6,}$", leaf->text, -1))
            note(inspection, place, "a long number, which may be an account's");
    }
    for (guint i = 0; i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];

        if (slot->template)
            inspect_text(inspection, "a slot's template", slot->template);
    }
    return true;
}

static void inspect_params(const Inspection *inspection)
{
    const ScOperation *operation = inspection->operation;

    for (guint i = 0; i < operation->params->len; i++) {
        const ScParam *param = operation->params->pdata[i];
        const char *fallback = sc_json_string(param->default_value);
        g_autofree char *place = g_strdup_printf("the param %s", param->name);

        if (param->allowed ||
            (operation->paging && sc_text_equal(operation->paging->param, param->name)))
            continue;
        if (sc_json_is_container(param->default_value) || (fallback && *fallback))
            note(inspection, place, "a default");
        else if (!param->required && !param->default_value &&
                 sc_json_get(inspection->examples, param->name))
            note(inspection, place, "its example, which a call without it sends");
    }
}

static void inspect_steps(const Inspection *inspection)
{
    const GPtrArray *steps = inspection->operation->trigger->steps;

    for (guint i = 0; i < steps->len; i++) {
        const ScStep *step = steps->pdata[i];
        g_auto(GStrv) holes = sc_holes_names(step->value);
        g_autofree char *place = g_strdup_printf("step %u", i);

        if (step->action == SC_STEP_FILL && step->value && *step->value && !holes[0])
            note(inspection, place, "typed text");
    }
}

/* Inspects every string in the JSON but a match's `host`, which is the site's own even where it is
 * an IP address. */
static void inspect_strings(const Inspection *inspection, const char *place, const ScJson *json)
{
    if (sc_json_string(json))
        inspect_text(inspection, place, sc_json_string(json));
    for (size_t i = 0; sc_json_is_container(json) && i < sc_json_length(json); i++) {
        if (sc_json_at(json, i) != sc_json_get(json, "host"))
            inspect_strings(inspection, place, sc_json_at(json, i));
    }
}

/* Inspects the keys outside the requests, known or not, because they are all exported. Examples are
 * sought only where learning may have left one. Elsewhere the same word is the author's own, or
 * names a field by chance. */
static void inspect_other_keys(const Inspection *inspection)
{
    static const char *const inspected[] = {"request", "slots", "version", "shared", NULL};
    const ScOperation *operation = inspection->operation;
    const Inspection written = {operation, NULL, inspection->concerns};
    g_autoptr(ScJson) json = sc_operation_to_json(operation);
    ScJson *trigger = sc_json_get(json, "trigger");

    inspect_strings(inspection, "the trigger", sc_json_get(trigger, "url"));
    inspect_strings(inspection, "softFrom", sc_json_get(trigger, "softFrom"));
    inspect_strings(inspection, "noResults", operation->recipe->no_results);
    sc_json_remove(trigger, "url");
    sc_json_remove(trigger, "softFrom");
    sc_json_remove(sc_json_get(json, "response"), "noResults");
    for (size_t i = 0; i < sc_json_length(json); i++) {
        g_autofree char *place = g_strdup_printf("\"%s\"", sc_json_key_at(json, i));

        if (!sc_text_listed(sc_json_key_at(json, i), inspected))
            inspect_strings(&written, place, sc_json_at(json, i));
    }
}

void sc_export_find_site_concerns(const ScSite *site, const char *notes, ScJson *concerns)
{
    const Inspection inspection = {.concerns = concerns};

    inspect_text(&inspection, "its description", site->description ? site->description : "");
    inspect_text(&inspection, "its notes' text", notes ? notes : "");
}

void sc_export_find_concerns(const ScOperation *stripped, const ScJson *examples, ScJson *concerns)
{
    Inspection inspection = {stripped, examples, concerns};

    sc_operation_each_request(stripped, inspect_request, &inspection);
    inspect_other_keys(&inspection);
    inspect_params(&inspection);
    inspect_steps(&inspection);
    if (stripped->learned_logged_in)
        sc_json_append_printf(concerns, "%s: it was learned signed in, and may name the account",
                              stripped->name);
}
