/* Two requests are pages of one list if they differ in one value alone, and either the first
 * answer gave that value or it counts up under a name such as `page`. */
#include "paging/pages.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "infer/cells.h"
#include "infer/headers.h"
#include "infer/reads.h"
#include "paging/cursor.h"
#include "paging/next_link.h"
#include "template/rpc.h"
#include "json/path.h"

#define FIRST_REDIRECT 300
#define MAX_DEPTH 6
#define SIZE_NAME "(?i)^(per_?page|page_?size|limit|size|count)$"
#define CURSOR_NAME "(?i)next|cursor|after|continu|token|marker|page|offset|since|before|max"
#define SURE_CURSOR_NAME "(?i)next|cursor|after"
/* A time, a random fraction or a UUID, which pages add to get past caches. */
#define INCIDENTAL \
    "^(\\d{10}(\\d{3}|\\.\\d+)?|0\\.\\d{8,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$"

static void pair_free(void *pointer)
{
    ScPagePair *pair = pointer;

    sc_paging_free(pair->paging);
    g_free(pair->value);
    g_free(pair->flag);
    g_free(pair);
}

static ScPaging *paging_new(ScPagingKind kind, char *next)
{
    ScPaging *paging = sc_paging_new();

    paging->kind = kind;
    paging->next = next;
    return paging;
}

static bool address_has(const char *address, const ScCell *cell)
{
    g_autoptr(ScRequest) request = address ? sc_request_new("GET", address) : NULL;
    g_autofree char *value = request ? sc_layers_read_text(request, cell->at) : NULL;

    return sc_text_equal(value, cell->texts[0]);
}

/* Returns PATH~REGEX for a string such as "?q=heron&page=2" that the answer offers as the next
 * address, or NULL. */
static char *find_in_address(const ScJson *json, GString *path, const ScCell *cell, int depth)
{
    const char *text = sc_json_string(json);
    const char *query = text ? strchr(text, '?') : NULL;
    g_autofree char *value = query ? sc_form_value(query + 1, -1, cell->name) : NULL;
    size_t length = path->len;

    if (sc_text_equal(value, cell->texts[0]) && sc_regex_occurs("(?i)next|more", path->str, -1)) {
        g_autofree char *key = sc_regex_quote(cell->name);

        return g_strdup_printf("%s~[?&]%s=([^&#]*)", path->str, key);
    }
    for (size_t i = 0;
         depth < MAX_DEPTH && sc_json_is(json, SC_JSON_OBJECT) && i < sc_json_length(json); i++) {
        sc_path_append_key(path, sc_json_key_at(json, i));

        char *found = find_in_address(sc_json_at(json, i), path, cell, depth + 1);

        g_string_truncate(path, length);
        if (found)
            return found;
    }
    return NULL;
}

static ScPaging *find_in_json(ScAnswer *answer, const ScCell *cell)
{
    g_autoptr(GPtrArray) no_examples = g_ptr_array_new();
    g_autoptr(GPtrArray) reads = sc_reads_find(answer, cell->texts[0], no_examples);
    g_autoptr(GString) path = g_string_new(NULL);
    bool is_number = sc_text_is_digits(cell->texts[0]);

    for (guint i = 0; i < reads->len; i++) {
        const ScFoundRead *found = reads->pdata[i];
        const char *expression = found->read.expression;

        /* A small number equals a total or a page size by chance. */
        bool is_named = is_number ? sc_regex_occurs(SURE_CURSOR_NAME, expression, -1)
                                  : sc_regex_occurs(CURSOR_NAME, expression, -1) ||
                                        sc_regex_occurs(CURSOR_NAME, cell->name, -1);

        if (found->way == SC_WAY_JSON && found->read.kind == SC_READ_JSON && is_named)
            return paging_new(SC_PAGING_PATH, g_strdup(expression));
    }

    char *next = find_in_address(sc_answer_json(answer, NULL), path, cell, 0);

    return next ? paging_new(SC_PAGING_PATH, next) : NULL;
}

static ScPaging *find_in_page(ScAnswer *answer, const ScCell *cell)
{
    const ScDocument *document = sc_answer_document(answer, NULL);
    g_autoptr(ScNextLink) link = document ? sc_suggest_next_link(document) : NULL;

    return link && link->spec && address_has(link->url, cell)
               ? paging_new(SC_PAGING_LINK, g_strdup(link->spec))
               : NULL;
}

static ScPaging *find_in_numbers(const ScCell *cell)
{
    guint64 later, earlier = 0;
    const char *before = cell->texts[1];

    if (!g_ascii_string_to_unsigned(cell->texts[0], 10, 1, G_MAXINT, &later, NULL) ||
        (before && *before && !g_ascii_string_to_unsigned(before, 10, 0, G_MAXINT, &earlier, NULL)))
        return NULL;
    if (sc_regex_occurs(SC_OFFSET_KEY, cell->name, -1) && later > earlier)
        return paging_new(SC_PAGING_OFFSET, NULL);
    if (sc_regex_occurs(SC_PAGE_KEY, cell->name, -1) &&
        (before && *before ? later == earlier + 1 : later <= 2))
        return paging_new(SC_PAGING_NUMBERED, NULL);
    return NULL;
}

/* Returns the paging that leads from the first answer to the cell, or NULL. The cell's base text
 * is the second request's, and its other text the first's. */
static ScPaging *explain_change(const ScResponse *first, const ScCell *cell)
{
    g_autoptr(ScAnswer) answer = sc_answer_new(first);
    g_autofree char *next = sc_link_header_next(first);
    ScPaging *paging = NULL;

    if (sc_answer_kind(answer) == SC_ANSWER_JSON)
        paging = find_in_json(answer, cell);
    if (!paging && address_has(next, cell))
        paging = paging_new(SC_PAGING_HEADER, NULL);
    if (!paging && sc_answer_kind(answer) == SC_ANSWER_HTML)
        paging = find_in_page(answer, cell);
    return paging ? paging : find_in_numbers(cell);
}

static char *flag_for(const ScPaging *paging)
{
    if (paging->next)
        return g_strconcat(paging->param, "=", paging->next, NULL);
    if (paging->kind == SC_PAGING_OFFSET)
        return g_strconcat(paging->param, ":offset", NULL);
    return g_strconcat(paging->param, paging->kind == SC_PAGING_HEADER ? ":link" : "", NULL);
}

static char *param_name(const ScCell *cell)
{
    const char *name = cell->name + strspn(cell->name, "_$");

    return g_strcanon(g_strdup(g_ascii_isalpha(*name) ? name : "page"),
                      G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '_');
}

/* Returns the one value of substance in which the second request differs, or NULL if there is
 * not exactly one. */
static const ScCell *only_change(const GPtrArray *cells)
{
    const ScCell *changed = NULL;

    for (guint i = 0; i < cells->len; i++) {
        const ScCell *cell = cells->pdata[i];
        bool incidental = sc_regex_occurs(INCIDENTAL, cell->texts[0], -1) &&
                          !sc_regex_occurs(CURSOR_NAME, cell->name, -1);
        bool is_decoded =
            cell->at[1] && g_strv_contains((const char *const *)cell->at, SC_STEP_BASE64);
        bool is_json = cell->inner_count && strchr("{[", *cell->texts[0]);
        bool spells_out_size = !cell->texts[1] && sc_regex_occurs(SIZE_NAME, cell->name, -1);

        if (is_json || is_decoded || incidental || spells_out_size || !*cell->texts[0] ||
            sc_place_starts_in(cell->at, SC_LAYER_HEADER) ||
            sc_text_equal(cell->texts[0], cell->texts[1]))
            continue;
        if (changed)
            return NULL;
        changed = cell;
    }
    return changed;
}

static ScPagePair *try_pair(const ScCapture *capture, const ScExchange *first,
                            const ScExchange *second)
{
    const ScResponse *answer = sc_capture_last_hop(capture, first)->response;
    g_autoptr(GPtrArray) no_examples = sc_examples_new(NULL, NULL);
    g_autoptr(GPtrArray) cells = sc_cells_new(second->request, first->request, no_examples);
    const ScCell *cell = only_change(cells);
    ScPaging *paging = cell ? explain_change(answer, cell) : NULL;

    if (!paging)
        return NULL;

    ScPagePair *pair = g_new(ScPagePair, 1);

    paging->param = param_name(cell);
    *pair = (ScPagePair){first, second, paging, g_strdup(cell->texts[0]), flag_for(paging)};
    return pair;
}

/* Returns a text that all pages of one list share, or NULL for an exchange that cannot have
 * given a list. */
static char *list_identity(const ScCapture *capture, const ScExchange *exchange)
{
    const ScResponse *answer = sc_capture_last_hop(capture, exchange)->response;
    g_autoptr(ScUrl) url = sc_url_parse(exchange->request->url, NULL);

    if (!url || exchange->kind > SC_RESOURCE_FETCH || exchange->redirected_from || !answer ||
        answer->status >= FIRST_REDIRECT)
        return NULL;

    g_autofree char *name = sc_request_operation_name(exchange->request);

    return g_strjoin(" ", exchange->request->method, url->origin,
                     g_strdelimit(url->path, G_CSET_DIGITS, '0'), name, NULL);
}

GPtrArray *sc_learn_page_pairs(const ScCapture *capture)
{
    GPtrArray *pairs = g_ptr_array_new_with_free_func(pair_free);
    g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) paired = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];
        g_autofree char *identity = list_identity(capture, exchange);

        if (!identity || g_hash_table_contains(paired, identity))
            continue;

        const ScExchange *earlier = g_hash_table_lookup(latest, identity);
        ScPagePair *pair = earlier ? try_pair(capture, earlier, exchange) : NULL;

        if (pair)
            g_ptr_array_add(pairs, pair);
        g_hash_table_insert(pair ? paired : latest, g_steal_pointer(&identity), (void *)exchange);
    }
    return pairs;
}
