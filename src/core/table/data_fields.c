/* A field is worth more when its values differ from row to row, when its key is one that people ask
 * for, and when it is near the top of its row. */
#include "table/data_fields.h"

#include <math.h>
#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "extract/pick.h"
#include "selector/sort.h"
#include "table/data_keys.h"

#define MAX_SAMPLE_CHARACTERS 90
#define MAX_FIELDS 16
#define MAX_LEAVES_WEIGHED 300
#define WRAPPER_MAJORITY 4 /* times as many leaves inside as outside */
#define WORTH_DISTINCT 2.0
#define WORTH_SERIES 2.0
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

ScCandidate *sc_branch_candidate(const ScBranch *rows)
{
    g_autofree char *path = sc_branch_path(rows, NULL);
    g_autofree char *first = sc_json_to_text(rows->values->pdata[0]);
    ScCandidate *candidate =
        sc_candidate_new(rows->source ? SC_FORMAT_EMBEDDED : SC_FORMAT_JSON, path);

    candidate->source = g_strdup(rows->source);
    candidate->count = rows->values->len;
    candidate->sample = sc_text_shorten(first, -1, MAX_SAMPLE_CHARACTERS);
    candidate->is_record = !sc_branch_rows(rows);
    return candidate;
}

ScCandidateField *sc_branch_add_field(ScCandidate *candidate, const char *name,
                                      const ScBranch *leaf, const ScBranch *rows)
{
    g_autofree char *path = sc_branch_path(leaf, rows);
    g_autoptr(GPtrArray) texts = sc_branch_texts(leaf, rows);

    return sc_candidate_add_field(candidate, name, path, texts);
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

        g_strcanon(part, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-", '_');
        g_string_prepend(g_string_prepend(name, name->len ? "_" : ""), part);
    }
    return g_strconcat(g_ascii_isalpha(*name->str) ? "" : "field", name->str, NULL);
}

/* Returns -INFINITY for a field that is always empty, or is plumbing such as a token. */
static double field_worth(const ScBranch *leaf, const ScBranch *rows)
{
    double worth = WORTH_DISTINCT * sc_branch_variety(leaf, rows);

    if (worth == 0)
        return -INFINITY;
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
static void make_link_absolute(ScCandidateField *field, const ScBranch *leaf)
{
    if (!leaf->source || field->sample[0] != '/' || !sc_keys_agree("url", field->name, true))
        return;

    g_autofree char *path = field->spec;

    field->spec = g_strconcat(SC_PICK_LINK "{", path, "}", NULL);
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

void sc_branch_add_best_fields(ScCandidate *candidate, const ScBranch *rows)
{
    g_autoptr(GPtrArray) leaves = sc_branch_leaves(rows);
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(Choice));

    for (guint i = 0; i < MIN(leaves->len, MAX_LEAVES_WEIGHED); i++) {
        Choice choice = {leaves->pdata[i], field_worth(leaves->pdata[i], rows)};

        if (isfinite(choice.worth))
            g_array_append_val(choices, choice);
    }
    add_series(choices, rows);
    sc_sort_by_score(choices, offsetof(Choice, worth));
    for (guint i = 0; i < MIN(choices->len, MAX_FIELDS); i++) {
        const ScBranch *leaf = g_array_index(choices, Choice, i).leaf;
        g_autofree char *name = field_name(leaf, rows);

        make_link_absolute(sc_branch_add_field(candidate, name, leaf, rows), leaf);
    }
}
