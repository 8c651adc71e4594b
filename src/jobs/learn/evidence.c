#include "learn/evidence.h"

#include "base/text.h"
#include "extract/extract.h"
#include "html/document.h"
#include "table/page.h"
#include "json/rows.h"

#define ROWS_COMPARED 20
#define MIN_TELLING_LENGTH 3 /* a shorter value occurs in any page by chance */
#define ENOUGH_FIELDS 3      /* data with this many fields can stand in for rows that show more */
#define MIN_RESULTS 3
#define MIN_FIELDS_OF_A_ROW 2
#define MIN_RESULTS_SHOWING_TERM 0.8
#define MIN_ROWS_EXPLAINED 0.6
#define MIN_TEXT_EXPLAINED 0.5
#define MIN_SHOWN_BESIDE_RIVAL 0.8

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

/* Returns the values that could tell a row from the others: those that are not very short, and that
 * most rows do not share. They are borrowed from `rows`. */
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

/* Whether the values make up much of one of the row's texts. Links do not count. */
static bool make_up_a_text(const ScJson *row, const GPtrArray *values)
{
    g_autoptr(GPtrArray) texts = sc_rows_texts(row);

    for (guint i = 0; i < texts->len; i++) {
        const char *text = texts->pdata[i];
        size_t covered = 0;

        for (guint k = 0; k < values->len && !strstr(text, "://"); k++)
            covered += strstr(text, values->pdata[k]) ? strlen(values->pdata[k]) : 0;
        if (covered && (double)covered >= MIN_TEXT_EXPLAINED * (double)strlen(text))
            return true;
    }
    return false;
}

/* A page's scripts embed their settings too, which share a stray word or an id with its rows. So
 * embedded data has to hold more of a row than an answer in JSON does. */
static bool explains_row(const ScProposal *data, const ScJson *row, const GPtrArray *values)
{
    if (data->source->kind != SC_SOURCE_JSON)
        return make_up_a_text(row, values);

    g_autofree char *text = row_text(row);

    return shows_any(text, values);
}

bool sc_proposal_explains(const ScProposal *data, const ScProposal *seen)
{
    if (data->candidate->is_record != seen->candidate->is_record ||
        data->candidate->fields->len < MIN(seen->candidate->fields->len, ENOUGH_FIELDS))
        return false;

    g_autoptr(ScJson) rows = read_rows(data);
    g_autoptr(ScJson) seen_rows = read_rows(seen);
    g_autoptr(GPtrArray) values = telling_values(rows);
    size_t compared = MIN(sc_rows_count(seen_rows), ROWS_COMPARED);
    size_t explained = 0;

    for (size_t i = 0; i < compared; i++)
        explained += explains_row(data, sc_rows_at(seen_rows, i), values);
    return explained && (double)explained >= MIN_ROWS_EXPLAINED * (double)compared &&
           (data->source->kind == SC_SOURCE_JSON ||
            data->candidate->count >= seen->candidate->count);
}

bool sc_proposal_supplies_text(const ScProposal *data, const ScProposal *shown)
{
    g_autoptr(ScJson) rows = read_rows(data);
    g_autoptr(ScJson) shown_rows = read_rows(shown);
    g_autoptr(GPtrArray) values = telling_values(rows);

    for (size_t i = 0; i < MIN(sc_rows_count(shown_rows), ROWS_COMPARED); i++) {
        if (make_up_a_text(sc_rows_at(shown_rows, i), values))
            return true;
    }
    return false;
}

double sc_proposal_share_shown(const ScProposal *proposal, ScAnswer *page)
{
    const ScDocument *document = sc_answer_document(page, NULL);

    if (!document)
        return 1;

    const ScNode *root = sc_document_visible(document);
    g_autoptr(ScJson) rows = read_rows(proposal);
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

bool sc_proposal_was_replaced(const ScProposal *proposal, const GPtrArray *proposals,
                              ScAnswer *page)
{
    for (guint i = 0; i < proposals->len; i++) {
        const ScProposal *later = proposals->pdata[i];

        if (later->source->exchange->step > proposal->source->exchange->step &&
            are_rivals(proposal, later) &&
            sc_proposal_share_shown(proposal, page) <
                MIN_SHOWN_BESIDE_RIVAL * sc_proposal_share_shown(later, page))
            return true;
    }
    return false;
}

static bool share_a_row(const ScProposal *one, const ScProposal *other)
{
    g_autoptr(ScJson) rows = read_rows(one);
    g_autoptr(ScJson) other_rows = read_rows(other);

    for (size_t i = 0; i < MIN(sc_rows_count(rows), ROWS_COMPARED); i++) {
        for (size_t j = 0; j < sc_rows_count(other_rows); j++) {
            if (sc_json_equal(sc_rows_at(rows, i), sc_rows_at(other_rows, j)))
                return true;
        }
    }
    return false;
}

bool sc_proposal_continues_list(const ScProposal *proposal, const GPtrArray *proposals,
                                ScAnswer *page)
{
    for (guint i = 0; i < proposals->len; i++) {
        const ScProposal *earlier = proposals->pdata[i];

        if (earlier->source->exchange->step < proposal->source->exchange->step &&
            are_rivals(earlier, proposal) && !share_a_row(earlier, proposal) &&
            !sc_proposal_was_replaced(earlier, proposals, page))
            return true;
    }
    return false;
}

/* Links do not count, because every link of a pager or a filter repeats the query. */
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

bool sc_proposal_lists_results(const ScProposal *proposal, char *const *terms)
{
    g_autoptr(ScJson) rows = proposal->candidate->is_record || !*terms ? NULL : read_rows(proposal);
    size_t compared = MIN(sc_rows_count(rows), ROWS_COMPARED);
    size_t showing = 0;

    for (size_t i = 0; i < compared; i++)
        showing += shows_term(sc_rows_at(rows, i), terms);
    return showing >= MIN_RESULTS && (double)showing >= MIN_RESULTS_SHOWING_TERM * (double)compared;
}

static bool markup_lists_results(const char *markup, const char *url, char *const *terms)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(markup, strlen(markup));
    g_autoptr(ScAnswer) answer = sc_answer_new_page(bytes, url);
    const ScDocument *document = sc_answer_document(answer, NULL);
    g_autoptr(GPtrArray) lists =
        document ? sc_suggest_page_rows(document, (const char *const *)terms, 1) : NULL;

    if (!lists || !lists->len)
        return false;

    g_autoptr(ScRecipe) recipe = sc_candidate_to_recipe(lists->pdata[0]);
    ScSource source = {.kind = SC_SOURCE_HTML, .answer = answer};
    ScProposal list = {.source = &source, .candidate = lists->pdata[0], .recipe = recipe};

    return sc_proposal_lists_results(&list, terms);
}

bool sc_proposal_wraps_results(const ScProposal *proposal, char *const *terms)
{
    if (proposal->source->kind != SC_SOURCE_JSON || !proposal->candidate->is_record)
        return false;

    g_autoptr(ScJson) record = read_rows(proposal);
    g_autoptr(GPtrArray) texts = sc_rows_texts(record);

    for (guint i = 0; i < texts->len; i++) {
        if (strstr(texts->pdata[i], "</") &&
            markup_lists_results(texts->pdata[i], proposal->source->exchange->request->url, terms))
            return true;
    }
    return false;
}

static bool is_first_row_of(const ScProposal *record, const ScProposal *list)
{
    if (!record->candidate->is_record || list->candidate->is_record ||
        list->source != record->source || sc_source_is_data(record->source) ||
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

bool sc_proposal_is_a_first_row(const ScProposal *record, const GPtrArray *proposals)
{
    for (guint i = 0; i < proposals->len; i++) {
        if (is_first_row_of(record, proposals->pdata[i]))
            return true;
    }
    return false;
}
