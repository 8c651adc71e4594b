/* Finds the keys that vary: a JSON key that is an argument, or a field's name with a record's id in
 * it. Each becomes a cell of its own, whose place ends in the step `key`. */
#include <string.h>

#include "base/text.h"
#include "html/selector.h"
#include "infer/cells.h"
#include "infer/steps.h"
#include "policy/tokens.h"
#include "template/layers.h"

#define MAX_KEYS 32

/* Returns the place of the key under which the value at `at` stands, or NULL if it has none. */
static char **key_place(const ScRequest *request, char *const *at)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (; *at; at++)
        g_strv_builder_add(builder, *at);
    g_strv_builder_add(builder, SC_STEP_KEY);

    g_auto(GStrv) place = g_strv_builder_end(builder);
    g_autofree char *key = sc_layers_read_text(request, place);

    return key ? g_steal_pointer(&place) : NULL;
}

/* Returns the place as text, without its last key. */
static char *parent_of(char *const *at)
{
    char *place = sc_place_describe(at);

    *(at[1] ? strrchr(place, '/') : strchr(place, ':')) = '\0';
    return place;
}

static bool follows_examples(const char *key, const char *other, const GPtrArray *examples)
{
    ScEscape escape;
    g_autoptr(GArray) pieces = sc_pieces_find(key, other, examples, &escape);
    const ScCell cell = {.texts = {(char *)key, (char *)other}, .pieces = pieces};

    return pieces->len && !sc_cell_differs(&cell);
}

static char *without_numbers(const char *key)
{
    GString *shape = g_string_new(NULL);

    for (const char *at = key; *at; at++) {
        if (!g_ascii_isdigit(*at) || !g_ascii_isdigit(at[1]))
            g_string_append_c(shape, g_ascii_isdigit(*at) ? '0' : *at);
    }
    return g_string_free(shape, FALSE);
}

static bool differ_by_an_id(const char *key, const char *other)
{
    g_autofree char *shape = without_numbers(key);
    g_autofree char *other_shape = without_numbers(other);

    return sc_text_equal(shape, other_shape) ||
           (sc_text_is_hash_like(key) && sc_text_is_hash_like(other));
}

/* Gives the other run's key that stands for `key` the same spelling, so that the values under the
 * two line up. Returns what that key was, or NULL if there is none. */
static char *align_key(const ScStudy *study, ScDraft *draft, char *const *at, const char *key,
                       GHashTable *base_places)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(draft->requests[1]);
    g_autofree char *parent = parent_of(at);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *described = sc_place_describe(leaf->at);
        g_auto(GStrv) place = g_hash_table_contains(base_places, described)
                                  ? NULL
                                  : key_place(draft->requests[1], leaf->at);
        g_autofree char *other_parent = place ? parent_of(leaf->at) : NULL;
        g_autofree char *other = place ? sc_layers_read_text(draft->requests[1], place) : NULL;

        if (other && sc_text_equal(parent, other_parent) &&
            (follows_examples(key, other, study->examples) ||
             (study->lesson->write && differ_by_an_id(key, other))) &&
            sc_layers_replace_text(draft->requests[1], place, key, NULL))
            return g_steal_pointer(&other);
    }
    return NULL;
}

/* Returns whether the key holds an example that the runs do not vary. A key may be spelled like a
 * word of the examples by chance, so a word counts only if no value holds it. */
static bool holds_steady_example(const ScStudy *study, const ScDraft *draft, const char *key,
                                 const GPtrArray *leaves)
{
    for (guint i = 0; i < study->examples->len; i++) {
        const ScExample *example = study->examples->pdata[i];
        bool is_held = !(example->changed && draft->requests[1]) && *example->texts[0] &&
                       sc_text_holds(key, example->texts[0]);
        bool is_id = study->lesson->write && strpbrk(example->texts[0], G_CSET_DIGITS);

        for (guint j = 0; is_held && !is_id && j < leaves->len; j++) {
            const ScLeaf *leaf = leaves->pdata[j];

            is_held = leaf->encloses || sc_place_is_echo(leaf->at) ||
                      !sc_text_holds(leaf->text, example->texts[0]);
        }
        if (is_held)
            return true;
    }
    return false;
}

static GPtrArray *align_keys(const ScStudy *study, ScDraft *draft)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(draft->requests[0]);
    g_autoptr(GHashTable) base_places = sc_texts_by_place(draft->requests[0]);
    g_autoptr(GHashTable) other_places = sc_texts_by_place(draft->requests[1]);
    GPtrArray *cells = g_ptr_array_new();

    for (guint i = 0, tried = 0; i < leaves->len && tried < MAX_KEYS; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *described = sc_place_describe(leaf->at);
        bool is_missing = draft->requests[1] && !g_hash_table_contains(other_places, described);

        if (!is_missing && !sc_study_holds_example(study, described))
            continue;

        g_auto(GStrv) place = key_place(draft->requests[0], leaf->at);
        g_autofree char *key = place ? sc_layers_read_text(draft->requests[0], place) : NULL;
        char *other =
            key && is_missing ? align_key(study, draft, leaf->at, key, base_places) : NULL;

        tried += key && is_missing;
        if (other) {
            g_hash_table_unref(other_places);
            other_places = sc_texts_by_place(draft->requests[1]);
        } else if (key && holds_steady_example(study, draft, key, leaves)) {
            other = draft->requests[1] ? g_strdup(key) : NULL;
        } else {
            continue;
        }
        sc_cells_add(cells, g_steal_pointer(&place), g_steal_pointer(&key), other);
    }
    return cells;
}

void sc_add_key_cells(const ScStudy *study, ScDraft *draft)
{
    g_autoptr(GPtrArray) keys = align_keys(study, draft);

    if (keys->len)
        sc_draft_make_cells(study, draft);
    for (guint i = 0; i < keys->len; i++) {
        ((ScCell *)keys->pdata[i])->index = draft->cells->len;
        g_ptr_array_add(draft->cells, keys->pdata[i]);
    }
}

bool sc_claim_field_name(ScStudy *study, ScDraft *draft, ScCell *cell)
{
    g_auto(ScPiece) core = {0};

    if (!draft->form_page || !sc_place_is_key(cell->at) || cell->at[2] || cell->pieces->len ||
        !sc_cell_differs(cell) || !sc_cell_core(cell, false, &core))
        return false;

    g_autofree char *source = g_strdup_printf("%d", draft->form_page->id);
    g_autofree char *start = g_strndup(cell->texts[0], core.start);
    const char *ends[] = {start, cell->texts[0] + core.end};
    g_autoptr(GString) spec = g_string_new("[name]");

    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        if (!*ends[i])
            continue;
        g_string_append(spec, i ? "[name$=" : "[name^=");
        sc_selector_append_string(spec, ends[i]);
        g_string_append_c(spec, ']');
    }
    g_string_append(spec, "@name");

    const ScRead read = {SC_READ_CSS, spec->str};

    if (!sc_claim_lookup(study, draft, cell, SC_SEEK_ORDERED, &(ScLookupOrder){source, &read}))
        return false;
    cell->slot->read.single = true;
    return true;
}
