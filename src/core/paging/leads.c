/* The ways of paging that follow from a request for another page: one that the site's page sent,
 * or one that its answer offers. */
#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "extract/pick.h"
#include "html/field.h"
#include "paging/control.h"
#include "paging/envelope.h"
#include "paging/more.h"
#include "paging/offers.h"
#include "paging/onward.h"
#include "paging/position.h"
#include "paging/rows.h"
#include "paging/ways.h"
#include "selector/css.h"
#include "template/layers.h"
#include "template/rpc.h"
#include "json/path.h"
#include "json/rows.h"

#define MAX_UNMARKED_CURSORS 3

/* What is known of a request for another page. */
typedef struct {
    const ScRequest *request;
    bool was_sent;    /* by the site's own page, and so is more than a link */
    bool is_marked;   /* as leading to the next page */
    ScPaging *source; /* the rule that reads its address in the answer; or NULL */
} Lead;

static void add_numbers(GPtrArray *ways, const ScListPage *page, const Lead *lead,
                        ScPagePlace place, const char *earlier, const char *text)
{
    size_t start, length;
    gint64 from;

    sc_locate_number(earlier, text, &start, &length, &from);

    gint64 to = sc_page_count_in(text + start, (gssize)length);
    g_autofree char *before = g_strndup(text, start);
    bool is_sure = lead->was_sent || lead->is_marked;

    place.before = before;
    place.after = text + start + length;
    if (from < 0)
        sc_ways_add_counting_to(ways, page, place, to, (ScWay){0},
                                is_sure && length == strlen(text));
    else if (is_sure || (from <= 1 && (to - from == 1 || to - from == (gint64)page->rows)))
        sc_ways_add_counting(ways, page, place, from, to, (ScWay){0});
}

static void add_cursors_in_envelope(GPtrArray *ways, const ScListPage *page, ScPagePlace place,
                                    const char *text)
{
    const ScResponse *response = sc_answer_response(page->answer);
    g_autoptr(ScJson) values = sc_envelope_values(page->op->recipe, page->answer);
    g_autofree char *link = sc_link_header_next(response);
    g_autoptr(ScPaging) by_header = sc_paging_rule_new(SC_PAGING_HEADER, NULL);

    if (sc_address_has(response->url, link, place.at, text))
        sc_ways_add(ways, page, by_header, place, (ScWay){0});
    for (size_t i = 0; i < sc_json_length(values); i++) {
        const char *value = sc_json_scalar_text(sc_json_at(values, i));
        g_autoptr(ScPaging) rule = sc_paging_rule_at(sc_json_key_at(values, i));

        if (sc_text_equal(value, text) || sc_address_has(response->url, value, place.at, text))
            sc_ways_add(ways, page, rule, place, (ScWay){0});
    }
}

static void add_cursors_in_last_row(GPtrArray *ways, const ScListPage *page, ScPagePlace place,
                                    const char *text)
{
    g_autoptr(ScJson) rows = sc_page_raw_rows(page->op->recipe, page->answer);
    const ScJson *row = sc_rows_count(rows) ? sc_rows_at(rows, sc_rows_count(rows) - 1) : NULL;

    for (size_t i = 0; sc_json_key_at(row, i); i++) {
        g_autoptr(GString) path = g_string_new(NULL);

        sc_path_append_key(path, sc_json_key_at(row, i));

        g_autoptr(ScPaging) rule = sc_paging_rule_new(SC_PAGING_ROW, path->str);

        if (sc_text_equal(sc_json_scalar_text(sc_json_at(row, i)), text))
            sc_ways_add(ways, page, rule, place, (ScWay){0});
    }
}

static void add_cursors_in_markup(GPtrArray *ways, const ScListPage *page, ScPagePlace place,
                                  const char *text)
{
    const ScHtmlRecipe *html = page->op->recipe->html;
    const ScDocument *document = html ? sc_answer_page(page->answer, html, NULL) : NULL;
    const ScNode *root = document ? sc_document_visible(document) : NULL;

    for (const ScNode *node = root; root && node < sc_node_end(root); node++) {
        for (const ScAttribute *attribute = node->attributes;
             sc_node_is_element(node) && attribute->name; attribute++) {
            if (!g_str_equal(attribute->value, text) &&
                !sc_address_has(sc_answer_response(page->answer)->url, attribute->value, place.at,
                                text))
                continue;

            g_autofree char *css = sc_offer_selector(node, text);
            g_autofree char *spec = css ? sc_css_field_spec(css, attribute->name) : NULL;
            g_autoptr(ScPaging) rule = sc_paging_rule_new(SC_PAGING_LINK, spec);

            if (spec)
                sc_ways_add(ways, page, rule, place, (ScWay){0});
        }
    }
}

static void add_cursors(GPtrArray *ways, const ScListPage *page, const Lead *lead,
                        ScPagePlace place, const char *text)
{
    bool may_hold_cursor = !sc_place_in_path(place.at) || page->asked;

    if (lead->source && may_hold_cursor &&
        (lead->is_marked || strlen(text) >= SC_MIN_CURSOR_BYTES)) {
        size_t start, length;
        gint64 from;

        sc_locate_number(NULL, text, &start, &length, &from);

        g_autofree char *before = g_strndup(text, start);

        place.before = sc_place_in_path(place.at) ? before : NULL;
        place.after = text + start + length;
        sc_ways_add(ways, page, lead->source, place, (ScWay){0});
    } else if (lead->was_sent) {
        add_cursors_in_envelope(ways, page, place, text);
        add_cursors_in_last_row(ways, page, place, text);
        add_cursors_in_markup(ways, page, place, text);
        if (page->asked && !sc_paging_counts(page->asked))
            sc_ways_add(ways, page, page->asked, place, (ScWay){0});
    }
}

static bool is_plain_count(const ScListPage *page, const char *earlier, const char *text)
{
    gint64 from = earlier && *earlier ? sc_page_count_in(earlier, -1) : 0,
           to = sc_page_count_in(text, -1);

    return from >= 0 && to > from && (to - from <= 2 || to - from == (gint64)page->rows);
}

/* A total or a count of pages may equal a page's number by chance, and pass for a cursor. And a
 * cursor may hold a number that counts by chance. So plain counts go first, and other numbers last.
 */
static void add_changes(GPtrArray *ways, const ScListPage *page, const Lead *lead,
                        const GPtrArray *changed, bool copies_model)
{
    enum {
        PLAIN_COUNTS,
        CURSORS,
        OTHER_COUNTS
    };
    bool may_count = !page->asked || sc_paging_counts(page->asked);

    for (int turn = PLAIN_COUNTS; turn <= OTHER_COUNTS; turn++) {
        for (guint i = 0; i < changed->len; i++) {
            const ScLeaf *leaf = changed->pdata[i];
            g_autofree char *earlier =
                page->request ? sc_layers_read_text(page->request, leaf->at) : NULL;
            ScPagePlace place = {.at = leaf->at,
                                 .model = lead->request,
                                 .copies_model = copies_model,
                                 .is_sure = lead->is_marked};

            /* Beside other values, a link's word is a mode or a command. */
            if (!lead->was_sent && changed->len > 1 && sc_is_plain_word(leaf->text))
                continue;
            if (turn == CURSORS &&
                (!sc_place_in_path(leaf->at) || strpbrk(leaf->text, G_CSET_DIGITS)))
                add_cursors(ways, page, lead, place, leaf->text);
            else if (may_count &&
                     turn ==
                         (is_plain_count(page, earlier, leaf->text) ? PLAIN_COUNTS : OTHER_COUNTS))
                add_numbers(ways, page, lead, place, earlier, leaf->text);
        }
    }
}

static void add_lead(GPtrArray *ways, const ScListPage *page, const Lead *lead)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(lead->request);
    g_autoptr(GPtrArray) changed = sc_page_changed_leaves(page, leaves);

    add_changes(ways, page, lead, changed, false);
    /* The request may spell out a page's size, and need it. */
    if (changed->len > 1 && page->request && (lead->was_sent || lead->is_marked))
        add_changes(ways, page, lead, changed, true);
}

void sc_ways_add_seen(GPtrArray *ways, const ScListPage *page, const ScRequest *next)
{
    add_lead(ways, page, &(Lead){.request = next, .was_sent = true});
}

/* A link may spell out defaults that the page's address lacks. Only its offset is taken from it, so
 * no word that may be a command is sent. */
static void add_offsets(GPtrArray *ways, const ScListPage *page, const ScRequest *next)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(next);
    g_autoptr(GPtrArray) changed = sc_page_changed_leaves(page, leaves);

    for (guint i = 0; changed->len > 1 && i < changed->len; i++) {
        const ScLeaf *leaf = changed->pdata[i];
        g_autoptr(ScRequest) alone = sc_request_new("GET", page->request->url);

        if (sc_page_count_in(leaf->text, -1) == (gint64)page->rows && !sc_place_in_path(leaf->at) &&
            sc_layers_replace_text(alone, leaf->at, leaf->text, NULL) &&
            sc_request_leads_on(page, alone, SC_CUE_NONE))
            add_lead(ways, page, &(Lead){.request = alone});
    }
}

/* Takes the rule that reads the address. */
static void add_address(GPtrArray *ways, const ScListPage *page, const char *address,
                        ScPaging *rule, bool is_marked)
{
    g_autoptr(ScPaging) source = rule;
    g_autofree char *url =
        address ? sc_url_resolve(sc_answer_response(page->answer)->url, address) : NULL;

    if (!url || !sc_url_same_site(url, page->request->url))
        return;
    url[strcspn(url, "#")] = '\0';

    g_autoptr(ScRequest) next = sc_request_new("GET", url);

    if (!sc_request_is_read(next))
        return;
    if (is_marked || sc_request_leads_on(page, next, SC_CUE_NONE))
        add_lead(ways, page, &(Lead){.request = next, .is_marked = is_marked, .source = source});
    else if (sc_requests_are_siblings(page->request, next))
        add_offsets(ways, page, next);
}

static void add_asked_address(GPtrArray *ways, const ScListPage *page)
{
    const ScPaging *asked = page->asked;
    const ScDocument *document =
        asked->kind == SC_PAGING_LINK ? sc_answer_document(page->answer, NULL) : NULL;
    g_autoptr(ScHtmlField) field = document ? sc_html_field_parse(asked->next, NULL) : NULL;
    g_autofree char *link = field ? sc_html_field_read(field, sc_document_visible(document)) : NULL;
    g_autofree char *path = asked->kind == SC_PAGING_PATH ? sc_pick_entry_path(asked->next) : NULL;
    g_autoptr(ScJson) root = path ? sc_extract_root(page->op->recipe, page->answer, NULL) : NULL;
    g_autoptr(ScJson) value = root ? sc_path_lookup(path, root) : NULL;
    const char *address = link ? link : sc_json_string(value);

    if (address && sc_regex_occurs(SC_ADDRESS_PATTERN, address, -1))
        add_address(ways, page, address, sc_paging_copy(asked), true);
}

/* The menu is looked for only where the link would otherwise be tried. */
static bool is_one_of_a_menu(const ScListPage *page, const GPtrArray *offers,
                             const ScPagerOffer *offer)
{
    g_autofree char *url = sc_node_link(offer->node, offer->attribute);
    g_autoptr(ScRequest) link = sc_request_new("GET", url);

    return sc_request_leads_on(page, link, SC_CUE_NONE) && sc_offers_form_a_menu(offers, offer);
}

static void add_offers(GPtrArray *ways, const ScListPage *page)
{
    const ScRecipe *recipe = page->op->recipe;
    g_autoptr(GPtrArray) offers = sc_offers_find(page, page->answer);
    const ScDocument *document =
        offers->len ? sc_answer_page(page->answer, recipe->html, NULL) : NULL;
    g_autoptr(ScNextLink) next = document ? sc_suggest_next_link(document) : NULL;
    guint unmarked = 0;

    if (next && sc_next_link_leads_on(page, next))
        add_address(ways, page, next->url,
                    next->spec ? sc_paging_rule_new(SC_PAGING_LINK, next->spec) : NULL, true);
    for (guint i = 0; i < offers->len; i++) {
        const ScPagerOffer *offer = offers->pdata[i];
        g_autoptr(ScRequest) sent =
            offer->attribute || !(offer->is_marked || sc_node_is(offer->node, "option"))
                ? NULL
                : sc_control_request(document, offer->node, NULL);
        bool may_be_cursor = offer->attribute && offer->selector &&
                             !strstr(offer->selector, "{page}") &&
                             (offer->is_marked || unmarked < MAX_UNMARKED_CURSORS);
        g_autofree char *spec =
            may_be_cursor ? sc_css_field_spec(offer->selector, offer->attribute) : NULL;
        guint before = ways->len;

        if (offer->attribute && (offer->is_marked || !is_one_of_a_menu(page, offers, offer)))
            add_address(ways, page, sc_node_attribute(offer->node, offer->attribute),
                        spec ? sc_paging_rule_new(SC_PAGING_LINK, spec) : NULL, offer->is_marked);
        else if (sent && !sent->body &&
                 !sc_name_holds_offset(page, sc_node_attribute(offer->node, "name")))
            add_address(ways, page, sent->url, NULL, offer->is_marked);
        unmarked += !offer->is_marked && ways->len > before;
    }
}

/* A site may have /news and /news/page/2, and no /news/page/1. */
static void add_unrewritten(GPtrArray *ways, const ScListPage *page)
{
    for (guint i = 0, count = ways->len; i < count; i++) {
        ScWay way = *(const ScWay *)ways->pdata[i];

        if (!way.is_marked || !sc_paging_counts(way.op->paging) ||
            sc_requests_are_siblings(way.op->request, page->op->request))
            continue;
        way.op = sc_operation_with_later(page->op, way.op);
        g_ptr_array_add(ways, g_memdup2(&way, sizeof way));
    }
}

void sc_ways_add_offered(GPtrArray *ways, const ScListPage *page)
{
    g_autofree char *link = sc_link_header_next(sc_answer_response(page->answer));
    g_autoptr(ScJson) values = sc_envelope_values(page->op->recipe, page->answer);

    if (page->asked)
        add_asked_address(ways, page);
    add_address(ways, page, link, sc_paging_rule_new(SC_PAGING_HEADER, NULL), true);
    for (size_t i = 0; i < sc_json_length(values); i++) {
        const char *place = sc_json_key_at(values, i),
                   *text = sc_json_string(sc_json_at(values, i));

        if (text && sc_regex_occurs(SC_ADDRESS_PATTERN, text, -1))
            add_address(ways, page, text, sc_paging_rule_at(place),
                        sc_key_names_cursor(sc_envelope_key(place)));
    }
    add_offers(ways, page);
    add_unrewritten(ways, page);
}
