#include "selector/clues.h"

#include <string.h>

#include "base/regex.h"
#include "selector/css.h"

#define MAX_MARKS_PER_ELEMENT 5
#define MAX_ANCESTORS 24
#define MAX_PATH_HEIGHT 4
#define MAX_ABSOLUTE_HEIGHT 50
#define MAX_INNER_ELEMENTS 12
#define MAX_HEADING_BYTES 48
#define MAX_PAIRED_BYTES 120

/* What clues cost. For scale, a meaningful class costs 2 and a generated one 16 (see marks.c). */
#define CONTEXT_COST 1
#define HEIGHTS_PER_COST 3
#define PATH_STEP_COST 2
#define MAIN_COST 2
#define LANDMARK_COST 5
#define CONTAINER_COST 11
#define PARENT_TAG_COST 3
#define LABEL_COST 5
#define HEADING_COST 15
#define NEGATION_COST 5
#define ADVERT_COST 1
#define HAS_COST 7
#define INNER_TAG_COST 3
#define POSITION_COST 17
#define ABSOLUTE_COST 50

#define LANDMARK_TAGS "article aside footer h1 h2 h3 h4 header main nav"
#define CONTAINER_TAGS "dl form ol table tbody ul"

typedef enum {
    TEST_SELF,
    TEST_PARENT,
    TEST_PREVIOUS,
    TEST_ANY_ANCESTOR,
    TEST_INSIDE,
    TEST_NOT_INSIDE,
} Move;

/* One compound of a clue. Testing these in turn is local; a whole selector would search the
 * page. */
typedef struct {
    Move move;
    ScSelector *selector;
} Step;

static void step_clear(void *step)
{
    sc_selector_free(((Step *)step)->selector);
}

static void clue_free(void *pointer)
{
    ScClue *clue = pointer;

    g_free(clue->css);
    g_array_unref(clue->steps);
    g_free(clue);
}

static ScClue *add_clue(GPtrArray *clues, ScClueKind kind, int cost, bool is_telling)
{
    ScClue *clue = g_new0(ScClue, 1);

    *clue = (ScClue){.kind = kind, .css = g_strdup(""), .cost = cost, .is_telling = is_telling};
    clue->steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_array_set_clear_func(clue->steps, step_clear);
    g_ptr_array_add(clues, clue);
    return clue;
}

/* Steps lead away from the element, so each is written in front of those before it. */
static void add_step(ScClue *clue, Move move, const char *css)
{
    static const char *const around[][2] = {
        [TEST_SELF] = {"", ""},         [TEST_PARENT] = {"", " > "},
        [TEST_PREVIOUS] = {"", " + "},  [TEST_ANY_ANCESTOR] = {"", " "},
        [TEST_INSIDE] = {":has(", ")"}, [TEST_NOT_INSIDE] = {":not(:has(", "))"},
    };
    Step step = {move, sc_selector_parse(css, NULL)};
    g_autofree char *later = clue->css;

    g_array_append_val(clue->steps, step);
    clue->css = g_strconcat(around[move][0], css, around[move][1], later, NULL);
    clue->height += move == TEST_PARENT;
}

/* Moves `node` as the step says, and returns whether the step's test passes there. */
static bool take_step(const Step *step, const ScNode **node)
{
    switch (step->move) {
    case TEST_INSIDE:
    case TEST_NOT_INSIDE:
        return !sc_selector_first(step->selector, *node) == (step->move == TEST_NOT_INSIDE);
    case TEST_ANY_ANCESTOR:
        for (int i = 0; i < MAX_ABSOLUTE_HEIGHT && (*node = (*node)->parent); i++) {
            if (sc_selector_matches(step->selector, *node))
                return true;
        }
        return false;
    case TEST_PARENT:
        *node = (*node)->parent;
        break;
    case TEST_PREVIOUS:
        *node = sc_node_previous_sibling(*node);
        break;
    case TEST_SELF:
        break;
    }
    return *node && sc_selector_matches(step->selector, *node);
}

bool sc_clue_holds(const ScClue *clue, const ScNode *node)
{
    for (guint i = 0; i < clue->steps->len; i++) {
        const Step *step = &g_array_index(clue->steps, Step, i);

        if (!step->selector || !take_step(step, &node))
            return false;
    }
    return true;
}

void sc_clues_add_own(GPtrArray *clues, const char *css, int cost)
{
    add_step(add_clue(clues, SC_CLUE_OWN, cost, true), TEST_SELF, css);
}

static const ScMark *mark_at(const ScLayout *layout, const ScNode *node, guint index)
{
    const GPtrArray *marks = sc_facts(layout, node)->marks;

    return index < MIN(marks->len, MAX_MARKS_PER_ELEMENT) ? marks->pdata[index] : NULL;
}

/* Adds and returns a clue that names the tags from the node's parent up to just below `top`. */
static ScClue *add_path(GPtrArray *clues, const ScNode *node, const ScNode *top, int cost,
                        bool with_positions)
{
    ScClue *clue = add_clue(clues, SC_CLUE_PATH, cost, true);

    for (const ScNode *at = node->parent; at->depth > top->depth; at = at->parent) {
        bool is_placed = with_positions && at->parent->child_count > 1;
        g_autofree char *css = is_placed ? sc_css_placed_tag(at) : sc_css_tag(at);

        add_step(clue, TEST_PARENT, css);
        clue->cost += PATH_STEP_COST + is_placed;
    }
    return clue;
}

/* Adds the clues that the node is inside `ancestor`, which `css` finds: at any depth, and, if it is
 * near, by the exact path. */
static void add_anchor(GPtrArray *clues, const ScNode *node, const ScNode *ancestor,
                       const char *css, int cost)
{
    guint height = node->depth - ancestor->depth;
    ScClue *clue = add_clue(clues, SC_CLUE_ANCESTOR,
                            cost + CONTEXT_COST + (int)height / HEIGHTS_PER_COST, true);

    add_step(clue, TEST_ANY_ANCESTOR, css);
    clue->height = height;
    if (height <= MAX_PATH_HEIGHT)
        add_step(add_path(clues, node, ancestor, cost + CONTEXT_COST + 1, false), TEST_PARENT, css);
}

/* Adds a clue for the text of a label or heading just before `owner`, which is the node or one of
 * its ancestors. */
static void add_caption(GPtrArray *clues, const ScNode *node, const ScNode *owner)
{
    const ScNode *caption = sc_node_previous_sibling(owner);

    if (!caption || caption->text_length > MAX_HEADING_BYTES)
        return;

    bool is_label = sc_label_of(owner);
    bool is_heading = sc_tag_in(caption, SC_HEADING_TAGS) && !sc_node_is(caption, "h1");
    bool is_pair = owner->parent->child_count == 2 && caption->text_length &&
                   owner->text_length <= MAX_PAIRED_BYTES;

    /* A neighbour in a sentence, or with a number in it, is one of this page's values. */
    bool is_value = sc_has_own_text(owner->parent) ||
                    sc_regex_occurs("\\d", sc_node_text_data(caption), caption->text_length);

    if (!is_label && !is_heading && (!is_pair || is_value))
        return;

    g_autofree char *tag = sc_css_tag(caption);
    g_autofree char *test = sc_css_text_is(caption);
    g_autofree char *css = g_strconcat(tag, test, NULL);
    /* A heading or a neighbour may be this page's own, where a label is the template's. */
    ScClue *clue =
        add_path(clues, node, owner->parent, is_label ? LABEL_COST : HEADING_COST, false);

    add_step(clue, TEST_PREVIOUS, css);
    clue->fits_only_one = !is_label;
}

void sc_clues_add_caption(GPtrArray *clues, ScCaption caption)
{
    bool is_before = caption.place == SC_CAPTION_BEFORE;
    ScClue *clue = add_clue(clues, is_before ? SC_CLUE_PATH : SC_CLUE_OWN, LABEL_COST, true);
    g_autofree char *tag = sc_css_tag(caption.label);
    g_autofree char *test =
        caption.place == SC_CAPTION_PROMPT
            ? sc_css_text_test(":contains", sc_node_text_data(caption.label), caption.length)
            : sc_css_text_is(caption.label);
    g_autofree char *css =
        caption.place == SC_CAPTION_PROMPT ? g_strdup(test)
        : is_before                        ? g_strconcat(tag, test, NULL)
                                           : g_strdup_printf(":has(%c %s%s)",
                                      caption.place == SC_CAPTION_AFTER ? '+' : '>', tag, test);

    clue->is_caption = true;
    add_step(clue, is_before ? TEST_PREVIOUS : TEST_SELF, css);
}

/* Adds clues from the node's ancestors and their captions. */
static void add_context(GPtrArray *clues, const ScLayout *layout, const ScNode *node)
{
    const ScNode *ancestor = node->parent;
    const ScMark *mark;

    add_caption(clues, node, node);
    for (guint height = 1; height <= MAX_ANCESTORS && ancestor >= layout->body && ancestor->parent;
         height++, ancestor = ancestor->parent) {
        g_autofree char *tag = sc_css_tag(ancestor);

        /* The classes of <body> tell of the visit, not of the place. */
        for (guint i = 0; ancestor != layout->body && (mark = mark_at(layout, ancestor, i)); i++)
            add_anchor(clues, node, ancestor, mark->css, mark->cost);
        if (sc_tag_in(ancestor, LANDMARK_TAGS) || strchr(ancestor->name, '-'))
            add_anchor(clues, node, ancestor, tag,
                       sc_node_is(ancestor, "main") ? MAIN_COST : LANDMARK_COST);
        else if (sc_tag_in(ancestor, CONTAINER_TAGS))
            add_anchor(clues, node, ancestor, tag, CONTAINER_COST);
        if (height < MAX_PATH_HEIGHT) {
            add_caption(clues, node, ancestor);
            add_path(clues, node, ancestor->parent, PARENT_TAG_COST, false)->is_telling = false;
        }
    }
}

/* Adds a :has() or :not(:has()) clue for each of the first elements inside the node. */
static void add_contents(GPtrArray *clues, const ScLayout *layout, const ScNode *node, Move move)
{
    int cost = HAS_COST + (move == TEST_NOT_INSIDE ? NEGATION_COST : 0);
    guint count = 0;

    for (const ScNode *inner = node + 1; inner < sc_node_end(node); inner++) {
        if (!sc_node_is_element(inner))
            continue;
        if (++count > MAX_INNER_ELEMENTS)
            break;

        const ScMark *mark = mark_at(layout, inner, 0);
        g_autofree char *tag = sc_css_tag(inner);
        g_autofree char *child = g_strconcat("> ", tag, NULL);

        if (mark && mark->is_constant)
            add_step(add_clue(clues, SC_CLUE_OWN, cost + mark->cost,
                              move == TEST_INSIDE && mark->is_naming),
                     move, mark->css);
        add_step(add_clue(clues, SC_CLUE_OWN, cost + INNER_TAG_COST, false), move,
                 inner->parent == node ? child : tag);
    }
}

GPtrArray *sc_clues_for(const ScLayout *layout, const ScNode *node)
{
    static const struct {
        const char *css;
        int cost;
    } general[] = {
        {":not(:has(> [colspan]))", NEGATION_COST + 1},
        {":not(:empty)", NEGATION_COST},
        {":has(td)", NEGATION_COST},
        {":not([class])", 2 * NEGATION_COST},
        {":not(:first-child)", POSITION_COST},
        {":not(:last-child)", POSITION_COST + 1},
        {":nth-child(odd)", POSITION_COST + 2},
        {":nth-child(even)", POSITION_COST + 2},
    };
    GPtrArray *clues = g_ptr_array_new_with_free_func(clue_free);
    const GPtrArray *marks = sc_facts(layout, node)->marks;

    for (guint i = 0; i < marks->len; i++) {
        const ScMark *mark = marks->pdata[i];

        ScClue *clue = add_clue(clues, SC_CLUE_OWN, mark->cost, mark->is_naming || !mark->words);

        clue->is_own_mark =
            mark->is_naming || (mark->is_constant && mark->cost < POSITION_COST - PARENT_TAG_COST &&
                                sc_tag_in(node, "a div p span"));
        add_step(clue, TEST_SELF, mark->css);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(general); i++)
        add_step(add_clue(clues, SC_CLUE_OWN, general[i].cost, false), TEST_SELF, general[i].css);
    add_contents(clues, layout, node, TEST_INSIDE);
    add_context(clues, layout, node);
    return clues;
}

void sc_clues_add_body_path(GPtrArray *clues, const ScLayout *layout, const ScNode *node)
{
    const ScNode *body = layout->body;

    if (node != body && sc_node_contains(body, node) &&
        node->depth - body->depth <= MAX_ABSOLUTE_HEIGHT + 1)
        add_step(add_path(clues, node, body, ABSOLUTE_COST / 2, false), TEST_PARENT, "body");
}

void sc_clues_add_positions(GPtrArray *clues, const ScLayout *layout, const ScNode *node)
{
    g_autofree char *own = g_strdup_printf(":nth-child(%u)", node->position);
    const ScNode *ancestor = node->parent;

    add_step(add_clue(clues, SC_CLUE_OWN, POSITION_COST, false), TEST_SELF, own);
    for (guint height = 1; height <= MAX_ABSOLUTE_HEIGHT && ancestor > layout->body;
         height++, ancestor = ancestor->parent) {
        const ScMark *mark = mark_at(layout, ancestor, 0);
        g_autofree char *tag = sc_css_tag(ancestor);
        g_autofree char *css =
            g_strdup_printf("%s:nth-child(%u)", mark ? mark->css : tag, ancestor->position);

        if (height <= MAX_ANCESTORS / 2)
            add_anchor(clues, node, ancestor, css, POSITION_COST + (mark ? 0 : PARENT_TAG_COST));
        if (mark && height > 1 && height <= MAX_ANCESTORS / 2)
            add_step(add_path(clues, node, ancestor, POSITION_COST + mark->cost, true), TEST_PARENT,
                     mark->css);
    }
    sc_clues_add_body_path(clues, layout, node);
    if (ancestor == layout->body)
        add_step(add_path(clues, node, ancestor, ABSOLUTE_COST, true), TEST_PARENT, "body");
}

/* A table's heading or total is told by its first words, since another page may have no total, and
 * `:not(:last-child)` would then lose a real row. */
static void add_against_label(GPtrArray *clues, const ScNode *wrong)
{
    const ScNode *label = sc_node_is(wrong, "tr") ? sc_node_first_child(wrong) : NULL;

    while (label && !label->text_length)
        label = sc_node_next_sibling(label);
    if (!label || label->text_length > MAX_HEADING_BYTES)
        return;

    g_autofree char *text = sc_css_text_is(label);
    g_autofree char *css = g_strdup_printf("> :nth-child(%u)%s", label->position, text);

    add_step(add_clue(clues, SC_CLUE_OWN, POSITION_COST - 1, false), TEST_NOT_INSIDE, css);
}

/* A fixed advert is replaced some day, and the label that it starts with stays. */
static void add_against_first_text(GPtrArray *clues, const ScNode *fixed)
{
    const ScNode *label = fixed;

    while (label < sc_node_end(fixed) && !(label->kind == SC_NODE_TEXT && label->text_length))
        label++;
    if (label == sc_node_end(fixed) || label->parent == fixed ||
        label->parent->text_length > MAX_HEADING_BYTES ||
        label->parent->text_length == fixed->text_length)
        return;

    g_autofree char *test = sc_css_text_is(label->parent);

    add_step(add_clue(clues, SC_CLUE_OWN, NEGATION_COST + HAS_COST, false), TEST_NOT_INSIDE, test);
}

void sc_clues_add_against_text(GPtrArray *clues, const ScNode *fixed)
{
    add_against_first_text(clues, fixed);

    g_autofree char *start =
        g_strndup(sc_node_text_data(fixed), MIN(fixed->text_length, MAX_PAIRED_BYTES));
    const char *end;

    g_utf8_validate(start, -1, &end);

    g_autofree char *test = fixed->text_length > MAX_PAIRED_BYTES
                                ? sc_css_text_test(":contains", start, (size_t)(end - start))
                                : sc_css_text_is(fixed);
    g_autofree char *css = g_strdup_printf(":not(%s)", test);

    add_step(add_clue(clues, SC_CLUE_OWN, NEGATION_COST + HAS_COST + 1, false), TEST_SELF, css);
}

void sc_clues_add_against(GPtrArray *clues, const ScLayout *layout, const ScNode *wrong)
{
    const ScMark *mark;

    /* An advert stands anywhere on the next page, so what declares it has to beat its position. */
    for (guint i = 0; (mark = mark_at(layout, wrong, i)); i++) {
        g_autofree char *css = g_strdup_printf(":not(%s)", mark->css);
        int cost = mark->is_advert ? ADVERT_COST : NEGATION_COST + mark->cost;

        add_step(add_clue(clues, SC_CLUE_OWN, cost, false), TEST_SELF, css);
    }
    add_against_label(clues, wrong);
    add_contents(clues, layout, wrong, TEST_NOT_INSIDE);
}
