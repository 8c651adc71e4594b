#include "contract/vacancy.h"

#include "html/document.h"
#include "html/field.h"
#include "paging/rows.h"

#define MAX_DEPTH 4
#define MAX_NOTICE_TEXTS 3

/* An answer's parts are a table from each kind of part to how many it has. */
static GHashTable *parts_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static guint count_of(GHashTable *parts, const char *kind)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(parts, kind));
}

/* Takes `kind`. */
static void add_part(GHashTable *parts, char *kind)
{
    g_hash_table_replace(parts, kind, GUINT_TO_POINTER(count_of(parts, kind) + 1));
}

static void add_texts(GHashTable *parts, const ScNode *root)
{
    for (const ScNode *node = root + 1; node < sc_node_end(root); node++) {
        if (node->kind != SC_NODE_TEXT || !node->text_length)
            continue;
        add_part(parts, g_strconcat(node->parent->name, ".",
                                    sc_node_attribute(node->parent, "class"), NULL));
    }
}

static void add_paths(GHashTable *parts, const ScJson *value, const char *path, int depth)
{
    const char *key;

    for (size_t i = 0; depth < MAX_DEPTH && (key = sc_json_key_at(value, i)); i++) {
        char *inner = g_strconcat(path, ".", key, NULL);

        add_paths(parts, sc_json_at(value, i), inner, depth + 1);
        add_part(parts, inner);
    }
}

static GHashTable *parts_of(ScAnswer *answer)
{
    GHashTable *parts = parts_new();
    const ScDocument *page = sc_answer_if_page(answer);

    if (page)
        add_texts(parts, sc_document_visible(page));
    else
        add_paths(parts, sc_answer_json(answer, NULL), "", 0);
    return parts;
}

/* Counts the kinds that `parts` has and neither of the others, of which `another` may be NULL. */
static guint count_kinds_beyond(GHashTable *parts, GHashTable *other, GHashTable *another)
{
    GHashTableIter kinds;
    guint count = 0;
    void *kind;

    g_hash_table_iter_init(&kinds, parts);
    while (g_hash_table_iter_next(&kinds, &kind, NULL))
        count += !count_of(other, kind) && !(another && count_of(another, kind));
    return count;
}

bool sc_vacancy_is_like(ScAnswer *answer, ScAnswer *for_nonsense, ScAnswer *for_example)
{
    if (sc_answer_response(answer)->status != sc_answer_response(for_nonsense)->status ||
        sc_answer_kind(answer) != sc_answer_kind(for_nonsense))
        return false;

    g_autoptr(GHashTable) ours = parts_of(answer);
    g_autoptr(GHashTable) theirs = parts_of(for_nonsense);
    g_autoptr(GHashTable) usual = parts_of(for_example);
    /* Where the two share a notice, the rest of the page may come and go. */
    GHashTable *excused = count_kinds_beyond(theirs, usual, NULL) ? usual : NULL;

    return !count_kinds_beyond(ours, theirs, excused) && !count_kinds_beyond(theirs, ours, excused);
}

static bool has_a_field(const ScHtmlRecipe *recipe, const ScNode *item)
{
    for (guint i = 0; i < recipe->fields->len; i++) {
        g_autoptr(ScHtmlField) field =
            sc_html_field_parse(((const ScField *)recipe->fields->pdata[i])->spec, NULL);
        g_autofree char *text = field ? sc_html_field_read(field, item) : NULL;

        if (text)
            return true;
    }
    return false;
}

/* The selector may also match items that give no row, which belong to the frame. */
static GHashTable *parts_of_rows(const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(GPtrArray) items = sc_page_row_nodes(recipe, answer);
    GHashTable *parts = parts_new();

    for (guint i = 0; i < items->len; i++) {
        if (has_a_field(recipe->html, items->pdata[i]))
            add_texts(parts, items->pdata[i]);
    }
    return parts;
}

bool sc_vacancy_has_frame_of_rows(const ScRecipe *recipe, ScAnswer *answer, ScAnswer *for_nonsense,
                                  ScAnswer *for_example)
{
    g_autoptr(GHashTable) ours = parts_of(answer);
    g_autoptr(GHashTable) theirs = parts_of(for_nonsense);
    g_autoptr(GHashTable) usual = parts_of(for_example);
    g_autoptr(GHashTable) in_rows = parts_of_rows(recipe, for_example);
    guint due = 0, kept = 0;
    GHashTableIter kinds;
    void *kind;

    g_hash_table_iter_init(&kinds, usual);
    while (g_hash_table_iter_next(&kinds, &kind, NULL)) {
        bool is_due = count_of(usual, kind) > count_of(in_rows, kind) && !count_of(theirs, kind);

        due += is_due;
        kept += is_due && count_of(ours, kind);
    }
    return kept > 1 && 2 * kept > due;
}

/* Protocol buffers leave an empty list out, also where it is the only member. */
static bool is_empty_object(ScAnswer *answer)
{
    const ScJson *json = sc_answer_json(answer, NULL);

    return sc_json_is(json, SC_JSON_OBJECT) && !sc_json_length(json);
}

bool sc_vacancy_lacks_only_rows(const ScRecipe *recipe, ScAnswer *answer, ScAnswer *for_example)
{
    g_autoptr(GHashTable) ours = parts_of(answer);
    g_autoptr(GHashTable) usual = parts_of(for_example);
    g_autoptr(GHashTable) in_rows = parts_of_rows(recipe, for_example);
    guint extra = 0, kept = 0;
    bool has_row_part = false;
    GHashTableIter kinds;
    void *kind;

    g_hash_table_iter_init(&kinds, ours);
    while (g_hash_table_iter_next(&kinds, &kind, NULL)) {
        guint in_frame =
            count_of(usual, kind) - MIN(count_of(usual, kind), count_of(in_rows, kind));

        extra += count_of(ours, kind) - MIN(count_of(ours, kind), in_frame);
        kept += in_frame > 0;
        has_row_part |= !in_frame && count_of(in_rows, kind);
    }
    if (!recipe->html)
        return sc_answer_kind(answer) == SC_ANSWER_JSON && !extra &&
               (kept || is_empty_object(answer));
    return kept && 2 * kept >= count_kinds_beyond(usual, in_rows, NULL) &&
           extra <= (has_row_part ? 1 : MAX_NOTICE_TEXTS);
}
