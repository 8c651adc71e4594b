#include "table/readers.h"

#include <string.h>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/text.h"
#include "extract/pick.h"
#include "html/document.h"
#include "selector/likeness.h"
#include "selector/pattern.h"
#include "selector/sort.h"
#include "table/data_keys.h"
#include "table/data_link.h"
#include "table/table.h"
#include "template/holes.h"
#include "json/path.h"
#include "json/rows.h"

#define MAX_ROWS_HOLDING 96
#define MAX_LEAVES 3000
#define MAX_LEAF_DEPTH 14
#define MAX_POSITIONS 24
#define MAX_READERS 24
#define MAX_LITERAL_BYTES 32
#define MAX_EXTRA_BYTES 400 /* by which a text with HTML may be longer than what it shows */
#define MIN_PIECE_BYTES 3

/* Ties between readers of one kind. */
#define KIND_STEP 100
#define NAME_BONUS 8
#define POSITION_COST 3

typedef struct {
    char *path;
    char *text;
    bool is_joined;
} Leaf;

typedef struct {
    const char *value;
    char *squashed;
    char *number; /* the one number in the value, as JSON spells it; or NULL */
    char *sample; /* the same as a format for a template */
    size_t number_start, number_end;
} Sought;

static void leaf_clear(void *leaf)
{
    g_free(((Leaf *)leaf)->path);
    g_free(((Leaf *)leaf)->text);
}

static void sought_clear(Sought *sought)
{
    g_free(sought->squashed);
    g_free(sought->number);
    g_free(sought->sample);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sought, sought_clear)

/* A last mark before exactly three digits groups thousands, unless another mark does so. */
static void read_number(Sought *sought)
{
    g_autofree char *token =
        sc_part_cut("^\\D{0,24}(\\d+(?:[., ]\\d{3})*(?:[.,]\\d+)?)\\D{0,24}$", sought->value);

    if (!token)
        return;

    const char *first = strpbrk(token, "., "), *last = first;

    for (const char *at = first; at; at = strpbrk(at + 1, "., "))
        last = at;

    bool has_fraction = last && (strlen(last + 1) != 3 || *first != *last || *token == '0');
    g_autoptr(GString) number = g_string_new(NULL);
    char grouping[] = {first && (first != last || !has_fraction) ? *first
                       : has_fraction && *last == ','            ? '.'
                                                                 : ',',
                       0};
    g_autofree char *fraction = has_fraction ? g_strnfill(strlen(last), '0') : g_strdup("");

    for (const char *at = token; *at; at++) {
        if (g_ascii_isdigit(*at) || (at == last && has_fraction))
            g_string_append_c(number, g_ascii_isdigit(*at) ? *at : '.');
    }
    if (has_fraction)
        *fraction = *last;
    sought->number = g_strdup(number->str);
    sought->sample = g_strconcat("1", grouping, "234", fraction, NULL);
    sought->number_start = (size_t)(strstr(sought->value, token) - sought->value);
    sought->number_end = sought->number_start + strlen(token);
}

static Sought sought_of(const char *value)
{
    Sought sought = {value, sc_text_squash(value, -1)};

    read_number(&sought);
    return sought;
}

static bool is_the_number(const Sought *sought, const char *text)
{
    char *end;

    return sought->number && g_ascii_isdigit(*text) &&
           g_ascii_strtod(text, &end) == g_ascii_strtod(sought->number, NULL) && !*end;
}

static char *without_tags(const char *text)
{
    g_autoptr(ScDocument) document = sc_document_parse_text(text, NULL, NULL);

    return document ? sc_node_text(sc_document_visible(document)) : g_strdup(text);
}

static bool shows_without_tags(const Sought *sought, const char *text)
{
    if (!strpbrk(text, "<&") || strlen(text) > 2 * strlen(sought->value) + MAX_EXTRA_BYTES ||
        strlen(text) < strlen(sought->squashed))
        return false;

    g_autofree char *shown = without_tags(text);
    g_autofree char *squashed = sc_text_squash(shown, -1);

    return g_str_equal(squashed, sought->squashed);
}

static bool shows_decoded(const Sought *sought, const char *text)
{
    g_autofree char *decoded =
        strlen(text) <= 2 * strlen(sought->value) + MAX_EXTRA_BYTES ? sc_base64_text(text) : NULL;
    g_autofree char *squashed = decoded ? sc_text_squash(decoded, -1) : NULL;

    return squashed && *squashed && g_str_equal(squashed, sought->squashed);
}

/* Returns 2 if the text is the value, 1 if either may be made of the other, and else 0. */
static int nearness(const Sought *sought, const char *text)
{
    size_t length = strlen(text), own = strlen(sought->value);

    if (length + MIN_PIECE_BYTES >= own / 2 && length <= 2 * own + MIN_PIECE_BYTES) {
        g_autofree char *squashed = sc_text_squash(text, -1);

        if (g_str_equal(squashed, sought->squashed))
            return 2;
    }
    if (shows_without_tags(sought, text) || shows_decoded(sought, text))
        return 2;
    return is_the_number(sought, text) || sc_link_holds(sought->value, text) ||
           (length >= MIN_PIECE_BYTES && 3 * length >= own && strstr(sought->value, text)) ||
           (own >= MIN_PIECE_BYTES && length <= own + MAX_EXTRA_BYTES &&
            strstr(text, sought->value));
}

static void add_rows_around(GArray *rows, const ScBranch *leaf, guint index)
{
    for (const ScBranch *at = leaf; at && rows->len < MAX_ROWS_HOLDING; at = at->parent) {
        ScDataRow row = {at, sc_branch_owner(leaf, index, at)};
        bool is_record = !sc_branch_rows(at) && at->children->len && !sc_branch_items(at) &&
                         (!at->parent || sc_json_is(at->values->pdata[0], SC_JSON_OBJECT));
        bool is_known = false;

        for (guint i = 0; i < rows->len; i++)
            is_known |= g_array_index(rows, ScDataRow, i).rows == at &&
                        g_array_index(rows, ScDataRow, i).index == row.index;
        if (!is_known && (at->is_item || is_record))
            g_array_append_val(rows, row);
    }
}

GArray *sc_data_rows_holding(const GPtrArray *branches, const char *value)
{
    g_auto(Sought) sought = sought_of(value);
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(ScDataRow));
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(ScDataRow));

    for (guint i = 0; i < branches->len; i++) {
        const ScBranch *leaf = branches->pdata[i];

        for (guint index = 0; index < leaf->values->len; index++) {
            const char *text = sc_json_scalar_text(leaf->values->pdata[index]);
            int fit = text && *text ? nearness(&sought, text) : 0;

            if (fit)
                add_rows_around(fit == 2 ? rows : near, leaf, index);
        }
    }
    for (guint i = 0; i < near->len; i++)
        add_rows_around(rows, g_array_index(near, ScDataRow, i).rows,
                        g_array_index(near, ScDataRow, i).index);
    return rows;
}

static void add_joined(GArray *leaves, const ScJson *list, const char *path)
{
    static const char *const joins[] = {"join()", "join(\", \")", "join(\" \")"};
    const ScJson *first = sc_json_at(list, 0);

    for (size_t key = 0;
         key < (sc_json_is(first, SC_JSON_OBJECT) ? MIN(sc_json_length(first), MAX_POSITIONS) : 1);
         key++) {
        g_autoptr(GString) inner = g_string_new(sc_json_is_container(first) ? "[*]" : "");

        if (sc_json_key_at(first, key))
            sc_path_append_key(inner, sc_json_key_at(first, key));
        for (size_t i = 0; i < G_N_ELEMENTS(joins); i++) {
            g_autofree char *rest = g_strconcat(inner->str, inner->len ? "." : "", joins[i], NULL);
            g_autoptr(ScJson) joined = sc_path_lookup(rest, list);
            Leaf leaf = {NULL, g_strdup(sc_json_string(joined)), true};

            if (leaf.text) {
                leaf.path = g_strconcat(path, *path && !inner->len ? "." : "", rest, NULL);
                g_array_append_val(leaves, leaf);
            }
        }
    }
}

static void collect_leaves(GArray *leaves, const ScJson *value, GString *path, int depth,
                           bool enters_lists)
{
    const char *text = sc_json_scalar_text(value);
    g_autoptr(ScJson) opened =
        text && strchr("[{", *text) && *text ? sc_json_parse(text, -1, NULL) : NULL;
    size_t length = path->len;

    if (text && !opened) {
        Leaf leaf = {g_strdup(length ? path->str : "."), g_strdup(text)};

        g_array_append_val(leaves, leaf);
    }
    value = opened ? opened : value;

    bool is_list = sc_json_is(value, SC_JSON_ARRAY);
    size_t count = is_list ? MIN(sc_json_length(value), enters_lists ? MAX_POSITIONS : 0)
                           : sc_json_length(value);

    if (is_list && count && sc_json_length(value) <= MAX_POSITIONS && length)
        add_joined(leaves, value, path->str);
    for (size_t i = 0; depth < MAX_LEAF_DEPTH && i < count && leaves->len < MAX_LEAVES; i++) {
        if (is_list)
            g_string_append_printf(path, "[%zu]", i);
        else
            sc_path_append_key(path, sc_json_key_at(value, i));
        collect_leaves(leaves, sc_json_at(value, i), path, depth + 1, enters_lists);
        g_string_truncate(path, length);
    }
}

static GArray *leaves_of(const ScJson *row, bool enters_lists)
{
    GArray *leaves = g_array_new(FALSE, FALSE, sizeof(Leaf));
    g_autoptr(GString) path = g_string_new(NULL);

    g_array_set_clear_func(leaves, leaf_clear);
    collect_leaves(leaves, row, path, 0, enters_lists);
    return leaves;
}

GPtrArray *sc_row_paths(const ScJson *row)
{
    g_autoptr(GArray) leaves = leaves_of(row, sc_json_is(row, SC_JSON_ARRAY));
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < leaves->len; i++)
        g_ptr_array_add(paths, g_steal_pointer(&g_array_index(leaves, Leaf, i).path));
    return paths;
}

static void reader_clear(void *reader)
{
    g_free(((ScReader *)reader)->spec);
}

/* Takes `spec`. */
static void add_reader(GArray *readers, const char *name, const Leaf *leaf, ScReadingKind kind,
                       char *spec)
{
    ScReader reader = {spec, kind, -KIND_STEP * (double)kind};

    for (const char *at = leaf->path; *at; at++)
        reader.score -= *at == '[' && at[1] != '*' ? POSITION_COST : *at == '.';
    reader.score += NAME_BONUS * (sc_keys_agree(name, leaf->path, true) +
                                  sc_keys_agree(name, leaf->path, false));
    g_array_append_val(readers, reader);
}

static char *template_around(const char *value, size_t start, size_t end, const char *hole)
{
    GString *spec = g_string_new("text:");

    sc_holes_append_literal(spec, value, start);
    g_string_append_printf(spec, "{%s}", hole);
    sc_holes_append_literal(spec, value + end, strlen(value + end));
    return g_string_free(spec, FALSE);
}

static bool is_word_edge(const char *start, const char *at)
{
    return at == start || !*at || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(*at);
}

/* Appends a template for the text, with a hole for its longest piece that a leaf has, and likewise
 * for what is left on either side. Returns false if much, or a number, is left over. */
static bool append_cover(GString *spec, const char *text, const GArray *leaves)
{
    const Leaf *longest = NULL;

    for (guint i = 0; *text && i < leaves->len; i++) {
        const Leaf *leaf = &g_array_index(leaves, Leaf, i);
        const char *found = *leaf->text && !leaf->is_joined ? strstr(text, leaf->text) : NULL;

        if (found && is_word_edge(text, found) && is_word_edge(text, found + strlen(leaf->text)) &&
            g_unichar_isalnum(g_utf8_get_char(found)) &&
            (!longest || strlen(leaf->text) > strlen(longest->text)))
            longest = leaf;
    }
    if (!longest) {
        sc_holes_append_literal(spec, text, strlen(text));
        return strlen(text) <= MAX_LITERAL_BYTES && !strpbrk(text, G_CSET_DIGITS);
    }

    const char *found = strstr(text, longest->text);
    g_autofree char *before = g_strndup(text, (size_t)(found - text));

    return append_cover(spec, before, leaves) &&
           (g_string_append_printf(spec, "{%s}", longest->path), true) &&
           append_cover(spec, found + strlen(longest->text), leaves);
}

static void add_readers_of_leaf(GArray *readers, const char *name, const Sought *sought,
                                const Leaf *leaf)
{
    g_autofree char *line = sc_text_collapse(leaf->text, -1);
    g_autofree char *squashed = sc_text_squash(leaf->text, -1);

    if (g_str_equal(squashed, sought->squashed)) {
        /* A list's only text is one of several in the next row, unless its items are pieces. */
        add_reader(readers, name, leaf,
                   g_str_equal(line, sought->value) && !leaf->is_joined ? SC_READS_AS_IT_IS
                                                                        : SC_READS_RESPELLED,
                   g_strdup(leaf->path));
    } else if (leaf->is_joined) {
        return;
    } else if (shows_without_tags(sought, leaf->text)) {
        add_reader(readers, name, leaf, SC_READS_RESPELLED,
                   g_strconcat(leaf->path, ".text()", NULL));
    } else if (shows_decoded(sought, leaf->text)) {
        add_reader(readers, name, leaf, SC_READS_RESPELLED,
                   g_strconcat(leaf->path, ".base64()", NULL));
    } else if (is_the_number(sought, leaf->text)) {
        g_autofree char *formatted = g_strconcat(leaf->path, ":", sought->sample, NULL);
        const char *const holes[] = {formatted, leaf->path};

        for (size_t i = 0; i < G_N_ELEMENTS(holes); i++)
            add_reader(
                readers, name, leaf, SC_READS_AS_NUMBER,
                template_around(sought->value, sought->number_start, sought->number_end, holes[i]));
    } else if (strlen(line) <= strlen(sought->value) + MAX_EXTRA_BYTES) {
        g_autoptr(GPtrArray) patterns = sc_part_patterns(leaf->text, sought->value, false);

        for (guint i = 0; i < patterns->len; i++)
            add_reader(readers, name, leaf, SC_READS_IN_PART,
                       g_strconcat(leaf->path, "~", patterns->pdata[i], NULL));
    }
}

GPtrArray *sc_reader_texts(const char *spec, const ScJson *rows, const char *base_url)
{
    g_autofree char *entry = g_strconcat("value=", spec, NULL);
    g_autoptr(ScPick) pick = sc_pick_new((const char *const[]){entry, NULL}, NULL);
    g_autoptr(ScJson) list =
        sc_json_is(rows, SC_JSON_ARRAY) ? sc_json_ref(rows) : sc_rows_head(rows, 1);
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);

    if (pick)
        sc_pick_set_base(pick, base_url);

    g_autoptr(ScJson) picked = pick ? sc_pick_apply(pick, list, SC_PICK_KEEP_EMPTY, NULL) : NULL;

    for (size_t i = 0; i < sc_json_length(list); i++) {
        const ScJson *row = sc_json_at(picked, i);

        g_ptr_array_add(texts, sc_json_is_container(sc_json_get(row, "value"))
                                   ? NULL
                                   : sc_cell_text(row, "value"));
    }
    return texts;
}

static bool gives_value(const ScReader *reader, const ScJson *row, const Sought *sought,
                        const char *base_url)
{
    g_autoptr(ScJson) rows = sc_json_new_array();

    sc_json_append(rows, row);

    g_autoptr(GPtrArray) texts = sc_reader_texts(reader->spec, rows, base_url);
    g_autofree char *squashed = texts->pdata[0] ? sc_text_squash(texts->pdata[0], -1) : NULL;

    return sc_text_equal(squashed, sought->squashed);
}

GArray *sc_readers_for(const ScJson *json, const ScDataRow *row, const char *name,
                       const char *value, const char *base_url)
{
    g_auto(Sought) sought = sought_of(value);
    g_autoptr(GArray) leaves = leaves_of(json, true);
    g_autoptr(GString) template = g_string_new("text:");
    GArray *readers = g_array_new(FALSE, FALSE, sizeof(ScReader));
    const Leaf several = {(char *)""};

    g_array_set_clear_func(readers, reader_clear);
    for (guint i = 0; i < leaves->len; i++)
        add_readers_of_leaf(readers, name, &sought, &g_array_index(leaves, Leaf, i));

    char *link = row && sc_regex_occurs("^https?://[^/]+/", value, -1)
                     ? sc_link_entry(value, base_url, row->rows, row->index)
                     : NULL;

    if (link && strchr(link, '{'))
        add_reader(readers, name, &several, SC_READS_AS_LINK, link);
    else
        g_free(link);
    if (append_cover(template, value, leaves) && strchr(template->str, '{'))
        add_reader(readers, name, &several, SC_READS_IN_TEMPLATE, g_strdup(template->str));
    sc_sort_by_score(readers, offsetof(ScReader, score));
    g_array_set_size(readers, MIN(readers->len, MAX_READERS));
    for (guint i = readers->len; i-- > 0;) {
        if (!gives_value(&g_array_index(readers, ScReader, i), json, &sought, base_url))
            g_array_remove_index(readers, i);
    }
    return readers;
}
