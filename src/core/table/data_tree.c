#include "table/data_tree.h"

#include <string.h>

#include "base/text.h"
#include "extract/embedded.h"
#include "extract/shape.h"
#include "json/path.h"
#include "json/rows.h"

#define MAX_BRANCHES 50000
#define MAX_DEPTH 32
#define MAX_MEMBERS 1000
#define MAX_TUPLE_LENGTH 64
#define MAX_LISTS_SAMPLED 8
#define MAX_ROWS_SAMPLED 50
#define MAX_FIELD_DEPTH 5
#define MIN_KEY_PREFIX 2
#define MIN_MAP_MEMBERS 3
#define MAX_READ_BYTES 160 /* of one text */
#define MAX_WORD_BYTES 24

typedef struct {
    GPtrArray *branches;
    const char *const *terms;
} Reading;

static void branch_free(void *pointer)
{
    ScBranch *branch = pointer;

    g_free(branch->key);
    g_free(branch->step);
    g_ptr_array_unref(branch->values);
    g_array_unref(branch->owners);
    g_ptr_array_unref(branch->children);
    g_free(branch);
}

/* Takes ownership of `step`. */
static ScBranch *add_branch(Reading *reading, ScBranch *parent, char *step)
{
    ScBranch *branch = g_new0(ScBranch, 1);

    branch->parent = parent;
    branch->step = step;
    branch->values = g_ptr_array_new_with_free_func((GDestroyNotify)sc_json_unref);
    branch->owners = g_array_new(FALSE, FALSE, sizeof(guint));
    branch->children = g_ptr_array_new();
    if (parent) {
        branch->source = parent->source;
        branch->format = parent->format;
        branch->depth = parent->depth + 1;
        g_ptr_array_add(parent->children, branch);
    }
    g_ptr_array_add(reading->branches, branch);
    return branch;
}

/* A string that holds JSON is parsed, since paths can step into it. */
static void add_value(ScBranch *branch, const ScJson *value, guint owner)
{
    const char *text = sc_json_string(value);
    ScJson *opened = text && (*text == '{' || *text == '[') ? sc_json_parse(text, -1, NULL) : NULL;

    branch->is_in_text |= opened != NULL;
    g_ptr_array_add(branch->values, opened ? opened : sc_json_ref(value));
    g_array_append_val(branch->owners, owner);
}

/* Returns the length of the key's start that would be the same for other arguments. */
static size_t stable_length(const char *key, const char *const *terms)
{
    size_t length = strlen(key);

    for (size_t i = 0; sc_key_is_id(key) && i < length; i++) {
        if (g_ascii_isdigit(key[i]))
            length = i;
    }
    for (; terms && *terms; terms++) {
        const char *term = sc_text_find_ascii_case(key, length, *terms);

        if (term && term > key && !g_ascii_isalnum(term[-1]))
            length = term - key;
    }
    return length;
}

/* Returns the step for a key: its stable start with a wildcard if that finds it, else the key. */
static char *key_step(const Reading *reading, const ScJson *object, const char *key)
{
    size_t stable = stable_length(key, reading->terms);
    g_autofree char *pattern = g_strdup_printf("%.*s*", (int)stable, key);
    GString *step = g_string_new(NULL);

    if (key[stable] && stable >= MIN_KEY_PREFIX) {
        sc_path_append_key(step, pattern);

        g_autoptr(ScJson) found = sc_path_lookup(step->str, object);

        if (found == sc_json_get(object, key))
            return g_string_free(step, FALSE);
    }
    sc_path_append_key(g_string_truncate(step, 0), key);
    return g_string_free(step, FALSE);
}

static void add_members(Reading *reading, ScBranch *branch)
{
    g_autoptr(GHashTable) members = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint owner = 0; owner < branch->values->len; owner++) {
        const ScJson *object = branch->values->pdata[owner];

        for (size_t i = 0; sc_json_key_at(object, i); i++) {
            const char *key = sc_json_key_at(object, i);
            ScBranch *member = g_hash_table_lookup(members, key);

            if (!member && g_hash_table_size(members) < MAX_MEMBERS) {
                member = add_branch(reading, branch, key_step(reading, object, key));
                member->key = g_strdup(key);
                g_hash_table_insert(members, member->key, member);
            }
            if (member)
                add_value(member, sc_json_at(object, i), owner);
        }
    }
}

static void add_items(Reading *reading, ScBranch *branch, ScJsonType type)
{
    ScBranch *items = add_branch(reading, branch, g_strdup(type == SC_JSON_ARRAY ? "[*]" : "*"));

    items->is_item = true;
    for (guint owner = 0; owner < branch->values->len; owner++) {
        const ScJson *list = branch->values->pdata[owner];

        for (size_t i = 0; sc_json_is(list, type) && i < sc_json_length(list); i++)
            add_value(items, sc_json_at(list, i), owner);
    }
}

/* Adds the list that a function of paths makes of the branch's values. */
static void add_derived(Reading *reading, ScBranch *branch, const char *function)
{
    ScBranch *derived = add_branch(reading, branch, g_strdup(function));

    for (guint owner = 0; owner < branch->values->len; owner++) {
        g_autoptr(ScJson) list = sc_path_lookup(function, branch->values->pdata[owner]);

        if (list)
            add_value(derived, list, owner);
    }
    if (!derived->values->len) {
        g_ptr_array_remove(branch->children, derived);
        g_ptr_array_remove_index(reading->branches, reading->branches->len - 1);
    }
}

static void add_positions(Reading *reading, ScBranch *branch)
{
    for (size_t i = 0; i < MAX_TUPLE_LENGTH; i++) {
        ScBranch *position = NULL;

        for (guint owner = 0; owner < branch->values->len; owner++) {
            const ScJson *list = branch->values->pdata[owner];

            if (!sc_json_is(list, SC_JSON_ARRAY) || i >= sc_json_length(list))
                continue;
            if (!position)
                position = add_branch(reading, branch, g_strdup_printf("[%zu]", i));
            add_value(position, sc_json_at(list, i), owner);
        }
        if (!position)
            return;
    }
}

/* Whether a list's items have different types, apart from null. */
static bool is_mixed(const ScJson *list)
{
    ScJsonType seen = SC_JSON_NULL;

    for (size_t i = 0; i < sc_json_length(list); i++) {
        ScJsonType type = sc_json_type(sc_json_at(list, i));

        if (type != SC_JSON_NULL && seen != SC_JSON_NULL && type != seen)
            return true;
        seen = MAX(seen, type);
    }
    return false;
}

/* Whether values that an embedded format files under one name are no rows of one list: there is
 * only one, or they have few keys in common. */
static bool are_unalike(const ScJson *list)
{
    const ScJson *first = sc_json_at(list, 0);

    for (size_t i = 1; i < sc_json_length(list); i++) {
        size_t shared = 0;

        for (size_t key = 0; key < MIN(sc_json_length(first), MAX_TUPLE_LENGTH); key++)
            shared += sc_json_get(sc_json_at(list, i), sc_json_key_at(first, key)) != NULL;
        if (shared * 2 < MIN(sc_json_length(first), MAX_TUPLE_LENGTH))
            return true;
    }
    return sc_json_length(list) == 1;
}

/* Whether the branch's arrays are tuples, in which each position means something else. */
static bool holds_tuples(const ScBranch *branch, const ScJson *first)
{
    bool is_table = branch->is_item && !sc_json_is_container(sc_json_at(first, 0));

    if (sc_json_length(first) > MAX_TUPLE_LENGTH)
        return false;
    if (branch->depth > 0 && branch->depth == (guint)sc_embedded_filing_depth(branch->source))
        return are_unalike(first);
    for (guint i = 0; i < MIN(branch->values->len, MAX_LISTS_SAMPLED); i++) {
        const ScJson *list = branch->values->pdata[i];

        if (sc_json_is(list, SC_JSON_ARRAY) && is_mixed(list))
            return true;
        is_table &= sc_json_length(list) == sc_json_length(first);
    }
    return is_table;
}

/* Whether an object is a list in all but form: its keys are ids and its values objects. */
static bool is_map_of_records(const ScJson *object)
{
    const char *first = sc_json_key_at(object, 0);
    size_t prefix = stable_length(first, NULL);
    /* Keys such as "Post:1" and "User:7" name a type too, and a list has several of one type. */
    bool is_typed = prefix > MIN_KEY_PREFIX && g_ascii_ispunct(first[prefix - 1]);

    for (size_t i = 0; i < sc_json_length(object); i++) {
        const char *key = sc_json_key_at(object, i);

        if (!sc_key_is_id(key) || !sc_json_is(sc_json_at(object, i), SC_JSON_OBJECT) ||
            (is_typed && strncmp(key, first, prefix) != 0))
            return false;
    }
    return !is_typed || sc_json_length(object) > 1;
}

/* Whether an object's values are all built alike, so that its keys may be data: records with the
 * same keys, or numbers. */
static bool is_map_by_shape(const ScJson *object)
{
    const ScJson *first = sc_json_at(object, 0);

    for (size_t i = 0; i < MIN(sc_json_length(object), MAX_ROWS_SAMPLED); i++) {
        const ScJson *value = sc_json_at(object, i);
        size_t shared = 0;

        for (size_t key = 0; sc_json_key_at(first, key); key++)
            shared += sc_json_get(value, sc_json_key_at(first, key)) != NULL;
        if (sc_json_is(first, SC_JSON_NUMBER)
                ? !sc_json_is(value, SC_JSON_NUMBER)
                : !shared || 4 * shared < 3 * MAX(sc_json_length(first), sc_json_length(value)))
            return false;
    }
    return sc_json_length(object) >= MIN_MAP_MEMBERS;
}

static bool repeats_keys_in_values(const ScJson *map)
{
    g_autoptr(GPtrArray) texts = sc_rows_texts(sc_json_at(map, 0));

    for (guint i = 0; i < texts->len; i++) {
        if (g_str_has_suffix(sc_json_key_at(map, 0), texts->pdata[i]) && *(char *)texts->pdata[i])
            return true;
    }
    return false;
}

/* Whether an object's arrays are the columns of one table. */
static bool holds_columns(const ScJson *object)
{
    size_t length = sc_json_length(sc_json_at(object, 0));

    for (size_t i = 0; i < sc_json_length(object); i++) {
        const ScJson *column = sc_json_at(object, i);

        if (!sc_json_is(column, SC_JSON_ARRAY) || sc_json_length(column) != length ||
            sc_json_is_container(sc_json_at(column, 0)))
            return false;
    }
    return sc_json_length(object) > 1 && length > 0;
}

/* Whether an array's first tuple is all names, over a column that is not text. */
static bool starts_with_names(const ScJson *list)
{
    const ScJson *first = sc_json_at(list, 0), *second = sc_json_at(list, 1);
    bool has_numbers = false;

    for (size_t i = 0; i < sc_json_length(first); i++) {
        if (!sc_json_string(sc_json_at(first, i)))
            return false;
        has_numbers |= sc_json_is(sc_json_at(second, i), SC_JSON_NUMBER);
    }
    return has_numbers && sc_json_is(first, SC_JSON_ARRAY) && sc_json_is(second, SC_JSON_ARRAY) &&
           sc_json_length(first) == sc_json_length(second);
}

static void grow_object(Reading *reading, ScBranch *branch, const ScJson *first)
{
    bool has_ids = is_map_of_records(first);

    if (has_ids || (branch->values->len == 1 && is_map_by_shape(first))) {
        if (repeats_keys_in_values(first) && sc_json_is_container(sc_json_at(first, 0)))
            add_items(reading, branch, SC_JSON_OBJECT);
        else
            add_derived(reading, branch, "entries()");
    } else if (holds_columns(first)) {
        add_derived(reading, branch, "zip()");
    }
    if (!has_ids)
        add_members(reading, branch);
}

/* Adds the branch's children, going by the form of its first value that is not empty. */
static void grow(Reading *reading, ScBranch *branch)
{
    const ScJson *first = NULL;

    for (guint i = 0; !first && i < branch->values->len; i++)
        first = sc_json_length(branch->values->pdata[i]) ? branch->values->pdata[i] : NULL;
    if (!first || branch->depth >= MAX_DEPTH)
        return;

    if (!sc_json_is(first, SC_JSON_ARRAY))
        grow_object(reading, branch, first);
    else if (starts_with_names(first))
        add_derived(reading, branch, "named()");
    else if (holds_tuples(branch, first))
        add_positions(reading, branch);
    else
        add_items(reading, branch, SC_JSON_ARRAY);
}

double sc_readable_length(const char *text)
{
    size_t length = text ? strlen(text) : 0;

    if (!length || strchr(text, ' ') || !g_str_is_ascii(text))
        return (double)MIN(length, MAX_READ_BYTES);
    /* One word of ASCII is a name or a number if it is short, and otherwise an id or an address. */
    return length <= MAX_WORD_BYTES && !strchr(text, '/') ? (double)MIN(length, 8) / 2 + 1 : 1;
}

/* Children come after their parents, so one pass backward sums the weights. */
static void weigh(const GPtrArray *branches)
{
    for (guint i = branches->len; i-- > 0;) {
        ScBranch *branch = branches->pdata[i];
        const ScBranch *first = branch->children->len ? branch->children->pdata[0] : NULL;
        guint sampled = MIN(branch->values->len, MAX_ROWS_SAMPLED);
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

        for (guint k = 0; k < sampled; k++) {
            const char *text = sc_json_scalar_text(branch->values->pdata[k]);

            if (text)
                branch->weight +=
                    (g_hash_table_add(seen, (void *)text) ? sc_readable_length(text) : 1) *
                    branch->values->len / sampled;
        }
        /* An object that may be a list has its members too, which are the same values again. */
        bool is_twofold = first && !first->key && *first->step != '[';

        for (guint k = 0; k < (is_twofold ? 1 : branch->children->len); k++)
            branch->weight += ((const ScBranch *)branch->children->pdata[k])->weight;
    }
}

static void add_root(Reading *reading, ScFormat format, const char *source, const ScJson *value)
{
    ScBranch *root = add_branch(reading, NULL, g_strdup(""));

    root->source = source;
    root->format = format;
    add_value(root, value, 0);
}

GPtrArray *sc_branches_read(ScAnswer *answer, const char *const *terms)
{
    Reading reading = {g_ptr_array_new_with_free_func(branch_free), terms};
    ScFormat format;
    const ScJson *data = sc_answer_data(answer, &format);
    const ScJson *embedded = data ? NULL : sc_answer_embedded(answer);

    if (data)
        add_root(&reading, format, NULL, data);
    for (size_t i = 0; i < sc_json_length(embedded); i++) {
        const char *source = sc_json_key_at(embedded, i);

        if (!sc_text_equal(source, SC_EMBEDDED_PRE) ||
            sc_embedded_is_whole_page(sc_answer_document(answer, NULL)))
            add_root(&reading, SC_FORMAT_EMBEDDED, source, sc_json_at(embedded, i));
    }
    for (guint i = 0; i < reading.branches->len && reading.branches->len < MAX_BRANCHES; i++)
        grow(&reading, reading.branches->pdata[i]);
    weigh(reading.branches);
    return reading.branches;
}

static void append_steps(GString *path, const ScBranch *branch, const ScBranch *from)
{
    if (branch == from || !branch->parent)
        return;
    append_steps(path, branch->parent, from);
    g_string_append_printf(path, "%s%s", path->len && *branch->step != '[' ? "." : "",
                           branch->step);
}

char *sc_branch_path(const ScBranch *branch, const ScBranch *from)
{
    GString *path = g_string_new(NULL);
    bool by_list =
        branch != from && sc_text_equal(branch->step, "[*]") && !branch->parent->is_in_text;

    append_steps(path, by_list ? branch->parent : branch, from);
    if (path->len == 0)
        g_string_append_c(path, '.');
    return g_string_free(path, FALSE);
}

char *sc_branch_placed_path(const ScBranch *branch, guint index)
{
    const ScBranch *rows = sc_branch_rows(branch);
    g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func(g_free);
    GString *path = g_string_new(NULL);

    for (const ScBranch *at = branch; at->parent; at = at->parent) {
        guint owner = g_array_index(at->owners, guint, index), position = 0;

        while (position < index && g_array_index(at->owners, guint, index - position - 1) == owner)
            position++;
        if (at != rows && sc_text_equal(at->step, "[*]"))
            g_ptr_array_add(steps, g_strdup_printf("[%u]", position));
        else if (at != branch || !sc_text_equal(at->step, "[*]") || at->parent->is_in_text)
            g_ptr_array_add(steps, g_strdup(at->step));
        index = owner;
    }
    for (guint i = steps->len; i-- > 0;) {
        const char *step = steps->pdata[i];

        g_string_append_printf(path, "%s%s", path->len && *step != '[' ? "." : "", step);
    }
    return g_string_free(path->len ? path : g_string_append_c(path, '.'), FALSE);
}

const char *sc_branch_name(const ScBranch *branch)
{
    while (branch && !branch->key)
        branch = branch->parent;
    return branch ? branch->key : "";
}

const ScBranch *sc_branch_rows(const ScBranch *branch)
{
    while (branch && !branch->is_item)
        branch = branch->parent;
    return branch;
}

const ScBranch *sc_branch_items(const ScBranch *branch)
{
    const ScBranch *child = branch->children->len ? branch->children->pdata[0] : NULL;

    return child && child->is_item ? child : NULL;
}

bool sc_branch_contains(const ScBranch *branch, const ScBranch *inner)
{
    while (inner && inner != branch)
        inner = inner->parent;
    return inner != NULL;
}

guint sc_branch_owner(const ScBranch *branch, guint index, const ScBranch *ancestor)
{
    for (; branch != ancestor; branch = branch->parent)
        index = g_array_index(branch->owners, guint, index);
    return index;
}

/* Whether some of its values are strings, numbers or booleans. */
static bool is_leaf(const ScBranch *branch)
{
    for (guint i = 0; i < branch->values->len; i++) {
        if (sc_json_scalar_text(branch->values->pdata[i]))
            return true;
    }
    return false;
}

static void collect_leaves(GPtrArray *leaves, const ScBranch *branch, int depth)
{
    for (guint i = 0; i < branch->children->len; i++) {
        ScBranch *child = branch->children->pdata[i];

        if (is_leaf(child))
            g_ptr_array_add(leaves, child);
        if (depth > 1 && !child->is_item && !g_str_has_suffix(child->step, "()"))
            collect_leaves(leaves, child, depth - 1);
    }
}

GPtrArray *sc_branch_leaves(const ScBranch *rows)
{
    GPtrArray *leaves = g_ptr_array_new();

    collect_leaves(leaves, rows, MAX_FIELD_DEPTH);
    return leaves;
}

GPtrArray *sc_branch_texts(const ScBranch *leaf, const ScBranch *rows)
{
    GPtrArray *texts = g_ptr_array_new();

    g_ptr_array_set_size(texts, rows->values->len);
    for (guint i = leaf->values->len; i-- > 0;) {
        const char *text = sc_json_scalar_text(leaf->values->pdata[i]);

        if (text && *text)
            texts->pdata[sc_branch_owner(leaf, i, rows)] = (void *)text;
    }
    return texts;
}

double sc_branch_variety(const ScBranch *leaf, const ScBranch *rows)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < MIN(leaf->values->len, MAX_ROWS_SAMPLED); i++) {
        const char *text = sc_json_scalar_text(leaf->values->pdata[i]);

        if (text && *text)
            g_hash_table_add(seen, (void *)text);
    }
    return MIN(1.0, (double)g_hash_table_size(seen) / MIN(rows->values->len, MAX_ROWS_SAMPLED));
}
