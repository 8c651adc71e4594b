#include "selector/options.h"

#include <string.h>

#include "base/regex.h"
#include "selector/css.h"

#define MAX_MARKS_PER_ELEMENT 3
#define MAX_ANCHOR_HEIGHT 5
#define MAX_PATH_STEPS 24
#define MAX_LABEL_BYTES 32

#define TELLING_TAG_COST 3
#define LINK_TAG_COST 7
#define PLAIN_TAG_COST 10
#define ANCHORED_TAG_COST 2
#define LABEL_COST 4
#define CELL_POSITION_COST 8
#define EXACT_CLASS_COST 13
#define POSITION_COST 14
#define LINK_TEST_COST 18
#define PATH_COST 24

#define TELLING_TAGS SC_HEADING_TAGS " address blockquote cite dd dt figcaption img th time"

static void option_clear(void *option)
{
    g_free(((ScOption *)option)->css);
}

static GArray *options_new(void)
{
    GArray *options = g_array_new(FALSE, FALSE, sizeof(ScOption));

    g_array_set_clear_func(options, option_clear);
    return options;
}

G_GNUC_PRINTF(4, 5)
static void add_option(GArray *options, int cost, bool is_named, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    ScOption option = {g_strdup_vprintf(format, arguments), cost, is_named};

    va_end(arguments);
    g_array_append_val(options, option);
}

static ScOption *last_option(const GArray *options)
{
    return &g_array_index(options, ScOption, options->len - 1);
}

/* Adds an option that ends in `own`, after the steps in `before`. */
static void add_longer(GArray *options, const char *before, const ScOption *own, int cost)
{
    ScOption option = *own;

    option.css = g_strconcat(before, own->css, NULL);
    option.cost = cost;
    g_array_append_val(options, option);
}

static bool may_be_label(const ScNode *node)
{
    return node && node->text_length <= MAX_LABEL_BYTES && !sc_tag_in(node, "a td") &&
           sc_regex_occurs("^\\D+$", sc_node_text_data(node), node->text_length);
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

const ScNode *sc_prompt_of(const ScNode *node)
{
    const ScNode *before = node - 1;
    bool is_text = before->kind == SC_NODE_TEXT && before->parent == node->parent;

    return is_text &&
                   sc_regex_occurs("\\p{L} ?:\\s*$", sc_node_text_data(before), before->text_length)
               ? before
               : NULL;
}

GArray *sc_compounds_of(const ScLayout *layout, const ScNode *node)
{
    GArray *options = options_new();
    const GPtrArray *marks = sc_facts(layout, node)->marks;
    const ScNode *label = sc_label_of(node), *before = sc_node_previous_sibling(node);
    const char *classes = sc_node_attribute(node, "class");
    g_autofree char *tag = sc_css_tag(node);
    g_autofree char *link = sc_css_link_test(node);
    int tag_cost = sc_node_is(node, "a") ? LINK_TAG_COST : PLAIN_TAG_COST;
    int position_cost = sc_tag_in(node, "td th") ? CELL_POSITION_COST : POSITION_COST;

    for (guint i = 0; i < MIN(marks->len, MAX_MARKS_PER_ELEMENT); i++) {
        const ScMark *mark = marks->pdata[i];

        add_option(options, mark->cost, mark->is_naming, "%s", mark->css);
        if (!i)
            add_option(options, mark->cost + 1, mark->is_naming, "%s%s", tag, mark->css);
    }
    if (marks->len && classes) {
        g_autofree char *test = sc_css_attribute_test("class", "=", classes);

        add_option(options, EXACT_CLASS_COST, false, "%s%s", tag, test);
    }
    if (sc_tag_in(node, TELLING_TAGS) || strchr(tag, '-'))
        tag_cost = TELLING_TAG_COST;
    add_option(options, tag_cost, false, "%s", tag);
    if (link)
        add_option(options, LINK_TEST_COST, false, "%s%s", tag, link);
    if (node->parent->child_count > 1) {
        add_option(options, position_cost, false, "%s:nth-child(%u)", tag, node->position);
        add_option(options, position_cost + 1, false, "%s:nth-child(%u):nth-last-child(%u)", tag,
                   node->position, node->parent->child_count - node->position + 1);
        if (node->position < node->parent->child_count)
            add_option(options, position_cost + 2, false, "%s:nth-last-child(%u)", tag,
                       node->parent->child_count - node->position + 1);
        if (sc_prompt_of(node))
            add_option(options, position_cost + 1, false, "%s:nth-of-type(%u)", tag,
                       position_in_type(node));
        if (node->position == node->parent->child_count)
            add_option(options, position_cost + (node->is_block ? 1 : -1), false, "%s:last-child",
                       tag);
    }
    if (label || may_be_label(before)) {
        g_autofree char *test = sc_css_text_is(before);

        add_option(options, label ? LABEL_COST : CELL_POSITION_COST + 1, true, "%s + %s", test,
                   tag);
        last_option(options)->is_labelled = true;
        last_option(options)->needs_witness = !label;
    }
    return options;
}

/* Adds each of the node's `own` options after each compound of an ancestor, `height` above it. */
static void add_anchored(GArray *options, const GArray *own, const ScLayout *layout,
                         const ScNode *anchor, guint height)
{
    g_autoptr(GArray) anchors = sc_compounds_of(layout, anchor);

    for (guint i = 0; i < anchors->len; i++) {
        const ScOption *upper = &g_array_index(anchors, ScOption, i);

        for (guint k = 0; k < own->len; k++) {
            const ScOption *lower = &g_array_index(own, ScOption, k);
            bool is_bare_tag = !strpbrk(lower->css, ".#[:");
            int cost = upper->cost + (int)height +
                       (is_bare_tag ? MIN(lower->cost, ANCHORED_TAG_COST) : lower->cost);

            ScOption both = *lower;
            g_autofree char *above = g_strconcat(upper->css, " ", NULL);
            g_autofree char *parent = g_strconcat(upper->css, " > ", NULL);

            both.needs_witness |= upper->needs_witness;
            both.is_labelled |= upper->is_labelled;
            add_longer(options, above, &both, cost);
            if (height == 1)
                add_longer(options, parent, &both, cost + 1);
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
    return ((const ScOption *)one)->cost - ((const ScOption *)other)->cost;
}

GArray *sc_options_for(const ScLayout *layout, const ScNode *top, const ScNode *node)
{
    GArray *options = options_new();

    if (node == top) {
        add_option(options, TELLING_TAG_COST, true, "%s", "");
        return options;
    }

    g_autoptr(GArray) own = sc_compounds_of(layout, node);
    const ScNode *anchor = node->parent;

    for (guint i = 0; i < own->len; i++) {
        const ScOption *option = &g_array_index(own, ScOption, i);

        add_longer(options, "", option, option->cost);
        if (node->parent == top)
            add_longer(options, "> ", option, option->cost + 1);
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
