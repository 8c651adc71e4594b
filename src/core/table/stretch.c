/* The rows fall into runs of siblings. A list goes on from run to run until a run repeats earlier
 * rows or stands after a long text. Within that stretch, runs whose rows read differently are left
 * out. */
#include "table/stretch.h"

#include <string.h>

#include "base/text.h"

#define COMPARED_ROWS 32
#define COMPARED_BYTES 400
#define MIN_COPIED_ROWS 3
#define MIN_COPIED_SHARE 0.6
#define MAX_SUBHEADING_BYTES 160
#define MIN_RECORD_TEXTS 4.5
#define SLACK_BYTES 20 /* short rows differ in length more freely */
#define MAX_UNLIKENESS 2.6
#define MIN_TEXTURED_ROWS 3
#define MIN_LINKED_SHARE 0.9

/* Rows `start` up to `end` of the group. */
typedef struct {
    guint start, end;
} Range;

/* How the rows of a run read. */
typedef struct {
    double bytes;    /* the mean length of a row's text */
    double texts;    /* the mean number of texts in a row */
    double numbered; /* the share of rows with a digit */
    double linked;   /* the share of rows with a link */
} Texture;

/* Copies of a row may differ in their numbers. */
static guint hash_row(const ScNode *row)
{
    return sc_hash_letters(0, sc_node_text_data(row), MIN(row->text_length, COMPARED_BYTES));
}

/* Returns the run of rows from `start` on that have one parent. */
static Range siblings_from(const GPtrArray *rows, guint start)
{
    Range run = {start, start + 1};

    while (run.end < rows->len &&
           sc_node_at(rows, run.end)->parent == sc_node_at(rows, start)->parent)
        run.end++;
    return run;
}

/* Whether the rows from `at` on repeat those from `start` on, which differ among themselves. */
static bool repeats(const GPtrArray *rows, guint start, guint at)
{
    guint count = MIN(at - start, COMPARED_ROWS), copied = 0;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    if (count < MIN_COPIED_ROWS || at + count > rows->len ||
        siblings_from(rows, at).end - at > 2 * (at - start))
        return false;
    for (guint i = 0; i < count; i++) {
        guint hash = hash_row(sc_node_at(rows, start + i));

        copied += g_hash_table_add(seen, GUINT_TO_POINTER(hash)) &&
                  hash == hash_row(sc_node_at(rows, at + i));
        if (i + 1 - copied > (1 - MIN_COPIED_SHARE) * count)
            return false;
    }
    return true;
}

static Texture texture_of(const ScGroup *group, Range run, const ScLayout *layout)
{
    Texture texture = {0};
    guint count = run.end - run.start;

    for (guint i = run.start; i < run.end; i++) {
        const ScNode *row = sc_node_at(group->rows, i);
        const char *text = sc_node_text_data(row);
        bool has_digit = false;

        for (guint k = 0; !has_digit && k < row->text_length; k++)
            has_digit = g_ascii_isdigit(text[k]);
        texture.bytes += (double)sc_group_row_bytes(group, i) / count;
        texture.texts += (double)sc_layout_texts(layout, row, sc_group_row_end(group, i)) / count;
        texture.linked += (sc_layout_link_bytes(layout, row, sc_node_end(row)) > 0) / (double)count;
        texture.numbered += (double)has_digit / count;
    }
    return texture;
}

static bool is_far_after(const ScGroup *group, guint index)
{
    guint previous_end =
        sc_node_at(group->rows, index - 1)->text_start + sc_group_row_bytes(group, index - 1);

    return sc_node_at(group->rows, index)->text_start > previous_end + MAX_SUBHEADING_BYTES;
}

static bool reads_alike(Texture one, Texture other)
{
    double ratio =
        (MAX(one.bytes, other.bytes) + SLACK_BYTES) / (MIN(one.bytes, other.bytes) + SLACK_BYTES);

    return ratio + ABS(one.numbered - other.numbered) <= MAX_UNLIKENESS;
}

/* The run of siblings around the chosen row, which other runs are compared with. */
typedef struct {
    const ScGroup *group;
    const ScLayout *layout;
    const ScNode *row;
    Texture texture;
    bool are_records; /* rows with so much structure are known by it, wherever they stand */
} Model;

const ScNode *sc_heading_above(const ScNode *row, const ScNode *limit)
{
    for (const ScNode *node = row - 1; node > limit; node--) {
        if (node->text_length && node->text_start + MAX_SUBHEADING_BYTES < row->text_start)
            break;
        if (sc_tag_in(node, "h2 h3 h4 h5 h6") && !sc_node_contains(node, row))
            return node;
    }
    return NULL;
}

/* Whether the row stands under a heading like this one, though an introduction may come between. */
static bool is_headed_alike(const ScLayout *layout, const ScNode *row, const ScNode *heading)
{
    for (const ScNode *node = row - 1; node > layout->body; node--) {
        if (sc_tag_in(node, SC_HEADING_TAGS) && !sc_node_contains(node, row))
            return sc_facts(layout, node)->kind == sc_facts(layout, heading)->kind &&
                   sc_facts(layout, node)->marks->len;
    }
    return false;
}

/* Whether a heading sets the run apart from linked rows that had none. The sections of one list
 * each have a heading, so this is another list in the same markup. */
static bool starts_other_list(const Model *model, guint index)
{
    const GPtrArray *rows = model->group->rows;
    const ScNode *first = sc_node_at(rows, 0);
    const ScNode *heading =
        sc_heading_above(sc_node_at(rows, index), sc_node_end(sc_node_at(rows, index - 1)) - 1);

    return model->texture.linked >= MIN_LINKED_SHARE && heading &&
           !sc_heading_above(first, sc_node_root(first)) &&
           !is_headed_alike(model->layout, first, heading);
}

/* Whether the run that starts at `index` carries on from the one before it. */
static bool carries_on(const Model *model, guint index)
{
    const ScNode *row = sc_node_at(model->group->rows, index);
    bool are_told_by_place = model->group->is_named || model->texture.linked >= MIN_LINKED_SHARE;
    bool is_placed_alike =
        sc_facts(model->layout, row)->lineage == sc_facts(model->layout, model->row)->lineage;

    if (starts_other_list(model, index))
        return false;
    return model->are_records || (are_told_by_place && is_placed_alike) ||
           !is_far_after(model->group, index);
}

/* Returns the rows around `index`, as far as the next gap or copy on either side. */
static Range find_stretch(const Model *model, guint index)
{
    const GPtrArray *rows = model->group->rows;
    guint start = 0;

    for (Range run = siblings_from(rows, 0); run.end < rows->len;
         run = siblings_from(rows, run.end)) {
        if (repeats(rows, run.start, run.end))
            start = run.start;
        else if (carries_on(model, run.end) && !repeats(rows, start, run.end))
            continue;
        if (run.end > index)
            return (Range){start, run.end};
        start = run.end;
    }
    return (Range){start, rows->len};
}

static bool share_a_class(const ScNode *one, const ScNode *other)
{
    const char *classes = sc_node_attribute(one, "class");
    g_auto(GStrv) names = g_strsplit(classes ? classes : "", " ", -1);

    for (char **name = names; *name; name++) {
        if (**name && sc_node_has_word(other, "class", *name))
            return true;
    }
    return !classes || !sc_node_attribute(other, "class") ||
           sc_text_equal(sc_node_attribute(one->parent, "class"),
                         sc_node_attribute(other->parent, "class"));
}

/* Whether the two runs fill neighbouring blocks with nothing else, as a list set in columns does.
 */
static bool are_page_columns(const Model *model, const ScNode *parent)
{
    const ScNode *own = model->row->parent, *first = sc_node_first_child(parent);

    return (sc_node_next_sibling(own) == parent || sc_node_next_sibling(parent) == own) &&
           sc_node_is(parent, own->name) && model->texture.texts >= 2 &&
           sc_node_attribute(first, "class") &&
           sc_facts(model->layout, first)->kind == sc_facts(model->layout, model->row)->kind &&
           sc_facts(model->layout, parent)->prominence == sc_facts(model->layout, own)->prominence;
}

static bool is_like_model(const Model *model, Range run)
{
    const ScNode *parent = sc_node_at(model->group->rows, run.start)->parent;

    if (!share_a_class(sc_node_at(model->group->rows, run.start), model->row))
        return false;
    if (model->are_records)
        return sc_node_is(parent, model->row->parent->name);
    if (are_page_columns(model, parent))
        return true;
    if (sc_facts(model->layout, parent)->kind != sc_facts(model->layout, model->row->parent)->kind)
        return false;
    return run.end - run.start < MIN_TEXTURED_ROWS ||
           reads_alike(texture_of(model->group, run, model->layout), model->texture);
}

GPtrArray *sc_group_stretch(const ScGroup *group, guint index, const ScLayout *layout)
{
    const GPtrArray *rows = group->rows;
    const ScNode *own = sc_node_at(rows, index);
    guint start = index;

    while (start && sc_node_at(rows, start - 1)->parent == own->parent)
        start--;

    Texture texture = texture_of(group, siblings_from(rows, start), layout);
    Model model = {group, layout, own, texture, texture.texts >= MIN_RECORD_TEXTS};
    Range stretch = find_stretch(&model, index);
    GPtrArray *kept = g_ptr_array_new();

    for (Range run = {0, stretch.start}; run.end < stretch.end;) {
        run = siblings_from(rows, run.end);
        if (!is_like_model(&model, run))
            continue;
        for (guint i = run.start; i < run.end; i++)
            g_ptr_array_add(kept, rows->pdata[i]);
    }
    return kept;
}
