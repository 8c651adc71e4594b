#include "paging/offers.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "html/selector.h"
#include "paging/control.h"
#include "paging/onward.h"
#include "paging/page_numbers.h"
#include "paging/rows.h"
#include "selector/css.h"

#define MAX_OFFERS 200
#define MAX_LABEL_BYTES 60
#define MAX_PAGER_HEIGHT 3
#define MAX_PAGER_BYTES 200
#define MAX_GAP_BYTES 400 /* of text between the rows and their pager */
#define ARROW "^[^<«‹←]*[>›→»⟩❯▶►]\\W*$"
#define ARROW_ICON "(?i)(angles?|arrow|caret|chevron)[-_](double[-_])?(right|forward)"
#define MAX_PAGER_WORDS 3 /* first, next and last */
#define ACTS "(?i)^(data-(turbo-)?(method|confirm)|(data-)?hx-(post|put|patch|delete|confirm))$"
#define ADDRESS "^(https?:/)?[/?]|^[\\w./-]+\\?\\w"

typedef enum {
    RANK_DECLARED,
    RANK_NUMBERED,
    RANK_ARROW,
    RANK_AFTER_ROWS,
    RANK_ELSEWHERE,
    RANK_COUNT, /* and the rank of what is no offer */
} Rank;

static void offer_free(void *pointer)
{
    g_free(((ScPagerOffer *)pointer)->selector);
    g_free(pointer);
}

static char *label_of(const ScNode *node)
{
    return sc_node_is(node, "input")              ? g_strdup(sc_node_attribute(node, "value"))
           : node->text_length <= MAX_LABEL_BYTES ? sc_node_text(node)
                                                  : NULL;
}

static bool is_labelled(const ScNode *node, const char *number)
{
    g_autofree char *label = label_of(node);

    return label && g_str_equal(g_strstrip(g_strdelimit(label, "[]()|,", ' ')), number);
}

/* Whether it is the 2 of a run of page numbers. */
static bool is_second_number(const ScNode *node)
{
    const ScNode *pager = node->parent;

    if (!is_labelled(node, "2"))
        return false;
    for (int i = 0; i < MAX_PAGER_HEIGHT && pager; i++, pager = pager->parent) {
        for (const ScNode *other = MAX(pager, node - MIN(node->index, MAX_PAGER_BYTES));
             other < node; other++) {
            if (!sc_node_contains(other, node) && is_labelled(other, "1"))
                return true;
        }
    }
    return false;
}

static bool is_arrow(const ScNode *node)
{
    g_autofree char *label = label_of(node);

    for (const ScNode *icon = node; !node->text_length && icon < sc_node_end(node); icon++) {
        const char *name = sc_node_is_element(icon) ? sc_node_attribute(icon, "class") : NULL;

        if (name && sc_regex_occurs(ARROW_ICON, name, -1))
            return true;
    }
    return (label && sc_regex_occurs(ARROW, label, -1)) ||
           sc_text_equal(sc_node_attribute(node, "name"), ">");
}

static const char *address_attribute(const ScNode *node)
{
    if (sc_node_is(node, "img") || sc_node_is(node, "form") || sc_node_is(node, "meta") ||
        (sc_node_is(node, "link") && !sc_node_has_word(node, "rel", "next")))
        return NULL;
    for (const ScAttribute *attribute = node->attributes; attribute->name; attribute++) {
        if (g_str_equal(attribute->name, "href")
                ? !sc_regex_occurs("(?i)^(#|javascript:|$)", attribute->value, -1)
                : sc_regex_occurs(ADDRESS, attribute->value, -1))
            return attribute->name;
    }
    return NULL;
}

static bool is_control(const ScNode *node)
{
    return sc_node_is(node, "a") || sc_node_is(node, "button") ||
           sc_node_attribute(node, "onclick") ||
           sc_text_equal_ascii_case(sc_node_attribute(node, "type"), "submit");
}

/* A column's heading sorts, and what has another method or asks first is no way to read on. */
static bool does_something_else(const ScNode *node)
{
    const ScNode *heading = sc_node_closest(node, "th");
    const char *script = sc_node_attribute(node, "onclick");

    for (const ScAttribute *attribute = node->attributes; attribute->name; attribute++) {
        if (strchr(attribute->name, '-') && sc_regex_occurs(ACTS, attribute->name, -1) &&
            !sc_text_equal_ascii_case(attribute->value, "get"))
            return true;
    }
    return (script && strstr(script, "confirm(")) ||
           (heading && heading->parent->child_count > 1 && !sc_node_attribute(heading, "colspan") &&
            !sc_node_closest(heading, "tfoot"));
}

/* Whether the selector finds the node, and at most its twin in a second pager. */
static bool singles_out(const char *selector, const ScNode *node)
{
    g_autoptr(GPtrArray) found = sc_select_all(sc_node_root(node), selector);
    g_autofree char *label = label_of(node);

    for (guint i = 0; i < found->len; i++) {
        g_autofree char *other = label_of(found->pdata[i]);

        if (!sc_text_equal(other, label) ||
            !sc_text_equal(sc_node_attribute(found->pdata[i], "href"),
                           sc_node_attribute(node, "href")))
            return false;
    }
    return found->len <= 2 && g_ptr_array_find(found, node, NULL);
}

/* A test with a number in it would not find the control on the following page. */
static void add_test(GPtrArray *tests, char *test, const char *changing)
{
    if (strpbrk(test, G_CSET_DIGITS) || (changing && strstr(test, changing)))
        g_free(test);
    else
        g_ptr_array_add(tests, test);
}

char *sc_offer_selector(const ScNode *node, const char *changing)
{
    static const char *const attributes[] = {"rel", "name", "id", "aria-label", "title", "class"};
    g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *tag = sc_css_tag(node);

    if (node->text_length && node->text_length <= MAX_LABEL_BYTES)
        add_test(tests, sc_css_text_is(node), changing);
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++) {
        if (sc_node_attribute(node, attributes[i]))
            add_test(
                tests,
                sc_css_attribute_test(attributes[i], "=", sc_node_attribute(node, attributes[i])),
                changing);
    }
    for (const ScAttribute *attribute = node->attributes; changing && attribute->name;
         attribute++) {
        if (strstr(attribute->value, changing) && !g_str_equal(attribute->name, "href"))
            g_ptr_array_add(tests, g_strdup_printf("[%s]", attribute->name));
    }
    for (guint i = 0; i < tests->len; i++) {
        g_autofree char *selector = g_strconcat(tag, tests->pdata[i], NULL);

        if (singles_out(selector, node))
            return g_steal_pointer(&selector);
    }
    return NULL;
}

/* A script's value is preferred to the label, since a long pager labels its last number "…". */
static char *numbered_selector(const ScNode *node)
{
    g_auto(GStrv) values = sc_control_script_values(node);
    g_autofree char *tag = sc_css_tag(node);
    const char *holder = sc_node_attribute(node, "onclick") ? "onclick" : "href";

    for (char **value = values; *value; value++) {
        g_autofree char *around = g_strndup(*value, MAX(strlen(*value), 1) - 1);
        g_autofree char *text = g_strdup_printf("'%s{page}'", around);
        g_autofree char *quoted = g_strdup_printf("'%s2'", around);
        g_autofree char *test = sc_css_attribute_test(holder, "*=", text);

        if (sc_node_attribute(node, holder) && strstr(sc_node_attribute(node, holder), quoted) &&
            !strpbrk(around, G_CSET_DIGITS))
            return g_strconcat(tag, test, NULL);
    }
    if (sc_node_is(node, "input"))
        return g_strdup("input[type=submit i][value=\"{page}\"]");

    g_autofree char *own = g_strconcat(tag, ":text-is(\"2\")", NULL);

    return singles_out(own, node) ? g_strconcat(tag, ":text-is(\"{page}\")", NULL) : NULL;
}

bool sc_link_leaves_list(const ScListPage *page, const ScRequest *link)
{
    return sc_address_leaves_list(sc_answer_response(page->answer)->url, link->url) ||
           sc_request_changes_an_input(page, link);
}

bool sc_next_link_leads_on(const ScListPage *page, const ScNextLink *link)
{
    g_autoptr(ScRequest) request = sc_request_new("GET", link->url);

    if (link->is_numbered || link->is_declared)
        return link->is_numbered || !sc_link_leaves_list(page, request);
    return !sc_request_changes_an_input(page, request) &&
           sc_request_leads_on(page, request, link->is_bare ? SC_CUE_ARROW : SC_CUE_LABEL);
}

/* The page on which offers are sought. */
typedef struct {
    const ScListPage *list;
    const ScDocument *document;
    const ScNode *last_row; /* NULL if the recipe reads no markup */
    const char *next_url;   /* of the link that leads on; or NULL */
} Scene;

/* A pager's own form asks for nothing. One around the whole page may hold anything. */
static bool asks_for_input(const Scene *scene, const ScNode *form)
{
    g_autoptr(GPtrArray) blanks =
        form && !sc_node_contains(form, scene->last_row)
            ? sc_select_all(form, "[required]:not([value]), textarea, [type=password i]")
            : NULL;

    return blanks && blanks->len;
}

/* Of a script only its addresses can be judged, and that it stands where a pager would. */
static bool script_may_turn(const Scene *scene, const ScNode *node)
{
    g_auto(GStrv) values = sc_control_script_values(node);
    const char *base = sc_node_base_url(node);

    for (char **value = values; base && *value; value++) {
        g_autofree char *url =
            sc_regex_occurs(ADDRESS, *value, -1) ? sc_url_resolve(base, *value) : NULL;
        g_autoptr(ScRequest) request = url ? sc_request_new("GET", url) : NULL;

        /* An address that ends in a key is completed by the script. */
        if (request && !g_str_has_suffix(url, "=") &&
            !sc_request_leads_on(scene->list, request, SC_CUE_ARROW))
            return false;
    }
    return node->text_start <=
           scene->last_row->text_start + scene->last_row->text_length + MAX_GAP_BYTES;
}

static bool has_words(const ScNode *node)
{
    g_autofree char *label = label_of(node);

    return label && sc_regex_occurs("\\p{L}", label, -1);
}

static ScRequest *request_of(const Scene *scene, const ScNode *node, const char *attribute)
{
    g_autofree char *url = attribute ? sc_node_link(node, attribute) : NULL;

    return url ? sc_request_new("GET", url) : sc_control_request(scene->document, node, NULL);
}

/* An arrow also adorns actions, as in "Sign out →", and leads through a wizard. Beside words it
 * adds nothing to what its address shows, and only a pager's own words vouch for a button. */
static bool arrow_turns_page(const Scene *scene, const ScNode *node, const char *attribute)
{
    g_autoptr(ScRequest) request = request_of(scene, node, attribute);
    g_autofree char *label = label_of(node);
    bool is_plain = !has_words(node) || sc_label_says_next(label);

    if (attribute)
        return sc_request_leads_on(scene->list, request, is_plain ? SC_CUE_ARROW : SC_CUE_NONE);
    if (request && sc_name_holds_offset(scene->list, sc_node_attribute(node, "name")))
        return sc_request_stays_on_list(scene->list, request, SC_CUE_ARROW);
    if (!is_plain || asks_for_input(scene, sc_node_closest(node, "form")))
        return false;
    if (!request)
        return script_may_turn(scene, node);
    /* A post is never sent on an arrow's word alone. */
    return request->body ? sc_request_stays_on_list(scene->list, request, SC_CUE_ARROW)
                         : sc_request_leads_on(scene->list, request, SC_CUE_ARROW);
}

/* Whether it is an arrow that sends a GET, which is built as one for the next page is. */
static bool is_arrow_onward(const Scene *scene, const ScNode *node, const char *attribute)
{
    g_autoptr(ScRequest) request = is_arrow(node) ? request_of(scene, node, attribute) : NULL;

    return request && !request->body && arrow_turns_page(scene, node, attribute) &&
           !sc_request_changes_an_input(scene->list, request);
}

static Rank rank_of(const Scene *scene, const ScNode *node, const char *attribute)
{
    /* A list of numbers to choose from may as well be one of stars or of amounts. */
    if (sc_node_is(node, "option") && !attribute)
        return is_second_number(node) ? RANK_ELSEWHERE : RANK_COUNT;
    if (is_second_number(node))
        return RANK_NUMBERED;

    g_autofree char *url = attribute ? sc_node_link(node, attribute) : NULL;
    g_autoptr(ScRequest) link = url ? sc_request_new("GET", url) : NULL;

    if (url && sc_text_equal(url, scene->next_url))
        return RANK_DECLARED;
    if (sc_node_has_word(node, "rel", "next"))
        return link && sc_link_leaves_list(scene->list, link) ? RANK_COUNT : RANK_DECLARED;
    if (!scene->last_row)
        return RANK_ELSEWHERE;
    /* Above the rows stand a site's menus and switches, such as ?lang=2. */
    if (node < scene->last_row)
        return !has_words(node) && is_arrow_onward(scene, node, attribute) ? RANK_ARROW
               : !attribute || is_arrow(node)                              ? RANK_ELSEWHERE
                                                                           : RANK_COUNT;
    if (!is_arrow(node) || !arrow_turns_page(scene, node, attribute))
        return RANK_AFTER_ROWS;
    return link && sc_request_changes_an_input(scene->list, link) ? RANK_COUNT : RANK_ARROW;
}

static ScPagerOffer *offer_new(const Scene *scene, const ScNode *node, const char *attribute,
                               Rank rank)
{
    ScPagerOffer *offer = g_new(ScPagerOffer, 1);
    g_autoptr(ScRequest) link =
        rank == RANK_ARROW && !sc_name_holds_offset(scene->list, sc_node_attribute(node, "name"))
            ? request_of(scene, node, attribute)
            : NULL;

    *offer = (ScPagerOffer){node, attribute, NULL, rank <= RANK_ARROW};
    offer->may_be_worked =
        offer->is_marked && !(link && !link->body && sc_request_adds_a_word(scene->list, link));
    if (rank != RANK_ELSEWHERE)
        offer->selector =
            rank == RANK_NUMBERED ? numbered_selector(node) : sc_offer_selector(node, NULL);
    return offer;
}

GPtrArray *sc_offers_find(const ScListPage *list, ScAnswer *answer)
{
    const ScRecipe *recipe = list->op->recipe;
    GPtrArray *offers = g_ptr_array_new_with_free_func(offer_free);
    bool is_page = recipe->html || sc_answer_kind(answer) == SC_ANSWER_HTML;
    const ScDocument *page = is_page ? sc_answer_page(answer, recipe->html, NULL) : NULL;

    if (!page)
        return offers;

    g_autoptr(GPtrArray) rows = sc_page_row_nodes(recipe, answer);
    g_autoptr(ScNextLink) next = sc_suggest_next_link(page);
    const ScNode *root = sc_document_visible(page);
    Scene scene = {list, page, rows->len ? rows->pdata[rows->len - 1] : NULL,
                   next && sc_next_link_leads_on(list, next) ? next->url : NULL};
    guint ends[RANK_COUNT] = {0}, row = 0, kept[RANK_COUNT] = {0};

    for (const ScNode *node = root + 1; node < sc_node_end(root); node++) {
        while (row < rows->len && node >= sc_node_end(rows->pdata[row]))
            row++;
        if (!sc_node_is_element(node) ||
            (row < rows->len && sc_node_contains(rows->pdata[row], node)))
            continue;

        const char *attribute = address_attribute(node);

        if ((!attribute && !is_control(node) && !sc_node_is(node, "option")) ||
            sc_control_is_disabled(node) || does_something_else(node))
            continue;

        Rank rank = rank_of(&scene, node, attribute);

        if (rank == RANK_COUNT || kept[rank]++ >= MAX_OFFERS)
            continue;
        g_ptr_array_insert(offers, (int)ends[rank], offer_new(&scene, node, attribute, rank));
        for (int later = rank; later < RANK_COUNT; later++)
            ends[later]++;
    }
    return offers;
}

static bool ends_in_a_word(const ScNode *node)
{
    const char *text = sc_node_text_data(node);
    const char *last = g_utf8_find_prev_char(text, text + node->text_length);

    return last && g_unichar_isalnum(g_utf8_get_char(last));
}

bool sc_offers_show_arrow(const ScListPage *list, const ScDocument *page)
{
    const ScNode *root = sc_document_visible(page);
    g_autoptr(GPtrArray) rows = NULL;

    for (const ScNode *node = root + 1; node < sc_node_end(root); node++) {
        if (!sc_node_is_element(node) || ends_in_a_word(node) || !is_control(node) ||
            !is_arrow(node) || sc_control_is_disabled(node) || does_something_else(node))
            continue;
        rows = rows ? rows : sc_page_row_nodes(list->op->recipe, list->answer);

        const ScNode *last = rows->len ? rows->pdata[rows->len - 1] : NULL;

        if (last && (node < (const ScNode *)rows->pdata[0] || node >= sc_node_end(last)) &&
            is_arrow_onward(&(Scene){list, page, last}, node, address_attribute(node)))
            return true;
    }
    return false;
}

bool sc_offers_form_a_menu(const GPtrArray *offers, const ScPagerOffer *offer)
{
    g_autofree char *url = sc_node_link(offer->node, offer->attribute);
    g_autofree char *label = label_of(offer->node);
    g_autoptr(GHashTable) targets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < offers->len; i++) {
        const ScPagerOffer *other = offers->pdata[i];
        g_autofree char *target =
            other->attribute ? sc_node_link(other->node, other->attribute) : NULL;
        g_autofree char *words = target ? label_of(other->node) : NULL;
        size_t start, length;
        gint64 from = -1;

        if (words && !sc_regex_occurs("\\p{N}", words, -1) && !g_str_equal(target, url))
            sc_locate_number(url, target, &start, &length, &from);
        if (from < 0)
            continue;
        if (*words && sc_text_equal(words, label))
            return true;
        if (has_words(other->node) && sc_page_count_in(target + start, (gssize)length) > 0)
            g_hash_table_add(targets, g_steal_pointer(&target));
    }
    return g_hash_table_size(targets) >= MAX_PAGER_WORDS;
}

static void append_start_tag(GString *markup, const ScNode *node)
{
    static const char *const kept[] = {"id", "class", "role", "colspan"};

    g_string_append_printf(markup, "<%s", node->name);
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) {
        const char *value = sc_node_attribute(node, kept[i]);
        g_autofree char *escaped = value ? g_markup_escape_text(value, -1) : NULL;

        if (escaped)
            g_string_append_printf(markup, " %s=\"%s\"", kept[i], escaped);
    }
    g_string_append_c(markup, '>');
}

static void append_headings(GString *markup, const ScNode *table)
{
    const ScNode *heading = sc_node_find(table, "th");

    g_string_append(markup, heading ? "<thead><tr>" : "");
    for (const ScNode *cell = heading ? sc_node_first_child(heading->parent) : NULL; cell;
         cell = sc_node_next_sibling(cell)) {
        g_autofree char *text = g_markup_escape_text(sc_node_text_data(cell), cell->text_length);

        append_start_tag(markup, cell);
        g_string_append(markup, text);
    }
    g_string_append(markup, heading ? "</thead>" : "");
}

char *sc_markup_around_rows(const ScRecipe *recipe, ScAnswer *answer, guint levels_left_out)
{
    g_autoptr(GPtrArray) rows = sc_page_row_nodes(recipe, answer);
    g_autoptr(GPtrArray) ancestors = g_ptr_array_new();

    if (!rows->len)
        return NULL;

    GString *markup = g_string_new(NULL);

    for (const ScNode *at = ((const ScNode *)rows->pdata[0])->parent; at->parent; at = at->parent)
        g_ptr_array_add(ancestors, (void *)at);
    for (guint i = ancestors->len; i-- > levels_left_out;) {
        append_start_tag(markup, ancestors->pdata[i]);
        if (sc_node_is(ancestors->pdata[i], "table"))
            append_headings(markup, ancestors->pdata[i]);
    }
    return g_string_free(markup, FALSE);
}
