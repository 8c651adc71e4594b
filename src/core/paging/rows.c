#include "paging/rows.h"

#include <string.h>

#include "base/url.h"
#include "html/selector.h"
#include "json/path.h"
#include "json/rows.h"

#define FNV_START 0xcbf29ce484222325U
#define FNV_PRIME 0x100000001b3U

static guint64 mix(guint64 mark, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        mark = (mark ^ (guchar)text[i]) * FNV_PRIME;
    return mark * FNV_PRIME;
}

static gint64 mark_of_value(const ScJson *value)
{
    g_autofree char *text = sc_json_to_string(value);

    return (gint64)mix(FNV_START, text, strlen(text));
}

/* Whether a decoded part of a link's query is one of the page's own pairs, or holds one. */
static bool echoes(const char *part, char *const *own)
{
    for (; *own; own++) {
        const char *found = strchr(*own, '=') ? strstr(part, *own) : NULL;

        if (found && (found == part || strchr("=?&", found[-1])) &&
            strchr("&", found[strlen(*own)]))
            return true;
    }
    return false;
}

/* Returns the decoded pairs of an address's query. */
static char **pairs_of(const char *address)
{
    const char *query = address ? strchr(address, '?') : NULL;
    char **pairs = g_strsplit_set(query ? query + 1 : "", "&;", -1);

    for (char **pair = pairs; *pair; pair++) {
        g_autofree char *encoded = *pair;

        *pair = g_string_free(sc_form_decode(encoded, -1), FALSE);
    }
    return pairs;
}

/* A row's links may carry the list's own query along, for the way back. That is left out, or the
 * same row would look new under each sort and on each page. */
static guint64 mix_address(guint64 mark, const char *text, char *const *own)
{
    g_auto(GStrv) pairs = pairs_of(text);

    mark = mix(mark, text, strcspn(text, "?"));
    for (char **pair = pairs; *pair; pair++) {
        if (!echoes(*pair, own))
            mark = mix(mark, *pair, strlen(*pair));
    }
    return mark;
}

static gint64 mark_of_row(const ScJson *row, char *const *own)
{
    if (sc_json_string(row))
        return (gint64)mix_address(FNV_START, sc_json_string(row), own);

    guint64 mark = sc_json_key_at(row, 0) ? FNV_START : (guint64)mark_of_value(row);

    for (size_t i = 0; sc_json_key_at(row, i); i++) {
        const ScJson *value = sc_json_at(row, i);

        mark = sc_json_string(value) ? mix_address(mark, sc_json_string(value), own)
                                     : (mark ^ (guint64)mark_of_value(value)) * FNV_PRIME;
    }
    return (gint64)mark;
}

static gint64 mark_of_node(const ScNode *row, char *const *own)
{
    guint64 mark = mix(FNV_START, sc_node_text_data(row), row->text_length);

    for (const ScNode *node = row; node < sc_node_end(row); node++) {
        const char *link = sc_node_is_element(node) ? sc_node_attribute(node, "href") : NULL;
        const char *value = sc_node_is(node, "input") ? sc_node_attribute(node, "value") : NULL;

        if (link)
            mark = mix_address(mark, link, own);
        if (value)
            mark = mix(mark, value, strlen(value));
    }
    return (gint64)mark;
}

GPtrArray *sc_page_row_nodes(const ScRecipe *recipe, ScAnswer *answer)
{
    const ScDocument *page = recipe->html ? sc_answer_page(answer, recipe->html, NULL) : NULL;

    return page ? sc_select_all(sc_document_visible(page), recipe->html->items) : g_ptr_array_new();
}

ScJson *sc_page_raw_rows(const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(ScJson) root = recipe->html ? NULL : sc_extract_root(recipe, answer, NULL);

    return root ? sc_path_lookup(recipe->extract ? recipe->extract : "", root) : NULL;
}

GArray *sc_page_row_marks(const ScRecipe *recipe, ScAnswer *answer, const ScJson *rows)
{
    size_t count = sc_rows_count(rows);
    GArray *marks = g_array_sized_new(false, false, sizeof(gint64), (guint)count);

    if (!count)
        return marks;

    g_autoptr(GPtrArray) nodes = sc_page_row_nodes(recipe, answer);
    g_autoptr(ScJson) raw = recipe->pick ? sc_page_raw_rows(recipe, answer) : NULL;
    g_auto(GStrv) own = pairs_of(sc_answer_response(answer)->url);
    const ScJson *fullest = sc_rows_count(raw) == count ? raw : rows;

    for (size_t i = 0; i < count; i++) {
        g_autoptr(ScJson) key =
            recipe->key ? sc_path_lookup(recipe->key, sc_rows_at(rows, i)) : NULL;
        gint64 mark = mark_of_row(sc_json_scalar_text(key) ? key : sc_rows_at(fullest, i), own);

        if (!sc_json_scalar_text(key) && nodes->len == count)
            mark ^= mark_of_node(nodes->pdata[i], own);
        g_array_append_val(marks, mark);
    }
    return marks;
}

gint64 sc_page_fingerprint(const ScRecipe *recipe, ScAnswer *answer, const ScJson *rows)
{
    ScRecipe whole = *recipe;

    whole.where = NULL;

    g_autoptr(ScJson) unfiltered =
        recipe->where ? sc_extract_data(&whole, answer, NULL, NULL) : NULL;

    return mark_of_value(unfiltered ? unfiltered : rows);
}

guint sc_marks_shared(const GArray *marks, const GArray *others)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_int64_hash, g_int64_equal);
    guint shared = 0;

    for (guint i = 0; i < others->len; i++)
        g_hash_table_add(known, &g_array_index(others, gint64, i));
    for (guint i = 0; i < marks->len; i++)
        shared += g_hash_table_contains(known, &g_array_index(marks, gint64, i));
    return shared;
}
