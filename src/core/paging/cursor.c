#include "paging/cursor.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "extract/big_integers.h"
#include "extract/pick.h"
#include "html/document.h"
#include "html/field.h"
#include "html/selector.h"
#include "paging/control.h"
#include "paging/envelope.h"
#include "paging/onward.h"
#include "paging/rows.h"
#include "template/fill.h"
#include "template/holes.h"
#include "template/layers.h"
#include "template/slots.h"
#include "json/path.h"
#include "json/rows.h"

#define ADDRESS "^(https?://|(/[^?]*)?\\?)"
#define LAST_OF_ALL "(?<!\\d)(\\d+) ?(?:/|of) ?\\1(?!\\d)"
#define CURRENT_PAGE "[aria-current=page], .current, .active"
#define MAX_PAGER_BYTES 200
#define PAGER_LEVELS 2 /* a pager holds its links itself, or each in a list item */
#define SHOW_ALL "(?i)^((show|view|see) all\\b|all[\\W\\d]*(pages|results|items)?\\W*$)"

void sc_cursor_free(ScCursor *cursor)
{
    if (!cursor)
        return;
    sc_json_unref(cursor->next);
    g_free(cursor);
}

static const char *page_asked_for(const ScOperation *op, const ScJson *arguments)
{
    return sc_json_scalar_text(sc_json_get(arguments, op->paging->param));
}

/* Whether the cursor is there, and is null, false or "". */
static bool is_end_mark(const ScJson *value)
{
    return value && !sc_json_is_container(value) && !sc_value_is_cursor(value) &&
           !sc_json_is_true(value);
}

/* Many sites give a cursor on the last page too, with a flag beside it that says to stop. */
static bool stops_beside(const char *path, const ScJson *root)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *parent_path = g_strndup(path, dot ? dot - path : 0);
    g_autoptr(ScJson) parent = sc_path_lookup(parent_path, root);

    return sc_more_flagged(parent) == SC_MORE_NO;
}

/* The param's part of a slot's text, where the slot's template puts other text around it. */
static char *strip_template(const ScSlot *slot, const char *text, const ScJson *arguments)
{
    g_autofree char *hole = g_strdup_printf("{%s}", slot->name);
    g_auto(GStrv) sides = g_strsplit(slot->template ? slot->template : hole, hole, 2);

    if (g_strv_length(sides) != 2)
        return NULL;

    g_autofree char *before = sc_holes_fill_plain(sides[0], arguments);
    g_autofree char *after = sc_holes_fill_plain(sides[1], arguments);
    size_t around = strlen(before) + strlen(after);

    if (strlen(text) <= around || !g_str_has_prefix(text, before) || !g_str_has_suffix(text, after))
        return NULL;
    return g_strndup(text + strlen(before), strlen(text) - around);
}

/* The paging param's value in a request, decoded, so that filling it in encodes it only once. */
static char *value_in_request(const ScOperation *op, const ScRequest *request,
                              const ScJson *arguments)
{
    const GPtrArray *slots = sc_paging_later_view(op).slots;

    for (guint i = 0; i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];

        if (slot->source != SC_SLOT_PARAM || !sc_text_equal(slot->name, op->paging->param))
            continue;

        g_autofree char *text = sc_layers_read_text(request, slot->at);
        char *value = text ? strip_template(slot, text, arguments) : NULL;

        if (value)
            return value;
    }
    return NULL;
}

/* Sets the cursor from the address of the next page. */
static void follow_address(const ScOperation *op, const char *url, const ScJson *arguments,
                           ScCursor *cursor)
{
    g_autoptr(ScRequest) request = sc_request_new("GET", url);
    g_autofree char *value = value_in_request(op, request, arguments);

    cursor->more = SC_MORE_YES;
    cursor->next = value ? sc_json_new_string(value) : NULL;
}

/* Sets the cursor from a value that is the next page's address, or the cursor itself. */
static void take_value(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                       const ScJson *value, ScCursor *cursor)
{
    if (sc_json_string(value) && sc_regex_occurs(ADDRESS, sc_json_string(value), -1)) {
        g_autofree char *url =
            sc_url_resolve(sc_answer_response(answer)->url, sc_json_string(value));

        if (url)
            follow_address(op, url, arguments, cursor);
    }
    if (sc_value_is_cursor(value) && !cursor->next) {
        cursor->more = SC_MORE_YES;
        cursor->next = sc_quote_big_integers(value);
    }
}

static bool read_path_cursor(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                             ScCursor *cursor, GError **error)
{
    const char *expression = op->paging->next;
    g_autoptr(ScJson) root = sc_envelope_read(SC_AT_JSON, op->recipe, answer);
    g_autofree char *path = g_strndup(expression, sc_pick_path_length(expression, "~"));
    g_autoptr(ScJson) whole = root ? sc_path_lookup(path, root) : NULL;
    g_autoptr(ScJson) value = NULL;

    if (is_end_mark(whole) || (root && stops_beside(path, root))) {
        cursor->more = SC_MORE_NO;
        return true;
    }
    if (whole && !sc_pick_value(expression, root, &value, error))
        return false;
    take_value(op, answer, arguments, value, cursor);

    /* A missing cursor usually means the last page, unless the answer shows one somewhere else. */
    if (!cursor->next &&
        sc_answer_flags(op->recipe, answer, page_asked_for(op, arguments)) == SC_MORE_YES)
        cursor->more = SC_MORE_YES;
    return true;
}

static void read_token_cursor(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                              ScCursor *cursor)
{
    const char *text = sc_headers_get(sc_answer_response(answer)->headers, op->paging->next);
    g_autoptr(ScJson) value = text ? sc_json_new_string(text) : NULL;

    take_value(op, answer, arguments, value, cursor);
}

/* Every page has a last row, so that says nothing of a following page. */
static bool read_row_cursor(const ScOperation *op, ScAnswer *answer, ScCursor *cursor,
                            GError **error)
{
    g_autoptr(ScJson) rows = sc_page_raw_rows(op->recipe, answer);
    g_autoptr(ScJson) value = NULL;

    if (!sc_rows_count(rows))
        return true;
    if (!sc_pick_value(op->paging->next, sc_rows_at(rows, sc_rows_count(rows) - 1), &value, error))
        return false;
    if (sc_value_is_cursor(value))
        cursor->next = sc_quote_big_integers(value);
    else
        cursor->more = SC_MORE_YES;
    return true;
}

/* A rule that takes the link after the current page's number finds "Show all" on the last page. */
static bool shows_all(const ScNode *link)
{
    return link && sc_regex_occurs(SHOW_ALL, sc_node_text_data(link), link->text_length);
}

static bool read_link_cursor(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                             ScCursor *cursor, GError **error)
{
    g_autoptr(ScHtmlField) field = sc_html_field_parse(op->paging->next, error);
    const ScDocument *document = field ? sc_answer_page(answer, op->recipe->html, error) : NULL;

    if (!document)
        return false;

    const ScNode *root = sc_document_visible(document);
    g_autofree char *value =
        shows_all(sc_html_field_find(field, root)) ? NULL : sc_html_field_read(field, root);
    g_autofree char *origin = value ? sc_url_origin(value) : NULL;
    bool is_address = origin || sc_text_equal(sc_html_field_attribute(field), "href");

    cursor->more = SC_MORE_NO;
    if (value && is_address) {
        follow_address(op, value, arguments, cursor);
    } else if (value && *value) {
        g_autoptr(ScJson) text = sc_json_new_string(value);

        take_value(op, answer, arguments, text, cursor);
    }
    if (cursor->next)
        return true;

    /* The rule found no page. Before calling this the last one, see if the pager was redesigned. */
    const char *page_url = sc_answer_response(answer)->url;
    g_autofree char *other = sc_pager_next(document, page_url);

    if (other)
        follow_address(op, other, arguments, cursor);
    else if (!origin || sc_url_same_document(value, page_url))
        cursor->more = SC_MORE_NO;
    return true;
}

static void read_header_cursor(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                               ScCursor *cursor)
{
    g_autofree char *url = sc_link_header_next(sc_answer_response(answer));

    cursor->more = SC_MORE_NO;
    if (url)
        follow_address(op, url, arguments, cursor);
}

/* Returns the text as a page number, or 0 if it is none. */
static gint64 page_number(const char *text)
{
    gint64 number = 0;

    return text && g_ascii_string_to_signed(text, 10, 1, G_MAXINT32, &number, NULL) ? number : 0;
}

/* Whether the pager marks that number as the current one, or says "3 of 3" with it. */
static bool pager_is_at(const ScNode *pager, gint64 number)
{
    g_autofree char *text = sc_node_text(pager);
    g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, number);
    g_autoptr(GPtrArray) marked = sc_select_all(pager, CURRENT_PAGE);
    g_autofree char *current = marked->len ? sc_node_text(marked->pdata[0]) : NULL;

    return sc_text_equal(current, digits) ||
           (strstr(text, digits) && sc_regex_occurs(LAST_OF_ALL, text, -1));
}

static bool stands_in_pager_at(const ScNode *link, gint64 number)
{
    const ScNode *pager = link->parent;

    for (int i = 0; i < PAGER_LEVELS && pager && pager->text_length <= MAX_PAGER_BYTES; i++) {
        if (pager_is_at(pager, number))
            return true;
        pager = pager->parent;
    }
    return false;
}

static gint64 page_linked(const ScOperation *op, const ScNode *link, const ScJson *arguments)
{
    g_autofree char *url = sc_node_link(link, "href");
    g_autoptr(ScRequest) request = url ? sc_request_new("GET", url) : NULL;
    g_autofree char *value = request ? value_in_request(op, request, arguments) : NULL;

    return page_number(value);
}

/* Returns the page number in the address that the answer came from, or 0. */
static gint64 page_arrived_at(const ScOperation *op, ScAnswer *answer, const ScJson *arguments)
{
    g_autoptr(ScRequest) shown = sc_request_new("GET", sc_answer_response(answer)->url);
    g_autofree char *value = value_in_request(op, shown, arguments);

    return page_number(value);
}

gint64 sc_cursor_earlier_page_shown(const ScOperation *op, ScAnswer *answer,
                                    const ScJson *arguments)
{
    gint64 asked = page_number(page_asked_for(op, arguments));
    gint64 arrived =
        asked > 1 && sc_paging_counts(op->paging) ? page_arrived_at(op, answer, arguments) : 0;

    if (arrived && arrived < asked)
        return arrived;

    bool may_have_pager =
        asked && op->recipe->format == SC_FORMAT_HTML && op->paging->kind != SC_PAGING_OFFSET;
    const ScDocument *document = may_have_pager ? sc_answer_document(answer, NULL) : NULL;
    g_autoptr(GPtrArray) links =
        document ? sc_select_all(sc_document_visible(document), "a[href]") : NULL;
    gint64 highest = 0;

    for (guint i = 0; links && i < links->len; i++) {
        gint64 linked = page_linked(op, links->pdata[i], arguments);

        if (linked > highest && linked + 1 < asked &&
            stands_in_pager_at(links->pdata[i], linked + 1))
            highest = linked;
    }
    return highest ? highest + 1 : 0;
}

static const ScSlot *paging_slot(const ScOperation *op)
{
    for (guint i = 0; i < op->slots->len; i++) {
        if (sc_slot_sends_param(op->slots->pdata[i], op->paging->param))
            return op->slots->pdata[i];
    }
    return NULL;
}

bool sc_page_went_elsewhere(const ScOperation *op, ScAnswer *answer, const ScJson *arguments)
{
    ScOperation later = sc_paging_later_view(op);
    const ScSlot *slot = op->paging->kind <= SC_PAGING_OFFSET ? paging_slot(&later) : NULL;
    gint64 number = slot ? sc_page_number(op, arguments) : -1;

    if (number < 0 || sc_page_is_first(op, arguments) || !answer ||
        !(sc_place_in_path(slot->at) || sc_place_starts_in(slot->at, SC_LAYER_QUERY)))
        return false;

    g_autoptr(ScRequest) shown = sc_request_new("GET", sc_answer_response(answer)->url);
    g_autofree char *value = value_in_request(op, shown, arguments);
    g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, number);

    /* The number may have moved, as from ?page=2 to /page/2/. A 1 is as often a switch. */
    return !value && (number == 1 || !strstr(sc_url_after_host(shown->url), digits));
}

static bool asks_alike(const ScRequest *request, const ScRequest *wanted, char *const *at)
{
    g_autofree char *value = request ? sc_layers_read_text(request, at) : NULL;
    g_autofree char *wanted_value = value ? sc_layers_read_text(wanted, at) : NULL;

    return value && sc_text_equal(value, wanted_value) && sc_requests_are_siblings(request, wanted);
}

static ScRequest *request_in(const ScDocument *document, const ScNode *node,
                             const ScAttribute *attribute, const char *base)
{
    if (g_str_equal(attribute->name, "value"))
        return sc_control_request(document, node, NULL);

    bool is_address = g_str_equal(attribute->name, "href") || strpbrk(attribute->value, "/?");
    g_autofree char *url =
        is_address && !sc_control_is_disabled(node) ? sc_url_resolve(base, attribute->value) : NULL;

    return url ? sc_request_new("GET", url) : NULL;
}

bool sc_page_links_to(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                      const ScJson *page)
{
    ScOperation later = sc_paging_later_view(op);
    const ScSlot *slot = paging_slot(&later);
    const ScDocument *document =
        slot && op->recipe->html ? sc_answer_page(answer, op->recipe->html, NULL) : NULL;
    g_autoptr(ScJson) changed = document ? sc_page_arguments(op, arguments, page) : NULL;
    g_autoptr(ScFilled) wanted =
        changed ? sc_template_fill(&later, &(ScValues){.arguments = changed}, NULL) : NULL;

    if (!wanted)
        return false;

    const ScNode *root = sc_document_visible(document);
    const char *base =
        sc_node_base_url(root) ? sc_node_base_url(root) : sc_answer_response(answer)->url;

    /* From the end, where pagers are. */
    for (const ScNode *node = sc_node_end(root); --node > root;) {
        for (const ScAttribute *attribute = node->attributes;
             sc_node_is_element(node) && attribute->name; attribute++) {
            g_autoptr(ScRequest) request = strstr(attribute->value, sc_json_scalar_text(page))
                                               ? request_in(document, node, attribute, base)
                                               : NULL;

            if (asks_alike(request, wanted->request, slot->at))
                return true;
        }
    }
    return false;
}

/* Reads the sign that was learned: a flag, the next page's number, or a link to that page. */
static ScMore read_sign(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                        const ScJson *next)
{
    if (g_str_equal(op->paging->more, SC_AT_LINKS))
        return next && sc_page_links_to(op, answer, arguments, next) ? SC_MORE_YES : SC_MORE_NO;

    g_autoptr(ScJson) value = sc_envelope_read(op->paging->more, op->recipe, answer);

    if (sc_json_is(value, SC_JSON_BOOLEAN))
        return sc_json_is_true(value) ? SC_MORE_YES : SC_MORE_NO;
    /* A flag that is gone must not overrule a cursor. */
    if (!sc_paging_counts(op->paging))
        return op->paging->kind == SC_PAGING_ROW ? SC_MORE_UNKNOWN : SC_MORE_YES;
    return next && sc_text_equal(sc_json_scalar_text(value), sc_json_scalar_text(next))
               ? SC_MORE_YES
               : SC_MORE_NO;
}

static bool shows_step(const ScPaging *paging, ScAnswer *answer)
{
    const ScDocument *page = sc_answer_document(answer, NULL);

    return page && paging->step->action == SC_STEP_CLICK &&
           !strstr(paging->step->selector, "{page}") && sc_control_find(paging, page, 0);
}

/* For paging in which the next page can always be asked for. A total outweighs a sign that is
 * missing, since that may only have been redesigned. */
static ScMore shows_more(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                         const ScCursor *cursor, size_t rows)
{
    const ScPaging *paging = op->paging;
    gint64 before = sc_page_rows_before(op, arguments);
    bool has_total = before >= 0 && before + (gint64)rows <= cursor->total;
    const ScDocument *page =
        paging->kind == SC_PAGING_CONTROL ? sc_answer_document(answer, NULL) : NULL;

    if (page)
        return sc_control_find(paging, page, sc_page_number(op, arguments) + 1) ? SC_MORE_YES
                                                                                : SC_MORE_NO;
    if (paging->step && paging->step->selector && op->recipe->html && shows_step(paging, answer))
        return SC_MORE_YES;
    if (has_total && paging->total && before + (gint64)rows < cursor->total)
        return SC_MORE_YES;
    if (paging->more)
        return read_sign(op, answer, arguments, cursor->next);

    ScMore flagged = sc_answer_flags(op->recipe, answer, page_asked_for(op, arguments));

    if (flagged == SC_MORE_UNKNOWN && has_total)
        return before + (gint64)rows < cursor->total ? SC_MORE_YES : SC_MORE_NO;
    if (flagged == SC_MORE_UNKNOWN && cursor->next &&
        sc_page_links_to(op, answer, arguments, cursor->next))
        return SC_MORE_YES;
    return flagged;
}

static gint64 read_total(const ScOperation *op, ScAnswer *answer, size_t rows)
{
    g_autoptr(ScJson) value =
        op->paging->total ? sc_envelope_read(op->paging->total, op->recipe, answer) : NULL;
    gint64 total = sc_envelope_count(value);

    if (!value)
        return sc_answer_total(op->recipe, answer, rows);
    return total >= (gint64)rows ? total : -1;
}

ScCursor *sc_cursor_read(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                         const ScExtraction *extraction, GError **error)
{
    g_autoptr(ScCursor) cursor = g_new0(ScCursor, 1);
    ScPagingKind kind = op->paging->kind;
    size_t rows = extraction->rows_answered;

    cursor->total = read_total(op, answer, rows);
    if (kind == SC_PAGING_PATH && !read_path_cursor(op, answer, arguments, cursor, error))
        return NULL;
    if (kind == SC_PAGING_LINK && !read_link_cursor(op, answer, arguments, cursor, error))
        return NULL;
    if (kind == SC_PAGING_ROW && !read_row_cursor(op, answer, cursor, error))
        return NULL;
    if (kind == SC_PAGING_HEADER)
        read_header_cursor(op, answer, arguments, cursor);
    if (kind == SC_PAGING_TOKEN)
        read_token_cursor(op, answer, arguments, cursor);
    if (sc_paging_counts(op->paging))
        cursor->next = sc_paging_count_on(op, arguments, rows);
    if (cursor->next && (cursor->more == SC_MORE_UNKNOWN || op->paging->more))
        cursor->more = shows_more(op, answer, arguments, cursor, rows);
    else if (kind == SC_PAGING_TOKEN && !cursor->next)
        cursor->more = SC_MORE_NO;

    bool leads_nowhere = !cursor->next || sc_text_equal(sc_json_scalar_text(cursor->next), "0");
    bool claims_in_vain =
        leads_nowhere && cursor->more == SC_MORE_YES && extraction->rows_answered == 0;

    /* Some last pages name themselves as the next, and some empty ones still claim more. */
    cursor->points_at_itself = cursor->next && sc_text_equal(sc_json_scalar_text(cursor->next),
                                                             page_asked_for(op, arguments));
    if (cursor->points_at_itself || claims_in_vain) {
        cursor->more = SC_MORE_NO;
        g_clear_pointer(&cursor->next, sc_json_unref);
    }
    return g_steal_pointer(&cursor);
}

void sc_cursor_accept_end(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                          ScVerdict *verdict)
{
    if (!op->paging || !answer || !verdict->error || sc_verdict_class(verdict) == SC_CLASS_AUTH ||
        sc_page_is_first(op, arguments))
        return;

    int status = sc_answer_response(answer)->status;
    bool lacks_rows = verdict->doubt == SC_DOUBT_MISSING || verdict->doubt == SC_DOUBT_EMPTY;

    if (op->paging->end == SC_END_STATUS && status == op->paging->end_status) {
        g_clear_error(&verdict->error);
        verdict->doubt = SC_DOUBT_NONE;
        sc_fail(&verdict->error, SC_ERROR_INPUT, "the list has no such page: HTTP %d", status);
        sc_advise(&verdict->error, "give an earlier %s, or use --all", op->paging->param);
    } else if (op->paging->end == SC_END_EMPTY && status < SC_FIRST_REDIRECT && lacks_rows) {
        g_clear_error(&verdict->error);
        verdict->doubt = SC_DOUBT_NONE;
        sc_extraction_free(verdict->extraction);
        verdict->extraction = g_new(ScExtraction, 1);
        *verdict->extraction =
            (ScExtraction){.finding = SC_FOUND_NO_RESULTS, .data = sc_json_new_array()};
    }
}

/* The path up to its last dot, with that dot. */
static char *parent_of(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;

    return g_strndup(dot ? path : "", dot ? dot + 1 - path : 0);
}

char *sc_cursor_moved_path(const ScOperation *op, const ScRecipe *repaired, ScAnswer *answer)
{
    if (!op->paging || op->paging->kind != SC_PAGING_PATH)
        return NULL;

    const char *expression = op->paging->next;
    g_autofree char *old_parent = parent_of(op->recipe->extract);
    g_autofree char *new_parent = parent_of(repaired->extract);
    size_t shared = g_str_has_prefix(expression, old_parent) ? strlen(old_parent) : 0;
    g_autofree char *moved = g_strconcat(new_parent, expression + shared, NULL);
    g_autofree char *old_path = g_strndup(expression, sc_pick_path_length(expression, "~"));
    g_autofree char *new_path = g_strndup(moved, sc_pick_path_length(moved, "~"));
    g_autoptr(ScJson) root = sc_extract_root(repaired, answer, NULL);
    g_autoptr(ScJson) at_old_path = sc_path_lookup(old_path, root);
    g_autoptr(ScJson) at_new_path = sc_path_lookup(new_path, root);

    return at_new_path && !at_old_path ? g_steal_pointer(&moved) : NULL;
}
