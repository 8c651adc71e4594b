#include "table/data_link.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "extract/pick.h"
#include "template/holes.h"

#define SEPARATORS "/?&=#"

/* Matches an id or a slug, but no fixed word of a route such as "items", "v2" or "user-profile". */
#define OWN_PIECE "^(?!v\\d$).*\\d|[-_+].*[-_+]|%"

static const char *after_origin(const char *url)
{
    const char *host = g_str_has_prefix(url, "http") ? strstr(url, "://") : NULL;

    return host ? strchr(host + strlen("://"), '/') : NULL;
}

static bool piece_is(const char *piece, size_t length, const char *text)
{
    g_autoptr(GString) decoded = sc_percent_decode(piece, length);

    return length && sc_text_equal(decoded->str, text);
}

bool sc_link_holds(const char *url, const char *text)
{
    const char *rest = after_origin(url);

    if (rest && sc_text_equal(rest, text))
        return true;
    while (rest && *rest) {
        size_t length = strcspn(++rest, SEPARATORS);

        if (piece_is(rest, length, text))
            return true;
        rest += length;
    }
    return false;
}

static size_t count_different(const GPtrArray *texts)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < texts->len; i++) {
        if (texts->pdata[i])
            g_hash_table_add(seen, texts->pdata[i]);
    }
    return g_hash_table_size(seen);
}

/* Returns the path of the leaf that has this value in that row, or NULL. Of several, it takes the
 * one that differs most from row to row. A leaf that is the same in every row does not count. */
static char *path_of_piece(const ScBranch *rows, guint row, const char *piece, size_t length)
{
    g_autoptr(GPtrArray) leaves = sc_branch_leaves(rows);
    const ScBranch *best = NULL;
    size_t most = rows->values->len > 1;

    for (guint i = 0; i < leaves->len; i++) {
        const ScBranch *leaf = leaves->pdata[i];
        g_autoptr(GPtrArray) texts = sc_branch_texts(leaf, rows);
        const char *text = leaf->is_item ? NULL : texts->pdata[row];
        bool is_whole = text && strlen(text) == length && strncmp(text, piece, length) == 0;

        if (text && (is_whole || piece_is(piece, length, text)) && count_different(texts) > most) {
            best = leaf;
            most = count_different(texts);
        }
    }
    return best ? sc_branch_path(best, rows) : NULL;
}

/* Appends each piece of the address as a hole or as fixed text. False if one can be neither. */
static bool append_pieces(GString *entry, const char *rest, const ScBranch *rows, guint row)
{
    while (*rest) {
        size_t length = strcspn(rest + 1, SEPARATORS);
        g_autofree char *path = path_of_piece(rows, row, rest + 1, length);

        g_string_append_c(entry, *rest++);
        if (path)
            g_string_append_printf(entry, "{%s}", path);
        else if (sc_regex_occurs(OWN_PIECE, rest, length))
            return false;
        else
            sc_holes_append_literal(entry, rest, length);
        rest += length;
    }
    return true;
}

char *sc_link_entry(const char *url, const char *answer_url, const ScBranch *rows, guint row)
{
    const char *rest = after_origin(url);
    g_autoptr(GString) entry = g_string_new(SC_PICK_LINK);
    g_autofree char *path = path_of_piece(rows, row, rest, strlen(rest));

    /* Left relative where it can be, so that the spec holds on another host. */
    if (!sc_url_same_origin(url, answer_url))
        g_string_append_len(entry, url, rest - url);
    if (path)
        g_string_append_printf(entry, "{%s}", path);
    else if (!append_pieces(entry, rest, rows, row))
        return NULL;
    return g_string_free(g_steal_pointer(&entry), FALSE);
}
