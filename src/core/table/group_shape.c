/* Measures how alike a group's rows are inside, and how they are spaced among their siblings.
 *
 * A row's structure is summed up in a sketch: a set of bits, one for each kind of element at each
 * depth. Two rows are alike by the share of bits that they have in common. A group's pattern is the
 * sketch of its most typical row, and rows far from that are split off. */

#include "base/regex.h"
#include "selector/sort.h"
#include "table/groups.h"

#define SKETCH_WORDS 8
#define SKETCH_DEPTH 5
#define SKETCH_NODES 120
#define SAMPLE_ROWS 16
#define MAX_SPAN 6
#define MAX_COUNTED_TEXTS 4
#define MAX_COLUMNS 12
#define MAX_LINES_READ 64
#define MIN_AGREEING_SHARE 0.75
#define MIN_PART_LIKENESS 0.6
/* A row is a stranger below this share of the likeness that is usual in its group. */
#define STRANGER_LIKENESS 0.55
#define MIN_INSIDER_SHARE 0.65
#define MAX_SPLITS 2

/* A set of hashed (depth, kind) pairs from the first levels of a subtree. */
typedef struct {
    guint64 words[SKETCH_WORDS];
} Sketch;

static void add_trait(Sketch *sketch, guint trait, guint depth)
{
    sc_bits_add(sketch->words, SKETCH_WORDS, sc_hash_mix(trait, depth));
}

static Sketch sketch_of(const ScLayout *layout, const ScNode *top)
{
    Sketch sketch = {0};
    guint visited = 0;

    add_trait(&sketch, g_str_hash(top->name), 0);
    for (const ScNode *node = top; node < sc_node_end(top) && visited < SKETCH_NODES;) {
        guint depth = node->depth - top->depth;

        if (sc_node_is_element(node)) {
            /* Links and emphasis inside running text are the writer's, not the template's. */
            bool is_in_prose = node != top && !node->is_block && node[-1].kind == SC_NODE_TEXT &&
                               node[-1].parent == node->parent && node[-1].text_length;

            /* The top's own class may mark a state or a stripe. */
            if (node != top && !is_in_prose && !sc_node_is(node, "br")) {
                add_trait(&sketch, sc_facts(layout, node)->kind, depth);
                add_trait(&sketch, ~g_str_hash(node->name), depth);
            }
            visited++;
        }
        node = depth < SKETCH_DEPTH ? node + 1 : sc_node_end(node);
    }
    return sketch;
}

static double likeness_of(const Sketch *one, const Sketch *other)
{
    return sc_bits_likeness(one->words, other->words, SKETCH_WORDS);
}

double sc_build_likeness(const ScLayout *layout, const ScNode *one, const ScNode *other)
{
    Sketch first = sketch_of(layout, one), second = sketch_of(layout, other);

    return likeness_of(&first, &second);
}

typedef struct {
    const ScNode *typical;
    Sketch model;  /* the sketch of the row that is most like the others */
    double usual;  /* the median likeness to it among the closer half of the rows */
    double spread; /* the mean likeness of any two rows */
} Pattern;

static Pattern pattern_of(const ScLayout *layout, const GPtrArray *rows)
{
    guint count = MIN(rows->len, SAMPLE_ROWS);
    Sketch sketches[SAMPLE_ROWS];
    const ScNode *sampled[SAMPLE_ROWS];
    Pattern pattern = {sc_node_at(rows, 0)};
    double best = 0;

    /* Rows are sampled in neighbouring pairs, so that rows which alternate are both seen. */
    for (guint i = 0; i < count; i++) {
        guint index = rows->len == count ? i : sc_spread(i / 2, count / 2, rows->len - 1) + i % 2;

        sampled[i] = sc_node_at(rows, index);
        sketches[i] = sketch_of(layout, sampled[i]);
    }
    for (guint i = 0; i < count; i++) {
        double likenesses[SAMPLE_ROWS], total = 0;

        for (guint k = 0; k < count; k++)
            total += likenesses[k] = likeness_of(&sketches[i], &sketches[k]);
        pattern.spread += count > 1 ? (total - 1) / (count - 1) / count : 1;
        if (total > best) {
            best = total;
            pattern.typical = sampled[i];
            pattern.model = sketches[i];
            pattern.usual = sc_nth_highest(likenesses, count, (count + 2) / 4);
        }
    }
    return pattern;
}

const ScNode *sc_group_typical_row(const ScGroup *group, const ScLayout *layout)
{
    return pattern_of(layout, group->rows).typical;
}

/* Returns the number of siblings between a row and the next one; 0 if their parents differ. */
static guint gap_after(const GPtrArray *rows, guint index)
{
    const ScNode *row = sc_node_at(rows, index), *next = sc_node_at(rows, index + 1);

    return row->parent == next->parent ? next->position - row->position - 1 : 0;
}

/* Returns how many siblings follow each row as parts of its record, as a <dd> follows a <dt>. It is
 * 0 unless most rows are followed by the same tag with some text. */
static guint find_span(const ScGroup *group, const ScLayout *layout)
{
    const GPtrArray *rows = group->rows;
    const ScNode *model = sc_node_next_sibling(sc_node_at(rows, 0));
    guint neighbours = rows->len - group->parents, agreeing = 0, span = 0;

    if (!neighbours)
        return 0;
    /* Anything may stand between two elements, so there the second must have a part too. */
    if (model && rows->len == 2 &&
        !sc_node_is(sc_node_next_sibling(sc_last_node(rows)), model->name))
        return 0;
    for (guint i = 0; model && i + 1 < rows->len; i++) {
        guint gap = gap_after(rows, i);
        const ScNode *row = sc_node_at(rows, i);

        if (gap && gap <= MAX_SPAN && sc_node_is(sc_node_next_sibling(row), model->name) &&
            sc_layout_texts(layout, sc_node_end(row), sc_node_at(rows, i + 1))) {
            agreeing++;
            span = MAX(span, gap);
        }
    }
    return agreeing >= MIN_AGREEING_SHARE * neighbours ? span : 0;
}

/* Whether what stands before the second row also stands before the first, so that each record
 * starts before its row. Where a whole record's parts follow the last row too, as in a grid of
 * plain cells, those before the first are its headings. */
static bool follows_head(const ScGroup *group, const ScLayout *layout)
{
    const ScNode *first = sc_node_at(group->rows, 0), *second = sc_node_at(group->rows, 1);
    const ScNode *last = sc_last_node(group->rows);
    guint gap = gap_after(group->rows, 0);
    bool is_grid = gap && first->position == gap + 2 &&
                   last->position + gap == last->parent->child_count &&
                   sc_are_twins(sc_child_at(last->parent, last->position + gap),
                                sc_node_previous_sibling(second));

    for (guint i = 0; !is_grid && i < gap; i++) {
        first = sc_node_previous_sibling(first);
        second = sc_node_previous_sibling(second);
        if (!first)
            return false;
        if (first->text_length && second->text_length)
            return sc_build_likeness(layout, first, second) >= MIN_PART_LIKENESS;
    }
    return false;
}

/* Returns the unlinked words that a row starts with, if a value follows them; else NULL. */
static char *opening_words(const ScNode *row)
{
    const ScNode *text = row;

    while (text < sc_node_end(row) && !(text->kind == SC_NODE_TEXT && text->text_length))
        text++;
    return text < sc_node_end(row) && text->text_length < row->text_length &&
                   !sc_node_closest(text, "a") &&
                   sc_regex_occurs("^\\pL\\D*$", sc_node_text_data(text), text->text_length)
               ? sc_node_text(text)
               : NULL;
}

/* Whether the rows are the captioned lines of several records: each starts with words that come
 * again under another parent, and never under its own. */
static bool are_captioned_lines(const ScGroup *group)
{
    g_autoptr(GHashTable) parents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint count = MIN(group->rows->len, MAX_LINES_READ), later = 0, repeats = 0;

    for (guint i = 0; group->parents > 1 && 2 * group->parents <= group->rows->len && i < count;
         i++) {
        const ScNode *row = sc_node_at(group->rows, i);
        char *words = opening_words(row);
        const ScNode *last = words ? g_hash_table_lookup(parents, words) : NULL;

        if (words)
            g_hash_table_insert(parents, words, (void *)row->parent);
        if (last && last == row->parent)
            return false;
        later += row->parent != sc_node_at(group->rows, 0)->parent;
        repeats += last != NULL;
    }
    return later && repeats >= MIN_AGREEING_SHARE * later;
}

/* Whether the rows are really cells: they come in the same number under each of many parents, and
 * hold one value each. List items that all have a link are rows, even in sections of one length. */
static bool are_columns(const ScGroup *group, const ScLayout *layout)
{
    const GPtrArray *rows = group->rows;
    guint width = rows->len / group->parents, aligned = 0, texts = 0, linked_items = 0;

    for (guint i = 0; i < rows->len; i++) {
        const ScNode *row = sc_node_at(rows, i);

        texts += MIN(sc_layout_texts(layout, row, sc_node_end(row)), MAX_COUNTED_TEXTS);
        linked_items +=
            sc_node_is(row, "li") && sc_layout_link_bytes(layout, row, sc_node_end(row));
        aligned += row->parent == sc_node_at(rows, i - i % width)->parent;
    }
    if (texts >= 2 * rows->len || width < 2 || linked_items == rows->len)
        return false;
    return sc_tag_in(sc_node_at(rows, 0), "td th") ||
           (group->parents > 2 && width <= MAX_COLUMNS && aligned == width * group->parents &&
            aligned == rows->len);
}

void sc_group_measure(ScGroup *group, const ScLayout *layout)
{
    guint span = find_span(group, layout);
    Pattern pattern = pattern_of(layout, group->rows);

    group->likeness = pattern.spread;
    group->is_columns = are_columns(group, layout) || are_captioned_lines(group);
    group->is_tail = span && follows_head(group, layout);
    group->span = group->is_tail ? 0 : span;
}

/* Moves the rows that fit the commonest pattern to a new array. */
static GPtrArray *take_alike(const ScLayout *layout, GPtrArray *rows)
{
    Pattern pattern = pattern_of(layout, rows);
    GPtrArray *alike = g_ptr_array_new();
    guint kept = 0;

    for (guint i = 0; i < rows->len; i++) {
        Sketch sketch = sketch_of(layout, rows->pdata[i]);

        if (likeness_of(&sketch, &pattern.model) >= STRANGER_LIKENESS * pattern.usual)
            g_ptr_array_add(alike, rows->pdata[i]);
        else
            rows->pdata[kept++] = rows->pdata[i];
    }
    g_ptr_array_set_size(rows, (int)kept);
    return alike;
}

/* Appends a group for each of the largest sets of alike rows in `whole` that is not yet `seen`. */
static void add_alike_sets(GPtrArray *groups, const ScGroup *whole, const ScLayout *layout,
                           GHashTable *seen)
{
    g_autoptr(GPtrArray) rest = g_ptr_array_copy(whole->rows, NULL, NULL);

    for (int i = 0; i < MAX_SPLITS && rest->len > 1; i++) {
        g_autoptr(GPtrArray) alike = take_alike(layout, rest);
        g_autoptr(ScGroup) part = sc_group_new(alike);

        if (alike->len < 2 || !g_hash_table_add(seen, GUINT_TO_POINTER(sc_group_hash(part))))
            continue;
        part->is_named = whole->is_named;
        g_ptr_array_add(groups, g_steal_pointer(&part));
    }
}

/* Returns the lineage that most rows have, if one has a majority (the Boyer-Moore vote). */
static guint commonest_lineage(const GPtrArray *rows, const ScLayout *layout)
{
    guint lineage = 0, lead = 0;

    for (guint i = 0; i < rows->len; i++) {
        guint own = sc_facts(layout, sc_node_at(rows, i))->lineage;

        lineage = lead ? lineage : own;
        lead = own == lineage ? lead + 1 : lead - 1;
    }
    return lineage;
}

/* Appends a group of the rows in the container of the majority: a list's class may be used
 * elsewhere too. */
static void add_insiders(GPtrArray *groups, const ScGroup *group, const ScLayout *layout)
{
    guint lineage = commonest_lineage(group->rows, layout), agreeing = 0;
    const ScNode *container = NULL;

    for (guint i = 0; i < group->rows->len; i++) {
        const ScNode *row = sc_node_at(group->rows, i);

        if (sc_facts(layout, row)->lineage == lineage) {
            container = sc_common_ancestor(container ? container : row, row);
            agreeing++;
        }
    }
    if (!container || agreeing == group->rows->len ||
        agreeing < MIN_INSIDER_SHARE * group->rows->len)
        return;

    g_autoptr(GPtrArray) inside = g_ptr_array_new();

    for (guint i = 0; i < group->rows->len; i++) {
        if (sc_node_contains(container, sc_node_at(group->rows, i)))
            g_ptr_array_add(inside, group->rows->pdata[i]);
    }

    ScGroup *insiders = sc_group_new(inside);

    insiders->is_named = group->is_named;
    g_ptr_array_add(groups, insiders);
}

/* Whether some rows stand beside others that hold their replies, as in a thread. */
static bool is_thread(const GPtrArray *rows)
{
    for (guint i = 1; i < rows->len; i++) {
        const ScNode *row = sc_node_at(rows, i - 1), *next = sc_node_at(rows, i);

        if (row->is_block && row->child_count && next->depth > row->depth &&
            sc_node_contains(row->parent, next) && sc_node_is(next->parent, row->parent->name))
            return true;
    }
    return false;
}

static const ScNode *wrapper_of(const GPtrArray *rows, guint index)
{
    const ScNode *wrapper = sc_node_at(rows, index);

    while (
        !(index && sc_node_contains(wrapper->parent, sc_node_at(rows, index - 1))) &&
        !(index + 1 < rows->len && sc_node_contains(wrapper->parent, sc_node_at(rows, index + 1))))
        wrapper = wrapper->parent;
    return wrapper;
}

void sc_group_wrap(ScGroup *group, guint model)
{
    const GPtrArray *rows = group->rows;

    if (rows->len < 2 || group->parents < rows->len || is_thread(rows))
        return;

    g_autoptr(GPtrArray) wrappers = g_ptr_array_new();
    const ScNode *own = wrapper_of(rows, model);

    for (guint i = 0; i < rows->len; i++) {
        const ScNode *wrapper = wrapper_of(rows, i);

        if (sc_node_is(wrapper, own->name) && wrapper->depth == own->depth)
            g_ptr_array_add(wrappers, (void *)wrapper);
    }
    sc_group_set_rows(group, wrappers);
    group->is_named = false;
}

void sc_group_unwrap(ScGroup *group, const ScLayout *layout)
{
    g_autoptr(GPtrArray) cards = g_ptr_array_new();
    const ScNode *first = sc_node_first_child(sc_node_at(group->rows, 0));

    if (sc_layout_is_named(layout, sc_node_at(group->rows, 0)) || group->span ||
        !sc_node_is(sc_node_at(group->rows, 0), "div") || !first ||
        !sc_layout_is_named(layout, first))
        return;
    for (guint i = 0; i < group->rows->len; i++) {
        const ScNode *cell = sc_node_at(group->rows, i), *card = sc_node_first_child(cell);

        if (cell->child_count != 1 || card->text_length != cell->text_length ||
            !card->child_count || sc_facts(layout, card)->kind != sc_facts(layout, first)->kind)
            return;
        g_ptr_array_add(cards, (void *)card);
    }
    g_ptr_array_unref(group->rows);
    group->rows = g_steal_pointer(&cards);
    group->is_named = true;
}

void sc_groups_split(GPtrArray *groups, const ScLayout *layout)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint count = groups->len;

    for (guint i = 0; i < count; i++)
        add_insiders(groups, groups->pdata[i], layout);
    count = groups->len;
    for (guint i = 0; i < count; i++)
        g_hash_table_add(seen, GUINT_TO_POINTER(sc_group_hash(groups->pdata[i])));
    for (guint i = 0; i < count; i++)
        add_alike_sets(groups, groups->pdata[i], layout, seen);
}
