#include "learn/paging_trial.h"

#include "base/text.h"
#include "html/document.h"
#include "paging/envelope.h"
#include "paging/rows.h"
#include "spec/params.h"
#include "spec/site.h"
#include "template/fill.h"
#include "template/layers.h"
#include "template/slots.h"
#include "json/rows.h"

#define PAGES_WALKED 4
#define PAGES_WALKED_IN_BROWSER 3
#define FAR_PAGE 12 /* past the end of many lists, and short of any site's limit on deep pages */
#define MAX_TOTALS_TRIED 2
#define PINNED_SHARE 3 /* one row in this many may stand on every page */
#define SERVER_ERROR_STATUS 500

typedef struct {
    ScTrial *trial; /* NULL for the captured page */
    ScAnswer *answer;
    ScJson *arguments;
    ScExtraction *extraction; /* with no filter by an argument; NULL if there are no rows */
    GArray *marks;
    ScCursor *cursor;
    size_t rows;
} Page;

typedef struct {
    ScPagingTrial *trial;
    ScWay *way;
    ScOperation *op;
    GPtrArray *pages; /* of Page, from the first, each with new rows */
    bool has_ended;
} Walk;

static void page_free(Page *page)
{
    if (!page)
        return;
    sc_cursor_free(page->cursor);
    g_array_unref(page->marks);
    sc_extraction_free(page->extraction);
    sc_json_unref(page->arguments);
    sc_trial_free(page->trial);
    g_free(page);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

static Page *read_page(const ScOperation *op, ScAnswer *answer, const ScJson *arguments)
{
    Page *page = g_new0(Page, 1);

    page->answer = answer;
    page->arguments = sc_json_copy(arguments);
    if (answer && sc_answer_response(answer)->status < SC_FIRST_ERROR_STATUS)
        page->extraction = sc_extract(op->recipe, answer, NULL, NULL);
    if (page->extraction && !sc_rows_count(page->extraction->data))
        g_clear_pointer(&page->extraction, sc_extraction_free);
    page->marks =
        sc_page_row_marks(op->recipe, answer, page->extraction ? page->extraction->data : NULL);
    page->rows = page->extraction ? page->extraction->rows_answered : 0;
    if (page->extraction && arguments)
        page->cursor = sc_cursor_read(op, answer, arguments, page->extraction, NULL);
    return page;
}

/* Returns NULL if no answer came, or one that says nothing about the list. */
static Page *fetch(const Walk *walk, const ScJson *value)
{
    g_autoptr(ScJson) arguments = sc_page_arguments(walk->op, walk->trial->page.arguments, value);
    g_autoptr(ScTrial) trial = walk->trial->requests_left-- > 0
                                   ? sc_trial_run_renewing(walk->trial->client, walk->op, arguments,
                                                           walk->trial->page.arguments, NULL)
                                   : NULL;

    if (!trial || (sc_verdict_is_obstacle(trial->verdict) &&
                   sc_answer_response(trial->answer)->status != SERVER_ERROR_STATUS))
        return NULL;

    Page *page = read_page(walk->op, trial->answer, trial->arguments);

    page->trial = g_steal_pointer(&trial);
    return page;
}

static const Page *page_at(const Walk *walk, guint index)
{
    return walk->pages->pdata[index];
}

/* For counted pages, from 0. */
static Page *fetch_index(const Walk *walk, gint64 index)
{
    const ScPaging *paging = walk->op->paging;
    gint64 stride = paging->kind == SC_PAGING_OFFSET ? paging->size : MAX(paging->stride, 1);
    g_autoptr(ScJson) value = sc_json_new_integer(sc_paging_first(walk->op) + index * stride);

    return fetch(walk, value);
}

static bool is_alike(const Page *page, const Page *other)
{
    return 2 * sc_marks_shared(page->marks, other->marks) >
           MAX(page->marks->len, other->marks->len);
}

static bool adds_nothing(const Page *page, const Page *other)
{
    return sc_marks_shared(page->marks, other->marks) == page->marks->len;
}

static bool overlaps(const Walk *walk, const Page *page, const Page *other)
{
    guint shared = sc_marks_shared(other->marks, page->marks);
    bool has_grown = walk->op->paging->kind == SC_PAGING_STEP && shared == other->marks->len;

    return shared > other->marks->len / PINNED_SHARE && !has_grown;
}

static bool is_served(const Page *page, ScAnswer *served)
{
    const ScDocument *document = served ? sc_answer_document(served, NULL) : NULL;
    const ScNode *root = document ? sc_document_visible(document) : NULL;

    if (!page->rows)
        return false;

    size_t count = sc_rows_count(page->extraction->data), found = 0;

    for (size_t i = 0; root && i < count; i++) {
        g_autoptr(GPtrArray) texts = sc_rows_texts(sc_rows_at(page->extraction->data, i));
        guint shown = 0;

        for (guint k = 0; k < texts->len; k++)
            shown +=
                sc_text_find(sc_node_text_data(root), root->text_length, texts->pdata[k]) != NULL;
        found += 2 * shown > texts->len;
    }
    return found == count;
}

/* Compares the request for the first page with the operation's as it was learned. `*was_later` is
 * set if that had another value for the page. */
static bool asks_as_captured(const Walk *walk, const ScJson *arguments, bool *was_later)
{
    const ScListPage *page = &walk->trial->page;
    g_autoptr(ScFilled) own = sc_template_fill(
        walk->op, &(ScValues){.arguments = arguments, .seed = "", .dry = true}, NULL);
    g_autoptr(ScFilled) old = sc_template_fill(
        page->op, &(ScValues){.arguments = page->arguments, .seed = "", .dry = true}, NULL);

    *was_later = walk->op->trigger->steps->len < page->op->trigger->steps->len;
    if (!own || !old)
        return false;
    for (guint i = 0; i < walk->op->slots->len; i++) {
        const ScSlot *slot = walk->op->slots->pdata[i];
        g_autofree char *before = sc_layers_read_text(old->request, slot->at);
        g_autofree char *now = sc_layers_read_text(own->request, slot->at);

        if (sc_slot_sends_param(slot, walk->op->paging->param) && before && *before &&
            !sc_text_equal(before, now))
            *was_later = !sc_place_in_path(slot->at) || strpbrk(before, G_CSET_DIGITS);
    }
    return !*was_later && g_str_equal(own->request->url, old->request->url) &&
           (!own->request->body ||
            (old->request->body && g_bytes_equal(own->request->body, old->request->body)));
}

/* Where the site has only shown a later number, it may count from 0. It takes `first`. */
static Page *look_before(const Walk *walk, Page *first)
{
    g_autoptr(ScJson) zero = sc_json_new_integer(0);
    g_autoptr(Page) before = fetch(walk, zero);
    ScParam *param = sc_operation_find_param(walk->op, walk->op->paging->param);

    if (!before || before->rows < first->rows || overlaps(walk, before, first) ||
        !param->default_value)
        return first;
    sc_json_unref(param->default_value);
    param->default_value = sc_param_coerce(param, zero, NULL);
    page_free(first);
    return g_steal_pointer(&before);
}

static bool may_count_from_zero(const Walk *walk, const Page *first)
{
    g_autoptr(ScJson) zero = sc_json_new_integer(0);

    return walk->op->paging->kind == SC_PAGING_NUMBERED && sc_paging_first(walk->op) == 1 &&
           first->rows &&
           (walk->way->guesses_first ||
            sc_page_links_to(walk->op, first->answer, first->arguments, zero));
}

static Page *first_page(const Walk *walk, const Page *captured)
{
    g_autoptr(ScJson) unbound = sc_page_arguments(walk->op, walk->trial->page.arguments, NULL);
    g_autoptr(ScJson) arguments = sc_params_bind(walk->op->params, unbound, NULL);
    bool was_later = false;

    if (!arguments)
        return NULL;

    g_autoptr(Page) page = asks_as_captured(walk, arguments, &was_later)
                               ? read_page(walk->op, captured->answer, arguments)
                               : fetch(walk, NULL);

    if (!page || (page->trial && (!page->rows || (!was_later && !is_alike(page, captured)))) ||
        (walk->way->needs_page && !is_served(page, walk->trial->served)))
        return NULL;
    return may_count_from_zero(walk, page) ? look_before(walk, g_steal_pointer(&page))
                                           : g_steal_pointer(&page);
}

/* Returns how the page ends the list, or SC_END_UNKNOWN if it has new rows. */
static ScListEnd end_of(const Walk *walk, const Page *page, const Page *last)
{
    if (sc_answer_response(page->answer)->status >= SC_FIRST_ERROR_STATUS)
        return SC_END_STATUS;
    if (!page->rows)
        return SC_END_EMPTY;
    if (sc_page_went_elsewhere(walk->op, page->answer, page->arguments) &&
        !sc_page_went_elsewhere(walk->op, last->answer, last->arguments) &&
        (walk->pages->len > 1 || !last->cursor || last->cursor->more != SC_MORE_YES))
        return SC_END_REPEAT;
    if (adds_nothing(page, page_at(walk, 0)) && page->rows == page_at(walk, 0)->rows)
        return SC_END_REPEAT;
    return adds_nothing(page, last) ? SC_END_REPEAT : SC_END_UNKNOWN;
}

static void record_end(const Walk *walk, const Page *page, ScListEnd end)
{
    walk->op->paging->end = end;
    walk->op->paging->end_status =
        end == SC_END_STATUS ? sc_answer_response(page->answer)->status : 0;
}

/* Returns false if the way gives rows that no following page would have. */
static bool walk_on(Walk *walk)
{
    const ScPaging *paging = walk->op->paging;

    while (walk->pages->len <
           (paging->kind == SC_PAGING_STEP ? PAGES_WALKED_IN_BROWSER : PAGES_WALKED)) {
        const Page *last = page_at(walk, walk->pages->len - 1);

        walk->has_ended = !last->cursor || !last->cursor->next ||
                          (paging->kind == SC_PAGING_CONTROL && last->cursor->more == SC_MORE_NO);
        if (walk->has_ended)
            return true;

        g_autoptr(Page) page = fetch(walk, last->cursor->next);

        if (!page)
            return walk->pages->len > 1;
        if (page->rows < last->rows && page->rows && adds_nothing(page, last))
            return false;
        record_end(walk, page, end_of(walk, page, last));
        walk->has_ended = paging->end != SC_END_UNKNOWN;
        if (walk->has_ended)
            return true;
        if (overlaps(walk, page, last))
            return false;
        g_ptr_array_add(walk->pages, g_steal_pointer(&page));
    }
    return true;
}

/* Whether all the page's rows have one member that is the page's number, as under ?author=2. */
static bool rows_echo_number(const Walk *walk, const Page *page)
{
    g_autoptr(ScJson) rows = sc_page_raw_rows(walk->op->recipe, page->answer);
    const ScJson *first = sc_json_at(rows, 0);
    gint64 number = sc_page_number(walk->op, page->arguments);

    for (size_t k = 0; sc_json_key_at(first, k); k++) {
        size_t count = 0;

        while (sc_envelope_count(sc_json_get(sc_json_at(rows, count), sc_json_key_at(first, k))) ==
               number)
            count++;
        if (count == sc_json_length(rows))
            return true;
    }
    return false;
}

static bool has_equal_pages(const Walk *walk)
{
    for (guint i = 1; i < walk->pages->len; i++) {
        size_t rows = page_at(walk, i)->rows, full = page_at(walk, 0)->rows;

        if (rows > full || (rows < full && i + 1 < walk->pages->len))
            return false;
    }
    return true;
}

/* A filter or a sort gives other rows too. What nothing marks as a pager has to behave like one. */
static bool behaves_like_pager(const Walk *walk, const Page *captured)
{
    const ScPaging *paging = walk->op->paging;

    /* "Next" may be the next month, and calls must not start in January for that. */
    if (walk->way->is_marked)
        return !sc_paging_counts(paging) || is_alike(page_at(walk, 0), captured) ||
               has_equal_pages(walk);
    if (paging->kind == SC_PAGING_STEP)
        return walk->pages->len > 2 || (adds_nothing(captured, page_at(walk, 0)) &&
                                        adds_nothing(captured, page_at(walk, 1)));
    if (!sc_paging_counts(paging))
        return paging->kind != SC_PAGING_LINK || has_equal_pages(walk);
    return has_equal_pages(walk) &&
           !(rows_echo_number(walk, page_at(walk, 0)) && rows_echo_number(walk, page_at(walk, 1)));
}

static bool reaches(const Walk *walk, ScAnswer *answer)
{
    g_autoptr(Page) wanted = answer ? read_page(walk->op, answer, NULL) : NULL;

    for (guint i = 1; wanted && i < walk->pages->len; i++) {
        if (is_alike(page_at(walk, i), wanted))
            return true;
    }
    return !wanted;
}

static ScJson *value_at(const Walk *walk, const char *place, const Page *page)
{
    return sc_envelope_read(place, walk->op->recipe, page->answer);
}

static gint64 count_at(const Walk *walk, const char *place, const Page *page)
{
    g_autoptr(ScJson) value = value_at(walk, place, page);

    return sc_envelope_count(value);
}

/* A total is the same on each page. For the other example it is no less than that one's rows, and
 * no more if they do not fill a page. */
static bool may_be_total(const Walk *walk, const char *place, gint64 rows)
{
    gint64 total = count_at(walk, place, page_at(walk, 0));
    bool is_text = g_str_has_prefix(place, SC_AT_TEXT);

    if (total < rows ||
        (count_at(walk, place, page_at(walk, 1)) != total && !(walk->op->paging->later && is_text)))
        return false;

    g_autoptr(Page) other =
        walk->trial->other ? read_page(walk->op, walk->trial->other, NULL) : NULL;
    gint64 others = other && other->rows ? count_at(walk, place, other) : -1;

    if (others < 0)
        return true;
    return other->rows < page_at(walk, 0)->rows
               ? others == (gint64)other->rows
               : others >= (gint64)other->rows && !(is_text && others == total);
}

/* Asks for the page on which a list of that length ends, and for the one after. */
static bool ends_at(const Walk *walk, gint64 total, Page **last)
{
    gint64 size = walk->op->paging->size, index = (total - 1) / size;
    g_autoptr(Page) page = fetch_index(walk, index);
    g_autoptr(Page) after =
        page && (gint64)page->rows == total - index * size ? fetch_index(walk, index + 1) : NULL;

    if (!after || !end_of(walk, after, page))
        return false;
    record_end(walk, after, end_of(walk, after, page));
    *last = g_steal_pointer(&page);
    return true;
}

static bool can_jump(const Walk *walk)
{
    return walk->op->paging->size && walk->op->paging->kind <= SC_PAGING_OFFSET;
}

/* Customary names are tried first. Returns the last page if it was fetched here. */
static Page *learn_total(const Walk *walk, const ScJson *values)
{
    ScPaging *paging = walk->op->paging;
    size_t count = sc_json_length(values);
    gint64 rows = 0;
    int tried = 0;
    Page *last = NULL;

    for (guint i = 0; i < walk->pages->len; i++)
        rows += (gint64)page_at(walk, i)->rows;
    for (size_t i = 0; i < 2 * count && !paging->total; i++) {
        const char *place = sc_json_key_at(values, i % count);
        gint64 total = sc_envelope_count(sc_json_at(values, i % count));

        if (sc_key_names_total(sc_envelope_key(place)) != (i < count) || total < rows ||
            !may_be_total(walk, place, rows))
            continue;
        if (walk->has_ended
                ? total == rows
                : can_jump(walk) && tried++ < MAX_TOTALS_TRIED && ends_at(walk, total, &last))
            paging->total = g_strdup(place);
    }
    return last;
}

static void learn_far_end(const Walk *walk)
{
    g_autoptr(Page) far = fetch_index(walk, FAR_PAGE);
    bool is_short = far && far->rows && far->rows < page_at(walk, 0)->rows;
    g_autoptr(Page) further = is_short ? fetch_index(walk, FAR_PAGE + 1) : NULL;

    if (far)
        record_end(walk, further ? further : far,
                   further ? end_of(walk, further, far)
                           : end_of(walk, far, page_at(walk, walk->pages->len - 1)));
}

static bool signals_more(const Walk *walk, const char *place, const Page *page)
{
    const ScJson *next = page->cursor ? page->cursor->next : NULL;

    if (g_str_equal(place, SC_AT_LINKS))
        return next && sc_page_links_to(walk->op, page->answer, page->arguments, next);

    g_autoptr(ScJson) value = value_at(walk, place, page);

    return sc_json_is_true(value) ||
           (next && sc_text_equal(sc_json_scalar_text(value), sc_json_scalar_text(next)));
}

/* A sign shows on each page that has another after it, and is gone or changed on the last. */
static bool is_sign(const Walk *walk, const char *place, const Page *last)
{
    g_autoptr(ScJson) first =
        g_str_equal(place, SC_AT_LINKS) ? NULL : value_at(walk, place, page_at(walk, 0));
    g_autoptr(ScJson) final = first && last ? value_at(walk, place, last) : NULL;

    for (guint i = 0; i + 1 < walk->pages->len; i++) {
        if (!signals_more(walk, place, page_at(walk, i)))
            return false;
    }
    if (!last)
        return !sc_json_is_true(first);
    return !signals_more(walk, place, last) && !(final && sc_json_equal(first, final));
}

static void learn_sign(const Walk *walk, const ScJson *values, const Page *last)
{
    ScPaging *paging = walk->op->paging;

    if (paging->kind <= SC_PAGING_OFFSET && is_sign(walk, SC_AT_LINKS, last))
        paging->more = g_strdup(SC_AT_LINKS);
    for (size_t i = 0; i < sc_json_length(values) && !paging->more; i++) {
        const char *place = sc_json_key_at(values, i);
        bool fits = sc_json_is_true(sc_json_at(values, i)) || paging->kind <= SC_PAGING_OFFSET;

        if (fits && !g_str_has_prefix(place, SC_AT_TEXT) && is_sign(walk, place, last))
            paging->more = g_strdup(place);
    }
}

static void learn_ending(const Walk *walk)
{
    ScPaging *paging = walk->op->paging;
    g_autoptr(ScJson) values = sc_envelope_values(walk->op->recipe, page_at(walk, 0)->answer);

    if (has_equal_pages(walk))
        paging->size = (gint64)page_at(walk, 0)->rows;
    sc_envelope_add_numbers(values, walk->op->recipe, page_at(walk, 0)->answer,
                            walk->trial->page.arguments);

    g_autoptr(Page) last = learn_total(walk, values);

    if (!walk->has_ended && !paging->end && can_jump(walk))
        learn_far_end(walk);
    learn_sign(walk, values, walk->has_ended ? page_at(walk, walk->pages->len - 1) : last);
}

ScPagesFinding sc_paging_trial_run(ScPagingTrial *trial, ScWay *way)
{
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func((GDestroyNotify)page_free);
    Walk walk = {trial, way, way->op, pages, false};
    g_autoptr(Page) captured = read_page(way->op, trial->page.answer, NULL);
    Page *first = first_page(&walk, captured);

    if (!first)
        return SC_PAGES_BROKEN;
    g_ptr_array_add(pages, first);
    if (!walk_on(&walk))
        return SC_PAGES_BROKEN;
    if (pages->len == 1) {
        bool is_promised = (first->cursor && first->cursor->more == SC_MORE_YES) ||
                           sc_answer_has_more(way->op, first->answer, first->rows);

        return is_promised && first->cursor && first->cursor->next ? SC_PAGES_BROKEN
                                                                   : SC_PAGES_UNTESTED;
    }
    if (!behaves_like_pager(&walk, captured) || !reaches(&walk, trial->must_reach))
        return SC_PAGES_BROKEN;

    trial->requests_left += 2 * MAX_TOTALS_TRIED + 2;
    learn_ending(&walk);
    if (!is_alike(first, captured))
        trial->first_rows = sc_extract_data(way->op->recipe, first->answer, first->arguments, NULL);
    return SC_PAGES_FOLLOW;
}
