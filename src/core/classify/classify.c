/* A read is judged in steps. The recipe runs first, since an answer that holds the data needs
 * stronger signs to count as a wall or a sign-in. Then come the rules of access.c, and last what
 * the recipe found or missed. Writes are judged in write.c. */
#include "classify/classify.h"

#include "base/limits.h"
#include "base/text.h"
#include "classify/complaint.h"
#include "classify/judge.h"
#include "classify/signs.h"
#include "classify/waits.h"
#include "extract/no_results.h"
#include "html/document.h"
#include "html/selector.h"

static bool has_rows(const ScExtraction *extraction)
{
    return extraction &&
           (extraction->finding == SC_FOUND_DATA || extraction->finding == SC_FOUND_LOST_FIELD);
}

static void doubt(ScJudging *judging, ScDoubt kind, const char *reason, const char *words)
{
    g_autofree char *quote = words ? sc_text_shorten(words, -1, SC_MAX_QUOTE_CHARACTERS) : NULL;

    judging->verdict->doubt = kind;
    if (quote && *quote)
        sc_judging_fail(judging, SC_ERROR_DRIFT, "%s; the site says: %s", reason, quote);
    else
        sc_judging_fail(judging, SC_ERROR_DRIFT, "%s", reason);
}

/* Judges an error that a 2xx answer reports in place of its data. Returns whether that decided the
 * class. */
static bool judge_complaint(ScJudging *judging, const ScComplaint *complaint)
{
    if (sc_judge_wording(judging, complaint->text))
        return true;
    if (complaint->status) {
        judging->status = complaint->status;
        if (!sc_judge_access(judging))
            sc_judge_status(judging);
        return true;
    }
    return sc_wording_of(complaint->text, judging->arguments) == SC_WORDING_NOT_FOUND &&
           sc_judging_fail_quoting(judging, SC_ERROR_INPUT, "the site has no such thing");
}

static const char *message_of(ScAnswer *answer)
{
    const ScJson *root = sc_answer_json(answer, NULL);
    const char *message = sc_json_get_string(root, "message");

    return message ? message : sc_json_get_string(root, "detail");
}

/* Returns the text that stands where the rows were due: that of the "no results" element, a JSON
 * message, or the whole page. */
static char *notice_of(const ScJudging *judging)
{
    const ScHtmlRecipe *html = judging->op ? judging->op->recipe->html : NULL;

    if (sc_answer_kind(judging->answer) == SC_ANSWER_JSON)
        return g_strdup(message_of(judging->answer));

    const ScDocument *document =
        html && html->empty ? sc_answer_page(judging->answer, html, NULL) : NULL;
    const ScNode *marker =
        document ? sc_select_first(sc_document_visible(document), html->empty) : NULL;

    return marker ? sc_node_text(marker) : sc_answer_words(judging->answer);
}

/* Many sites answer 200 while they are down, some in the very element that says "no results". */
static bool judge_outage(ScJudging *judging)
{
    g_autofree char *notice = judging->status < 300 ? notice_of(judging) : NULL;

    return sc_is_outage_notice(notice, judging->arguments) &&
           sc_judging_fail(judging, SC_ERROR_SERVER, "the site says that it is down: %s", notice);
}

static void judge_missing(ScJudging *judging)
{
    g_autoptr(ScComplaint) complaint = sc_complaint_in_json(judging->answer);
    ScAnswerKind kind = sc_answer_kind(judging->answer);
    const char *reason = judging->verdict->extraction->reason;
    g_autofree char *words = sc_answer_words(judging->answer);
    /* In a page or among records, words such as "log in" may well be content, so only a plain text
     * or a message is read for them. */
    const char *message = kind == SC_ANSWER_TEXT ? words : message_of(judging->answer);

    if (complaint ? judge_complaint(judging, complaint)
                  : message && sc_judge_wording(judging, message))
        return;
    if (judging->verdict->extraction->finding == SC_FOUND_WRONG_FORMAT)
        doubt(judging, SC_DOUBT_MISSING, reason, words);
    else
        doubt(judging, SC_DOUBT_MISSING, reason, complaint ? complaint->text : message);
}

/* An empty list beside an error is no proof that there is nothing to find. */
static void judge_no_results(ScJudging *judging)
{
    const ScExtraction *extraction = judging->verdict->extraction;
    bool is_proven =
        extraction->rows_answered > 0 || sc_no_results_shown(judging->op->recipe, judging->answer);
    g_autoptr(ScComplaint) complaint = is_proven ? NULL : sc_complaint_in_json(judging->answer);
    const char *message = is_proven || complaint ? NULL : message_of(judging->answer);

    if (complaint && !judge_complaint(judging, complaint))
        doubt(judging, SC_DOUBT_EMPTY, "the list is empty beside an error", complaint->text);
    else if (message)
        sc_judge_wording(judging, message);
}

/* A recipe with no paths would hand over an error object as data. It is taken for an error unless
 * all of its keys were in the answer at learning. */
static void judge_whole_answer(ScJudging *judging)
{
    const ScJson *root = sc_answer_json(judging->answer, NULL);
    bool is_object = sc_json_is(root, SC_JSON_OBJECT);
    g_autoptr(ScComplaint) complaint = is_object ? sc_complaint_in_json(judging->answer) : NULL;
    size_t known = 0;

    for (size_t i = 0; complaint && i < sc_json_length(root); i++)
        known += sc_json_get(judging->op->recipe->shape, sc_json_key_at(root, i)) != NULL;
    if (complaint && !complaint->beside_payload && known < sc_json_length(root) &&
        !judge_complaint(judging, complaint))
        doubt(judging, SC_DOUBT_MISSING, "the answer is an error", complaint->text);
}

static void judge_findings(ScJudging *judging)
{
    const ScExtraction *extraction = judging->verdict->extraction;

    switch (extraction->finding) {
    case SC_FOUND_DATA:
        if (judging->json_due && !sc_recipe_is_selective(judging->op->recipe))
            judge_whole_answer(judging);
        break;
    case SC_FOUND_NO_RESULTS:
        judge_no_results(judging);
        break;
    case SC_FOUND_EMPTY_CONTAINER:
        doubt(judging, SC_DOUBT_EMPTY, extraction->reason, NULL);
        break;
    case SC_FOUND_LOST_FIELD:
        doubt(judging, SC_DOUBT_LOST_FIELD, extraction->reason, NULL);
        break;
    case SC_FOUND_NOTHING:
    case SC_FOUND_WRONG_FORMAT:
        judge_missing(judging);
        break;
    }
}

/* Some sites answer a search that finds nothing with a 404, and show the usual signs on it. */
static bool is_marked_empty(const ScJudging *judging)
{
    const ScRecipe *recipe = judging->op->recipe;
    const ScExtraction *extraction = judging->verdict->extraction;

    return extraction && ((recipe->html && extraction->finding == SC_FOUND_NO_RESULTS) ||
                          (!has_rows(extraction) && sc_no_results_shown(recipe, judging->answer)));
}

static void judge_read(ScJudging *judging)
{
    const ScRecipe *recipe = judging->op->recipe;
    ScVerdict *verdict = judging->verdict;
    bool succeeded = judging->status < 300;

    if (succeeded || judging->status == 404) {
        verdict->extraction =
            sc_extract(recipe, judging->answer, judging->arguments, &verdict->error);
        if (!verdict->extraction)
            return;
        judging->found_data =
            succeeded && sc_recipe_is_selective(recipe) &&
            (has_rows(verdict->extraction) || verdict->extraction->finding == SC_FOUND_NO_RESULTS);
    }
    if (sc_judge_access(judging) ||
        (succeeded && verdict->extraction->rows_answered == 0 && judge_outage(judging)))
        return;
    if (succeeded && recipe->format == SC_FORMAT_JSON)
        verdict->retry_after_ms = sc_backoff_ms(judging->answer);
    if (succeeded)
        judge_findings(judging);
    else if (is_marked_empty(judging))
        doubt(judging, SC_DOUBT_EMPTY, "HTTP 404, with the signs of no results", NULL);
    else
        sc_judge_status(judging);
}

static bool is_data_due(const ScRecipe *recipe)
{
    if (recipe->format == SC_FORMAT_HTML)
        return recipe->html && recipe->html->within;
    return recipe->format != SC_FORMAT_EMBEDDED && recipe->format != SC_FORMAT_FILE;
}

ScVerdict *sc_classify(const ScOperation *op, ScAnswer *answer, const ScJson *arguments, gint64 now)
{
    return sc_classify_after(NULL, op, answer, arguments, now);
}

ScVerdict *sc_classify_after(const GPtrArray *earlier, const ScOperation *op, ScAnswer *answer,
                             const ScJson *arguments, gint64 now)
{
    ScJudging judging = {
        .answer = answer,
        .earlier = earlier,
        .op = op,
        .arguments = arguments,
        .requested_url = op->request->url,
        .now = now,
        .status = sc_answer_response(answer)->status,
        .json_due = is_data_due(op->recipe),
        .verdict = g_new0(ScVerdict, 1),
    };

    sc_answer_expect_prefix(answer, op->recipe->xssi_prefix);
    sc_answer_assume_charset(answer, op->recipe->charset);
    sc_answer_expect_format(answer, op->recipe->format);
    if (op->read_only)
        judge_read(&judging);
    else
        sc_judge_write(&judging);
    sc_answer_expect_format(answer, SC_FORMAT_JSON);
    return judging.verdict;
}

ScVerdict *sc_classify_access(ScAnswer *answer, const char *requested_url, gint64 now)
{
    ScJudging judging = {
        .answer = answer,
        .requested_url = requested_url,
        .now = now,
        .status = sc_answer_response(answer)->status,
        .verdict = g_new0(ScVerdict, 1),
    };

    if (!sc_judge_access(&judging) && sc_answer_kind(answer) == SC_ANSWER_HTML)
        judge_outage(&judging);
    return judging.verdict;
}
