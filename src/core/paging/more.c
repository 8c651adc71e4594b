#include "paging/more.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "extract/extract.h"
#include "html/document.h"
#include "html/drawn.h"
#include "html/selector.h"
#include "paging/control.h"
#include "paging/envelope.h"
#include "paging/offers.h"

#define MAX_ENVELOPE_MEMBERS 64

#define CURSOR_KEY                                                                     \
    "(?i)^(next(_?page)?(_?(cursor|token|url|uri|link|href|offset|id|max_id))?(\"])?|" \
    "(end_?)?cursor|after|continuation(_?token)?)$"
#define MORE_KEY "(?i)^(has_?(more|next)(_?(pages?|results|items))?|more(_?available)?)$"
#define LAST_KEY "(?i)^(is_?)?last(_?page)?$"
#define TOTAL_KEY                                                                              \
    "(?i)^((x-)?total([_-]?(count|results|items|hits|entries|elements))?|nb_?hits|num_?found|" \
    "records_?filtered)$"
#define SECOND_NUMBER "a:text-is(\"2\")"
#define DEAD_LINK "(?i)^(#|javascript:|$)"
#define PAGE_NUMBER_ENDING "(?i)^[/\\d]*(page[/_-]?\\d+/?)?([?#]|$)"
#define NEXT_ITEM_WORDING "(?i)^\\W*next (post|article|story|entry)(?!s)"
#define NEXT_ITEM_LINKS "[class*=post-navigation] a[href]"
#define PAGED_ADDRESS "(?i)(pag(e|ed|ina)|offset|start)[=/_-]?\\d"
#define NEXT_LINKS                                                                   \
    "a[rel~=next i][href], link[rel~=next i][href], a.next[href], .next > a[href], " \
    "a[aria-label^=next i][href], :is([class*=pagin i], .pager) a[href]:has-text(\"next\")"

bool sc_key_names_cursor(const char *key)
{
    return sc_regex_occurs(CURSOR_KEY, key, -1);
}

bool sc_value_is_cursor(const ScJson *value)
{
    return sc_json_is(value, SC_JSON_NUMBER) || (sc_json_string(value) && *sc_json_string(value));
}

static ScMore flag_says(const char *key, const ScJson *value)
{
    if (!sc_json_is(value, SC_JSON_BOOLEAN))
        return SC_MORE_UNKNOWN;
    if (sc_regex_occurs(MORE_KEY, key, -1))
        return sc_json_is_true(value) ? SC_MORE_YES : SC_MORE_NO;
    if (sc_regex_occurs(LAST_KEY, key, -1))
        return sc_json_is_true(value) ? SC_MORE_NO : SC_MORE_YES;
    return SC_MORE_UNKNOWN;
}

ScMore sc_more_flagged(const ScJson *object)
{
    ScMore more = SC_MORE_UNKNOWN;

    for (size_t i = 0; !more && i < MAX_ENVELOPE_MEMBERS && sc_json_key_at(object, i); i++)
        more = flag_says(sc_json_key_at(object, i), sc_json_at(object, i));
    return more;
}

static bool is_onward_cursor(const char *key, const ScJson *value, const char *asked)
{
    return sc_value_is_cursor(value) && sc_json_integer(value, 1) > 0 &&
           !sc_text_equal(sc_json_scalar_text(value), asked) && sc_key_names_cursor(key);
}

bool sc_key_names_total(const char *key)
{
    return sc_regex_occurs(TOTAL_KEY, key, -1);
}

/* An object with an id is a record, whose numbers may count anything. */
static bool is_in_record(const ScJson *values, const char *place)
{
    g_autofree char *id = g_strdup_printf("%.*sid", (int)(sc_envelope_key(place) - place), place);

    return sc_json_get(values, id);
}

gint64 sc_answer_total(const ScRecipe *recipe, ScAnswer *answer, size_t rows)
{
    g_autoptr(ScJson) values = sc_envelope_values(recipe, answer);

    for (size_t i = 0; i < sc_json_length(values); i++) {
        const char *place = sc_json_key_at(values, i), *key = sc_envelope_key(place);
        gint64 count = sc_envelope_count(sc_json_at(values, i));

        /* A `count` that equals the rows is as often the page's as the list's. */
        if (count >= (gint64)rows &&
            (sc_key_names_total(key) || g_str_has_suffix(place, ".total.value") ||
             (count > (gint64)rows && sc_text_equal_ascii_case(key, "count"))) &&
            !is_in_record(values, place))
            return count;
    }
    return -1;
}

ScMore sc_answer_flags(const ScRecipe *recipe, ScAnswer *answer, const char *asked)
{
    g_autoptr(ScJson) values = sc_envelope_values(recipe, answer);
    g_autofree char *link = sc_link_header_next(sc_answer_response(answer));
    ScMore more = link ? SC_MORE_YES : SC_MORE_UNKNOWN;

    for (size_t i = 0; i < sc_json_length(values); i++) {
        const char *key = sc_envelope_key(sc_json_key_at(values, i));
        ScMore flagged = flag_says(key, sc_json_at(values, i));

        if (flagged != SC_MORE_UNKNOWN)
            return flagged;
        if (is_onward_cursor(key, sc_json_at(values, i), asked))
            more = SC_MORE_YES;
    }
    return more;
}

/* Whether the address differs from the page's, but only in its query or a final page number. */
static bool stays_on_list(const char *url, const char *page_url)
{
    size_t length = strcspn(page_url, "?#");

    while (length > 0 && strchr("/" G_CSET_DIGITS, page_url[length - 1]))
        length--;
    return !sc_url_same_document(url, page_url) && strncmp(url, page_url, length) == 0 &&
           sc_regex_occurs(PAGE_NUMBER_ENDING, url + length, -1);
}

static bool is_live_link(const ScNode *link)
{
    return !sc_regex_occurs(DEAD_LINK, sc_node_attribute(link, "href"), -1) &&
           !sc_control_is_disabled(link);
}

/* Returns the hrefs, borrowed, by which an article leads to the next article. Such a link says so
 * in its words or by the name of its box. */
static GHashTable *next_item_hrefs(const ScNode *root, const GPtrArray *next_links)
{
    GHashTable *hrefs = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) links = sc_select_all(root, NEXT_ITEM_LINKS);

    for (guint i = 0; i < next_links->len; i++) {
        const ScNode *link = next_links->pdata[i];

        if (sc_regex_occurs(NEXT_ITEM_WORDING, sc_node_text_data(link), link->text_length))
            g_ptr_array_add(links, next_links->pdata[i]);
    }
    for (guint i = 0; i < links->len; i++) {
        const char *href = sc_node_attribute(links->pdata[i], "href");

        if (!sc_regex_occurs(PAGED_ADDRESS, href, -1))
            g_hash_table_add(hrefs, (gpointer)href);
    }
    return hrefs;
}

static bool has_next_link(const ScListPage *page, const ScDocument *document)
{
    const ScNode *root = sc_document_visible(document);
    g_autoptr(GPtrArray) links = sc_select_all(root, NEXT_LINKS);
    g_autoptr(GHashTable) next_items = next_item_hrefs(root, links);

    for (guint i = 0; i < links->len; i++) {
        g_autofree char *url = sc_node_link(links->pdata[i], "href");
        g_autoptr(ScRequest) link = sc_request_new("GET", url);

        if (is_live_link(links->pdata[i]) && !sc_link_leaves_list(page, link) &&
            !g_hash_table_contains(next_items, sc_node_attribute(links->pdata[i], "href")))
            return true;
    }
    return false;
}

char *sc_pager_next(const ScDocument *document, const char *page_url)
{
    g_autoptr(GPtrArray) links = sc_select_all(sc_document_visible(document), NEXT_LINKS);

    for (guint i = 0; i < links->len; i++) {
        g_autofree char *url = sc_url_resolve(page_url, sc_node_attribute(links->pdata[i], "href"));

        if (url && is_live_link(links->pdata[i]) && stays_on_list(url, page_url))
            return g_steal_pointer(&url);
    }
    return NULL;
}

/* Reads one Link header, by RFC 8288, section 3. */
static char *next_in_links(const char *links, const char *base)
{
    const char *close;

    for (const char *at = links; (at = strchr(at, '<')) && (close = strchr(at, '>')); at = close) {
        g_autofree char *target = g_strndup(at + 1, close - at - 1);
        g_autofree char *parameters = g_strndup(close, strcspn(close, "<"));
        g_autofree char *relation = sc_header_parameter(parameters, "rel");

        if (relation && sc_regex_occurs("(?i)(^|\\s)next($|[\\s,])", relation, -1))
            return sc_url_resolve(base, target);
    }
    return NULL;
}

char *sc_link_header_next(const ScResponse *response)
{
    char *next = NULL;

    for (guint i = 0; !next && i < response->headers->len; i++) {
        const ScHeader *header = response->headers->pdata[i];

        if (sc_text_equal(header->name, "link"))
            next = next_in_links(header->value, response->url);
    }
    return next;
}

/* Whether a link or a button is the 2 of a pager in which the 1 is none, in any language. */
static bool has_second_number(const ScDocument *document)
{
    g_autoptr(GPtrArray) twos = sc_select_all(sc_document_visible(document), SECOND_NUMBER);

    for (guint i = 0; i < twos->len; i++) {
        const ScNode *entry = twos->pdata[i];

        while (entry->parent->text_length == 1)
            entry = entry->parent;

        const ScNode *one = sc_node_previous_sibling(entry);

        if (one && one->text_length == 1 && *sc_node_text_data(one) == '1' &&
            !sc_node_is(entry, "td") &&
            (!(sc_node_is(one, "a") || sc_node_find(one, "a")) ||
             sc_node_attribute(one, "aria-current")))
            return true;
    }
    return false;
}

/* Whether the recipe's rows lie in an element that `mark` selects. */
static bool has_rows_in(const char *mark, const ScRecipe *recipe, ScAnswer *answer)
{
    const ScDocument *document =
        recipe->rendered && recipe->html ? sc_answer_page(answer, recipe->html, NULL) : NULL;
    const ScNode *root = document ? sc_document_visible(document) : NULL;

    if (!root || !sc_select_first(root, mark))
        return false;

    g_autofree char *rows = g_strdup_printf("%s :is(%s)", mark, recipe->html->items);

    return sc_select_first(root, rows) != NULL;
}

bool sc_answer_has_undrawn_rows(const ScRecipe *recipe, ScAnswer *answer)
{
    return has_rows_in("[" SC_DRAWN_MORE "=" SC_DRAWN_MORE_UNDRAWN "]", recipe, answer);
}

bool sc_answer_has_more(const ScOperation *op, ScAnswer *answer, size_t rows_answered)
{
    const ScRecipe *recipe = op->recipe;
    ScMore flagged = sc_answer_flags(recipe, answer, NULL);

    if (flagged != SC_MORE_UNKNOWN)
        return flagged == SC_MORE_YES;
    if (sc_answer_total(recipe, answer, rows_answered) > (gint64)rows_answered ||
        has_rows_in("[" SC_DRAWN_MORE "]", recipe, answer))
        return true;

    const ScDocument *document = recipe->html ? sc_answer_page(answer, recipe->html, NULL) : NULL;

    if (!document)
        return false;

    g_autoptr(ScRequest) shown = sc_request_new("GET", sc_answer_response(answer)->url);
    const ScListPage page = {op, shown, answer, .rows = rows_answered};

    return has_next_link(&page, document) || has_second_number(document) ||
           sc_offers_show_arrow(&page, document);
}
