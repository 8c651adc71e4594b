#include "proof/contrast.h"

#include "base/text.h"
#include "html/selector.h"
#include "proof/account.h"
#include "selector/locator.h"
#include "selector/pattern.h"

#define MIN_REPLY_LIKENESS 0.8
#define MAX_CAPTIONED_ROWS 32
#define MIN_SERIES 4
#define COMPARED_BYTES 600 /* of each row's text */

/* How a row on one page compares with the other pages. */
typedef struct {
    const ScNode *node;
    guint visit;
    bool is_constant; /* every example that has rows has this one */
    bool leads_alike; /* and with the same link, which a row that they share by chance has not */
    bool is_in_nonsense;
    bool echoes; /* it shows a word of its visit's arguments */
    guint texts;
} Row;

void sc_shown_list_free(ScShownList *list)
{
    if (!list)
        return;
    g_ptr_array_unref(list->groups);
    g_free(list->items);
    g_free(list);
}

static char *row_text(const ScGroup *group, guint index)
{
    return g_utf8_make_valid(sc_node_text_data(sc_node_at(group->rows, index)),
                             MIN(sc_group_row_bytes(group, index), COMPARED_BYTES));
}

static void *row_key(const ScGroup *group, guint index)
{
    g_autofree char *text = row_text(group, index);
    const char *picture =
        *text ? NULL
              : sc_node_attribute(sc_node_find(sc_node_at(group->rows, index), "img"), "src");

    return GUINT_TO_POINTER(g_str_hash(picture ? picture : text));
}

static void *link_key(const ScGroup *group, guint index)
{
    const char *link = sc_node_attribute(sc_node_find(sc_node_at(group->rows, index), "a"), "href");

    return GUINT_TO_POINTER(
        sc_hash_mix(GPOINTER_TO_UINT(row_key(group, index)), g_str_hash(link ? link : "")));
}

static GHashTable *row_keys(const ScGroup *group)
{
    GHashTable *keys = g_hash_table_new(NULL, NULL);

    for (guint i = 0; group && i < group->rows->len; i++) {
        g_hash_table_add(keys, row_key(group, i));
        g_hash_table_add(keys, link_key(group, i));
    }
    return keys;
}

static bool echoes(const ScGroup *group, guint index, const ScJson *arguments)
{
    g_autofree char *text = row_text(group, index);

    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        const char *value = sc_json_scalar_text(sc_json_at(arguments, i));
        g_auto(GStrv) words = g_strsplit(value ? value : "", " ", -1);

        for (char **word = words; *word; word++) {
            if (**word && !sc_text_is_digits(*word) && sc_text_contains_folded(text, *word))
                return true;
        }
    }
    return false;
}

static GHashTable *keys_in_nonsense(const ScPages *pages, const char *items, guint span)
{
    g_autoptr(GPtrArray) rows =
        pages->nonsense ? sc_select_all(pages->nonsense->root, items) : NULL;
    g_autoptr(ScGroup) group = rows && rows->len ? sc_group_new(rows) : NULL;

    if (group)
        group->span = span;
    return row_keys(group);
}

static GArray *compare_rows(const ScShownList *list, const ScPages *pages)
{
    const ScEvidence *evidence = pages->evidence;
    g_autoptr(GHashTable) nonsense =
        keys_in_nonsense(pages, list->items, sc_list_fullest(list)->span);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));

    for (guint visit = 0; visit < evidence->examples; visit++) {
        if (sc_list_group(list, visit))
            g_ptr_array_add(keys, row_keys(sc_list_group(list, visit)));
    }
    if (evidence->examples == 1 && pages->nonsense)
        g_ptr_array_add(keys, g_hash_table_ref(nonsense));
    for (guint visit = 0; visit < evidence->count; visit++) {
        const ScGroup *group = sc_list_group(list, visit);

        for (guint i = 0; group && i < group->rows->len; i++) {
            void *key = row_key(group, i);
            Row row = {sc_node_at(group->rows, i), visit, keys->len > 1, true};

            for (guint k = 0; k < keys->len; k++) {
                row.is_constant &= g_hash_table_contains(keys->pdata[k], key);
                row.leads_alike &= g_hash_table_contains(keys->pdata[k], link_key(group, i));
            }
            row.is_in_nonsense = g_hash_table_contains(nonsense, key);
            row.echoes = echoes(group, i, evidence->visits[visit].arguments);
            row.texts = sc_count_worded_texts(row.node, sc_group_row_end(group, i));
            g_array_append_val(rows, row);
        }
    }
    return rows;
}

/* What all the rows that vary have in common. */
typedef struct {
    guint count;
    bool echo;
    guint fewest_texts;
    GHashTable *parents;
    GHashTable *marks; /* the hashes of every mark that any of them has */
} Results;

static Results results_among(const GArray *rows, const ScLayout *layout)
{
    Results results = {0, true, G_MAXUINT, g_hash_table_new(NULL, NULL),
                       g_hash_table_new(NULL, NULL)};

    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        const GPtrArray *marks = sc_facts(layout, row->node)->marks;

        if (row->is_constant)
            continue;
        results.count++;
        results.echo &= row->echoes;
        results.fewest_texts = MIN(results.fewest_texts, row->texts);
        g_hash_table_add(results.parents, (void *)row->node->parent);
        for (guint k = 0; k < marks->len; k++)
            g_hash_table_add(results.marks,
                             GUINT_TO_POINTER(((const ScMark *)marks->pdata[k])->hash));
    }
    return results;
}

static void results_clear(Results *results)
{
    g_hash_table_unref(results->parents);
    g_hash_table_unref(results->marks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Results, results_clear)

static bool has_own_mark(const ScLayout *layout, const ScNode *node, const Results *results)
{
    const GPtrArray *marks = sc_facts(layout, node)->marks;

    for (guint i = 0; i < marks->len; i++) {
        const ScMark *mark = marks->pdata[i];

        if (mark->is_constant &&
            !g_hash_table_contains(results->marks, GUINT_TO_POINTER(mark->hash)))
            return true;
    }
    return false;
}

/* Two examples may well share a true result. A constant row is frame only if something else sets it
 * apart from the rows that vary. */
static bool is_frame(const ScLayout *layout, const Row *row, const Results *results, bool has_runs)
{
    if (!row->is_constant || !results->count || (results->echo && row->echoes))
        return false;
    return row->is_in_nonsense || results->echo || 2 * row->texts <= results->fewest_texts ||
           (has_runs && !g_hash_table_contains(results->parents, row->node->parent)) ||
           (row->leads_alike && has_own_mark(layout, row->node, results));
}

static void remove_row(ScShownList *list, guint visit, const ScNode *node)
{
    ScGroup *group = list->groups->pdata[visit];
    g_autoptr(GPtrArray) rest = g_ptr_array_copy(group->rows, NULL, NULL);

    g_ptr_array_remove(rest, (void *)node);
    if (rest->len) {
        sc_group_set_rows(group, rest);
    } else {
        sc_group_free(group);
        list->groups->pdata[visit] = NULL;
    }
}

static guint hash_rows(const ScGroup *group)
{
    guint hash = 0;

    for (guint i = 0; group && i < group->rows->len; i++) {
        g_autofree char *text = row_text(group, i);

        hash = sc_hash_letters(sc_hash_mix(hash, i), text, strlen(text));
    }
    return hash;
}

/* Takes the frame's rows out of the list, and returns them. */
static GPtrArray *take_frame(ScShownList *list, const ScPages *pages, const ScNode *anchor)
{
    const ScLayout *layout = sc_page_at(pages, 0);
    g_autoptr(GArray) rows = compare_rows(list, pages);
    g_auto(Results) results = results_among(rows, layout);
    GPtrArray *frame = g_ptr_array_new();
    bool has_runs = sc_list_fullest(list)->parents > 1 &&
                    sc_list_fullest(list)->parents < sc_list_fullest(list)->rows->len;

    list->echoes = results.count && results.echo;
    list->is_alike = pages->evidence->examples > 1 &&
                     hash_rows(sc_list_group(list, 0)) == hash_rows(sc_list_group(list, 1));
    list->is_steady = true;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);

        list->is_steady &= row->is_constant || row->visit >= pages->evidence->examples;
        if (!is_frame(layout, row, &results, has_runs))
            continue;
        /* The user has pointed at this row, so its like belong to the list. */
        if (anchor && sc_node_root(anchor) == sc_node_root(row->node) &&
            sc_node_contains(row->node, anchor)) {
            g_ptr_array_set_size(frame, 0);
            list->is_steady = false;
            return frame;
        }
        g_ptr_array_add(frame, (void *)row->node);
    }
    for (guint i = 0, next = 0; i < rows->len && next < frame->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);

        if (row->node == frame->pdata[next] && ++next)
            remove_row(list, row->visit, row->node);
    }
    return frame;
}

/* Returns the elements of another page that may be rows: those that the selector finds or, since it
 * may rest on a class that only the first page's rows have, those in the same place. */
static GPtrArray *find_seeds(const ScLayout *page, const char *items, const ScNode *typical)
{
    GPtrArray *seeds = sc_select_all(page->root, items);
    guint lineage = sc_facts(page, typical->parent)->lineage;

    if (!seeds->len) {
        for (const ScNode *node = page->body + 1; node < sc_node_end(page->body); node++) {
            if (sc_node_is(node, typical->name) &&
                sc_facts(page, node->parent)->lineage == lineage && typical->child_count &&
                sc_build_likeness(page, node, typical) == 1)
                g_ptr_array_add(seeds, (void *)node);
        }
    }
    for (guint i = seeds->len; i-- > 0;) {
        if (!sc_account_admits(page, seeds->pdata[i], typical) ||
            (i && sc_node_contains(seeds->pdata[i - 1], seeds->pdata[i])))
            g_ptr_array_remove_index(seeds, i);
    }
    return seeds;
}

static ScGroup *find_again(const ScLayout *page, const char *items, const ScGroup *model,
                           bool joins_tables)
{
    const ScNode *typical = sc_group_typical_row(model, page), *anchor = NULL;
    g_autoptr(GPtrArray) seeds = find_seeds(page, items, typical);

    if (!seeds->len)
        return NULL;
    for (guint i = seeds->len; i-- > 0;) {
        if (sc_facts(page, seeds->pdata[i])->lineage == sc_facts(page, typical)->lineage)
            anchor = seeds->pdata[i];
    }

    ScGroup *group = sc_group_new(seeds);

    sc_account(group, page, anchor, joins_tables);
    if (!sc_node_is(sc_node_at(group->rows, 0), typical->name) ||
        sc_node_at(group->rows, 0)->depth != sc_node_at(seeds, 0)->depth)
        sc_group_set_rows(group, seeds);
    group->span = MAX(group->span, model->span);
    return group;
}

static bool locate(ScShownList *list, const ScPages *pages, const GPtrArray *frame)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    guint most = 0;

    for (guint i = 0; i < list->groups->len; i++) {
        const ScGroup *group = sc_list_group(list, i);

        if (group) {
            g_ptr_array_extend(nodes, group->rows, NULL, NULL);
            most = MAX(most, group->rows->len);
        }
    }

    ScTarget target = {.nodes = nodes, .is_lone_row = most == 1, .frame = frame};

    g_free(list->items);
    list->items = nodes->len ? sc_locate(sc_page_at(pages, 0), &target, &list->cost) : NULL;
    return list->items != NULL;
}

static bool starts_alike(const ScLayout *layout, const ScNode *one, const ScNode *other)
{
    const ScNode *first = sc_node_first_child(one), *second = sc_node_first_child(other);

    return first && second && sc_build_likeness(layout, first, second) >= MIN_REPLY_LIKENESS;
}

/* A thread's replies stand inside their comments, with the same class. All of them are rows. */
static void take_replies(ScShownList *list, const ScLayout *layout, const ScGroup *group)
{
    const ScNode *row = sc_node_at(group->rows, 0);
    const GPtrArray *marks = sc_facts(layout, row)->marks;
    const ScMark *mark = marks->len ? marks->pdata[0] : NULL;
    g_autofree char *css = mark && mark->is_constant && sc_tag_in(row, "article div li")
                               ? g_strconcat(row->name, mark->css, NULL)
                               : NULL;
    g_autoptr(GPtrArray) found = css ? sc_select_all(layout->root, css) : NULL;
    guint nested = 0;

    for (guint i = 0, outer = 0; found && i < found->len; i++) {
        const ScNode *node = sc_node_at(found, i), *top = sc_node_at(found, outer);
        bool is_reply = i && sc_node_contains(top, node);

        outer = is_reply ? outer : i;
        nested += is_reply;
        if (is_reply ? !starts_alike(layout, node, top)
                     : node->parent != sc_node_at(found, 0)->parent)
            return;
    }
    /* The one element around them all is the root of a tree. */
    if (nested && (nested + 1 < found->len || row == sc_node_at(found, 0))) {
        g_free(list->items);
        list->items = g_steal_pointer(&css);
    }
}

ScShownList *sc_list_follow(const ScPages *pages, guint visit, const ScGroup *group,
                            const ScNode *anchor, bool joins_tables)
{
    g_autoptr(ScShownList) list = g_new0(ScShownList, 1);
    ScGroup *own = g_memdup2(group, sizeof *group);

    own->rows = g_ptr_array_ref(group->rows);
    sc_group_unwrap(own, sc_page_at(pages, visit));
    list->groups = sc_groups_new();
    g_ptr_array_set_size(list->groups, (int)pages->layouts->len);
    list->groups->pdata[visit] = own;
    if (!locate(list, pages, NULL))
        return NULL;
    if (!pages->is_contrasted && pages->layouts->len == 1) {
        take_replies(list, sc_page_at(pages, visit), own);
        return g_steal_pointer(&list);
    }

    for (guint i = 0; i < pages->layouts->len; i++) {
        if (i != visit)
            list->groups->pdata[i] =
                find_again(sc_page_at(pages, i), list->items, own, joins_tables);
    }

    g_autoptr(GPtrArray) frame = take_frame(list, pages, anchor);

    if (!locate(list, pages, frame))
        return NULL;
    for (guint i = 0; !frame->len && i < pages->layouts->len; i++) {
        if (sc_list_group(list, i))
            take_replies(list, sc_page_at(pages, i), sc_list_group(list, i));
    }
    return g_steal_pointer(&list);
}

ScCaptioned sc_rows_captioned(const ScPages *pages, const ScGroup *group)
{
    const ScLayout *layout = sc_page_at(pages, 0);
    const ScNode *end = sc_group_row_end(group, MIN(group->rows->len, MAX_CAPTIONED_ROWS) - 1);
    g_autoptr(GHashTable) captions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) forms = g_hash_table_new(NULL, NULL);
    const ScNode *holder = NULL;
    guint values = 0;

    if (pages->evidence->examples < 2 || group->rows->len < 2)
        return SC_NOT_CAPTIONED;
    for (const ScNode *text = sc_node_at(group->rows, 0); text < end; text++) {
        if (!sc_count_worded_texts(text, text + 1) || sc_facts(layout, text)->is_frame ||
            (holder && sc_node_contains(holder, text)) || sc_group_find_row(group, text) < 0)
            continue;

        ScCaption caption = sc_caption_of(layout, text->parent);

        values++;
        holder = caption.holder;
        if (!caption.place || sc_has_heading(holder) || !sc_caption_is_fixed(layout, caption))
            continue;
        g_hash_table_add(captions, sc_caption_text(caption));
        g_hash_table_add(
            forms, GUINT_TO_POINTER(sc_text_form(sc_node_text_data(text), text->text_length)));
    }

    guint count = g_hash_table_size(captions);

    if (2 * count <= values)
        return SC_NOT_CAPTIONED;
    return count >= MIN_SERIES && g_hash_table_size(forms) == 1 ? SC_CAPTIONED_SERIES
                                                                : SC_CAPTIONED_RECORD;
}

const ScGroup *sc_list_fullest(const ScShownList *list)
{
    const ScGroup *fullest = NULL;

    for (guint i = 0; i < list->groups->len; i++) {
        const ScGroup *group = sc_list_group(list, i);

        if (group && (!fullest || group->rows->len > fullest->rows->len))
            fullest = group;
    }
    return fullest;
}

ScRowSample sc_list_sample(const ScShownList *list, const ScPages *pages, guint visit, guint first,
                           guint most)
{
    ScRowSample sample = {.layout = sc_page_at(pages, visit)};

    sc_group_sample(sc_list_group(list, visit), first, most, &sample);
    for (guint i = 0; i < list->groups->len; i++) {
        if (i != visit && sc_list_group(list, i))
            sc_group_sample(sc_list_group(list, i), 0, most, &sample);
    }
    return sample;
}
