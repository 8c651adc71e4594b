#include "dataset/identity.h"

#include <string.h>

#include "base/text.h"
#include "json/path.h"
#include "json/rows.h"

#define DIGEST_LENGTH 32

/* Of the rows that were numbered because their name was taken. Trying each number in turn would
 * take the square of their count. */
typedef struct {
    int last_number;
    GHashTable *names; /* by the row's digest; both are borrowed from the roster */
} Repeats;

struct ScRoster {
    ScJson *key;
    GHashTable *rows;    /* the digest of each row, by its name */
    GHashTable *repeats; /* Repeats, by a name that more than one row has asked for */
};

/* From the worst to the best. */
typedef enum {
    FIT_NONE,
    FIT_POSITION,
    FIT_VALUE,
    FIT_ADDRESS,
    FIT_ID
} Fit;

static Fit fit_of(const ScJson *rows, const char *field)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    bool counts_up = true;
    bool are_addresses = true;

    for (size_t i = 0; i < sc_json_length(rows); i++) {
        const ScJson *value = sc_json_get(sc_json_at(rows, i), field);
        const char *text = sc_json_scalar_text(value);

        if (!text || !*text || sc_json_is(value, SC_JSON_BOOLEAN) ||
            !g_hash_table_add(seen, (void *)text))
            return FIT_NONE;
        counts_up &= g_ascii_strtoull(text + (*text == '#'), NULL, 10) == i + 1;
        are_addresses &= g_str_has_prefix(text, "http://") || g_str_has_prefix(text, "https://");
    }
    if (sc_text_equal_ascii_case(field, "id"))
        return FIT_ID;
    if (counts_up)
        return FIT_POSITION;
    return are_addresses ? FIT_ADDRESS : FIT_VALUE;
}

ScJson *sc_key_guess(const ScJson *rows)
{
    const ScJson *first = sc_json_at(rows, 0);
    ScJson *key = sc_json_new_array();
    const char *best = NULL;
    Fit best_fit = FIT_NONE;

    for (size_t i = 0; sc_json_is(first, SC_JSON_OBJECT) && i < sc_json_length(first); i++) {
        Fit fit = fit_of(rows, sc_json_key_at(first, i));

        if (fit > best_fit) {
            best = sc_json_key_at(first, i);
            best_fit = fit;
        }
    }
    if (best)
        sc_json_append_string(key, best);
    return key;
}

ScJson *sc_row_field(const ScJson *row, const char *field)
{
    const ScJson *member = sc_json_get(row, field);
    ScJson *value = member ? sc_json_ref(member) : sc_path_lookup(field, row);

    return value ? value : sc_json_new_null();
}

/* Returns the row's values of the key's fields: the value itself if the key has one field, and null
 * if it has none. */
static ScJson *key_value(const ScJson *key, const ScJson *row)
{
    if (sc_json_length(key) < 2)
        return sc_json_length(key) ? sc_row_field(row, sc_json_string(sc_json_at(key, 0)))
                                   : sc_json_new_null();

    ScJson *values = sc_json_new_array();

    for (size_t i = 0; i < sc_json_length(key); i++) {
        g_autoptr(ScJson) value = sc_row_field(row, sc_json_string(sc_json_at(key, i)));

        sc_json_append(values, value);
    }
    return values;
}

static void repeats_free(void *repeats)
{
    g_hash_table_unref(((Repeats *)repeats)->names);
    g_free(repeats);
}

ScRoster *sc_roster_new(const ScJson *key)
{
    ScRoster *roster = g_new(ScRoster, 1);

    *roster = (ScRoster){sc_json_copy(key),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, NULL, repeats_free)};
    return roster;
}

void sc_roster_free(ScRoster *roster)
{
    if (!roster)
        return;
    sc_json_unref(roster->key);
    g_hash_table_unref(roster->repeats);
    g_hash_table_unref(roster->rows);
    g_free(roster);
}

char *sc_row_digest(const ScJson *row)
{
    g_autofree char *text = sc_json_to_canonical(row);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

    return g_strndup(digest, DIGEST_LENGTH);
}

/* `name` and `digest` are the roster's own, of the first row with that name. */
static Repeats *repeats_of(ScRoster *roster, char *name, char *digest)
{
    Repeats *repeats = g_hash_table_lookup(roster->repeats, name);

    if (repeats)
        return repeats;
    repeats = g_new(Repeats, 1);
    *repeats = (Repeats){1, g_hash_table_new(g_str_hash, g_str_equal)};
    g_hash_table_insert(repeats->names, digest, name);
    g_hash_table_insert(roster->repeats, name, repeats);
    return repeats;
}

const char *sc_roster_add(ScRoster *roster, const ScJson *row, ScRowStanding *standing)
{
    g_autoptr(ScJson) value = key_value(roster->key, row);
    g_autofree char *digest = sc_row_digest(row);
    bool has_key = sc_json_type(value) != SC_JSON_NULL;
    g_autofree char *name = has_key ? sc_json_to_text(value) : g_strdup(roster->key ? digest : "");
    void *stem, *first_digest;

    *standing = has_key ? SC_ROW_FIRST : SC_ROW_LACKS_KEY;
    if (g_hash_table_lookup_extended(roster->rows, name, &stem, &first_digest)) {
        Repeats *repeats = repeats_of(roster, stem, first_digest);
        const char *twin = has_key ? g_hash_table_lookup(repeats->names, digest) : NULL;

        if (has_key)
            *standing = twin ? SC_ROW_AGAIN : SC_ROW_SAME_KEY;
        if (twin)
            return twin;
        do {
            g_free(name);
            name = g_strdup_printf("%s #%d", (char *)stem, ++repeats->last_number);
        } while (g_hash_table_contains(roster->rows, name));
        g_hash_table_insert(repeats->names, digest, name);
    }
    g_hash_table_insert(roster->rows, name, g_steal_pointer(&digest));
    return g_steal_pointer(&name);
}

bool sc_roster_has(const ScRoster *roster, const char *name)
{
    return g_hash_table_contains(roster->rows, name);
}

ScJson *sc_change_new(const ScJson *key, const ScJson *row, const ScJson *was)
{
    g_autoptr(ScJson) value = key_value(key, row ? row : was);
    ScJson *change = sc_json_new_object();
    const char *kept = was ? "changed" : "new";

    sc_json_set_string(change, "change", row ? kept : "removed");
    sc_json_set(change, "key", value);
    sc_json_set_null(change, "row");
    sc_json_set_null(change, "was");
    sc_json_set(change, "row", row);
    sc_json_set(change, "was", was);
    return change;
}

static void append_change(ScJson *changes, const ScJson *key, const ScJson *row, const ScJson *was)
{
    g_autoptr(ScJson) change = sc_change_new(key, row, was);

    sc_json_append(changes, change);
}

ScJson *sc_changes_between(const ScJson *key, const ScJson *before, const ScJson *after,
                           bool is_whole)
{
    g_autoptr(ScRoster) old_rows = sc_roster_new(key);
    g_autoptr(ScRoster) new_rows = sc_roster_new(key);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree const char **names = g_new0(const char *, sc_rows_count(before) + 1);
    ScJson *changes = sc_json_new_array();
    ScRowStanding standing;

    for (size_t i = 0; i < sc_rows_count(before); i++) {
        const char *name = sc_roster_add(old_rows, sc_rows_at(before, i), &standing);

        if (g_hash_table_insert(by_name, (void *)name, (void *)sc_rows_at(before, i)))
            names[i] = name;
    }
    for (size_t i = 0; i < sc_rows_count(after); i++) {
        const ScJson *row = sc_rows_at(after, i);
        const ScJson *was = g_hash_table_lookup(by_name, sc_roster_add(new_rows, row, &standing));

        if (standing != SC_ROW_AGAIN && !(was && sc_json_equal(row, was)))
            append_change(changes, key, row, was);
    }
    for (size_t i = 0; is_whole && i < sc_rows_count(before); i++) {
        if (names[i] && !sc_roster_has(new_rows, names[i]))
            append_change(changes, key, NULL, sc_rows_at(before, i));
    }
    return changes;
}
