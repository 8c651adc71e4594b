/* Every way to reach a node from its row is an option with a cost: its own marks, tag, label or
 * position, alone or after those of a near ancestor. Options are tried on the sample, the cheapest
 * first. Each row in which one finds nothing adds a little to its cost, and each in which it finds
 * another kind of thing adds a lot. */
#include "table/column.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "html/selector.h"
#include "selector/css.h"

#define MIN_SAMPLE_ROWS 3
#define MAX_SAMPLE_NODES 2500
#define MAX_MARKS_PER_ELEMENT 3
#define MAX_ANCHOR_HEIGHT 5
#define MAX_PATH_STEPS 24
#define MAX_TRIES 24
#define MAX_WRAPPERS 4

/* What options cost. For scale, a meaningful class costs 2 and a generated one 16 (see marks.c). */
#define TELLING_TAG_COST 3
#define LINK_TAG_COST 7
#define PLAIN_TAG_COST 10
#define ANCHORED_TAG_COST 2
#define LABEL_COST 4
#define CELL_POSITION_COST 8
#define EXACT_CLASS_COST 13
#define POSITION_COST 14
#define PATH_COST 24
#define EMPHASIS_COST 20
#define INNER_PREFERENCE 0.01
#define MISSING_COST 12.0 /* if it finds nothing in any other row */
#define STRAY_COST 90.0   /* if it finds something else in every other row */

#define TELLING_TAGS SC_HEADING_TAGS " address blockquote cite dd dt figcaption img th time"

typedef struct {
    char *css;
    int cost;
    bool is_named; /* it rests on the node's own name or label, wherever the node stands */
} Option;

static void option_clear(void *option)
{
    g_free(((Option *)option)->css);
}

ScRowSample sc_sample_rows(const ScLayout *layout, const ScGroup *group, guint first)
{
    ScRowSample sample = {layout, group, 1, {first}};
    guint total = group->rows->len, nodes = 0;

    for (guint i = 0; i < total; i++)
        nodes += sc_group_row_end(group, i) - sc_node_at(group->rows, i);

    guint affordable = (guint)((guint64)MAX_SAMPLE_NODES * total / MAX(nodes, 1));
    guint count = MIN(total, CLAMP(affordable, MIN_SAMPLE_ROWS, SC_MAX_SAMPLE_ROWS));

    for (guint i = 0; i < count && sample.count < SC_MAX_SAMPLE_ROWS; i++) {
        if (sc_spread(i, count, total) != first)
            sample.rows[sample.count++] = sc_spread(i, count, total);
    }
    return sample;
}

static GArray *options_new(void)
{
    GArray *options = g_array_new(FALSE, FALSE, sizeof(Option));

    g_array_set_clear_func(options, option_clear);
    return options;
}

G_GNUC_PRINTF(4, 5)
static void add_option(GArray *options, int cost, bool is_named, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    Option option = {g_strdup_vprintf(format, arguments), cost, is_named};

    va_end(arguments);
    g_array_append_val(options, option);
}

/* Returns the node's position among its siblings of the same tag. */
static guint position_in_type(const ScNode *node)
{
    guint position = 1;

    for (const ScNode *at = sc_node_first_child(node->parent); at != node;
         at = sc_node_next_sibling(at))
        position += at->name == node->name;
    return position;
}

/* Returns the text before the node if it ends in a label, as in "by: <a>", or else NULL. */
static const ScNode *prompt_of(const ScNode *node)
{
    const ScNode *before = node - 1;
    bool is_text = before->kind == SC_NODE_TEXT && before->parent == node->parent;

    return is_text && sc_regex_occurs("\\w:\\s*$", sc_node_text_data(before), before->text_length)
               ? before
               : NULL;
}

/* Returns the Option for each compound that can stand for this one element. */
static GArray *compounds_of(const ScLayout *layout, const ScNode *node)
{
    GArray *options = options_new();
    const GPtrArray *marks = sc_facts(layout, node)->marks;
    const ScNode *label = sc_label_of(node);
    const char *classes = sc_node_attribute(node, "class");
    g_autofree char *tag = sc_css_tag(node);
    int tag_cost = sc_node_is(node, "a") ? LINK_TAG_COST : PLAIN_TAG_COST;
    int position_cost = sc_tag_in(node, "td th") ? CELL_POSITION_COST : POSITION_COST;

    for (guint i = 0; i < MIN(marks->len, MAX_MARKS_PER_ELEMENT); i++) {
        const ScMark *mark = marks->pdata[i];

        add_option(options, mark->cost, mark->is_naming, "%s", mark->css);
        if (!i)
            add_option(options, mark->cost + 1, mark->is_naming, "%s%s", tag, mark->css);
    }
    if (sc_layout_is_named(layout, node) && classes) {
        g_autofree char *test = sc_css_attribute_test("class", "=", classes);

        add_option(options, EXACT_CLASS_COST, false, "%s%s", tag, test);
    }
    if (sc_tag_in(node, TELLING_TAGS) || strchr(tag, '-'))
        tag_cost = TELLING_TAG_COST;
    add_option(options, tag_cost, false, "%s", tag);
    if (node->parent->child_count > 1) {
        add_option(options, position_cost, false, "%s:nth-child(%u)", tag, node->position);
        if (prompt_of(node))
            add_option(options, position_cost + 1, false, "%s:nth-of-type(%u)", tag,
                       position_in_type(node));
        if (node->position == node->parent->child_count)
            add_option(options, position_cost + (node->is_block ? 1 : -1), false, "%s:last-child",
                       tag);
    }
    if (label) {
        g_autofree char *test = sc_css_text_is(label);

        add_option(options, LABEL_COST, true, "%s + %s", test, tag);
    }
    return options;
}

/* Adds each of the node's `own` options after each compound of an ancestor, `height` above it. */
static void add_anchored(GArray *options, const GArray *own, const ScLayout *layout,
                         const ScNode *anchor, guint height)
{
    g_autoptr(GArray) anchors = compounds_of(layout, anchor);

    for (guint i = 0; i < anchors->len; i++) {
        const Option *upper = &g_array_index(anchors, Option, i);

        for (guint k = 0; k < own->len; k++) {
            const Option *lower = &g_array_index(own, Option, k);
            bool is_bare_tag = !strpbrk(lower->css, ".#[:");
            int cost = upper->cost + (int)height +
                       (is_bare_tag ? MIN(lower->cost, ANCHORED_TAG_COST) : lower->cost);

            add_option(options, cost, lower->is_named, "%s %s", upper->css, lower->css);
            if (height == 1)
                add_option(options, cost + 1, lower->is_named, "%s > %s", upper->css, lower->css);
        }
    }
}

static char *exact_path(const ScNode *top, const ScNode *node)
{
    GString *path = g_string_new("");

    for (const ScNode *at = node; at != top; at = at->parent) {
        g_autofree char *step = sc_css_placed_tag(at);

        g_string_prepend(g_string_prepend(path, step), at->parent == top ? "> " : " > ");
    }
    return g_string_free(path, FALSE);
}

static int compare_costs(const void *one, const void *other)
{
    return ((const Option *)one)->cost - ((const Option *)other)->cost;
}

/* Returns an Option for each selector that may find the node from `top`, the cheapest first. */
static GArray *options_for(const ScLayout *layout, const ScNode *top, const ScNode *node)
{
    GArray *options = options_new();

    if (node == top) {
        add_option(options, TELLING_TAG_COST, true, "%s", "");
        return options;
    }

    g_autoptr(GArray) own = compounds_of(layout, node);
    const ScNode *anchor = node->parent;

    for (guint i = 0; i < own->len; i++) {
        const Option *option = &g_array_index(own, Option, i);

        add_option(options, option->cost, option->is_named, "%s", option->css);
        if (node->parent == top)
            add_option(options, option->cost + 1, option->is_named, "> %s", option->css);
    }
    for (guint height = 1; anchor != top && height <= MAX_ANCHOR_HEIGHT; height++) {
        add_anchored(options, own, layout, anchor, height);
        anchor = anchor->parent;
    }
    if (node->depth - top->depth <= MAX_PATH_STEPS) {
        g_autofree char *path = exact_path(top, node);

        add_option(options, PATH_COST, false, "%s", path);
    }
    g_array_sort(options, compare_costs);
    return options;
}

/* Moves `part` from a row to the sibling that holds the node, and returns those steps, as "+ tr
 * ". */
static char *steps_to_part(const ScNode **part, const ScNode *node)
{
    GString *steps = g_string_new("");

    while (!sc_node_contains(*part, node)) {
        *part = sc_node_next_sibling(*part);
        g_string_append(steps, "+ ");
        sc_selector_append_name(steps, (*part)->name);
        g_string_append_c(steps, ' ');
    }
    return g_string_free(steps, FALSE);
}

/* Whether two nodes stand in the same place in their rows: under the same tags, in the same table
 * column, and with the same kind of element for themselves and their parents. */
static bool stand_alike(const ScLayout *layout, const ScNode *one, const ScNode *one_row,
                        const ScNode *other, const ScNode *other_row)
{
    if (one->depth - one_row->depth != other->depth - other_row->depth)
        return false;
    for (guint height = 0; one->depth > one_row->depth; height++) {
        bool same_kind = sc_facts(layout, one)->kind == sc_facts(layout, other)->kind;

        if (one->name != other->name || (height < 2 && !same_kind) ||
            (sc_node_is(one, "td") && one->position != other->position))
            return false;
        one = one->parent;
        other = other->parent;
    }
    return true;
}

static bool are_twins(const ScNode *one, const ScNode *other)
{
    return sc_node_is(one, other->name) &&
           sc_text_equal(sc_node_attribute(one, "class"), sc_node_attribute(other, "class"));
}

/* Whether `found` only shares a name with the node, and the node's true counterpart comes right
 * after it. That is how a former price stands before the present one. */
static bool stands_before_twin(const ScNode *found, const ScNode *node)
{
    return !are_twins(found, node) && are_twins(sc_node_next_sibling(found), node);
}

/* Whether `found` is another part than the node: its row has more or fewer parts, and the text
 * before it is not the same label. */
static bool has_shifted(const ScNode *found, const ScNode *node)
{
    const ScNode *prompt = prompt_of(node), *other = prompt_of(found);

    if (found->parent->child_count == node->parent->child_count || (!prompt && !other))
        return false;

    g_autofree char *label = prompt ? sc_node_text(prompt) : NULL;
    g_autofree char *other_label = other ? sc_node_text(other) : NULL;

    return !sc_text_equal(label, other_label);
}

/* Returns the option's column. Returns NULL if it does not find the node in the node's own row, or
 * rests on no name and finds another part in some row. */
static ScColumn *try_option(const ScRowSample *sample, guint row, const ScNode *node,
                            const Option *option, const char *steps)
{
    g_autoptr(ScColumn) column = g_new0(ScColumn, 1);

    column->css = g_strstrip(g_strconcat(steps, option->css, NULL));
    column->cost = option->cost;

    g_autoptr(ScSelector) selector = sc_selector_parse(*column->css ? column->css : ":scope", NULL);

    if (!selector || sc_selector_first(selector, sc_sample_row(sample, row)) != node)
        return NULL;
    for (guint i = 0; i < sample->count; i++) {
        const ScNode *found = sc_selector_first(selector, sc_sample_row(sample, i));
        bool is_alike =
            found && found < sc_sample_row_end(sample, i) && !stands_before_twin(found, node) &&
            (option->is_named || stand_alike(sample->layout, node, sc_sample_row(sample, row),
                                             found, sc_sample_row(sample, i)));

        if (found && !option->is_named && has_shifted(found, node))
            return NULL;
        column->nodes[i] = found;
        column->found += is_alike;
        if (!is_alike)
            column->cost += (found ? STRAY_COST : MISSING_COST) / sample->count;
    }
    return g_steal_pointer(&column);
}

static void keep_cheaper(ScColumn **best, ScColumn *column)
{
    if (column && (!*best || column->cost < (*best)->cost)) {
        sc_column_free(*best);
        *best = column;
    } else {
        sc_column_free(column);
    }
}

ScColumn *sc_column_of(const ScRowSample *sample, guint row, const ScNode *node)
{
    const ScNode *part = sc_sample_row(sample, row);
    g_autofree char *steps = steps_to_part(&part, node);
    g_autoptr(GArray) options = options_for(sample->layout, part, node);
    ScColumn *best = NULL;
    guint tries = 0;

    for (guint i = 0; i < options->len && tries < MAX_TRIES; i++) {
        const Option *option = &g_array_index(options, Option, i);

        if (best && option->cost >= best->cost)
            break;

        ScColumn *column = try_option(sample, row, node, option, steps);

        tries += column != NULL;
        keep_cheaper(&best, column);
    }
    return best;
}

ScColumn *sc_column_of_text(const ScRowSample *sample, guint row, const ScNode *outer)
{
    ScColumn *best = NULL;
    guint tried = 0;

    for (const ScNode *node = outer; node; node = sc_text_holder(node)) {
        if (tried++ >= MAX_WRAPPERS && sc_text_holder(node))
            continue;

        ScColumn *column = sc_column_of(sample, row, node);

        /* Emphasis that covers all of this value may cover a word of the next. */
        if (column && node != outer &&
            (sc_tag_in(node, SC_EMPHASIS_TAGS " p") ||
             sc_layout_is_called(sample->layout, node, SC_HIGHLIGHT_WORDS)))
            column->cost += EMPHASIS_COST;
        /* Of equals the inner one, since in other rows a wrapper may hold a badge as well. */
        if (column)
            column->cost -= INNER_PREFERENCE * tried;
        keep_cheaper(&best, column);
    }
    return best;
}

void sc_column_free(ScColumn *column)
{
    if (!column)
        return;
    g_free(column->css);
    g_free(column);
}
