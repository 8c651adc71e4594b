#include "paging/ways.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "extract/extract.h"
#include "extract/pick.h"
#include "html/field.h"
#include "paging/attach.h"
#include "paging/control.h"
#include "paging/envelope.h"
#include "paging/more.h"
#include "paging/next_link.h"
#include "paging/offers.h"
#include "paging/position.h"
#include "paging/rows.h"
#include "selector/css.h"
#include "spec/site.h"
#include "template/layers.h"
#include "template/rpc.h"
#include "template/slots.h"
#include "json/path.h"
#include "json/rows.h"

#define MAX_WAYS 40
#define MAX_DIGITS 6
#define MAX_STRIDE 1000
#define MIN_CURSOR_BYTES 6 /* in a link that nothing marks: a shorter value is a mode or a sort */
#define MAX_UNMARKED_CURSORS 3
#define ADDRESS "^(https?://|[/?].*=)"

#define PAGE_KEY                                                                     \
    "(?i)^_?(p|pg|pn|paged?|pagina|seite|(current_?)?page_?(no|num|number|index)?)$" \
    "|\\[(page|number)\\]$"
#define OFFSET_KEY "(?i)^[_$]?(offset|start(_?(at|index|row))?|skip|from)$|\\[offset\\]$"
#define CURSOR_KEY \
    "(?i)cursor|(page|next)_?token|continu|^_?(after|before|next|since|max_?id|marker)$"
#define DECLARED_VARIABLE "\\$(after|\\w*[cC]ursor|(?:next|page)Token)\\s*:"

/* What is known of a request for another page. */
typedef struct {
    const ScRequest *request;
    bool was_sent;    /* by the site's own page, and so is more than a link */
    bool is_marked;   /* as leading to the next page */
    ScPaging *source; /* the rule that reads its address in the answer; or NULL */
} Lead;

static void way_free(void *pointer)
{
    sc_operation_free(((ScWay *)pointer)->op);
    g_free(pointer);
}

GPtrArray *sc_ways_new(void)
{
    return g_ptr_array_new_with_free_func(way_free);
}

static ScPaging *rule_new(ScPagingKind kind, const char *next)
{
    ScPaging *paging = sc_paging_new();

    paging->kind = kind;
    paging->next = g_strdup(next);
    return paging;
}

static bool is_listed(const GPtrArray *ways, const ScOperation *op)
{
    g_autoptr(ScJson) json = sc_operation_to_json(op);

    for (guint i = 0; i < ways->len; i++) {
        g_autoptr(ScJson) other = sc_operation_to_json(((const ScWay *)ways->pdata[i])->op);

        if (sc_json_equal(json, other))
            return true;
    }
    return false;
}

/* Returns the rule as the user's own asks for it, or NULL if they disagree. */
static ScPaging *as_asked(const ScListPage *page, const ScPaging *rule)
{
    const ScPaging *asked = page->asked;

    if (asked && !sc_paging_counts(asked))
        return sc_paging_copy(asked);
    if (asked && (!sc_paging_counts(rule) || (!page->counts_either && rule->kind != asked->kind)))
        return NULL;

    ScPaging *copy = sc_paging_copy(rule);

    copy->param = g_strdup(asked ? asked->param : NULL);
    return copy;
}

static void add_way(GPtrArray *ways, const ScListPage *page, const ScPaging *rule,
                    ScPagePlace place, ScWay way)
{
    g_autoptr(ScPaging) paging = ways->len < MAX_WAYS ? as_asked(page, rule) : NULL;

    place.is_sure |= page->asked != NULL;
    way.is_marked = place.is_sure;
    way.op = paging ? sc_paging_attach(page, paging, &place) : NULL;
    if (way.op && !is_listed(ways, way.op))
        g_ptr_array_add(ways, g_memdup2(&way, sizeof way));
    else
        sc_operation_free(way.op);
}

static gint64 number_of(const char *digits, size_t length)
{
    return length && length <= MAX_DIGITS && strspn(digits, G_CSET_DIGITS) >= length
               ? g_ascii_strtoll(digits, NULL, 10)
               : -1;
}

/* Adds the way that goes from one number to the other, and starts as low as such steps go. */
static void add_counting(GPtrArray *ways, const ScListPage *page, ScPagePlace place, gint64 from,
                         gint64 to, ScWay way)
{
    gint64 stride = to - from;

    if (from < 0 || stride < 1 || stride > MAX_STRIDE)
        return;
    /* A page may lose some rows after they were counted. A longer step would skip rows unseen. */
    if (stride > 1 && page->rows &&
        (stride < (gint64)page->rows || stride > 2 * (gint64)page->rows))
        return;

    g_autoptr(ScPaging) rule = rule_new(
        stride > 1 && stride == (gint64)page->rows ? SC_PAGING_OFFSET : SC_PAGING_NUMBERED, NULL);

    rule->first = stride == 1 ? MIN(from, 1) : from % stride;
    rule->stride = stride > 1 && rule->kind == SC_PAGING_NUMBERED ? stride : 0;
    way.guesses_first |= stride == 1 && from > 1;
    add_way(ways, page, rule, place, way);
}

/* For a number that the first page's request did not have. */
static void add_counting_to(GPtrArray *ways, const ScListPage *page, ScPagePlace place, gint64 to,
                            ScWay way, bool is_sure)
{
    gint64 rows = (gint64)page->rows;

    if (to == 2 || (to == 1 && is_sure))
        add_counting(ways, page, place, to - 1, to, way);
    if (to == rows || to == rows + 1)
        add_counting(ways, page, place, to - rows, to, way);
    else if (to > 2 && is_sure)
        add_counting(ways, page, place, 0, to, way);
}

/* Finds the number in `text` that is all in which it differs from `earlier`, or else its last. */
static void locate_number(const char *earlier, const char *text, size_t *start, size_t *length,
                          gint64 *from)
{
    size_t at = 0;

    while (earlier && earlier[at] && earlier[at] == text[at])
        at++;
    while (at > 0 && g_ascii_isdigit(text[at - 1]))
        at--;

    size_t old_length = earlier ? strspn(earlier + at, G_CSET_DIGITS) : 0;

    *length = strspn(text + at, G_CSET_DIGITS);
    *start = at;
    *from = old_length && g_str_equal(earlier + at + old_length, text + at + *length)
                ? number_of(earlier + at, old_length)
                : -1;
    if (*from >= 0)
        return;
    for (at = strlen(text); at > 0 && !g_ascii_isdigit(text[at - 1]); at--)
        continue;
    for (*length = 0; at > 0 && g_ascii_isdigit(text[at - 1]); at--)
        ++*length;
    *start = at;
}

static void add_numbers(GPtrArray *ways, const ScListPage *page, const Lead *lead,
                        ScPagePlace place, const char *earlier, const char *text)
{
    size_t start, length;
    gint64 from;

    locate_number(earlier, text, &start, &length, &from);

    gint64 to = number_of(text + start, length);
    g_autofree char *before = g_strndup(text, start);
    bool is_sure = lead->was_sent || lead->is_marked;

    place.before = before;
    place.after = text + start + length;
    if (from < 0)
        add_counting_to(ways, page, place, to, (ScWay){0}, is_sure && length == strlen(text));
    else if (is_sure || (from <= 1 && (to - from == 1 || to - from == (gint64)page->rows)))
        add_counting(ways, page, place, from, to, (ScWay){0});
}

static bool address_has(const char *base, const char *address, char *const *at, const char *text)
{
    g_autofree char *url =
        address && sc_regex_occurs(ADDRESS, address, -1) ? sc_url_resolve(base, address) : NULL;
    g_autoptr(ScRequest) request = url ? sc_request_new("GET", url) : NULL;
    g_autofree char *value = request ? sc_layers_read_text(request, at) : NULL;

    return sc_text_equal(value, text);
}

static ScPaging *rule_at(const char *place)
{
    bool in_header = g_str_has_prefix(place, SC_AT_HEADER);

    return rule_new(in_header ? SC_PAGING_TOKEN : SC_PAGING_PATH, strchr(place, ':') + 1);
}

static void add_cursors_in_envelope(GPtrArray *ways, const ScListPage *page, ScPagePlace place,
                                    const char *text)
{
    const ScResponse *response = sc_answer_response(page->answer);
    g_autoptr(ScJson) values = sc_envelope_values(page->op->recipe, page->answer);
    g_autofree char *link = sc_link_header_next(response);
    g_autoptr(ScPaging) by_header = rule_new(SC_PAGING_HEADER, NULL);

    if (address_has(response->url, link, place.at, text))
        add_way(ways, page, by_header, place, (ScWay){0});
    for (size_t i = 0; i < sc_json_length(values); i++) {
        const char *value = sc_json_scalar_text(sc_json_at(values, i));
        g_autoptr(ScPaging) rule = rule_at(sc_json_key_at(values, i));

        if (sc_text_equal(value, text) || address_has(response->url, value, place.at, text))
            add_way(ways, page, rule, place, (ScWay){0});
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

        g_autoptr(ScPaging) rule = rule_new(SC_PAGING_ROW, path->str);

        if (sc_text_equal(sc_json_scalar_text(sc_json_at(row, i)), text))
            add_way(ways, page, rule, place, (ScWay){0});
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
                !address_has(sc_answer_response(page->answer)->url, attribute->value, place.at,
                             text))
                continue;

            g_autofree char *css = sc_offer_selector(node, text);
            g_autofree char *spec = css ? sc_css_field_spec(css, attribute->name) : NULL;
            g_autoptr(ScPaging) rule = rule_new(SC_PAGING_LINK, spec);

            if (spec)
                add_way(ways, page, rule, place, (ScWay){0});
        }
    }
}

/* For a value in a link that nothing marks. A plain word that no row has is a command, as in
 * ?action=logout, and must not be tried. */
static bool looks_like_cursor(const ScListPage *page, const char *text)
{
    if (strlen(text) < MIN_CURSOR_BYTES)
        return false;
    if (text[strspn(text, G_CSET_a_2_z "_.-")])
        return true;

    g_autoptr(ScJson) rows = sc_extract_data(page->op->recipe, page->answer, NULL, NULL);

    return sc_rows_mentioning(rows, text) > 0;
}

static void add_cursors(GPtrArray *ways, const ScListPage *page, const Lead *lead,
                        ScPagePlace place, const char *text)
{
    bool may_hold_cursor = !sc_place_in_path(place.at) || page->asked;

    if (lead->source && may_hold_cursor && (lead->is_marked || looks_like_cursor(page, text))) {
        size_t start, length;
        gint64 from;

        locate_number(NULL, text, &start, &length, &from);

        g_autofree char *before = g_strndup(text, start);

        place.before = sc_place_in_path(place.at) ? before : NULL;
        place.after = text + start + length;
        add_way(ways, page, lead->source, place, (ScWay){0});
    } else if (lead->was_sent) {
        add_cursors_in_envelope(ways, page, place, text);
        add_cursors_in_last_row(ways, page, place, text);
        add_cursors_in_markup(ways, page, place, text);
        if (page->asked && !sc_paging_counts(page->asked))
            add_way(ways, page, page->asked, place, (ScWay){0});
    }
}

static bool may_turn_pages(const ScLeaf *leaf)
{
    return !leaf->repeated && *leaf->text && leaf->type != SC_JSON_NULL &&
           leaf->type != SC_JSON_BOOLEAN && !(leaf->encloses && strchr("{[", *leaf->text)) &&
           !sc_place_is_echo(leaf->at) && !sc_place_is_browser_made(leaf->at) &&
           !g_str_equal(leaf->at[0], "header:cookie") &&
           !g_str_equal(leaf->at[0], "header:content-length");
}

static GPtrArray *changed_leaves(const ScListPage *page, const GPtrArray *leaves)
{
    GPtrArray *changed = g_ptr_array_new();

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *earlier =
            page->request ? sc_layers_read_text(page->request, leaf->at) : NULL;

        if (may_turn_pages(leaf) && !sc_text_equal(earlier, leaf->text))
            g_ptr_array_add(changed, (void *)leaf);
    }
    return changed;
}

static bool is_plain_count(const ScListPage *page, const char *earlier, const char *text)
{
    gint64 from = earlier && *earlier ? number_of(earlier, strlen(earlier)) : 0,
           to = number_of(text, strlen(text));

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
    g_autoptr(GPtrArray) changed = changed_leaves(page, leaves);

    add_changes(ways, page, lead, changed, false);
    /* The request may spell out a page's size, and need it. */
    if (changed->len > 1 && page->request && (lead->was_sent || lead->is_marked))
        add_changes(ways, page, lead, changed, true);
}

void sc_ways_add_seen(GPtrArray *ways, const ScListPage *page, const ScRequest *next)
{
    add_lead(ways, page, &(Lead){.request = next, .was_sent = true});
}

static char *path_without_numbers(const ScUrl *url)
{
    GString *path = g_string_new(NULL);

    for (const char *at = url->path; *at; at++) {
        if (!g_ascii_isdigit(*at))
            g_string_append_c(path, *at);
    }
    return g_string_free(path, FALSE);
}

bool sc_requests_are_siblings(const ScRequest *one, const ScRequest *other)
{
    g_autoptr(ScUrl) first = sc_url_parse(one->url, NULL);
    g_autoptr(ScUrl) second = sc_url_parse(other->url, NULL);

    if (!first || !second || !g_str_equal(one->method, other->method) ||
        !g_str_equal(first->origin, second->origin))
        return false;

    g_autofree char *path = path_without_numbers(first), *other_path = path_without_numbers(second);
    g_autofree char *name = sc_request_operation_name(one),
                    *other_name = sc_request_operation_name(other);

    return g_str_equal(path, other_path) && sc_text_equal(name, other_name);
}

/* Whether an address that nothing marks keeps all that the page's own has, and changes one value.
 */
static bool changes_one_thing(const ScListPage *page, const ScRequest *next)
{
    g_autoptr(GPtrArray) own = sc_layers_leaves(page->request), theirs = sc_layers_leaves(next);
    g_autoptr(GPtrArray) changed = changed_leaves(page, theirs);

    for (guint i = 0; i < own->len; i++) {
        const ScLeaf *leaf = own->pdata[i];
        g_autofree char *kept = sc_layers_read_text(next, leaf->at);

        if (!kept && *leaf->text && !leaf->at[1] && !sc_place_starts_in(leaf->at, SC_LAYER_HEADER))
            return false;
    }
    if (changed->len == 2 && sc_place_in_path(((const ScLeaf *)changed->pdata[0])->at))
        return g_str_equal(((const ScLeaf *)changed->pdata[1])->text, "2") &&
               sc_place_in_path(((const ScLeaf *)changed->pdata[1])->at);
    return changed->len == 1 && sc_requests_are_siblings(page->request, next);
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

    if (sc_request_is_read(next) && (is_marked || changes_one_thing(page, next)))
        add_lead(ways, page, &(Lead){.request = next, .is_marked = is_marked, .source = source});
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

    if (address && sc_regex_occurs(ADDRESS, address, -1))
        add_address(ways, page, address, sc_paging_copy(asked), true);
}

static void add_offers(GPtrArray *ways, const ScListPage *page)
{
    const ScRecipe *recipe = page->op->recipe;
    g_autoptr(GPtrArray) offers = sc_offers_find(recipe, page->answer);
    const ScDocument *document =
        offers->len ? sc_answer_page(page->answer, recipe->html, NULL) : NULL;
    g_autoptr(ScNextLink) next = document ? sc_suggest_next_link(document) : NULL;
    guint unmarked = 0;

    if (next)
        add_address(ways, page, next->url, next->spec ? rule_new(SC_PAGING_LINK, next->spec) : NULL,
                    true);
    for (guint i = 0; i < offers->len; i++) {
        const ScOffer *offer = offers->pdata[i];
        g_autoptr(ScRequest) sent = offer->attribute || !offer->is_marked
                                        ? NULL
                                        : sc_control_request(document, offer->node, NULL);
        bool may_be_cursor = offer->attribute && offer->selector &&
                             !strstr(offer->selector, "{page}") &&
                             (offer->is_marked || unmarked < MAX_UNMARKED_CURSORS);
        g_autofree char *spec =
            may_be_cursor ? sc_css_field_spec(offer->selector, offer->attribute) : NULL;
        guint before = ways->len;

        if (offer->attribute)
            add_address(ways, page, sc_node_attribute(offer->node, offer->attribute),
                        spec ? rule_new(SC_PAGING_LINK, spec) : NULL, offer->is_marked);
        else if (sent && !sent->body)
            add_address(ways, page, sent->url, NULL, true);
        unmarked += !offer->is_marked && ways->len > before;
    }
}

void sc_ways_add_offered(GPtrArray *ways, const ScListPage *page)
{
    g_autofree char *link = sc_link_header_next(sc_answer_response(page->answer));
    g_autoptr(ScJson) values = sc_envelope_values(page->op->recipe, page->answer);

    if (page->asked)
        add_asked_address(ways, page);
    add_address(ways, page, link, rule_new(SC_PAGING_HEADER, NULL), true);
    for (size_t i = 0; i < sc_json_length(values); i++) {
        const char *place = sc_json_key_at(values, i),
                   *text = sc_json_string(sc_json_at(values, i));

        if (text && sc_regex_occurs(ADDRESS, text, -1))
            add_address(ways, page, text, rule_at(place),
                        sc_key_names_cursor(sc_envelope_key(place)));
    }
    add_offers(ways, page);
}

/* Whether the request or the answer has a number that suggests more rows than these. */
static bool looks_cut(const ScListPage *page, const GPtrArray *leaves)
{
    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];

        if (number_of(leaf->text, strlen(leaf->text)) == (gint64)page->rows)
            return true;
    }

    g_autoptr(ScJson) values = sc_envelope_values(page->op->recipe, page->answer);

    for (size_t i = 0; i < sc_json_length(values); i++) {
        if (g_str_has_prefix(sc_json_key_at(values, i), SC_AT_JSON) &&
            sc_envelope_count(sc_json_at(values, i)) > (gint64)page->rows)
            return true;
    }
    return sc_answer_has_more(page->op->recipe, page->answer, page->rows);
}

static bool is_asked_place(const ScListPage *page, char *const *at)
{
    const ScSlot *slot = sc_slots_find_at(page->op->slots, at);
    g_autofree char *key = sc_place_name(at);

    return page->asked && (sc_text_equal(key, page->asked->param) ||
                           (slot && sc_slot_sends_param(slot, page->asked->param)));
}

static void guess_number(GPtrArray *ways, const ScListPage *page, const ScLeaf *leaf, bool is_cut)
{
    g_autofree char *key = sc_place_name(leaf->at);
    gint64 number = number_of(leaf->text, strlen(leaf->text)), rows = (gint64)page->rows;
    bool counts_rows = sc_regex_occurs(OFFSET_KEY, key, -1),
         is_asked = is_asked_place(page, leaf->at);
    bool is_named = is_asked || counts_rows || sc_regex_occurs(PAGE_KEY, key, -1);
    ScPagePlace place = {.at = leaf->at, .is_sure = is_named};
    ScWay way = {.is_named = is_named};

    if (number < 0 || (!is_asked && (sc_place_in_path(leaf->at) ||
                                     sc_place_starts_in(leaf->at, SC_LAYER_HEADER))))
        return;
    if (page->after_step && number > 0)
        add_counting_to(ways, page, place, number, (ScWay){.needs_page = true}, true);
    if (!is_named && (!is_cut || number > 1))
        return;
    way.guesses_first = is_asked && !counts_rows && number > 1;
    /* Pages first: an offset that goes up by one shows itself by its overlap, but a page number
     * that goes up by the rows would skip pages unseen. */
    add_counting(ways, page, place, number, number + 1, way);
    way.is_named = is_asked || counts_rows;
    way.guesses_first = false;
    add_counting(ways, page, place, number, number + rows, way);
}

/* A GraphQL query declares its cursor even where the first page's variables leave it out. */
static char **declared_place(const ScLeaf *leaf)
{
    g_autoptr(ScRegex) regex = leaf->at[1] && g_str_has_suffix(leaf->at[1], "/query")
                                   ? sc_regex_new(DECLARED_VARIABLE, NULL)
                                   : NULL;
    ScRegexMatch match = {0};

    if (!regex || !sc_regex_search(regex, leaf->text, strlen(leaf->text), 0, &match, NULL) ||
        !match.found)
        return NULL;

    char **at = g_new0(char *, 3);

    at[0] = g_strdup(leaf->at[0]);
    at[1] = g_strdup_printf("%.*svariables/%.*s", (int)(strlen(leaf->at[1]) - strlen("query")),
                            leaf->at[1], (int)(match.group_end - match.group_start),
                            leaf->text + match.group_start);
    return at;
}

static void add_at_new_key(GPtrArray *ways, const ScListPage *page, const ScPaging *rule,
                           const char *key)
{
    g_autofree char *step = g_strconcat("query:", key, NULL);

    if (!page->op->request->body)
        add_way(ways, page, rule, (ScPagePlace){.at = (char *[]){step, NULL}},
                (ScWay){.is_named = page->asked != NULL});
}

/* `key` is what the answer calls the cursor: next_cursor may go back as `cursor`, and nextPageToken
 * as `pageToken`. */
static void guess_cursor_places(GPtrArray *ways, const ScListPage *page, const GPtrArray *leaves,
                                const ScPaging *rule, const char *key)
{
    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *name = sc_place_name(leaf->at);
        g_auto(GStrv) declared = declared_place(leaf);
        bool is_asked = is_asked_place(page, leaf->at);

        if (declared)
            add_way(ways, page, rule, (ScPagePlace){.at = declared},
                    (ScWay){.is_named = page->asked != NULL});
        else if (is_asked || (!sc_place_starts_in(leaf->at, SC_LAYER_HEADER) &&
                              (sc_text_equal(name, key) || sc_regex_occurs(CURSOR_KEY, name, -1))))
            add_way(ways, page, rule, (ScPagePlace){.at = leaf->at, .is_sure = true},
                    (ScWay){.is_named = page->asked != NULL});
    }

    const char *rest = !page->asked && g_str_has_prefix(key, "next") && key[strlen("next")]
                           ? key + strlen("next")
                           : key;
    g_autofree char *shortened = g_strdup(rest + (rest != key && *rest == '_'));

    if (rest != key)
        *shortened = g_ascii_tolower(*shortened);
    add_at_new_key(ways, page, rule, shortened);
}

static void guess_asked(GPtrArray *ways, const ScListPage *page, const GPtrArray *leaves)
{
    g_autoptr(ScPaging) rule = sc_paging_copy(page->asked);

    if (!sc_paging_counts(rule)) {
        guess_cursor_places(ways, page, leaves, rule, rule->param);
        return;
    }
    g_clear_pointer(&rule->param, g_free);
    rule->kind = SC_PAGING_NUMBERED;
    for (int i = 0; i < 2; i++) {
        rule->first = rule->kind == SC_PAGING_NUMBERED;
        add_at_new_key(ways, page, rule, page->asked->param);
        rule->kind = rule->first ? SC_PAGING_OFFSET : SC_PAGING_NUMBERED;
    }
}

void sc_ways_add_guessed(GPtrArray *ways, const ScListPage *page)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(page->request);
    g_autoptr(ScJson) values = sc_envelope_values(page->op->recipe, page->answer);
    bool is_cut = looks_cut(page, leaves);

    for (size_t i = 0; !page->asked && i < sc_json_length(values); i++) {
        const char *place = sc_json_key_at(values, i);
        g_autoptr(ScPaging) rule = rule_at(place);

        if (sc_value_is_cursor(sc_json_at(values, i)) &&
            sc_key_names_cursor(sc_envelope_key(place)))
            guess_cursor_places(ways, page, leaves, rule, sc_envelope_key(place));
    }
    for (guint i = 0; i < leaves->len && (!page->asked || sc_paging_counts(page->asked)); i++)
        guess_number(ways, page, leaves->pdata[i], is_cut);
    if (page->asked)
        guess_asked(ways, page, leaves);
}
