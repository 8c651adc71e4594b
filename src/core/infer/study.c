#include "infer/study.h"

#include "base/bytes.h"
#include "base/text.h"
#include "infer/timestamps.h"
#include "template/trigger.h"

static ScTrigger *trigger_of_run(const ScLesson *lesson, const ScLessonRun *run)
{
    const ScJson *recorded = lesson->trigger ? NULL : run->capture->trigger;
    g_autoptr(ScTrigger) ran = recorded ? sc_trigger_from_json(recorded, NULL) : NULL;
    const ScTrigger *trigger = ran ? ran : lesson->trigger;

    return trigger ? sc_template_fill_trigger(trigger, NULL, run->examples, NULL) : NULL;
}

ScStudy *sc_study_new(const ScLesson *lesson, int base, GPtrArray *overrides)
{
    ScStudy *study = g_new0(ScStudy, 1);

    study->lesson = lesson;
    study->overrides = overrides;
    study->redactor = sc_redactor_new(NULL);
    for (int i = 0; i < SC_MAX_RUNS; i++) {
        const ScLessonRun *run = &lesson->runs[(base + i) % SC_MAX_RUNS];

        if (!run->capture)
            continue;
        study->captures[i] = run->capture;
        study->arguments[i] = run->examples;
        study->triggers[i] = trigger_of_run(lesson, run);
        sc_redactor_add_credentials(study->redactor, run->capture->credentials);
    }
    study->examples = sc_examples_new(study->arguments[0], study->arguments[1]);
    study->answers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)sc_answer_free);
    study->sources = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)sc_draft_free);
    return study;
}

void sc_study_free(ScStudy *study)
{
    if (!study)
        return;
    for (int i = 0; i < SC_MAX_RUNS; i++)
        sc_trigger_free(study->triggers[i]);
    g_hash_table_unref(study->sources);
    g_hash_table_unref(study->answers);
    g_ptr_array_unref(study->examples);
    sc_redactor_free(study->redactor);
    g_free(study);
}

ScAnswer *sc_study_answer(ScStudy *study, const ScExchange *exchange)
{
    ScAnswer *answer = g_hash_table_lookup(study->answers, exchange);

    if (!answer && exchange && exchange->response) {
        answer = sc_answer_new(exchange->response);
        g_hash_table_insert(study->answers, (void *)exchange, answer);
    }
    return answer;
}

ScAnswer *sc_study_answer_before(ScStudy *study, const ScExchange *later,
                                 const ScExchange *exchange)
{
    bool is_earlier = exchange->id < later->id;

    return is_earlier && exchange->kind <= SC_RESOURCE_FETCH ? sc_study_answer(study, exchange)
                                                             : NULL;
}

bool sc_study_trigger_holds(const ScStudy *study, const char *text)
{
    const ScTrigger *trigger = study->lesson->trigger;
    g_autoptr(ScJson) json = trigger ? sc_trigger_to_json(trigger) : NULL;
    g_autofree char *written = sc_json_to_string(json);

    return sc_text_holds(written, text);
}

bool sc_study_page_takes(const ScStudy *study, const ScExample *example)
{
    const ScTrigger *trigger = study->triggers[0];
    const char *address = trigger ? trigger->url : study->captures[0]->url;
    bool takes = address && *example->texts[0] &&
                 sc_text_holds(sc_url_after_host(address), example->texts[0]);

    for (guint i = 0; trigger && *example->texts[0] && i < trigger->steps->len; i++) {
        const ScStep *step = trigger->steps->pdata[i];

        takes |= step->action == SC_STEP_GOTO && step->value &&
                 sc_text_holds(step->value, example->texts[0]);
    }
    return takes;
}

bool sc_study_is_about_a_record(const ScStudy *study)
{
    for (guint i = 0; i < study->examples->len; i++) {
        if (sc_study_page_takes(study, study->examples->pdata[i]))
            return true;
    }
    return false;
}

bool sc_study_enters(const ScStudy *study, int run, const char *text)
{
    const ScTrigger *trigger = study->triggers[run];
    bool has_steps = trigger && trigger->steps->len;

    for (guint i = 0; has_steps && *text && i < trigger->steps->len; i++) {
        const ScStep *step = trigger->steps->pdata[i];

        if ((step->action == SC_STEP_FILL || step->action == SC_STEP_SELECT) && step->value &&
            sc_text_is_value(text, step->value))
            return true;
    }
    for (guint i = 0; !has_steps && *text && i < study->examples->len; i++) {
        const ScExample *example = study->examples->pdata[i];

        if (sc_text_is_value(text, example->texts[run]) && !sc_study_page_takes(study, example))
            return true;
    }
    return false;
}

bool sc_cell_is_entered(const ScStudy *study, const ScCell *cell)
{
    return sc_study_enters(study, 0, cell->texts[0]) &&
           (!cell->texts[1] || sc_study_enters(study, 1, cell->texts[1]));
}

bool sc_study_holds_example(const ScStudy *study, const char *text)
{
    for (guint i = 0; i < study->examples->len; i++) {
        const char *example = ((const ScExample *)study->examples->pdata[i])->texts[0];

        if (*example && sc_text_holds(text, example))
            return true;
    }
    return false;
}

bool sc_study_has_date_argument(const ScStudy *study, gint64 now)
{
    for (guint i = 0; i < study->examples->len; i++) {
        g_autoptr(GArray) timestamps =
            sc_timestamps_find(((const ScExample *)study->examples->pdata[i])->texts[0], now);

        if (timestamps->len)
            return true;
    }
    return false;
}

const ScExchange *sc_study_find_supplier(const ScStudy *study, const ScDraft *draft,
                                         const char *text)
{
    const GPtrArray *exchanges = study->captures[0]->exchanges;

    for (guint i = exchanges->len; i-- > 0;) {
        const ScExchange *exchange = exchanges->pdata[i];
        size_t length;

        if (exchange->id >= draft->exchanges[0]->id || !exchange->response ||
            exchange->kind == SC_RESOURCE_ASSET)
            continue;

        const char *body = sc_bytes_data(exchange->response->body, &length);

        if (sc_text_find(body, (gssize)length, text))
            return exchange;
    }
    return NULL;
}
