/* Learns from a site's answer to a nonsense value how it says "no results". */
#include "base/text.h"
#include "contract/vacancy.h"
#include "extract/no_results.h"
#include "learn/teaching.h"
#include "proof/nothing.h"
#include "template/slots.h"
#include "json/rows.h"

#define MAX_STAND_IN_LIKENESS 0.5

static void learn_empty_marker(ScHtmlRecipe *recipe, ScAnswer *with_rows, ScAnswer *without_rows)
{
    const ScDocument *full = sc_answer_page(with_rows, recipe, NULL);
    const ScDocument *empty = sc_answer_page(without_rows, recipe, NULL);

    if (full && empty && !recipe->empty && sc_answer_response(without_rows)->status < 300)
        recipe->empty = sc_nothing_marker(full, empty, recipe->items, SC_NONSENSE);
}

static bool is_search(const ScTeaching *teaching, const ScProbe *probe)
{
    const ScReading *reading = teaching->reading;

    return sc_reading_echoes(reading, probe->param) &&
           sc_rows_count(reading->data[sc_reading_fullest_run(reading)]) > 1;
}

/* Tells "no results" from "no such thing": a call for a missing user must fail, and not answer [].
 * An answer with an error or a 404 means "no results" only for a search, and so do an answer to a
 * part of the path and a page that lacks more than its rows. */
static bool says_no_results(const ScTeaching *teaching, const ScProbe *probe, const ScTrial *trial)
{
    const ScJson *json = sc_answer_json(trial->answer, NULL);
    bool complains = sc_answer_response(trial->answer)->status >= 300 ||
                     sc_json_get(json, "error") || sc_json_get(json, "errors");
    bool is_in_path = sc_operation_sends_in_path(teaching->op, probe->param);

    /* A bare 404 has nothing by which to tell it from that of an address that has moved. */
    if (sc_verdict_is_obstacle(trial->verdict) ||
        (complains && sc_json_is(json, SC_JSON_OBJECT) && !sc_json_length(json)))
        return false;
    if (is_search(teaching, probe))
        return !complains || !is_in_path;

    const ScReading *reading = teaching->reading;

    return !complains && !is_in_path &&
           (!teaching->op->recipe->html || sc_rows_count(sc_trial_data(trial, NULL)) ||
            sc_vacancy_lacks_only_rows(teaching->op->recipe, trial->answer,
                                       reading->answers[sc_reading_fullest_run(reading)]));
}

static void learn_no_results(ScTeaching *teaching, const ScProbe *probe, const ScTrial *trial)
{
    ScRecipe *recipe = teaching->op->recipe;
    guint run = sc_reading_fullest_run(teaching->reading);
    ScAnswer *with_rows = teaching->reading->answers[run];
    const ScJson *rows = teaching->reading->data[run];

    if (!sc_json_is(rows, SC_JSON_ARRAY) || !sc_json_length(rows) ||
        !says_no_results(teaching, probe, trial))
        return;
    if (recipe->html && sc_answer_kind(trial->answer) != SC_ANSWER_EMPTY) {
        learn_empty_marker(recipe->html, with_rows, trial->answer);
    } else if (!recipe->no_results) {
        g_autoptr(ScJson) data = sc_extract_data(recipe, trial->answer, NULL, NULL);

        recipe->no_results =
            sc_no_results_learn(recipe, with_rows, trial->answer, data,
                                sc_json_get_string(probe->arguments, probe->param));
    }
}

/* Looks for a "no results" notice beside the rows that nonsense gave. Records it and returns true
 * if the examples' pages lack it. */
static bool learn_notice(ScTeaching *teaching, const ScTrial *trial)
{
    ScRecipe *recipe = teaching->op->recipe;
    ScAnswer *const *answers = teaching->reading->answers;
    const ScDocument *full = recipe->html ? sc_answer_page(answers[0], recipe->html, NULL) : NULL;
    const ScDocument *empty = full ? sc_answer_page(trial->answer, recipe->html, NULL) : NULL;
    g_autofree char *notice =
        empty ? sc_nothing_marker(full, empty, recipe->html->items, SC_NONSENSE) : NULL;

    if (!notice)
        return false;

    sc_json_unref(recipe->no_results);
    recipe->no_results = sc_no_results_notice_new(notice);
    if (answers[1] && sc_no_results_notice_shown(recipe, answers[1]))
        g_clear_pointer(&recipe->no_results, sc_json_unref);
    return recipe->no_results != NULL;
}

/* Besides an empty list, some sites put {}, false or a message where the list would be. */
static bool lacks_rows(const ScReading *reading, const ScJson *data)
{
    return !sc_rows_count(data) ||
           (!sc_json_length(data) &&
            sc_json_is(reading->data[sc_reading_fullest_run(reading)], SC_JSON_ARRAY));
}

/* An option, such as a sort order, answers nonsense with true rows. What its page says beside them
 * is no notice. */
static bool may_have_notice(const ScTeaching *teaching, const ScProbe *probe, const ScTrial *trial)
{
    return !teaching->op->recipe->no_results && says_no_results(teaching, probe, trial) &&
           (sc_reading_echoes(teaching->reading, probe->param) ||
            (teaching->op->params->len == 1 &&
             sc_rows_likeness(teaching->reading->data[0], sc_trial_data(trial, NULL)) <
                 MAX_STAND_IN_LIKENESS));
}

bool sc_teaching_judge_nonsense(ScTeaching *teaching, const ScProbe *probe, const ScTrial *trial)
{
    const ScJson *data = sc_trial_data(trial, NULL);

    if (lacks_rows(teaching->reading, data)) {
        teaching->nonsense_found_nothing |= data || trial->verdict->doubt == SC_DOUBT_MISSING;
        learn_no_results(teaching, probe, trial);
    } else if (may_have_notice(teaching, probe, trial) && learn_notice(teaching, trial)) {
        teaching->nonsense_found_nothing = true;
    } else if (teaching->run_count == 1 && sc_rows_same(teaching->reading->data[0], data)) {
        sc_teaching_mark_unproven(teaching, probe->param);
    } else if (sc_json_is(data, SC_JSON_ARRAY)) {
        if (is_search(teaching, probe))
            sc_json_append_printf(
                teaching->warnings,
                "a nonsense \"%s\" gave %zu rows, so a call whose rows lack its "
                "words is compared with nonsense, and fails if the rows are the same",
                probe->param, sc_rows_count(data));
        return true;
    }
    return false;
}
