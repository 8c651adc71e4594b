/* Every list (or record) of the new answer is scored by three signs that count up to 1 each: the
 * recorded values recur in it, it has the old keys, and it is at the old path. Each picked field is
 * then matched with the leaf that has the strongest evidence for it. The repair is sure only if
 * every field has a clear match, and no other list comes close. */
#include "repair/data.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "extract/pick.h"
#include "extract/shape.h"
#include "repair/traits.h"
#include "table/data_keys.h"
#include "table/data_tree.h"

#define MAX_RECORDED_PATHS 200
#define MAX_LEAVES_TRIED 200
#define MAX_UNPICKED_FIELDS 8

#define RECURS 0.5      /* the share of a field's recorded values that shows it to be the same */
#define ALIKE 0.45      /* the likeness of traits needed when the key means the same */
#define VERY_ALIKE 0.75 /* the likeness needed when only the position is the same */
#define SAME_KEYS 0.6   /* the share of the old keys that shows rows to be the same */
#define ALL_KEYS 0.8    /* the share needed when no pick shields the caller from new keys */
#define IDENTIFYING 0.7 /* the variety of a field whose values tell rows apart */
#define CLEAR_LEAD 0.15
#define NEARLY_ONE 0.99 /* keeps a likeness from reaching the next grade of evidence */

/* The evidence that a leaf is a field, weakest first. Only the first is too weak to act on. */
enum {
    GUESS = 0,
    BY_POSITION = 1,
    BY_NAME = 2,
    BY_PATH = 3,
    BY_VALUES = 4
};

typedef struct {
    const ScJson *profile;
    const ScRecipe *recipe;
    const char *const *old_keys;  /* the paths of a row's leaves at learning */
    const char *const *old_lists; /* the paths of the other lists and records at learning */
} Search;

typedef struct {
    const ScBranch *leaf;
    double evidence; /* one of the grades above, and a fraction to rank its equals */
} Match;

typedef struct {
    const ScBranch *rows;
    char **pick;
    double score;
    const char *doubt;
} Attempt;

static char *full_path(const ScBranch *branch)
{
    g_autofree char *path = sc_branch_path(branch, NULL);

    return g_strconcat(branch->source ? branch->source : "", ":", path, NULL);
}

/* Whether the branch holds the rows that the recipe's path leads to. */
static bool is_at_recipe(const ScBranch *branch, const ScRecipe *recipe)
{
    g_autofree char *path = sc_branch_path(branch, NULL);
    g_autofree char *each = g_strconcat(sc_text_equal(path, ".") ? "" : path, "[*]", NULL);
    const char *extract = recipe->extract && *recipe->extract ? recipe->extract : ".";
    bool holds_items =
        sc_branch_items(branch) && sc_json_is(branch->values->pdata[0], SC_JSON_ARRAY);

    return !holds_items && (sc_text_equal(path, extract) || sc_text_equal(each, extract)) &&
           sc_text_equal(branch->source, recipe->embedded ? recipe->embedded->source : NULL);
}

/* Returns the leaves that may be fields. Rows of plain values are their own one field. */
static GPtrArray *leaves_of(const ScBranch *rows)
{
    GPtrArray *leaves = sc_branch_leaves(rows);

    if (sc_branch_is_leaf(rows))
        g_ptr_array_insert(leaves, 0, (void *)rows);
    g_ptr_array_set_size(leaves, MIN(leaves->len, MAX_LEAVES_TRIED));
    return leaves;
}

static char *leaf_path(const ScBranch *leaf, const ScBranch *rows)
{
    return leaf == rows ? g_strdup(sc_branch_name(rows)) : sc_branch_path(leaf, rows);
}

static const char *value_type(const ScBranch *leaf)
{
    ScJsonType type = SC_JSON_NULL;

    for (guint i = 0; type == SC_JSON_NULL && i < leaf->values->len; i++)
        type = sc_json_type(leaf->values->pdata[i]);
    return sc_json_type_name(type);
}

/* Returns the path that a pick entry reads: its own, or that in the first hole of its link. */
static char *path_read_by(const char *entry)
{
    g_autofree char *path = sc_pick_entry_path(entry);
    const char *hole = g_str_has_prefix(path, SC_PICK_LINK) ? strchr(path, '{') : NULL;

    return hole ? g_strndup(hole + 1, sc_pick_path_length(hole + 1, "}")) : g_steal_pointer(&path);
}

/* Returns the pick entry reading another path, with its name, link and regex kept. */
static char *entry_with_path(const char *entry, const char *path)
{
    g_autofree char *name = sc_pick_entry_name(entry);
    g_autofree char *whole = sc_pick_entry_path(entry);
    g_autofree char *old_path = path_read_by(entry);
    const char *regex = sc_pick_entry_regex(entry);
    g_autoptr(GString) text = g_string_new(whole);
    gssize start = sc_text_equal(whole, old_path) ? 0 : strchr(whole, '{') + 1 - whole;

    if (sc_text_equal(path, old_path))
        return g_strdup(entry);
    g_string_insert(g_string_erase(text, start, (gssize)strlen(old_path)), start, path);
    return g_strconcat(name, "=", text->str, regex ? "~" : NULL, regex, NULL);
}

static void record_leaves(ScJson *profile, const ScBranch *rows, const ScRecipe *recipe)
{
    g_autoptr(GPtrArray) leaves = leaves_of(rows);
    ScJson *keys = sc_json_set_array(profile, "keys");
    ScJson *read = sc_json_set_object(profile, "leaves");

    sc_json_set_boolean(profile, "isList", sc_branch_rows(rows) != NULL);
    sc_json_set_boolean(profile, "isPlain", sc_branch_is_leaf(rows));
    for (guint i = 0; i < MIN(leaves->len, MAX_RECORDED_PATHS); i++) {
        g_autofree char *path = leaf_path(leaves->pdata[i], rows);
        bool is_read = !recipe->pick && sc_json_length(read) < MAX_UNPICKED_FIELDS;

        sc_json_append_string(keys, path);
        for (char **entry = recipe->pick; entry && *entry && !is_read; entry++) {
            g_autofree char *picked = path_read_by(*entry);

            is_read = sc_text_equal(picked, path) || leaves->pdata[i] == rows;
        }
        if (is_read) {
            g_autoptr(GPtrArray) texts = sc_branch_texts(leaves->pdata[i], rows);
            g_autoptr(ScJson) traits = sc_traits_measure(texts);

            sc_json_set_integer(traits, "position", i);
            sc_json_set_string(traits, "type", value_type(leaves->pdata[i]));
            sc_json_set(read, path, traits);
        }
    }
}

/* Whether the branch has the learned form: a list or a record, of objects or of plain values. */
static bool could_be_rows(const ScBranch *branch, const ScJson *profile)
{
    bool is_list = sc_json_get_boolean(profile, "isList");

    if ((sc_branch_rows(branch) != NULL) != is_list)
        return false;
    if (sc_json_get_boolean(profile, "isPlain"))
        return sc_branch_is_leaf(branch);
    return (branch->is_item || !is_list) && branch->children->len && !sc_branch_items(branch);
}

void sc_data_profile(ScJson *profile, const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(GPtrArray) branches = sc_branches_read(answer, NULL);
    const ScBranch *rows = NULL;

    for (guint i = 0; !rows && i < branches->len; i++)
        rows = is_at_recipe(branches->pdata[i], recipe) ? branches->pdata[i] : NULL;
    if (!rows)
        return;
    record_leaves(profile, rows, recipe);

    ScJson *others = sc_json_set_array(profile, "others");

    for (guint i = 0; i < branches->len && sc_json_length(others) < MAX_RECORDED_PATHS; i++) {
        const ScBranch *branch = branches->pdata[i];
        g_autofree char *path = full_path(branch);

        if (branch != rows && could_be_rows(branch, profile) && !sc_branch_contains(branch, rows))
            sc_json_append_string(others, path);
    }
}

/* Returns the evidence that the leaf is the field that was at `old_path`. `same_rows` says that
 * these are the very rows that were recorded, so a text field must have its old values. */
static double weigh_leaf(const Search *search, const char *old_path, const ScBranch *leaf,
                         const ScBranch *rows, guint position, bool same_rows)
{
    const ScJson *learned = sc_json_get(sc_json_get(search->profile, "leaves"), old_path);
    g_autofree char *path = leaf_path(leaf, rows);
    g_autoptr(GPtrArray) texts = sc_branch_texts(leaf, rows);
    g_autoptr(ScJson) now = sc_traits_measure(texts);
    double recurrence = sc_traits_recurrence(learned, texts);
    double likeness = sc_traits_likeness(learned, now);
    const char *kind = sc_traits_kind(learned);
    bool is_text = sc_text_equal(kind, "text") || sc_text_equal(kind, "link");
    bool is_new = !g_strv_contains(search->old_keys, path);
    bool is_same = sc_text_equal(path, old_path);
    bool is_named = sc_keys_agree(old_path, path, is_text);

    if (!sc_text_equal(value_type(leaf), sc_json_get_string(learned, "type")))
        return GUESS;
    if (recurrence >= RECURS && (is_new || is_same || is_text))
        return BY_VALUES + (recurrence + is_named + is_same) / 3;
    if (is_same && !sc_traits_contradict(learned, texts))
        return BY_PATH;
    if (!is_new || (same_rows && is_text))
        return GUESS;
    if (is_named && likeness >= ALIKE)
        return BY_NAME + likeness * NEARLY_ONE;
    if (is_text && likeness >= VERY_ALIKE &&
        sc_json_get_integer(learned, "position", -1) == position)
        return BY_POSITION + likeness * NEARLY_ONE;
    return GUESS + likeness * NEARLY_ONE;
}

/* Returns the best leaf for a field. If another comes close, the evidence is only a guess. */
static Match match_field(const Search *search, const char *old_path, const GPtrArray *leaves,
                         const ScBranch *rows, bool same_rows)
{
    Match best = {0};
    double second = 0;

    for (guint i = 0; i < leaves->len; i++) {
        double evidence = weigh_leaf(search, old_path, leaves->pdata[i], rows, i, same_rows);

        second = fmax(second, fmin(evidence, best.evidence));
        if (evidence > best.evidence)
            best = (Match){leaves->pdata[i], evidence};
    }
    if (best.evidence - second < CLEAR_LEAD && second >= BY_POSITION)
        best.evidence = GUESS;
    return best;
}

/* Returns the highest share of an identifying field's recorded values that any leaf holds. */
static double best_recurrence(const Search *search, const GPtrArray *leaves, const ScBranch *rows)
{
    const ScJson *fields = sc_json_get(search->profile, "leaves");
    double best = 0;

    for (guint i = 0; i < leaves->len; i++) {
        g_autoptr(GPtrArray) texts = sc_branch_texts(leaves->pdata[i], rows);

        for (size_t field = 0; field < sc_json_length(fields); field++) {
            const ScJson *traits = sc_json_at(fields, field);

            if (sc_json_double(sc_json_get(traits, "distinct"), 0) >= IDENTIFYING &&
                !sc_text_equal(sc_traits_kind(traits), "number"))
                best = fmax(best, sc_traits_recurrence(traits, texts));
        }
    }
    return best;
}

/* Returns the share of the old keys that are still there. Unless `exactly`, a key that means the
 * same counts, wherever in the row it stands. */
static double shared_keys(const Search *search, const GPtrArray *leaves, const ScBranch *rows,
                          bool exactly)
{
    size_t count = 0, shared = 0;

    for (; search->old_keys[count]; count++) {
        const char *old_path = search->old_keys[count];
        bool found = false;

        for (guint i = 0; !found && i < leaves->len; i++) {
            g_autofree char *path = leaf_path(leaves->pdata[i], rows);

            found =
                sc_text_equal(path, old_path) || (!exactly && sc_keys_agree(old_path, path, false));
        }
        shared += found;
    }
    return (double)shared / MAX(count, 1);
}

/* Sets the attempt's pick entries, and its doubt if a field has no leaf of its own. */
static void repick(const Search *search, Attempt *attempt, const GPtrArray *leaves, bool same_rows)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(NULL, NULL, NULL, g_free);

    attempt->pick = g_strdupv(search->recipe->pick);
    for (char **entry = attempt->pick; entry && *entry; entry++) {
        char *old_path = path_read_by(*entry);
        bool is_recorded = sc_json_get(sc_json_get(search->profile, "leaves"), old_path) != NULL;
        Match match = is_recorded ? match_field(search, old_path, leaves, attempt->rows, same_rows)
                                  : (Match){0};
        const char *rival = g_hash_table_lookup(taken, match.leaf);

        if (is_recorded &&
            (match.evidence < BY_POSITION || (rival && !sc_text_equal(rival, old_path))))
            attempt->doubt = "a field has no clear counterpart";
        g_hash_table_insert(taken, (void *)match.leaf, old_path);
        if (!match.leaf)
            continue;

        g_autofree char *path = sc_branch_path(match.leaf, attempt->rows);
        g_autofree char *earlier = *entry;

        *entry = entry_with_path(earlier, path);
    }
}

static bool is_another_list(const Search *search, const ScBranch *rows)
{
    g_autofree char *path = full_path(rows);

    return g_strv_contains(search->old_lists, path);
}

static Attempt try_rows(const Search *search, const ScBranch *rows)
{
    g_autoptr(GPtrArray) leaves = leaves_of(rows);
    Attempt attempt = {.rows = rows};
    bool renames = search->recipe->pick || sc_json_get_boolean(search->profile, "isPlain");
    bool has_stayed = is_at_recipe(rows, search->recipe);
    double recurrence = best_recurrence(search, leaves, rows);
    double keys = shared_keys(search, leaves, rows, !renames);

    attempt.score = recurrence + keys + has_stayed;
    if (attempt.score == 0)
        return attempt;
    repick(search, &attempt, leaves, recurrence >= RECURS);
    if (!renames && keys < ALL_KEYS)
        attempt.doubt = "the rows have other keys now";
    else if (!has_stayed && recurrence < RECURS && keys < SAME_KEYS)
        attempt.doubt = "neither the values nor the keys are those that were learned";
    else if (!has_stayed && is_another_list(search, rows))
        attempt.doubt = "the nearest rows are those of another list";
    if (attempt.doubt)
        attempt.score /= 2;
    return attempt;
}

static ScRecipe *recipe_for(const Attempt *attempt, const ScRecipe *old, ScAnswer *answer)
{
    ScRecipe *recipe = sc_recipe_copy(old);

    if (!is_at_recipe(attempt->rows, old)) {
        g_free(recipe->extract);
        recipe->extract = sc_branch_path(attempt->rows, NULL);
        g_clear_pointer(&recipe->no_results, sc_json_unref);
        g_clear_pointer(&recipe->embedded, sc_embedded_recipe_free);
        recipe->format = attempt->rows->source ? SC_FORMAT_EMBEDDED : SC_FORMAT_JSON;
    }
    if (attempt->rows->source && !recipe->embedded) {
        recipe->embedded = sc_embedded_recipe_new();
        recipe->embedded->source = g_strdup(attempt->rows->source);
    }
    g_strfreev(recipe->pick);
    recipe->pick = g_strdupv(attempt->pick);
    sc_json_unref(recipe->shape);
    recipe->shape = sc_shape_learn(recipe, answer);
    return recipe;
}

void sc_data_repair(ScRepair *repair, const ScJson *profile, const ScRecipe *recipe,
                    ScAnswer *answer)
{
    g_autoptr(GPtrArray) branches = sc_branches_read(answer, NULL);
    g_auto(GStrv) old_keys = sc_json_to_strv(sc_json_get(profile, "keys"));
    g_auto(GStrv) old_lists = sc_json_to_strv(sc_json_get(profile, "others"));
    const Search search = {profile, recipe, (const char *const *)old_keys,
                           (const char *const *)old_lists};
    Attempt best = {0};
    double second = 0;

    for (guint i = 0; i < branches->len; i++) {
        if (!could_be_rows(branches->pdata[i], profile))
            continue;

        Attempt attempt = try_rows(&search, branches->pdata[i]);

        /* An object around a record holds all that the record does, and is no rival to it. */
        if (!best.rows || !sc_branch_contains(best.rows, attempt.rows) || attempt.rows->is_item)
            second = fmax(second, fmin(attempt.score, best.score));
        g_strfreev(attempt.score > best.score ? best.pick : attempt.pick);
        if (attempt.score > best.score)
            best = attempt;
    }
    if (!best.rows)
        return;
    if (!best.doubt && best.score - second < CLEAR_LEAD)
        best.doubt = "another list fits nearly as well";
    repair->recipe = recipe_for(&best, recipe, answer);
    repair->doubt = g_strdup(best.doubt);
    g_strfreev(best.pick);
}
