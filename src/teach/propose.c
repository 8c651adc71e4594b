#include "teach/propose.h"

#include "base/text.h"
#include "extract/extract.h"
#include "html/document.h"
#include "suggest/data.h"
#include "suggest/page.h"
#include "json/rows.h"

#define CANDIDATES_PER_SOURCE 4
#define ROWS_COMPARED 20
#define MIN_TELLING_LENGTH 3 /* of a value whose presence in a page says something */
#define ENOUGH_FIELDS 3      /* for data to stand in for rows that show more */
#define MIN_SURE_LIST_SCORE 0.3
#define MIN_RESULTS 3
#define MIN_FIELDS_OF_A_ROW 2
#define MIN_RESULTS_SHOWING_TERM 0.8
#define MIN_ROWS_EXPLAINED 0.6
#define MIN_SHOWN_BESIDE_RIVAL 0.8

/* What a candidate's own score is multiplied by. */
#define WEIGHT_JSON_BEHIND_PAGE 1.3
#define WEIGHT_EMBEDDED_BEHIND_PAGE 1.15
#define WEIGHT_OTHER_DATA 0.7
#define WEIGHT_UNSEEN_DATA 0.3
#define WEIGHT_PARTIAL_DATA 0.25 /* such as suggestions, beside the results in the HTML */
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

/* Takes the candidate, which may be NULL. */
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

static bool is_data(const ScSource *source)
{
    return source->kind == SC_SOURCE_JSON || source->kind == SC_SOURCE_EMBEDDED;
}

static void propose_from(GPtrArray *proposals, const ScSource *source, const char *const *terms)
{
    const ScDocument *document = is_data(source) ? NULL : sc_answer_document(source->answer, NULL);

    if (!is_data(source) && !document)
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

static ScJson *read_rows(const ScProposal *proposal)
{
    return sc_extract_data(proposal->recipe, proposal->source->answer, NULL, NULL);
}

static char *row_text(const ScJson *row)
{
    g_autoptr(GPtrArray) texts = sc_rows_texts(row);

    g_ptr_array_add(texts, NULL);
    return g_strjoinv("\n", (char **)texts->pdata);
}

/* The values that tell a row from the others, in all the rows. */
static GPtrArray *telling_values(const ScJson *rows)
{
    g_autoptr(GPtrArray) texts = sc_rows_texts(rows);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *values = g_ptr_array_new();
    size_t most_repeats = MAX(sc_rows_count(rows) / 2, ENOUGH_FIELDS);

    for (guint i = 0; i < texts->len; i++) {
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, texts->pdata[i]));

        g_hash_table_insert(counts, texts->pdata[i], GSIZE_TO_POINTER(count + 1));
    }
    for (guint i = 0; i < texts->len; i++) {
        if (strlen(texts->pdata[i]) >= MIN_TELLING_LENGTH &&
            GPOINTER_TO_SIZE(g_hash_table_lookup(counts, texts->pdata[i])) <= most_repeats)
            g_ptr_array_add(values, texts->pdata[i]);
    }
    return values;
}

static bool shows_any(const char *text, const GPtrArray *values)
{
    for (guint i = 0; i < values->len; i++) {
        if (strstr(text, values->pdata[i]))
            return true;
    }
    return false;
}

/* Whether most of the rows that a person sees show a value of these data. */
static bool explains(const ScProposal *data, const ScJson *rows, const ScProposal *seen)
{
    if (data->candidate->is_record != seen->candidate->is_record ||
        data->candidate->fields->len < MIN(seen->candidate->fields->len, ENOUGH_FIELDS))
        return false;

    g_autoptr(ScJson) seen_rows = read_rows(seen);
    g_autoptr(GPtrArray) values = telling_values(rows);
    size_t compared = MIN(sc_rows_count(seen_rows), ROWS_COMPARED);
    size_t explained = 0;

    for (size_t i = 0; i < compared; i++) {
        g_autofree char *text = row_text(sc_rows_at(seen_rows, i));

        explained += shows_any(text, values);
    }
    return explained && (double)explained >= MIN_ROWS_EXPLAINED * (double)compared &&
           (data->source->kind == SC_SOURCE_JSON ||
            data->candidate->count >= seen->candidate->count);
}

/* Returns the share of the first rows' telling values that the page shows. */
static double share_shown(const ScJson *rows, ScAnswer *page)
{
    const ScDocument *document = sc_answer_document(page, NULL);

    if (!document)
        return 1;

    const ScNode *root = sc_document_visible(document);
    g_autoptr(ScJson) head = sc_rows_head(rows, ROWS_COMPARED);
    g_autoptr(GPtrArray) values = telling_values(head);
    guint shown = 0;

    for (guint i = 0; i < values->len; i++)
        shown += sc_text_find(sc_node_text_data(root), root->text_length, values->pdata[i]) != NULL;
    return shown ? (double)shown / values->len : 0;
}

/* Whether two answers to different requests are lists of the same kind of rows. */
static bool are_rivals(const ScProposal *one, const ScProposal *other)
{
    if (one->source == other->source || one->source->kind != SC_SOURCE_JSON ||
        other->source->kind != SC_SOURCE_JSON || one->source->carries != other->source->carries ||
        !sc_text_equal(one->candidate->items, other->candidate->items))
        return false;

    g_autoptr(ScJson) rows = read_rows(one);
    g_autoptr(ScJson) other_rows = read_rows(other);
    const ScJson *row = sc_rows_at(rows, 0), *other_row = sc_rows_at(other_rows, 0);
    size_t common = 0;

    for (size_t i = 0; i < sc_json_length(row); i++)
        common += sc_json_get(other_row, sc_json_key_at(row, i)) != NULL;
    return common > MAX(sc_json_length(row), sc_json_length(other_row)) / 2;
}

/* Whether the page shows a rival's rows in place of these, as it does after a click on a tab. */
static bool was_replaced(const ScProposal *proposal, const GPtrArray *proposals, ScAnswer *page)
{
    for (guint i = 0; i < proposals->len; i++) {
        const ScProposal *later = proposals->pdata[i];

        if (later->source->exchange->step <= proposal->source->exchange->step ||
            !are_rivals(proposal, later))
            continue;

        g_autoptr(ScJson) rows = read_rows(proposal);
        g_autoptr(ScJson) later_rows = read_rows(later);

        if (share_shown(rows, page) < MIN_SHOWN_BESIDE_RIVAL * share_shown(later_rows, page))
            return true;
    }
    return false;
}

/* `seen` is the best that the page shows. */
static double weigh_data(const ScProposal *proposal, const ScProposal *seen, bool has_inputs)
{
    g_autoptr(ScJson) rows = read_rows(proposal);
    double own = proposal->candidate->score;

    if (explains(proposal, rows, seen)) {
        double weight = proposal->source->kind == SC_SOURCE_JSON ? WEIGHT_JSON_BEHIND_PAGE
                                                                 : WEIGHT_EMBEDDED_BEHIND_PAGE;

        return MAX(own, seen->candidate->score) * weight + own * WEIGHT_TIE_BREAK;
    }
    if (share_shown(rows, seen->source->answer) <= 0)
        return own * WEIGHT_UNSEEN_DATA;

    bool asked_for =
        has_inputs && proposal->source->kind == SC_SOURCE_JSON && proposal->source->carries;

    return own * WEIGHT_OTHER_DATA + (asked_for ? BONUS_JSON_ASKED_FOR : 0);
}

static const ScProposal *best_seen(const GPtrArray *proposals, const ScAnswer *page)
{
    for (guint i = 0; i < proposals->len; i++) {
        const ScProposal *proposal = proposals->pdata[i];

        if (proposal->source->answer == page && !is_data(proposal->source))
            return proposal;
    }
    return NULL;
}

/* The number of the rows that a person sees, if the server's HTML holds them too; else 0. */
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

    double score = is_data(source) && seen ? weigh_data(proposal, seen, has_inputs)
                                           : proposal->candidate->score;

    return source->carries ? score : score * WEIGHT_WITHOUT_VALUES;
}

/* Links do not count: every link of a pager or a filter repeats the query. */
static bool shows_term(const ScJson *row, char *const *terms)
{
    g_autoptr(GPtrArray) texts = sc_rows_texts(row);

    for (guint i = 0; i < texts->len; i++) {
        for (char *const *term = terms; *term && !strstr(texts->pdata[i], "://"); term++) {
            if (strlen(*term) >= MIN_TELLING_LENGTH &&
                sc_text_contains_folded(texts->pdata[i], *term))
                return true;
        }
    }
    return false;
}

static bool lists_results(const ScProposal *proposal, char *const *terms)
{
    g_autoptr(ScJson) rows = proposal->candidate->is_record || !*terms ? NULL : read_rows(proposal);
    size_t compared = MIN(sc_rows_count(rows), ROWS_COMPARED);
    size_t showing = 0;

    for (size_t i = 0; i < compared; i++)
        showing += shows_term(sc_rows_at(rows, i), terms);
    return showing >= MIN_RESULTS && (double)showing >= MIN_RESULTS_SHOWING_TERM * (double)compared;
}

/* Whether all that the record has, beside the page's heading, is the first row of the list. */
static bool is_first_row_of(const ScProposal *record, const ScProposal *list)
{
    if (!record->candidate->is_record || list->candidate->is_record ||
        list->source != record->source || is_data(record->source) ||
        list->candidate->count < MIN_RESULTS)
        return false;

    g_autoptr(ScJson) records = read_rows(record);
    g_autoptr(ScJson) rows = read_rows(list);
    g_autofree char *first_row = row_text(sc_rows_at(rows, 0));
    const ScJson *fields = sc_rows_at(records, 0);
    size_t borrowed = 0;

    for (size_t i = 0; i < sc_json_length(fields); i++) {
        const char *value = sc_json_string(sc_json_at(fields, i));

        if (value && strstr(first_row, value))
            borrowed++;
        else if (!sc_text_equal(sc_json_key_at(fields, i), "title"))
            return false;
    }
    return borrowed >= MIN_FIELDS_OF_A_ROW;
}

static bool is_a_first_row(const ScProposal *record, const GPtrArray *proposals)
{
    for (guint i = 0; i < proposals->len; i++) {
        if (is_first_row_of(record, proposals->pdata[i]))
            return true;
    }
    return false;
}

/* A page whose rows repeat the example's words is about those rows, however much else it says. */
static void weigh_shapes(GPtrArray *proposals, char *const *terms, bool one_record)
{
    bool has_results = false;

    for (guint i = 0; i < proposals->len && !one_record && !has_results; i++)
        has_results = lists_results(proposals->pdata[i], terms);

    for (guint i = 0; i < proposals->len; i++) {
        ScProposal *proposal = proposals->pdata[i];
        bool is_record = proposal->candidate->is_record;

        if ((is_record ? has_results && !is_data(proposal->source) : one_record) ||
            (!one_record && is_a_first_row(proposal, proposals)))
            proposal->candidate->score *= WEIGHT_WRONG_SHAPE;
        proposal->score = proposal->candidate->score;
    }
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

    for (guint i = 0; i < proposals->len; i++) {
        ScProposal *proposal = proposals->pdata[i];

        if (is_data(proposal->source) && proposal->candidate->count < served)
            proposal->score *= WEIGHT_PARTIAL_DATA;
        else if (seen && was_replaced(proposal, proposals, sources->page))
            proposal->score *= WEIGHT_UNSEEN_DATA;
        else
            proposal->score = weigh(proposal, seen, sources->terms[0] != NULL);
    }
    g_ptr_array_sort(proposals, by_score);
    return proposals;
}

guint sc_page_count_results(ScAnswer *page, const ScJson *arguments)
{
    g_autoptr(GPtrArray) proposals = g_ptr_array_new_with_free_func(proposal_free);
    g_auto(GStrv) terms = sc_object_texts(arguments);
    ScSource source = {.kind = SC_SOURCE_HTML, .answer = page};

    propose_from(proposals, &source, (const char *const *)terms);

    const ScProposal *best = proposals->len ? proposals->pdata[0] : NULL;

    bool is_plain = best && !best->candidate->is_record &&
                    (best->score >= MIN_SURE_LIST_SCORE || lists_results(best, terms));

    return is_plain ? best->candidate->count : 0;
}

static ScCandidate *find_wanted(const ScSource *source, const GArray *wants, ScWantShape shape,
                                GError **error)
{
    const ScWant *first = (const ScWant *)wants->data;

    if (is_data(source))
        return sc_suggest_data_wanted(source->answer, first, wants->len, shape, error);

    const ScDocument *document = sc_answer_document(source->answer, error);

    return document ? sc_suggest_page_wanted(document, first, wants->len, shape, error) : NULL;
}

/* A page's structured data and its suggestions often hold only some of the rows that it shows, or
 * hold the wanted value inside another text. */
static bool falls_short(const ScCandidate *data, const ScCandidate *html)
{
    return html && (data->count < html->count || (data->is_inexact && !html->is_inexact));
}

static void rank_wanted(GPtrArray *proposals)
{
    const ScCandidate *html = NULL;
    double score = 1;

    for (guint i = 0; i < proposals->len && !html; i++) {
        const ScProposal *proposal = proposals->pdata[i];

        if (proposal->source->kind == SC_SOURCE_HTML && proposal->source->carries)
            html = proposal->candidate;
    }
    for (guint i = 0; i < proposals->len; i++) {
        ScProposal *proposal = proposals->pdata[i];
        bool is_lesser = is_data(proposal->source) && falls_short(proposal->candidate, html);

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
    g_auto(GStrv) values = sc_object_texts(wants);
    ScWantShape shape = one_record ? SC_WANT_RECORD : SC_WANT_ANY;
    g_autoptr(GError) failure = NULL;

    for (size_t i = 0; i < sc_json_length(wants); i++) {
        ScWant want = {sc_json_key_at(wants, i), values[i]};

        g_array_append_val(list, want);
    }
    for (guint i = 0; i < sources->list->len; i++) {
        const ScSource *source = &g_array_index(sources->list, ScSource, i);
        bool is_seen = source->answer == sources->page && !is_data(source);

        if (is_seen)
            g_clear_error(&failure);
        propose(proposals, source, find_wanted(source, list, shape, failure ? NULL : &failure));
    }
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
