#include "paging/onward.h"

#include <string.h>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "paging/control.h"
#include "paging/envelope.h"
#include "template/layers.h"
#include "template/rpc.h"
#include "template/slots.h"
#include "json/rows.h"

#define MAX_DIGITS 6
#define PLAIN_WORD "^[\\p{L}_. -]{2,}$"
#define ONE_NUMBER "^\\D*\\d+\\D*$"
#define TIME "^\\d{4}-\\d\\d-\\d\\d|^1\\d{9}(\\d{3})*(\\.\\d+)?$"

gint64 sc_page_count_in(const char *digits, gssize length)
{
    size_t size = length < 0 ? strlen(digits) : (size_t)length;

    return size && size <= MAX_DIGITS && strspn(digits, G_CSET_DIGITS) >= size
               ? g_ascii_strtoll(digits, NULL, 10)
               : -1;
}

bool sc_name_holds_offset(const ScListPage *page, const char *name)
{
    const char *digits = name ? strpbrk(name, G_CSET_DIGITS) : NULL;

    return digits &&
           sc_page_count_in(digits, (gssize)strspn(digits, G_CSET_DIGITS)) == (gint64)page->rows;
}

bool sc_is_plain_word(const char *text)
{
    return sc_regex_occurs(PLAIN_WORD, text, -1);
}

void sc_locate_number(const char *earlier, const char *text, size_t *start, size_t *length,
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
                ? sc_page_count_in(earlier + at, (gssize)old_length)
                : -1;
    if (*from >= 0)
        return;
    for (at = strlen(text); at > 0 && !g_ascii_isdigit(text[at - 1]); at--)
        continue;
    for (*length = 0; at > 0 && g_ascii_isdigit(text[at - 1]); at--)
        ++*length;
    *start = at;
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

static ScRequest *request_for(const char *base, const char *address)
{
    g_autofree char *url = address ? sc_url_resolve(base, address) : NULL;

    return url ? sc_request_new("GET", url) : NULL;
}

static bool sends(const ScRequest *request, char *const *at, const char *text)
{
    g_autofree char *value = request ? sc_layers_read_text(request, at) : NULL;

    return sc_text_equal(value, text);
}

bool sc_address_has(const char *base, const char *address, char *const *at, const char *text)
{
    g_autoptr(ScRequest) request = address && sc_regex_occurs(SC_ADDRESS_PATTERN, address, -1)
                                       ? request_for(base, address)
                                       : NULL;

    return sends(request, at, text);
}

static bool may_turn_pages(const ScLeaf *leaf)
{
    return !leaf->repeated && *leaf->text && leaf->type != SC_JSON_NULL &&
           leaf->type != SC_JSON_BOOLEAN && !(leaf->encloses && strchr("{[", *leaf->text)) &&
           !sc_place_is_echo(leaf->at) && !sc_place_is_browser_made(leaf->at) &&
           !g_str_equal(leaf->at[0], "header:cookie") &&
           !g_str_equal(leaf->at[0], "header:content-length");
}

GPtrArray *sc_page_changed_leaves(const ScListPage *page, const GPtrArray *leaves)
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

/* One value that an offered request changes. */
typedef struct {
    const ScListPage *page;
    const ScRequest *request;
    char *const *at;
    const char *text;
} Change;

/* Whether it is the number of the following page, or of that page's first row. */
static bool counts_on(const Change *change)
{
    g_autofree char *earlier = sc_layers_read_text(change->page->request, change->at);
    gint64 rows = (gint64)change->page->rows, from;
    size_t start, length;

    sc_locate_number(earlier, change->text, &start, &length, &from);

    gint64 to = sc_page_count_in(change->text + start, (gssize)length);

    if (from >= 0)
        return to - from == 1 || (to - from >= rows && to - from <= 2 * rows);
    return sc_regex_occurs(ONE_NUMBER, change->text, -1) &&
           (to == 2 || to == rows || to == rows + 1);
}

static bool row_holds(const Change *change, const GPtrArray *nodes, const ScJson *rows,
                      size_t index)
{
    const ScNode *row = index < nodes->len ? nodes->pdata[index] : NULL;

    for (const ScNode *node = row; row && node < sc_node_end(row); node++) {
        for (const ScAttribute *attribute = node->attributes;
             sc_node_is_element(node) && attribute->name; attribute++) {
            if (strstr(attribute->value, change->text))
                return true;
        }
    }
    return row ? sc_text_find(sc_node_text_data(row), row->text_length, change->text) != NULL
               : index < sc_rows_count(rows) &&
                     sc_rows_mentioning(sc_rows_at(rows, index), change->text);
}

static bool names_last_row(const Change *change)
{
    const ScListPage *page = change->page;
    g_autoptr(GPtrArray) nodes = sc_page_row_nodes(page->op->recipe, page->answer);
    g_autoptr(ScJson) rows = sc_page_raw_rows(page->op->recipe, page->answer);
    size_t count = MAX(nodes->len, sc_rows_count(rows));

    return count > 1 && row_holds(change, nodes, rows, count - 1) &&
           !row_holds(change, nodes, rows, 0);
}

/* A cursor in base64 spells out a position, where a token is random bytes. */
static bool encodes_position(const char *text)
{
    g_autoptr(GBytes) decoded = sc_base64_decode(text, -1);
    size_t length = 0;
    const char *bytes = decoded ? g_bytes_get_data(decoded, &length) : NULL;
    bool has_digit = false;

    for (size_t i = 0; i < length; i++) {
        if (!g_ascii_isprint(bytes[i]))
            return false;
        has_digit |= g_ascii_isdigit(bytes[i]);
    }
    return has_digit;
}

static bool asks_alike(const Change *change, const char *base, const char *address)
{
    g_autoptr(ScRequest) request =
        address && strpbrk(address, "/?") ? request_for(base, address) : NULL;

    return sends(request, change->at, change->text) &&
           sc_requests_are_siblings(request, change->request);
}

static bool is_offered_in(const Change *change, ScAnswer *answer)
{
    const ScRecipe *recipe = change->page->op->recipe;
    const char *base = sc_answer_response(answer)->url;
    const ScDocument *page = recipe->html || sc_answer_kind(answer) == SC_ANSWER_HTML
                                 ? sc_answer_page(answer, recipe->html, NULL)
                                 : NULL;
    const ScNode *root = page ? sc_document_visible(page) : NULL;
    g_autoptr(ScJson) values = sc_envelope_values(recipe, answer);

    for (const ScNode *node = root; root && node < sc_node_end(root); node++) {
        for (const ScAttribute *attribute = node->attributes;
             sc_node_is_element(node) && attribute->name; attribute++) {
            if (asks_alike(change, base, attribute->value) && !sc_control_is_disabled(node))
                return true;
        }
    }
    for (size_t i = 0; i < sc_json_length(values); i++) {
        if (asks_alike(change, base, sc_json_string(sc_json_at(values, i))))
            return true;
    }
    return false;
}

typedef enum {
    CONTRAST_SILENT,
    CONTRAST_WITH_ROWS, /* the value comes and goes with these rows, as a cursor does */
    CONTRAST_FRAME,     /* it stays beside other rows, as a session's token does */
} Contrast;

/* Every full first page offers the same count, so only a shorter list says anything of one. */
static Contrast contrast(const Change *change, bool is_count)
{
    const ScListPage *page = change->page;
    g_autoptr(ScJson) own = sc_extract_data(page->op->recipe, page->answer, NULL, NULL);
    Contrast found = CONTRAST_SILENT;

    for (guint i = 0; page->others && i < page->others->len; i++) {
        ScAnswer *other = page->others->pdata[i];
        g_autoptr(ScJson) rows = sc_extract_data(page->op->recipe, other, NULL, NULL);
        bool has_own_rows = sc_rows_same(own, rows);

        if (is_count && sc_rows_count(rows) >= sc_rows_count(own))
            continue;
        /* A value that changes beside the same rows may be a token too, or an encrypted cursor. */
        if (is_offered_in(change, other) != has_own_rows)
            return has_own_rows ? CONTRAST_SILENT : CONTRAST_FRAME;
        found = has_own_rows ? found : CONTRAST_WITH_ROWS;
    }
    return found;
}

/* Whether a row links to this very request with a value of its own, as in ?delete=7. */
static bool is_a_row_command(const Change *change)
{
    g_autoptr(GPtrArray) rows = sc_page_row_nodes(change->page->op->recipe, change->page->answer);
    g_autoptr(ScRequest) offered = sc_request_copy(change->request);

    if (sc_place_in_path(change->at) || !sc_layers_replace_text(offered, change->at, "0", NULL))
        return false;
    for (guint i = 0; i < rows->len; i++) {
        for (const ScNode *node = rows->pdata[i]; node < sc_node_end(rows->pdata[i]); node++) {
            g_autofree char *url = sc_node_is(node, "a") ? sc_node_link(node, "href") : NULL;
            g_autoptr(ScRequest) own = url ? sc_request_new("GET", url) : NULL;
            g_autofree char *value = own ? sc_layers_read_text(own, change->at) : NULL;

            if (value && sc_layers_replace_text(own, change->at, "0", NULL) &&
                g_str_equal(own->url, offered->url))
                return true;
        }
    }
    return false;
}

/* An arrow speaks for a value of which nothing else can be told, unless that may be a record's id
 * beside a command. */
static bool is_position(const Change *change, ScCue cue)
{
    const char *text = change->text;
    bool is_count = counts_on(change), is_long = strlen(text) >= SC_MIN_CURSOR_BYTES;
    bool is_cued = cue == SC_CUE_ARROW && !sc_is_plain_word(text) &&
                   (is_long || !sc_request_adds_a_word(change->page, change->request));

    if (!(is_count || is_long || is_cued) || is_a_row_command(change))
        return false;
    if (is_count || !is_long)
        return contrast(change, true) != CONTRAST_FRAME;
    if (names_last_row(change))
        return true;
    /* An offset may be written in base64, and then is the same on each full first page. */
    if (encodes_position(text) || sc_regex_occurs(TIME, text, -1))
        return contrast(change, true) != CONTRAST_FRAME;

    Contrast found = contrast(change, false);

    return found == CONTRAST_WITH_ROWS || (is_cued && found == CONTRAST_SILENT);
}

/* Returns how many values of the page's own query the request leaves out, and counts in *kept those
 * that it has too. */
static guint count_dropped(const ScListPage *page, const ScRequest *next, guint *kept)
{
    g_autoptr(GPtrArray) own = sc_layers_leaves(page->request);
    guint dropped = 0;

    for (guint i = 0; i < own->len; i++) {
        const ScLeaf *leaf = own->pdata[i];
        g_autofree char *text = sc_layers_read_text(next, leaf->at);

        if (!*leaf->text || leaf->at[1] || sc_place_starts_in(leaf->at, SC_LAYER_HEADER))
            continue;
        dropped += !text;
        *kept += !sc_place_in_path(leaf->at) && sc_text_equal(text, leaf->text);
    }
    return dropped;
}

/* Returns, borrowed from `path`, what it has beyond the list's path, or NULL if it does not start
 * with that. A page number or a file's ending may give way. */
static const char *tail_beyond(const char *list_url, const char *path)
{
    g_autoptr(ScUrl) list = sc_url_parse(list_url, NULL);
    const char *ending = list ? strrchr(strrchr(list->path, '/'), '.') : NULL;
    size_t length = !list ? 0 : ending ? (size_t)(ending - list->path) : strlen(list->path);

    while (length && strchr("/" G_CSET_DIGITS, list->path[length - 1]))
        length--;
    return list && strncmp(path, list->path, length) == 0 ? path + length : NULL;
}

bool sc_request_stays_on_list(const ScListPage *page, const ScRequest *next, ScCue cue)
{
    const char *shown_url = sc_answer_response(page->answer)->url;
    g_autoptr(ScRequest) alike = sc_request_new("GET", next->url);
    g_autoptr(ScRequest) asked = sc_request_new("GET", page->request->url);
    g_autoptr(ScRequest) shown = sc_request_new("GET", shown_url);
    g_autoptr(ScUrl) url = sc_url_parse(next->url, NULL);
    guint kept = 0;

    if (sc_requests_are_siblings(alike, asked) || sc_requests_are_siblings(alike, shown))
        return true;
    if (!url)
        return false;
    if (count_dropped(page, next, &kept) == 0 && kept)
        return true;

    const char *tail = tail_beyond(shown_url, url->path);

    return tail && (strpbrk(tail, G_CSET_DIGITS) || (cue == SC_CUE_LABEL && url->query));
}

/* Returns the one value that the request changes, if it keeps all the rest; or NULL. In a path, the
 * number may come with a word, as in /page/2. */
static const ScLeaf *sole_change(const ScListPage *page, const ScRequest *next,
                                 const GPtrArray *changed)
{
    const ScLeaf *first = changed->len ? changed->pdata[0] : NULL;
    const ScLeaf *last = first ? changed->pdata[changed->len - 1] : NULL;
    guint kept = 0;

    if (!first || count_dropped(page, next, &kept))
        return NULL;
    if (changed->len == 2 && sc_place_in_path(first->at))
        return g_str_equal(last->text, "2") && sc_place_in_path(last->at) ? last : NULL;
    /* The values that an encoded one holds follow it. */
    return sc_place_within(last->at, first->at) && sc_requests_are_siblings(page->request, next)
               ? first
               : NULL;
}

bool sc_request_leads_on(const ScListPage *page, const ScRequest *next, ScCue cue)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(next);
    g_autoptr(GPtrArray) changed = sc_page_changed_leaves(page, leaves);
    const ScLeaf *sole = cue == SC_CUE_NONE ? sole_change(page, next, changed) : NULL;

    if ((cue == SC_CUE_NONE && !sole) || !sc_request_stays_on_list(page, next, cue))
        return false;
    for (guint i = 0; cue != SC_CUE_LABEL && i < changed->len; i++) {
        const ScLeaf *leaf = changed->pdata[i];

        if ((!sole || leaf == sole) &&
            is_position(&(Change){page, next, leaf->at, leaf->text}, cue))
            return true;
    }
    return cue == SC_CUE_LABEL;
}

/* As /tag/oak-2.html does to /tag/oak.html. */
static bool appends_a_number(const char *earlier, const char *text)
{
    const char *ending = strrchr(earlier, '.');
    size_t stem = ending ? (size_t)(ending - earlier) : strlen(earlier);

    return strncmp(earlier, text, stem) == 0 && !g_ascii_isdigit(text[stem]) &&
           strpbrk(text + stem, G_CSET_DIGITS);
}

bool sc_request_changes_an_input(const ScListPage *page, const ScRequest *next)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(next);
    g_autoptr(GPtrArray) changed = sc_page_changed_leaves(page, leaves);
    const ScPaging *paging = page->asked ? page->asked : page->op->paging;

    for (guint i = 0; i < changed->len; i++) {
        const ScLeaf *leaf = changed->pdata[i];
        const ScSlot *slot = sc_slots_find_at(page->op->slots, leaf->at);
        g_autofree char *earlier = sc_layers_read_text(page->request, leaf->at);

        if (!slot || slot->source != SC_SLOT_PARAM || !earlier ||
            (paging && sc_slot_sends_param(slot, paging->param)) ||
            appends_a_number(earlier, leaf->text))
            return false;
    }
    return changed->len > 0;
}

bool sc_request_adds_a_word(const ScListPage *page, const ScRequest *next)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(next);
    g_autoptr(GPtrArray) changed = sc_page_changed_leaves(page, leaves);

    for (guint i = 0; i < changed->len; i++) {
        const ScLeaf *leaf = changed->pdata[i];

        if (!sc_place_in_path(leaf->at) && sc_is_plain_word(leaf->text))
            return true;
    }
    return false;
}
