#include "extract/cut.h"

#include <string.h>

#include "base/text.h"
#include "extract/graph.h"
#include "extract/paths.h"
#include "extract/pick.h"
#include "json/rows.h"

static bool holds_cut(const ScJson *value)
{
    g_autofree char *text = sc_json_to_string(value);

    return strstr(text, "\"" SC_GRAPH_CUT "\"") != NULL;
}

/* Whether the path, or a start of it, ends at a cut or at a list with one among its items. */
static bool leads_to_cut(const char *path, const ScJson *start)
{
    for (size_t end = 0, length = strlen(path); end <= length; end++) {
        if (end < length && path[end] != '.' && path[end] != '[')
            continue;

        g_autofree char *part = g_strndup(path, end);
        g_autoptr(ScJson) value = sc_recipe_path_lookup(part, start);

        for (size_t i = 0; i < sc_rows_count(value); i++) {
            if (sc_text_equal(sc_json_string(sc_rows_at(value, i)), SC_GRAPH_CUT))
                return true;
        }
    }
    return false;
}

static bool field_is_cut(const char *path, const ScJson *rows)
{
    for (size_t i = 0; i < sc_rows_count(rows); i++) {
        g_autoptr(ScJson) value = sc_recipe_path_lookup(path, sc_rows_at(rows, i));

        if (holds_cut(value) || leads_to_cut(path, sc_rows_at(rows, i)))
            return true;
    }
    return false;
}

static bool pick_is_cut(const char *entry, const ScJson *rows)
{
    g_auto(GStrv) paths = sc_pick_entry_paths(entry);

    for (char **path = paths; *path; path++) {
        if (field_is_cut(*path, rows))
            return true;
    }
    return false;
}

static bool rows_are_cut(const ScRecipe *recipe, const ScJson *rows)
{
    if (!recipe->pick || !recipe->pick[0])
        return holds_cut(rows);
    for (char **entry = recipe->pick; *entry; entry++) {
        if (pick_is_cut(*entry, rows))
            return true;
    }
    for (char **filter = recipe->where; filter && *filter; filter++) {
        g_autofree char *path = g_strndup(*filter, sc_pick_path_length(*filter, "~=!"));

        if (field_is_cut(g_strstrip(path), rows))
            return true;
    }
    return false;
}

bool sc_cut_check(const ScRecipe *recipe, const ScAnswer *answer, const ScJson *root,
                  GError **error)
{
    bool was_expanded =
        recipe->embedded ? recipe->embedded->source != NULL : sc_answer_was_expanded(answer);

    if (!was_expanded || !holds_cut(root))
        return true;

    const char *path = recipe->extract ? recipe->extract : "";
    g_autoptr(ScJson) rows = sc_recipe_path_lookup(path, root);

    if (!leads_to_cut(path, root) && !rows_are_cut(recipe, rows))
        return true;
    sc_fail(error, SC_ERROR_LIMIT,
            "the recipe reads the site's data past the limit on following its references");
    return sc_advise(error, "learn the operation with a --pick of fields that lie less deep");
}
