#include "infer/probes.h"

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "template/fill.h"
#include "template/holes.h"
#include "template/slots.h"

#define MAX_PARAMS_PROBED 4
#define MORE_THAN_A_NUMBER_OR_DATE "[^\\d\\s.:-]"

static void probe_free(void *pointer)
{
    ScProbe *probe = pointer;

    sc_json_unref(probe->arguments);
    sc_json_unref(probe->control);
    g_free(probe->param);
    g_free(probe);
}

static ScJson *examples_with(const ScJson *examples, const char *param, const ScJson *value)
{
    ScJson *arguments = sc_json_copy(examples);

    sc_json_set(arguments, param, value);
    return arguments;
}

static ScProbe *add_probe(GPtrArray *probes, ScProbeKind kind, const ScJson *examples,
                          const char *param, const ScJson *value)
{
    ScProbe *probe = g_new(ScProbe, 1);

    *probe = (ScProbe){kind, examples_with(examples, param, value), g_strdup(param)};
    g_ptr_array_add(probes, probe);
    return probe;
}

/* If the runs differ in several params, they do not show that each one matters, so each is
 * changed alone. */
static void add_lone_changes(GPtrArray *probes, const ScJson *first, const ScJson *second,
                             const char *cursor)
{
    g_autoptr(GPtrArray) changed = g_ptr_array_new();

    for (size_t i = 0; i < sc_json_length(first); i++) {
        const char *name = sc_json_key_at(first, i);
        const ScJson *value = sc_json_get(second, name);

        if (value && !sc_json_equal(value, sc_json_at(first, i)) && !sc_text_equal(name, cursor))
            g_ptr_array_add(changed, (char *)name);
    }
    for (guint i = 0; changed->len > 1 && i < changed->len; i++)
        add_probe(probes, SC_PROBE_ALONE, first, changed->pdata[i],
                  sc_json_get(second, changed->pdata[i]));
}

static bool is_free(const ScOperation *operation, const ScParam *param)
{
    return !param->allowed && !param->pattern &&
           !(operation->paging && sc_text_equal(operation->paging->param, param->name));
}

bool sc_param_is_free_text(const ScOperation *operation, const ScParam *param)
{
    const char *example = sc_json_string(param->example);

    return is_free(operation, param) && param->type == SC_JSON_STRING &&
           (!example || sc_regex_occurs(MORE_THAN_A_NUMBER_OR_DATE, example, -1));
}

/* An example such as "lamp" looks the same whether the page's script encodes it once or twice. No
 * script has a part in a page's own address, and a slot's escape would apply to all its holes. */
static bool may_be_encoded_twice(const ScLesson *lesson, const ScLearned *learned,
                                 const char *param)
{
    const ScOperation *operation = learned->operation;

    for (int run = 0; run < SC_MAX_RUNS; run++) {
        const char *example = sc_json_get_string(lesson->runs[run].examples, param);
        g_autofree char *encoded = example ? sc_percent_encode(example, -1) : NULL;

        if (!sc_text_equal(encoded, example))
            return false;
    }
    for (guint i = 0; i < operation->slots->len; i++) {
        const ScSlot *slot = operation->slots->pdata[i];
        g_auto(GStrv) holes = sc_holes_names(slot->template);

        if (sc_slot_sends_to_server(slot, param) &&
            (slot->escape != SC_ESCAPE_NONE || g_strv_length(holes) > 1))
            return false;
    }
    return learned->requests[0]->kind != SC_RESOURCE_DOCUMENT;
}

static ScJson *with_every_byte_encoded(const char *text)
{
    g_autoptr(GString) encoded = g_string_new(NULL);

    for (; *text; text++)
        g_string_append_printf(encoded, "%%%02X", (guchar)*text);
    return sc_json_new_string(encoded->str);
}

static void add_text_probes(GPtrArray *probes, const ScLesson *lesson, const ScLearned *learned,
                            const ScParam *param)
{
    const ScJson *examples = lesson->runs[0].examples;
    g_autoptr(ScJson) nonsense = sc_json_new_string(SC_NONSENSE);
    g_autoptr(ScJson) encoded = with_every_byte_encoded(sc_json_string(param->example));
    g_autoptr(ScJson) control = with_every_byte_encoded(SC_NONSENSE);

    add_probe(probes, SC_PROBE_NONSENSE, examples, param->name, nonsense);
    if (sc_operation_sends(learned->operation, param->name) &&
        !sc_operation_sends_in_path(learned->operation, param->name) &&
        may_be_encoded_twice(lesson, learned, param->name))
        add_probe(probes, SC_PROBE_ENCODED, examples, param->name, encoded)->control =
            examples_with(examples, param->name, control);
}

GPtrArray *sc_learn_probes(const ScLesson *lesson, const ScLearned *learned)
{
    GPtrArray *probes = g_ptr_array_new_with_free_func(probe_free);
    const ScLessonRun *runs = lesson->runs;
    const ScOperation *operation = learned->operation;
    g_autoptr(ScJson) number = sc_json_new_string(SC_NONSENSE_NUMBER);

    if (lesson->write)
        return probes;

    if (runs[1].capture)
        add_lone_changes(probes, runs[0].examples, runs[1].examples,
                         sc_template_cursor(learned->operation));
    for (guint i = 0; i < MIN(operation->params->len, MAX_PARAMS_PROBED); i++) {
        const ScParam *param = operation->params->pdata[i];

        if (param->example && sc_param_is_free_text(operation, param))
            add_text_probes(probes, lesson, learned, param);
        else if (is_free(operation, param) &&
                 sc_text_is_digits(sc_json_scalar_text(param->example)))
            add_probe(probes, SC_PROBE_NO_RECORD, runs[0].examples, param->name, number);
    }
    return probes;
}

void sc_learn_encode_twice(ScOperation *operation, const char *param)
{
    for (guint i = 0; i < operation->slots->len; i++) {
        if (sc_slot_sends_to_server(operation->slots->pdata[i], param))
            sc_slot_set_escape(operation->slots->pdata[i], SC_ESCAPE_URL);
    }
}
