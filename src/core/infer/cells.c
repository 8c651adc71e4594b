#include "infer/cells.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "template/layers.h"

#define SCHEME "^[A-Za-z]+ \\S+$"
#define TOKEN_PUNCTUATION "-_.~+/=:"

typedef struct {
    bool found;
    guint first[SC_MAX_RUNS], last[SC_MAX_RUNS];
} Span;

static void cell_free(void *pointer)
{
    ScCell *cell = pointer;

    g_strfreev(cell->at);
    g_free(cell->place);
    g_free(cell->name);
    g_free(cell->charset);
    g_free(cell->texts[0]);
    g_free(cell->texts[1]);
    g_array_unref(cell->pieces);
    sc_slot_free(cell->slot);
    g_free(cell);
}

static char *read_segments(const ScRequest *request, guint first, guint last)
{
    g_autofree char *step = g_strdup_printf("path:%u-%u", first, last);

    return sc_layers_read_text(request, (char *[]){step, NULL});
}

/* Finds the shortest run of path segments that holds the value. */
static bool find_segments(const ScRequest *request, const char *value, guint *first, guint *last)
{
    guint slashes = 0;

    for (const char *at = value; *at; at++)
        slashes += *at == '/';

    for (guint more = 0; more <= slashes; more++) {
        for (*first = 0;; (*first)++) {
            g_autofree char *text = read_segments(request, *first, *last = *first + more);

            if (!text)
                break;
            if (sc_text_holds(text, value))
                return true;
        }
    }
    return false;
}

static Span find_span(const ScRequest *base, const ScRequest *other, const GPtrArray *examples)
{
    for (guint i = 0; i < examples->len; i++) {
        const ScExample *example = examples->pdata[i];
        Span span = {.found = true};

        if ((strchr(example->texts[0], '/') || strchr(example->texts[1], '/')) &&
            find_segments(base, example->texts[0], &span.first[0], &span.last[0]) &&
            find_segments(other ? other : base, example->texts[other != NULL], &span.first[1],
                          &span.last[1]) &&
            (span.last[0] > span.first[0] || span.last[1] > span.first[1]))
            return span;
    }
    return (Span){0};
}

GHashTable *sc_texts_by_place(const ScRequest *request)
{
    GHashTable *texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) leaves = request ? sc_layers_leaves(request) : NULL;

    for (guint i = leaves ? leaves->len : 0; i-- > 0;) {
        ScLeaf *leaf = leaves->pdata[i];

        g_hash_table_insert(texts, sc_place_describe(leaf->at), g_steal_pointer(&leaf->text));
    }
    return texts;
}

ScCell *sc_cells_add(GPtrArray *cells, char **at, char *text, char *other)
{
    ScCell *cell = g_new0(ScCell, 1);

    cell->at = at;
    cell->place = sc_place_describe(at);
    cell->name = sc_place_name(at);
    cell->texts[0] = text;
    cell->texts[1] = other;
    cell->type = SC_JSON_STRING;
    cell->pieces = sc_pieces_new();
    cell->index = cells->len;
    g_ptr_array_add(cells, cell);
    return cell;
}

/* Returns the same place in the other run. A span of another length there moves the later
 * segments. */
static char *other_place(char *const *at, const Span *span, const ScLayer *layer)
{
    g_auto(GStrv) moved = g_strdupv((char **)at);

    if (span->found && layer->kind == SC_LAYER_PATH && layer->index > span->last[0]) {
        g_free(moved[0]);
        moved[0] = g_strdup_printf("path:%u", layer->index - span->last[0] + span->last[1]);
    }
    return sc_place_describe(moved);
}

static void count_inner_cells(GPtrArray *cells)
{
    for (guint i = cells->len; i-- > 0;) {
        ScCell *cell = cells->pdata[i];

        for (guint next = i + 1; next < cells->len; next = i + 1 + cell->inner_count) {
            const ScCell *inner = cells->pdata[next];

            if (!sc_place_within(inner->at, cell->at) || sc_place_equal(inner->at, cell->at))
                break;
            cell->inner_count += 1 + inner->inner_count;
        }
    }
}

/* The browser writes these headers, but a page may set one, such as Accept-Language. Only two runs
 * that follow an example show that. */
static bool is_browsers_own(const ScCell *cell, const GPtrArray *examples)
{
    if (!sc_place_is_browser_made(cell->at) && !sc_text_equal(cell->at[0], "header:origin"))
        return false;

    for (guint i = 0; i < examples->len && cell->texts[1]; i++) {
        const ScExample *example = examples->pdata[i];

        if (example->changed && !sc_text_equal(cell->texts[0], cell->texts[1]) &&
            sc_text_holds(cell->texts[0], example->texts[0]) &&
            sc_text_holds(cell->texts[1], example->texts[1]))
            return false;
    }
    return true;
}

GPtrArray *sc_cells_new(const ScRequest *base, const ScRequest *other, const GPtrArray *examples)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func(cell_free);
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(base);
    g_autoptr(GHashTable) others = sc_texts_by_place(other);
    Span span = find_span(base, other, examples);

    if (span.found) {
        g_autofree char *step = g_strdup_printf("path:%u-%u", span.first[0], span.last[0]);

        sc_cells_add(cells, g_strdupv((char *[]){step, NULL}),
                     read_segments(base, span.first[0], span.last[0]),
                     other ? read_segments(other, span.first[1], span.last[1]) : NULL);
    }
    for (guint i = 0; i < leaves->len; i++) {
        ScLeaf *leaf = leaves->pdata[i];
        ScLayer layer;

        if (!sc_layer_parse(leaf->at[0], &layer, NULL) ||
            (span.found && sc_place_within(leaf->at, ((ScCell *)cells->pdata[0])->at)))
            continue;

        g_autofree char *place = other_place(leaf->at, &span, &layer);
        ScCell *cell = sc_cells_add(cells, g_steal_pointer(&leaf->at), g_steal_pointer(&leaf->text),
                                    g_strdup(g_hash_table_lookup(others, place)));

        cell->type = leaf->type;
        cell->repeated = leaf->repeated;
        cell->closed = is_browsers_own(cell, examples);
    }
    count_inner_cells(cells);
    return cells;
}

/* Returns the text that the other run would have if only the claimed pieces had changed. */
static char *expected_other(const ScCell *cell)
{
    GString *text = g_string_new(cell->texts[0]);

    for (guint i = cell->pieces->len; i-- > 0;) {
        const ScPiece *piece = &g_array_index(cell->pieces, ScPiece, i);

        g_string_erase(text, (gssize)piece->start, (gssize)(piece->end - piece->start));
        g_string_insert(text, (gssize)piece->start, piece->other);
    }
    return g_string_free(text, FALSE);
}

bool sc_cell_differs(const ScCell *cell)
{
    g_autofree char *expected = cell->texts[1] ? expected_other(cell) : NULL;

    return !sc_text_equal(expected, cell->texts[1]);
}

bool sc_cell_is_free(const ScCell *cell, size_t start, size_t end)
{
    for (guint i = 0; i < cell->pieces->len; i++) {
        const ScPiece *piece = &g_array_index(cell->pieces, ScPiece, i);

        if (piece->start < end && start < piece->end)
            return false;
    }
    return true;
}

ScPiece sc_cell_whole(const ScCell *cell)
{
    return (ScPiece){0, strlen(cell->texts[0]), NULL,
                     g_strdup(cell->texts[cell->texts[1] != NULL])};
}

char *sc_cell_piece_text(const ScCell *cell, const ScPiece *piece)
{
    return g_strndup(cell->texts[0] + piece->start, piece->end - piece->start);
}

static bool is_in_word(char byte, bool wide)
{
    return g_ascii_isalnum(byte) || (guchar)byte > G_MAXINT8 ||
           (wide && byte && strchr(TOKEN_PUNCTUATION, byte));
}

/* Converts an offset in expected_other(), outside its pieces, to one in the base text. */
static size_t base_offset(const ScCell *cell, size_t offset)
{
    for (guint i = 0; i < cell->pieces->len; i++) {
        const ScPiece *piece = &g_array_index(cell->pieces, ScPiece, i);

        if (offset <= piece->start)
            break;
        offset = MAX(offset, piece->start + strlen(piece->other)) - strlen(piece->other) +
                 (piece->end - piece->start);
    }
    return offset;
}

static ScPiece differing_words(const ScCell *cell, bool wide)
{
    g_autofree char *expected = expected_other(cell);
    const char *other = cell->texts[1];
    size_t start = 0, end = strlen(expected), other_end = strlen(other);

    while (start < MIN(end, other_end) && expected[start] == other[start])
        start++;
    while (MIN(end, other_end) > start && expected[end - 1] == other[other_end - 1]) {
        end--;
        other_end--;
    }
    while (start > 0 && is_in_word(expected[start - 1], wide))
        start--;
    while (is_in_word(expected[end], wide)) {
        end++;
        other_end++;
    }
    return (ScPiece){base_offset(cell, start), base_offset(cell, end), NULL,
                     g_strndup(other + start, other_end - start)};
}

bool sc_cell_core(const ScCell *cell, bool wide, ScPiece *piece)
{
    const char *text = cell->texts[0];

    sc_piece_clear(piece);
    if (sc_cell_differs(cell)) {
        *piece = differing_words(cell, wide);
    } else {
        bool has_scheme =
            sc_place_starts_in(cell->at, SC_LAYER_HEADER) && sc_regex_occurs(SCHEME, text, -1);
        size_t start = has_scheme ? strcspn(text, " ") + 1 : 0;

        *piece = (ScPiece){start, strlen(text), NULL, g_strdup(text + start)};
    }
    return piece->start < piece->end && sc_cell_is_free(cell, piece->start, piece->end);
}

static bool echoes(const char *decoded, const char *page)
{
    g_autoptr(ScUrl) url = page ? sc_url_parse(page, NULL) : NULL;

    if (!url || (!url->query && !url->fragment && !url->path[1]))
        return false;

    const char *tail = url->query ? url->query : url->fragment;
    const char *mark = url->query ? "?" : "#";
    g_autofree char *target = g_strconcat(url->path, tail ? mark : "", tail, NULL);
    g_autoptr(GString) plain = sc_form_decode(target, -1);

    return strstr(decoded, plain->str) != NULL;
}

bool sc_value_echoes_page(const ScCapture *capture, char *const *at, const char *text)
{
    if (sc_place_is_echo(at))
        return true;
    if (sc_place_in_path(at) || !strchr(text, '/'))
        return false;

    g_autoptr(GString) decoded = sc_form_decode(text, -1);

    for (guint i = 0; i < capture->page_urls->len; i++) {
        if (echoes(decoded->str, capture->page_urls->pdata[i]))
            return true;
    }
    return echoes(decoded->str, capture->url);
}
