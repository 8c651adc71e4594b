/* suggest/ scores the lists and records of one answer. This file makes those scores comparable
 * across a capture's sources. The measure is the best proposal from the page that a person saw:
 * data that explains its rows is marked up, and data that the page does not show is marked down. */
#include "learn/propose.h"

#include "base/text.h"
#include "extract/embedded.h"
#include "html/document.h"
#include "learn/evidence.h"
#include "table/data.h"
#include "table/page.h"

#define CANDIDATES_PER_SOURCE 4
#define MIN_SURE_LIST_SCORE 0.3
#define MAX_BARE_RECORD_BYTES 30
#define MIN_SHARE_PLAINLY_SHOWN 0.75

/* A candidate's own score is multiplied by these. */
#define WEIGHT_JSON_BEHIND_PAGE 1.3
#define WEIGHT_EMBEDDED_BEHIND_PAGE 1.15
#define WEIGHT_OTHER_DATA 0.7
#define WEIGHT_UNSEEN_DATA 0.3
#define WEIGHT_PARTIAL_DATA 0.25 /* such as suggestions, beside the results in the HTML */
#define WEIGHT_FRAME 0.2
#define WEIGHT_DRAWN 0.35
#define WEIGHT_WITHOUT_VALUES 0.6
#define WEIGHT_WRONG_SHAPE 0.2
#define WEIGHT_TIE_BREAK 0.05
#define BONUS_JSON_ASKED_FOR 0.1 /* added for an answer to the example that the page shows */
#define WEIGHT_NEXT_SOURCE 0.95
#define WEIGHT_LESSER_DATA 0.6

static void proposal_free(gpointer pointer)
{
    ScProposal *proposal = pointer;

    sc_candidate_free(proposal->candidate);
    sc_recipe_free(proposal->recipe);
    g_free(proposal);
}

/* Adds a proposal that becomes the owner of the candidate. A NULL candidate adds nothing. */
static void propose(GPtrArray *proposals, const ScSource *source, ScCandidate *candidate)
{
    if (!candidate)
        return;

    ScProposal *proposal = g_new0(ScProposal, 1);

    proposal->source = source;
    proposal->candidate = candidate;
    proposal->recipe = sc_candidate_to_recipe(candidate);
    proposal->recipe->rendered = source->kind == SC_SOURCE_DRAWN;
    proposal->score = candidate->score;
    g_ptr_array_add(proposals, proposal);
}

static int by_score(gconstpointer left, gconstpointer right)
{
    const ScProposal *one = *(ScProposal *const *)left;
    const ScProposal *other = *(ScProposal *const *)right;

    return (one->score < other->score) - (one->score > other->score);
}

static void propose_from(GPtrArray *proposals, const ScSource *source, const char *const *terms)
{
    const ScDocument *document =
        sc_source_is_data(source) ? NULL : sc_answer_document(source->answer, NULL);

    /* The HTML of a page that only shows JSON has nothing to add to that JSON. */
    if (!sc_source_is_data(source) && (!document || sc_embedded_is_whole_page(document)))
        return;

    g_autoptr(GPtrArray) lists =
        document ? sc_suggest_page_rows(document, terms, CANDIDATES_PER_SOURCE)
                 : sc_suggest_data_rows(source->answer, terms, CANDIDATES_PER_SOURCE);

    while (lists->len)
        propose(proposals, source, g_ptr_array_steal_index(lists, 0));
    propose(proposals, source,
            document ? sc_suggest_page_record(document)
                     : sc_suggest_data_record(source->answer, terms));
}

/* Scores a proposal from JSON or embedded data. `seen` is the best proposal from the page that a
 * person saw. */
static double weigh_data(const ScProposal *proposal, const ScProposal *seen, bool has_inputs)
{
    double own = proposal->candidate->score;

    if (sc_proposal_explains(proposal, seen)) {
        double weight = proposal->source->kind == SC_SOURCE_JSON ? WEIGHT_JSON_BEHIND_PAGE
                                                                 : WEIGHT_EMBEDDED_BEHIND_PAGE;

        return MAX(own, seen->candidate->score) * weight + own * WEIGHT_TIE_BREAK;
    }
    if (sc_proposal_share_shown(proposal, seen->source->answer) <= 0)
        return own * WEIGHT_UNSEEN_DATA;

    bool asked_for =
        has_inputs && proposal->source->kind == SC_SOURCE_JSON && proposal->source->carries;

    return own * WEIGHT_OTHER_DATA + (asked_for ? BONUS_JSON_ASKED_FOR : 0);
}

static const ScProposal *best_seen(const GPtrArray *proposals, const ScAnswer *page)
{
    for (guint i = 0; i < proposals->len; i++) {
        const ScProposal *proposal = proposals->pdata[i];

        if (proposal->source->answer == page && !sc_source_is_data(proposal->source))
            return proposal;
    }
    return NULL;
}

/* Returns the number of rows that the server's HTML has of the list that a person saw, or 0 if it
 * does not plainly have that list. */
static guint count_served(const GPtrArray *proposals, const ScProposal *seen)
{
    for (guint i = 0; seen && !seen->candidate->is_record && i < proposals->len; i++) {
        const ScProposal *proposal = proposals->pdata[i];

        if (proposal->source->kind == SC_SOURCE_HTML && proposal->source->carries &&
            sc_text_equal(proposal->candidate->items, seen->candidate->items))
            return proposal->candidate->score >= MIN_SURE_LIST_SCORE ? proposal->candidate->count
                                                                     : 0;
    }
    return 0;
}

static double weigh(const ScProposal *proposal, const ScProposal *seen, bool has_inputs)
{
    const ScSource *source = proposal->source;

    if (source->kind == SC_SOURCE_DRAWN)
        return proposal->candidate->score * WEIGHT_DRAWN;

    double score = sc_source_is_data(source) && seen ? weigh_data(proposal, seen, has_inputs)
                                                     : proposal->candidate->score;

    return source->carries ? score : score * WEIGHT_WITHOUT_VALUES;
}

/* Marks down a record where the page is a list, and a list where `one_record` is asked for. A page
 * whose rows repeat the example's words is about those rows, however much else it says. */
static void weigh_shapes(GPtrArray *proposals, char *const *terms, bool one_record)
{
    bool has_results = false;

    for (guint i = 0; i < proposals->len && !one_record && !has_results; i++)
        has_results = sc_proposal_lists_results(proposals->pdata[i], terms);

    for (guint i = 0; i < proposals->len; i++) {
        ScProposal *proposal = proposals->pdata[i];
        bool is_record = proposal->candidate->is_record;
        bool is_prose = is_record && has_results && !sc_source_is_data(proposal->source);
        bool is_wrong_shape =
            one_record ? !is_record : is_prose || sc_proposal_is_a_first_row(proposal, proposals);

        if (is_wrong_shape)
            proposal->candidate->score *= WEIGHT_WRONG_SHAPE;
        proposal->score = proposal->candidate->score;
    }
}

static bool is_sure_list(const ScProposal *proposal)
{
    return !proposal->candidate->is_record && proposal->candidate->score >= MIN_SURE_LIST_SCORE;
}

/* Returns whether embedded data only serves the page's scripts, as settings and interface labels
 * do. The page may show some of its words, on buttons and in menus, but none in its content. */
static bool is_for_scripts(const ScProposal *data, const GPtrArray *proposals,
                           const ScProposal *seen)
{
    ScAnswer *page = seen->source->answer;

    if (data->source->kind != SC_SOURCE_EMBEDDED ||
        sc_proposal_share_shown(data, page) >= MIN_SHARE_PLAINLY_SHOWN)
        return false;

    for (guint i = 0; i < proposals->len; i++) {
        const ScProposal *shown = proposals->pdata[i];
        bool is_content = shown == seen || is_sure_list(shown) ||
                          (shown->candidate->is_record && data->candidate->is_record);

        if (shown->source == seen->source && is_content && sc_proposal_supplies_text(data, shown))
            return false;
    }
    return true;
}

/* Returns whether the proposal is a page's record that has, beside its heading, at most a few words
 * and no figure. */
static bool is_bare_record(const ScProposal *proposal)
{
    const GPtrArray *fields = proposal->candidate->fields;
    size_t length = 0;

    if (!proposal->recipe->html || !proposal->candidate->is_record)
        return false;

    for (guint i = 0; i < fields->len; i++) {
        const ScCandidateField *field = fields->pdata[i];

        if (sc_text_equal(field->name, "title"))
            continue;
        if (strpbrk(field->sample, G_CSET_DIGITS))
            return false;
        length += strlen(field->sample);
    }
    return length <= MAX_BARE_RECORD_BYTES;
}

/* Returns whether the proposal belongs to the frame around the content that a person saw. Where
 * there are inputs, a bare record may be just what they name, and the second run decides. */
static bool is_frame(const ScProposal *proposal, const GPtrArray *proposals, const ScProposal *seen,
                     bool has_inputs)
{
    return is_for_scripts(proposal, proposals, seen) ||
           (!has_inputs && is_sure_list(seen) && is_bare_record(proposal));
}

GPtrArray *sc_propose_best(const ScSources *sources, bool one_record)
{
    GPtrArray *proposals = g_ptr_array_new_with_free_func(proposal_free);

    for (guint i = 0; i < sources->list->len; i++)
        propose_from(proposals, &g_array_index(sources->list, ScSource, i),
                     (const char *const *)sources->terms);
    weigh_shapes(proposals, sources->terms, one_record);
    g_ptr_array_sort(proposals, by_score);

    const ScProposal *seen = best_seen(proposals, sources->page);
    guint served = count_served(proposals, seen);
    bool has_inputs = sources->terms[0] != NULL;

    for (guint i = 0; i < proposals->len; i++) {
        ScProposal *proposal = proposals->pdata[i];
        bool is_short = sc_source_is_data(proposal->source) && proposal->candidate->count < served;

        if (is_short || (seen && sc_proposal_continues_list(proposal, proposals, sources->page)))
            proposal->score *= WEIGHT_PARTIAL_DATA;
        else if (seen && sc_proposal_was_replaced(proposal, proposals, sources->page))
            proposal->score *= WEIGHT_UNSEEN_DATA;
        else if (seen && is_frame(proposal, proposals, seen, has_inputs))
            proposal->score *= WEIGHT_FRAME;
        else
            proposal->score = weigh(proposal, seen, has_inputs);
    }
    g_ptr_array_sort(proposals, by_score);
    return proposals;
}

guint sc_page_count_results(ScAnswer *page, const ScJson *arguments)
{
    g_autoptr(GPtrArray) proposals = g_ptr_array_new_with_free_func(proposal_free);
    g_auto(GStrv) terms = sc_json_texts(arguments);
    ScSource source = {.kind = SC_SOURCE_HTML, .answer = page};

    propose_from(proposals, &source, (const char *const *)terms);

    const ScProposal *best = proposals->len ? proposals->pdata[0] : NULL;
    bool is_plain = best && !best->candidate->is_record &&
                    (best->score >= MIN_SURE_LIST_SCORE || sc_proposal_lists_results(best, terms));

    return is_plain ? best->candidate->count : 0;
}

static ScCandidate *find_wanted(const ScSource *source, const GArray *wants, ScWantShape shape,
                                GError **error)
{
    const ScWant *first = (const ScWant *)wants->data;

    if (sc_source_is_data(source))
        return sc_suggest_data_wanted(source->answer, first, wants->len, shape, error);

    const ScDocument *document = sc_answer_document(source->answer, error);

    return document ? sc_suggest_page_wanted(document, first, wants->len, shape, error) : NULL;
}

/* Returns whether the HTML is the better source. A page's structured data and its suggestions often
 * hold only some of its rows, or hold the wanted value inside a longer text. */
static bool falls_short(const ScCandidate *data, const ScCandidate *html)
{
    return html && (data->count < html->count || (data->is_inexact && !html->is_inexact));
}

/* A wanted value shows what a row is, and not where the list starts. If it stands in rows that a
 * step added to a list, the proposal moves to the request that began that list. */
static void move_to_start_of_list(ScProposal *proposal, const ScSources *sources)
{
    for (guint i = 0; sources->page && i < sources->list->len; i++) {
        ScProposal earlier = *proposal;
        g_autoptr(GPtrArray) both = g_ptr_array_new();

        earlier.source = &g_array_index(sources->list, ScSource, i);
        g_ptr_array_add(both, &earlier);
        g_ptr_array_add(both, proposal);
        if (sc_proposal_continues_list(proposal, both, sources->page))
            proposal->source = earlier.source;
    }
}

/* Returns whether the data only wraps the rows that the page draws: it has the wanted value deep in
 * a text, such as a script or a piece of HTML, and the drawn page has it in a longer list. */
static bool only_wraps(const ScCandidate *data, const ScCandidate *drawn)
{
    return drawn && data->is_inexact && !drawn->is_inexact && data->count < drawn->count;
}

static void rank_wanted(GPtrArray *proposals)
{
    const ScProposal *last = proposals->pdata[proposals->len - 1];
    const ScCandidate *drawn = last->source->kind == SC_SOURCE_DRAWN ? last->candidate : NULL;
    const ScCandidate *html = NULL;
    double score = 1;

    for (guint i = 0; i < proposals->len && !html; i++) {
        const ScProposal *proposal = proposals->pdata[i];

        if (proposal->source->kind == SC_SOURCE_HTML && proposal->source->carries)
            html = proposal->candidate;
    }
    for (guint i = 0; i < proposals->len; i++) {
        ScProposal *proposal = proposals->pdata[i];
        bool is_lesser =
            sc_source_is_data(proposal->source) &&
            (falls_short(proposal->candidate, html) || only_wraps(proposal->candidate, drawn));

        score *= WEIGHT_NEXT_SOURCE;
        proposal->score = is_lesser ? score * WEIGHT_LESSER_DATA : score;
    }
    g_ptr_array_sort(proposals, by_score);
}

GPtrArray *sc_propose_wanted(const ScSources *sources, const ScJson *wants, bool one_record,
                             GError **error)
{
    g_autoptr(GPtrArray) proposals = g_ptr_array_new_with_free_func(proposal_free);
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(ScWant));
    g_auto(GStrv) values = sc_json_texts(wants);
    ScWantShape shape = one_record ? SC_WANT_RECORD : SC_WANT_ANY;
    g_autoptr(GError) failure = NULL;

    for (size_t i = 0; i < sc_json_length(wants); i++) {
        ScWant want = {sc_json_key_at(wants, i), values[i]};

        g_array_append_val(list, want);
    }
    for (guint i = 0; i < sources->list->len; i++) {
        const ScSource *source = &g_array_index(sources->list, ScSource, i);
        bool is_seen = source->answer == sources->page && !sc_source_is_data(source);

        if (is_seen)
            g_clear_error(&failure);
        propose(proposals, source, find_wanted(source, list, shape, failure ? NULL : &failure));
    }
    for (guint i = 0; i < proposals->len; i++)
        move_to_start_of_list(proposals->pdata[i], sources);
    if (proposals->len) {
        rank_wanted(proposals);
        return g_steal_pointer(&proposals);
    }
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    else
        sc_fail(error, SC_ERROR_INPUT, "no answer of the page is JSON or HTML to look in");
    return NULL;
}
