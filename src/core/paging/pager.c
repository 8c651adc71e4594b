#include "paging/pager.h"

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "extract/pick.h"
#include "html/field.h"
#include "paging/cursor.h"
#include "paging/next_link.h"
#include "paging/pages.h"
#include "spec/site.h"
#include "template/fill.h"
#include "template/layers.h"
#include "template/slots.h"
#include "json/path.h"

#define MAX_ENVELOPE_DEPTH 5

#define CURSOR_KEY \
    "(?i)cursor|(page|next)_?token|continu|^_?(after|before|next|since|max_?id|marker)$"
#define DECLARED_CURSOR "\\$(after|\\w*[cC]ursor|(?:next|page)Token)\\s*:"
#define LINK_SPEC ".@href$|^[^~]*[^.]@[a-z][a-z-]*$"
#define SECOND_PAGE_SEGMENT "^\\D*(2)\\D*$"

static const struct {
    const char *suffix;
    ScPagingKind kind;
} named_kinds[] = {
    {":page", SC_PAGING_NUMBERED},
    {":offset", SC_PAGING_OFFSET},
    {":link", SC_PAGING_HEADER},
    {"=header:link", SC_PAGING_HEADER},
};

static ScPaging *new_paging(ScPagingKind kind, const char *next)
{
    ScPaging *paging = sc_paging_new();

    paging->kind = kind;
    paging->next = g_strdup(next);
    return paging;
}

/* `rule` is what follows the name. Returns NULL if it is not valid. */
static ScPaging *parse_rule(const char *name, const char *rule)
{
    for (size_t i = 0; i < G_N_ELEMENTS(named_kinds); i++) {
        if (sc_text_equal_ascii_case(rule, named_kinds[i].suffix))
            return new_paging(named_kinds[i].kind, NULL);
    }
    if (!*rule)
        return new_paging(
            sc_regex_occurs(SC_OFFSET_KEY, name, -1) ? SC_PAGING_OFFSET : SC_PAGING_NUMBERED, NULL);
    if (rule[0] != '=' || !rule[1])
        return NULL;
    return new_paging(sc_regex_occurs(LINK_SPEC, rule + 1, -1) ? SC_PAGING_LINK : SC_PAGING_PATH,
                      rule + 1);
}

ScPaging *sc_paging_parse(const char *text, GError **error)
{
    g_autofree char *name = g_strndup(text, strcspn(text, "=:"));
    ScPaging *paging = *name ? parse_rule(name, text + strlen(name)) : NULL;

    if (!paging) {
        sc_fail(error, SC_ERROR_INPUT,
                "--paging \"%s\" is none of NAME, NAME:page, NAME:offset, "
                "NAME:link, NAME=PATH and NAME=CSS@href",
                text);
        return NULL;
    }
    paging->param = g_steal_pointer(&name);
    return paging;
}

static void guess_cursors(GPtrArray *guesses, GString *path, const ScJson *object, int depth)
{
    size_t length = path->len;

    if (!depth || !sc_json_is(object, SC_JSON_OBJECT))
        return;

    for (size_t i = 0; i < sc_json_length(object); i++) {
        const ScJson *value = sc_json_at(object, i);
        const char *text = sc_json_is(value, SC_JSON_BOOLEAN) ? NULL : sc_json_scalar_text(value);

        sc_path_append_key(path, sc_json_key_at(object, i));
        if (text && *text && sc_key_names_cursor(sc_json_key_at(object, i)))
            g_ptr_array_add(guesses, new_paging(SC_PAGING_PATH, path->str));
        guess_cursors(guesses, path, value, depth - 1);
        g_string_truncate(path, length);
    }
}

static const char *key_pattern(ScPagingKind kind)
{
    if (kind == SC_PAGING_NUMBERED)
        return SC_PAGE_KEY;
    return kind == SC_PAGING_OFFSET ? SC_OFFSET_KEY : CURSOR_KEY "|" SC_PAGE_KEY "|" SC_OFFSET_KEY;
}

/* Returns the place of the first value, outside the headers, whose key is `name`. If `name` is
 * NULL, the key must fit `pattern` instead. */
static char **find_place(const ScRequest *request, const char *name, const char *pattern)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *key = sc_place_name(leaf->at);

        if (!leaf->encloses && !sc_place_starts_in(leaf->at, SC_LAYER_HEADER) &&
            (name ? sc_text_equal(key, name) : sc_regex_occurs(pattern, key, -1)))
            return g_strdupv(leaf->at);
    }
    return NULL;
}

static void guess_counting(GPtrArray *guesses, const ScOperation *op, ScPagingKind kind)
{
    g_auto(GStrv) at = find_place(op->request, NULL, key_pattern(kind));
    g_autofree char *text = at ? sc_layers_read_text(op->request, at) : NULL;

    if (text && sc_regex_occurs("^\\d{1,4}$", text, -1))
        g_ptr_array_add(guesses, new_paging(kind, NULL));
}

GPtrArray *sc_pager_guess(const ScOperation *op, ScAnswer *answer)
{
    GPtrArray *guesses = g_ptr_array_new_with_free_func((GDestroyNotify)sc_paging_free);
    g_autofree char *header = sc_link_header_next(sc_answer_response(answer));
    bool is_page = sc_answer_kind(answer) == SC_ANSWER_HTML;
    const ScDocument *document = is_page ? sc_answer_document(answer, NULL) : NULL;
    g_autoptr(ScNextLink) link = document ? sc_suggest_next_link(document) : NULL;
    g_autoptr(ScJson) root =
        op->recipe->format == SC_FORMAT_HTML ? NULL : sc_extract_root(op->recipe, answer, NULL);
    int position = sc_batch_position(op->recipe, root);
    g_autoptr(GString) path = g_string_new(NULL);

    if (position >= 0)
        g_string_printf(path, "[%d]", position);
    if (header)
        g_ptr_array_add(guesses, new_paging(SC_PAGING_HEADER, NULL));
    if (link && link->spec)
        g_ptr_array_add(guesses, new_paging(SC_PAGING_LINK, link->spec));
    guess_cursors(guesses, path, position < 0 ? root : sc_json_at(root, position),
                  MAX_ENVELOPE_DEPTH);
    guess_counting(guesses, op, SC_PAGING_NUMBERED);
    guess_counting(guesses, op, SC_PAGING_OFFSET);
    return guesses;
}

/* Returns whether the number `later` is `step` more than `earlier`, which counts as `start` if it
 * is NULL. */
static bool counts_on(const char *earlier, const char *later, gint64 start, gint64 step)
{
    gint64 from = start, to;

    return (!earlier || g_ascii_string_to_signed(earlier, 10, 0, G_MAXINT32, &from, NULL)) &&
           g_ascii_string_to_signed(later, 10, 0, G_MAXINT32, &to, NULL) && to == from + step;
}

ScPaging *sc_pager_between(const ScRequest *first, const ScRequest *later, size_t rows)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(later);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *earlier = sc_layers_read_text(first, leaf->at);
        g_autofree char *key = sc_place_name(leaf->at);
        bool counts_pages = counts_on(earlier, leaf->text, 1, 1);

        if (sc_place_starts_in(leaf->at, SC_LAYER_HEADER) ||
            !sc_regex_occurs("^[A-Za-z]\\w*$", key, -1) ||
            (!counts_pages && !counts_on(earlier, leaf->text, 0, (gint64)rows)))
            continue;

        ScPaging *paging = new_paging(counts_pages ? SC_PAGING_NUMBERED : SC_PAGING_OFFSET, NULL);

        paging->param = g_steal_pointer(&key);
        return paging;
    }
    return NULL;
}

static char *address_at_path(const ScOperation *op, const char *expression, ScAnswer *answer)
{
    g_autoptr(ScJson) root = sc_extract_root(op->recipe, answer, NULL);
    g_autofree char *path = sc_pick_entry_path(expression);
    g_autoptr(ScJson) value = sc_path_lookup(path, root);
    const char *text = sc_json_string(value);

    if (!text || !sc_regex_occurs("^(https?://|[/?].*=)", text, -1))
        return NULL;
    return sc_url_resolve(sc_answer_response(answer)->url, text);
}

/* Returns the address that the answer gives for the following page, or NULL. */
static char *next_address(const ScOperation *op, const ScPaging *paging, ScAnswer *answer)
{
    if (paging->kind == SC_PAGING_HEADER)
        return sc_link_header_next(sc_answer_response(answer));
    if (paging->kind == SC_PAGING_PATH)
        return address_at_path(op, paging->next, answer);

    const ScDocument *document =
        sc_answer_kind(answer) == SC_ANSWER_HTML ? sc_answer_document(answer, NULL) : NULL;

    if (document && paging->kind == SC_PAGING_LINK) {
        g_autoptr(ScHtmlField) field = sc_html_field_parse(paging->next, NULL);

        return field ? sc_html_field_read(field, sc_document_visible(document)) : NULL;
    }

    g_autoptr(ScNextLink) link = document ? sc_suggest_next_link(document) : NULL;

    return link ? g_strdup(link->url) : NULL;
}

/* Returns the place of the query key that asks for the next page. A next link often spells out
 * defaults too, so when several keys have changed, their names decide. */
static char **changed_query_key(const ScRequest *current, const ScRequest *next,
                                const ScPaging *paging)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(next);
    const ScLeaf *only = NULL;
    guint changed = 0;

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *before = sc_layers_read_text(current, leaf->at);
        g_autofree char *key = sc_place_name(leaf->at);

        if (!sc_place_starts_in(leaf->at, SC_LAYER_QUERY) || leaf->at[1] || !*leaf->text ||
            sc_text_equal(before, leaf->text))
            continue;
        if (sc_text_equal(key, paging->param) ||
            sc_regex_occurs(key_pattern(paging->kind), key, -1))
            return g_strdupv(leaf->at);
        only = leaf;
        changed++;
    }
    return changed == 1 ? g_strdupv(only->at) : NULL;
}

static char **new_place(char *step)
{
    char **at = g_new0(char *, 2);

    at[0] = step;
    return at;
}

/* Handles a page number in the path, as in /news and /news/page/2. The operation's request takes
 * the longer address, with 1 for the number, and `*around` is set to the segment that holds the 2.
 * Returns that segment's place, or NULL. */
static char **number_in_path(ScOperation *op, const char *next, char **around)
{
    g_autoptr(ScUrl) own = sc_url_parse(op->request->url, NULL);
    g_autoptr(ScUrl) following = sc_url_parse(next, NULL);

    if (!own || !following || !sc_text_equal(own->origin, following->origin))
        return NULL;

    g_auto(GStrv) mine = g_strsplit(own->path + 1, "/", -1);
    g_auto(GStrv) theirs = g_strsplit(following->path + 1, "/", -1);
    guint count = g_strv_length(mine);

    for (guint i = g_strv_length(theirs); i-- > 0;) {
        if (!sc_regex_occurs(SECOND_PAGE_SEGMENT, theirs[i], -1) ||
            (i < count && sc_text_equal(mine[i], theirs[i])))
            continue;

        *around = g_strdup(theirs[i]);
        *strchr(theirs[i], '2') = '1';

        g_autofree char *path = g_strjoinv("/", theirs);

        g_free(op->request->url);
        op->request->url =
            g_strconcat(own->origin, "/", path, own->query ? "?" : NULL, own->query, NULL);
        return new_place(g_strdup_printf("path:%u", i));
    }
    return NULL;
}

/* Guesses the key under which a cursor is sent back: `cursor` for next_cursor, and `pageToken` for
 * nextPageToken. */
static char *key_for_cursor(const char *path)
{
    const char *dot = strrchr(path, '.');
    const char *key = dot ? dot + 1 : path;

    if (g_str_has_prefix(key, "next") && key[strlen("next")])
        key += strlen("next");
    key += *key == '_';
    return g_strdup_printf("%c%s", g_ascii_tolower(*key), *key ? key + 1 : "");
}

static char *declared_cursor(const char *query)
{
    g_autoptr(ScRegex) regex = sc_regex_new(DECLARED_CURSOR, NULL);
    ScRegexMatch match = {0};

    if (!sc_regex_search(regex, query, strlen(query), 0, &match, NULL) || !match.found)
        return NULL;
    return g_strndup(query + match.group_start, match.group_end - match.group_start);
}

/* A GraphQL query declares its cursor even where the first page's variables leave it out. This adds
 * it to them as null, so that it has a place. In a batch, the query stands at the same position as
 * the answer that holds the rows. */
static void add_declared_cursor(ScOperation *op, ScAnswer *answer)
{
    ScRequest *request = op->request;
    g_autoptr(ScJson) root = sc_extract_root(op->recipe, answer, NULL);
    int position = sc_batch_position(op->recipe, root);
    g_autofree char *call =
        position < 0 ? g_strdup("json:") : g_strdup_printf("json:/%d", position);
    g_autofree char *query_step = g_strconcat(call, "/query", NULL);
    g_autofree char *variables_step = g_strconcat(call, "/variables", NULL);
    char *const query_at[] = {(char *)"body", query_step, NULL};
    char *const variables_at[] = {(char *)"body", variables_step, NULL};
    g_autofree char *query = sc_layers_read_text(request, query_at);
    g_autofree char *name = query ? declared_cursor(query) : NULL;
    g_autoptr(ScJson) sent = sc_layers_read(request, variables_at);

    if (!name || !sc_json_is(sent, SC_JSON_OBJECT) || sc_json_get(sent, name))
        return;

    g_autoptr(ScJson) variables = sc_json_copy(sent);

    sc_json_set_null(variables, name);
    sc_layers_replace(request, variables_at, variables, NULL);
}

static char **place_by_name(const ScOperation *op, const ScPaging *paging)
{
    char **at = paging->param ? find_place(op->request, paging->param, NULL) : NULL;

    if (!at)
        at = find_place(op->request, NULL,
                        paging->kind == SC_PAGING_PATH ? CURSOR_KEY : key_pattern(paging->kind));
    if (at || op->request->body || (!paging->param && paging->kind != SC_PAGING_PATH))
        return at;

    g_autofree char *key = paging->param ? g_strdup(paging->param) : key_for_cursor(paging->next);

    return new_place(g_strconcat("query:", key, NULL));
}

static char *name_after_place(const ScOperation *op, char *const *at)
{
    g_autofree char *key = sc_place_name(at);
    const char *name = key + strspn(key, "_$");

    if (sc_regex_occurs("^[A-Za-z]\\w+$", name, -1) && !sc_operation_find_param(op, name))
        return g_strdup(name);
    return g_strdup(sc_operation_find_param(op, "page") ? "nextPage" : "page");
}

/* Adds the paging's param, and a slot that becomes the owner of `at`. `around` is a path segment
 * whose 2 is the page's number, or NULL. */
static void add_page_param(ScOperation *op, char **at, const char *around)
{
    ScParam *param = sc_param_new();
    ScSlot *slot = sc_slot_new();
    g_autoptr(ScJson) stored = sc_layers_read(op->request, at);
    bool counts = op->paging->kind == SC_PAGING_NUMBERED || op->paging->kind == SC_PAGING_OFFSET;

    if (!op->paging->param)
        op->paging->param = name_after_place(op, at);
    param->name = g_strdup(op->paging->param);
    param->required = false;
    param->type = counts || sc_json_is(stored, SC_JSON_NUMBER) ? SC_JSON_NUMBER : SC_JSON_STRING;
    if (around)
        param->default_value = counts ? sc_json_new_integer(1) : sc_json_new_string("1");
    else if (sc_json_scalar_text(stored) && *sc_json_scalar_text(stored))
        param->default_value =
            counts ? sc_json_parse(sc_json_scalar_text(stored), -1, NULL) : sc_json_ref(stored);
    g_ptr_array_add(op->params, param);

    slot->source = SC_SLOT_PARAM;
    slot->name = g_strdup(param->name);
    slot->at = at;
    if (around && around[1]) {
        g_autofree char *hole = g_strdup_printf("{%s}", param->name);

        slot->template = sc_text_replace(around, "2", hole);
    }
    g_ptr_array_add(op->slots, slot);
}

ScOperation *sc_pager_attach(const ScOperation *op, const ScPaging *paging, ScAnswer *answer)
{
    g_autoptr(ScOperation) paged = sc_operation_copy(op);
    g_autofree char *address = next_address(op, paging, answer);
    g_autoptr(ScRequest) current = sc_request_new("GET", sc_answer_response(answer)->url);
    g_autoptr(ScRequest) next = address ? sc_request_new("GET", address) : NULL;
    g_autofree char *around = NULL;
    g_auto(GStrv) at = next ? changed_query_key(current, next, paging) : NULL;

    if (!at && address)
        at = number_in_path(paged, address, &around);
    if (!at && paging->kind == SC_PAGING_PATH)
        add_declared_cursor(paged, answer);
    if (!at)
        at = place_by_name(paged, paging);

    const ScSlot *taken = at ? sc_slots_find_at(op->slots, at) : NULL;

    if (!at || (taken && (taken->source != SC_SLOT_PARAM || paging->param)))
        return NULL;

    sc_paging_free(paged->paging);
    paged->paging = sc_paging_copy(paging);
    if (taken)
        paged->paging->param = g_strdup(taken->name);
    else
        add_page_param(paged, g_steal_pointer(&at), around);
    return g_steal_pointer(&paged);
}

static void remove_query_key(ScRequest *request, const char *key)
{
    g_auto(GStrv) sides = g_strsplit(request->url, "?", 2);
    g_auto(GStrv) pairs = g_strsplit(sides[1] ? sides[1] : "", "&", -1);
    GString *url = g_string_new(sides[0]);

    for (char **pair = pairs; *pair; pair++) {
        g_autofree char *value = sc_form_value(*pair, -1, key);

        if (!value)
            g_string_append_printf(url, "%c%s", url->len > strlen(sides[0]) ? '&' : '?', *pair);
    }
    g_free(request->url);
    request->url = g_string_free(url, FALSE);
}

void sc_pager_imitate_first_page(ScOperation *op, const ScRequest *first)
{
    for (guint i = 0; i < op->slots->len; i++) {
        const ScSlot *slot = op->slots->pdata[i];
        g_autofree char *sent = sc_layers_read_text(first, slot->at);
        g_autofree char *key = sc_place_name(slot->at);

        if (slot->source == SC_SLOT_PARAM && sc_text_equal(slot->name, sc_template_cursor(op)) &&
            !sent && !slot->template && !slot->at[1] &&
            sc_place_starts_in(slot->at, SC_LAYER_QUERY))
            remove_query_key(op->request, key);
    }
}

bool sc_pager_counts_rows(const ScOperation *op, gint64 step, size_t page_rows)
{
    for (guint i = 0; i < op->slots->len; i++) {
        const ScSlot *slot = op->slots->pdata[i];
        g_autofree char *key = sc_place_name(slot->at);

        if (sc_text_equal(slot->name, op->paging->param) &&
            sc_regex_occurs(SC_OFFSET_KEY "|" SC_PAGE_KEY, key, -1))
            return !sc_regex_occurs(SC_PAGE_KEY, key, -1);
    }
    return op->paging->kind == SC_PAGING_OFFSET ||
           (page_rows > 1 && step && step % (gint64)page_rows == 0);
}
