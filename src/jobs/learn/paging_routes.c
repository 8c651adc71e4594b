#include "learn/paging_routes.h"

#include "base/bytes.h"
#include "base/text.h"
#include "learn/captured.h"
#include "paging/control.h"
#include "paging/envelope.h"
#include "paging/offers.h"
#include "paging/onward.h"
#include "paging/position.h"
#include "paging/rows.h"
#include "template/entries.h"
#include "template/layers.h"
#include "template/match.h"
#include "transport/attempt.h"
#include "json/rows.h"

#define MAX_LATER_REQUESTS 2
#define MAX_CONTROLS 3
#define MAX_LEVELS_IN_FRAGMENT 3
#define GRID_ARGUMENT "Page$2" /* of the pagers of ASP.NET's Web Forms */

static void add_way(GPtrArray *ways, ScWay way)
{
    g_ptr_array_add(ways, g_memdup2(&way, sizeof way));
}

static size_t rows_in(const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(ScJson) rows = sc_extract_data(recipe, answer, NULL, NULL);

    return sc_rows_count(rows);
}

/* Finds what has to stand before a piece of HTML for the recipe to read rows in it. The piece may
 * bring some of the rows' containers itself. */
static bool fit_piece(const ScListPage *page, const char *piece, ScPaging *fitting)
{
    for (guint levels = 0; piece && strchr(piece, '<') && levels < MAX_LEVELS_IN_FRAGMENT;
         levels++) {
        g_autofree char *around = sc_markup_around_rows(page->op->recipe, page->answer, levels);
        g_autofree char *html =
            g_strconcat("<!doctype html>", around ? around : "", piece, "</body></html>", NULL);
        g_autoptr(GBytes) bytes = sc_bytes_from_text(html);
        g_autoptr(ScAnswer) answer = sc_answer_new_page(bytes, page->request->url);

        if (rows_in(page->op->recipe, answer)) {
            fitting->around = g_steal_pointer(&around);
            return true;
        }
    }
    return false;
}

/* Sets what makes the recipe read the answer. Returns false if nothing does. */
static bool fit_answer(const ScListPage *page, ScAnswer *answer, ScPaging *fitting)
{
    const ScRecipe *recipe = page->op->recipe;
    bool is_json = sc_answer_kind(answer) == SC_ANSWER_JSON;

    if (!recipe->html || recipe->html->within)
        return rows_in(recipe, answer) > 0;
    if (!is_json) {
        size_t length;
        const char *text = sc_bytes_data(sc_answer_text(answer), &length);
        g_autofree char *piece = g_strndup(text, length);

        return sc_text_find_ascii_case(piece, -1, "<body") ? rows_in(recipe, answer) > 0
                                                           : fit_piece(page, piece, fitting);
    }

    g_autoptr(ScRecipe) whole = sc_recipe_new();
    g_autoptr(ScJson) values = sc_envelope_values(whole, answer);

    for (size_t i = 0; i < sc_json_length(values) && !fitting->within; i++) {
        const char *place = sc_json_key_at(values, i);

        if (g_str_has_prefix(place, SC_AT_JSON) &&
            fit_piece(page, sc_json_string(sc_json_at(values, i)), fitting))
            fitting->within = g_strdup(place + strlen(SC_AT_JSON));
    }
    return fitting->within;
}

/* Learns the request as an operation of its own, whatever the user pinned. */
static ScReading *learn_request(ScTeaching *teaching, const ScExchange *exchange, guint run)
{
    ScMatch *pinned = g_steal_pointer(&teaching->plan->match);
    int requests[SC_MAX_RUNS] = {0};

    requests[run] = exchange->id;

    ScReading *reading = sc_reading_new(teaching, NULL, requests, NULL);

    teaching->plan->match = pinned;
    return reading;
}

/* A request that counts no further than the first page's is for another list, as a filter's is. */
static bool asks_for_same_page(const ScOperation *paged, const ScRequest *first,
                               const ScRequest *sent)
{
    for (guint i = 0; i < paged->slots->len; i++) {
        const ScSlot *slot = paged->slots->pdata[i];
        g_autofree char *before = sc_text_equal(slot->name, paged->paging->param)
                                      ? sc_layers_read_text(first, slot->at)
                                      : NULL;
        g_autofree char *after = before ? sc_layers_read_text(sent, slot->at) : NULL;

        if (before && sc_text_equal(before, after))
            return true;
    }
    return false;
}

static void add_later_request(GPtrArray *ways, const ScListPage *page, ScOperation *later,
                              const ScRequest *sent, const ScPaging *fitting)
{
    g_autoptr(GPtrArray) found = sc_ways_new();
    ScListPage other = *page;

    sc_recipe_free(later->recipe);
    later->recipe = sc_recipe_copy(page->op->recipe);
    other.op = later;
    other.request = NULL;
    sc_ways_add_seen(found, &other, sent);
    for (guint i = 0; i < found->len; i++) {
        const ScOperation *paged = ((const ScWay *)found->pdata[i])->op;

        if (asks_for_same_page(paged, page->request, sent))
            continue;

        ScOperation *joined = sc_operation_with_later(page->op, paged);

        joined->paging->within = g_strdup(fitting->within);
        joined->paging->around = g_strdup(fitting->around);
        add_way(ways, (ScWay){.op = joined});
    }
}

void sc_routes_add_later_requests(GPtrArray *ways, ScTeaching *teaching, const ScReading *reading,
                                  const ScListPage *page, guint run)
{
    const ScCapture *capture = teaching->captures[run];
    int tried = 0;

    for (int id = reading->learned->requests[run]->id + 1;
         sc_capture_find(capture, id) && tried < MAX_LATER_REQUESTS; id++) {
        const ScExchange *exchange = sc_capture_find(capture, id);
        bool may_be_page = exchange->step >= 0 && exchange->kind <= SC_RESOURCE_FETCH &&
                           !exchange->background && !exchange->redirected_from &&
                           sc_url_same_site(exchange->request->url, page->request->url);
        g_autoptr(ScAnswer) answer = may_be_page ? sc_capture_answer(capture, exchange) : NULL;
        g_autoptr(ScPaging) fitting = sc_paging_new();

        if (!answer || !fit_answer(page, answer, fitting))
            continue;

        g_autoptr(ScReading) later = learn_request(teaching, exchange, run);

        tried++;
        if (!later || later->learned->requests[run] != exchange)
            continue;
        sc_teaching_offer_credentials(teaching, later);
        add_later_request(ways, page, later->learned->operation, exchange->request, fitting);
    }
}

/* Returns whether the posted fields are those of working the control, and sets `*sets` to the ones
 * that took its script's values. */
static bool was_worked(const ScNode *control, const GPtrArray *posted, char ***sets)
{
    g_auto(GStrv) values = sc_control_script_values(control);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    const char *name = sc_node_attribute(control, "name");

    if (name && sc_control_kind(control) == SC_CONTROL_BUTTON) {
        g_autofree char *choice = sc_control_choice(control);

        return sc_entries_find(posted, name, choice);
    }
    for (char **value = values; *value && **value; value++) {
        guint at = 0;

        while (at < posted->len &&
               !g_str_equal(((const ScEntry *)posted->pdata[at])->value->str, *value))
            at++;
        if (at == posted->len)
            return false;
        g_strv_builder_add(names, ((const ScEntry *)posted->pdata[at])->name);
    }
    if (!values[0] || !*values[0])
        return false;
    *sets = g_strv_builder_end(names);
    return true;
}

static bool was_posted(const ScNode *control, const ScListPage *page, const ScCapture *capture,
                       char ***sets)
{
    for (int id = 1; capture && sc_capture_find(capture, id); id++) {
        const ScExchange *exchange = sc_capture_find(capture, id);
        g_autoptr(GPtrArray) posted = exchange->stopped || exchange->step < 0 ||
                                              exchange->request == page->request ||
                                              !exchange->request->body
                                          ? NULL
                                          : sc_entries_read(exchange->request);

        if (posted && was_worked(control, posted, sets))
            return true;
    }
    return false;
}

static bool may_work(const ScPagerOffer *offer, const ScListPage *page, const ScDocument *document,
                     ScPaging *paging)
{
    g_auto(GStrv) values = sc_control_script_values(offer->node);

    if (g_strv_length(values) == 2 && g_str_equal(values[1], GRID_ARGUMENT)) {
        paging->sets = g_strsplit("__EVENTTARGET __EVENTARGUMENT", " ", -1);
        return true;
    }

    g_autoptr(ScRequest) request =
        offer->may_be_worked ? sc_control_request(document, offer->node, NULL) : NULL;

    /* The numbers under the results of a search that is itself posted to that address. */
    return request && (!request->body || (strstr(offer->selector, "{page}") &&
                                          sc_requests_are_siblings(request, page->request)));
}

void sc_routes_add_controls(GPtrArray *ways, const ScListPage *page, const ScCapture *capture)
{
    g_autoptr(GPtrArray) offers = sc_offers_find(page, page->answer);
    guint most = ways->len + MAX_CONTROLS;

    for (guint i = 0;
         i < offers->len && ways->len < most && sc_answer_kind(page->answer) == SC_ANSWER_HTML;
         i++) {
        const ScPagerOffer *offer = offers->pdata[i];
        g_autoptr(ScPaging) paging = sc_paging_new();

        if (!offer->selector ||
            !(was_posted(offer->node, page, capture, &paging->sets) ||
              may_work(offer, page, sc_answer_document(page->answer, NULL), paging)))
            continue;
        paging->kind = SC_PAGING_CONTROL;
        paging->next = g_strdup(offer->selector);
        add_way(ways,
                (ScWay){.op = sc_operation_with_paging(page->op, g_steal_pointer(&paging), "page"),
                        .is_marked = offer->is_marked});
    }
}

static ScOperation *with_step(const ScOperation *op, ScStep *step)
{
    ScPaging *paging = sc_paging_new();

    paging->kind = SC_PAGING_STEP;
    paging->step = step;
    return sc_operation_with_paging(op, paging, "page");
}

static bool was_sent_again(const ScListPage *page, const ScCapture *capture, const ScExchange *own)
{
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];

        if (exchange != own && exchange->step != own->step &&
            sc_match_request(page->op->match, exchange->request))
            return true;
    }
    return false;
}

/* A step that follows typing submits it, and one that the operation's request waited for opens the
 * list. Any other may have turned a page, if it changed the rows. */
static const ScStep *turning_step(const ScListPage *page, const ScCapture *capture,
                                  const ScExchange *own, ScAnswer *drawn)
{
    const GPtrArray *steps = page->op->trigger->steps;
    const ScStep *last = steps->len ? steps->pdata[steps->len - 1] : NULL;
    const ScRecipe *recipe = page->op->recipe;

    if (!last || (last->action != SC_STEP_CLICK && last->action != SC_STEP_PRESS) ||
        (last->selector && strchr(last->selector, '{')) ||
        (steps->len > 1 && ((const ScStep *)steps->pdata[steps->len - 2])->action == SC_STEP_FILL))
        return NULL;
    if (recipe->rendered)
        return last;
    if (!recipe->html)
        return page->op->min_tier == SC_TIER_TRIGGER && was_sent_again(page, capture, own) ? last
                                                                                           : NULL;
    return own->step < 0 && drawn && rows_in(recipe, drawn) > page->rows ? last : NULL;
}

void sc_routes_add_steps(GPtrArray *ways, const ScListPage *page, const ScCapture *capture,
                         const ScExchange *own)
{
    g_autoptr(ScAnswer) drawn = sc_capture_drawn_page(capture);
    const ScStep *last = turning_step(page, capture, own, drawn);

    if (last) {
        ScOperation *op = with_step(page->op, sc_step_copy(last));

        g_ptr_array_set_size(op->trigger->steps, (int)op->trigger->steps->len - 1);
        add_way(ways, (ScWay){.op = op});
    }

    g_autoptr(GPtrArray) offers =
        drawn && page->op->recipe->html ? sc_offers_find(page, drawn) : g_ptr_array_new();
    const ScPagerOffer *offer = offers->len ? offers->pdata[0] : NULL;

    /* An ordinary link has been tried already, unless only a browser can read its page. */
    if (!offer || !offer->may_be_worked || !offer->selector ||
        (offer->attribute && !page->op->recipe->rendered))
        return;

    ScStep *click = sc_step_new();

    click->action = SC_STEP_CLICK;
    click->selector = g_strdup(offer->selector);
    add_way(ways, (ScWay){.op = with_step(page->op, click), .is_marked = true});
}
