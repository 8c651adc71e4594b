/* A field is worth more when its values differ from row to row, when its key is one that people ask
 * for, and when it is near the top of its row. */
#include "table/data_fields.h"

#include <math.h>
#include <string.h>

#include "base/names.h"
#include "base/regex.h"
#include "base/text.h"
#include "extract/pick.h"
#include "selector/sort.h"
#include "table/data_keys.h"

#define MAX_FIELDS 16
#define MAX_LEAVES_WEIGHED 300
#define WRAPPER_MAJORITY 4 /* times as many leaves inside as outside */
#define WORTH_DISTINCT 2.0
#define WORTH_SERIES 2.0
#define WORTH_READABLE 2.0
#define WORTH_SHOWN 10.0
#define HEADLINE_BYTES 24
#define WORTH_PER_LEVEL (-1.25)

#define NOISE_KEY "(?i)^(__|_[a-z]+Result$|@context$|@type$|cursor$|highlight)|token|csrf|secret"
#define WRAPPER_KEY "^(node|item|_source|attributes|fields|data|properties|document|value)$"

/* The first pattern that fits a field's own key says how much people want it. */
static const struct {
    const char *pattern;
    double worth;
} field_worths[] = {
    {SC_NAME_KEY, 3},
    {SC_ID_KEY, 2},
    {"(?i)(title|name|description|summary|snippet|text|body|price|amount|value|version)$", 1.5},
    {"(?i)(author|status|state|score|points|rating|count|date|time|created|updated)(_?at)?$", 1},
    {"(?i)(_url|_?uuid|hash|icon|color|width|height)$", -0.5},
};

typedef struct {
    const ScBranch *leaf;
    double worth;
} Choice;

ScTable *sc_branch_table(const ScBranch *rows, const char *path)
{
    g_autofree char *own = path ? g_strdup(path) : sc_branch_path(rows, NULL);
    /* In XML, a list of one looks like no list. */
    g_autofree char *items = g_strconcat(
        own, rows->format == SC_FORMAT_XML && sc_text_equal(rows->step, "[*]") ? ".list()" : NULL,
        NULL);
    ScTable *table = sc_table_new(rows->format, items);

    if (rows->source) {
        table->recipe->embedded = sc_embedded_recipe_new();
        table->recipe->embedded->source = g_strdup(rows->source);
    }
    table->is_record = !sc_branch_rows(rows);
    return table;
}

/* Whether a level adds no meaning: it has a well-known key, or holds nearly all of its row. */
static bool is_wrapper(const ScBranch *branch, const ScBranch *rows)
{
    if (branch->key && sc_regex_occurs(WRAPPER_KEY, branch->key, -1))
        return true;
    if (branch->parent != rows)
        return false;

    g_autoptr(GPtrArray) own = sc_branch_leaves(branch);
    g_autoptr(GPtrArray) all = sc_branch_leaves(rows);

    return own->len >= WRAPPER_MAJORITY * (all->len - MIN(own->len, all->len));
}

/* Joins the keys from the row down to the leaf, leaving out wrappers. */
static char *field_name(const ScBranch *leaf, const ScBranch *rows)
{
    g_autoptr(GString) name = g_string_new(NULL);
    const ScBranch *own = leaf->is_item ? leaf->parent : leaf;

    for (const ScBranch *level = own; level != rows; level = level->parent) {
        if (level != own && own->key && is_wrapper(level, rows))
            continue;

        g_autofree char *part =
            level->key ? g_strdup(level->key + strspn(level->key, "@_$"))
                       : g_strndup(level->step + 1, strlen(level->step) - strlen("[]"));

        for (char *at = part; *at; at++)
            *at = g_ascii_isalnum(*at) || *at == '-' || *at & 0x80 ? *at : '_';
        g_string_prepend(g_string_prepend(name, name->len ? "_" : ""), part);
    }
    return g_strconcat(g_unichar_isalpha(g_utf8_get_char(name->str)) ? "" : "field", name->str,
                       NULL);
}

/* Returns -INFINITY for a field that is always empty, or is plumbing such as a token. */
static double field_worth(const ScBranch *leaf, const ScBranch *rows)
{
    double worth = WORTH_DISTINCT * sc_branch_variety(leaf, rows);

    if (worth == 0)
        return -INFINITY;
    worth += WORTH_READABLE * MIN(1, leaf->weight / rows->values->len / HEADLINE_BYTES);
    for (const ScBranch *level = leaf; level != rows; level = level->parent) {
        if (level->key && sc_regex_occurs(NOISE_KEY, level->key, -1))
            return -INFINITY;
        if (level != leaf && level->key && !is_wrapper(level, rows))
            worth += WORTH_PER_LEVEL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(field_worths); i++) {
        if (sc_regex_occurs(field_worths[i].pattern, sc_branch_name(leaf), -1))
            return worth + field_worths[i].worth;
    }
    return worth;
}

/* Only embedded data is treated so: an API may be on another host than the paths that it gives. */
static char *spec_of(const ScBranch *leaf, const ScBranch *rows, const char *name)
{
    g_autofree char *path = sc_branch_path(leaf, rows);
    const char *first = sc_json_string(leaf->values->pdata[0]);

    if (leaf->source && first && *first == '/' && sc_keys_agree("url", name, true))
        return g_strconcat(SC_PICK_LINK "{", path, "}", NULL);
    return g_steal_pointer(&path);
}

/* Adds each list of tuples in the row. One such as a time series is usually what the row is for. */
static void add_series(GArray *choices, const ScBranch *rows)
{
    for (guint i = 0; i < rows->children->len; i++) {
        const ScBranch *member = rows->children->pdata[i], *items = sc_branch_items(member);
        Choice choice = {member, WORTH_SERIES};

        if (member->key && items && sc_json_is(items->values->pdata[0], SC_JSON_ARRAY))
            g_array_append_val(choices, choice);
    }
}

void sc_branch_add_best_columns(ScTable *table, const ScBranch *rows, const GPtrArray *shown)
{
    g_autoptr(GPtrArray) leaves = sc_branch_leaves(rows);
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(Choice));

    for (guint i = 0; i < MIN(leaves->len, MAX_LEAVES_WEIGHED); i++) {
        Choice choice = {leaves->pdata[i], field_worth(leaves->pdata[i], rows)};
        g_autofree char *path = shown ? sc_branch_path(choice.leaf, rows) : NULL;

        if (path && sc_names_contain(shown, path))
            choice.worth = WORTH_SHOWN + MAX(choice.worth, 0);
        if (isfinite(choice.worth))
            g_array_append_val(choices, choice);
    }
    add_series(choices, rows);
    sc_sort_by_score(choices, offsetof(Choice, worth));
    for (guint i = 0; i < MIN(choices->len, MAX_FIELDS); i++) {
        const ScBranch *leaf = g_array_index(choices, Choice, i).leaf;
        g_autofree char *name = field_name(leaf, rows);
        g_autofree char *spec = spec_of(leaf, rows, name);

        sc_table_add_column(table, name, spec);
    }
}
