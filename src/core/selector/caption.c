#include "selector/caption.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "html/grid.h"
#include "html/selector.h"
#include "selector/css.h"

#define MAX_CAPTION_BYTES 48
#define MAX_NEIGHBOURS 64 /* among which a caption's like is sought */

/* A rank stays the same too, and so may a link to a row that both examples found. */
static bool may_be_caption(const ScNode *label)
{
    return label && label->text_length <= MAX_CAPTION_BYTES && !sc_node_closest(label, "a") &&
           !sc_select_first(label, "a[href], select, textarea") &&
           sc_regex_occurs("^\\W*\\p{L}", sc_node_text_data(label), label->text_length);
}

static bool is_pair(const ScNode *parent)
{
    guint worded = 0;

    for (const ScNode *child = parent + 1; child < sc_node_end(parent); child = sc_node_end(child))
        worded += child->text_length > 0;
    return worded == 2;
}

static bool is_like(const ScLayout *layout, const ScNode *other, const ScNode *label)
{
    const ScNode *next = sc_node_next_sibling(label);

    return other != label && sc_facts(layout, other)->kind == sc_facts(layout, label)->kind &&
           may_be_caption(other) &&
           (!next || sc_node_is(sc_node_next_sibling(other), next->name)) &&
           (layout->next == layout || sc_layout_is_fixed(layout, other)) &&
           (other->text_length != label->text_length ||
            memcmp(sc_node_text_data(other), sc_node_text_data(label), label->text_length) != 0);
}

/* Whether another caption stands as this one does: an even number of siblings away, or in the same
 * place of a neighbouring pair. A lone text that stays may be a value that the examples share. */
static bool has_like(const ScLayout *layout, const ScNode *label)
{
    const ScNode *pair = sc_text_wrapper(label->parent, layout->body);

    for (const ScNode *other = sc_node_first_child(label->parent);
         other && other->position < MAX_NEIGHBOURS; other = sc_node_next_sibling(other)) {
        if (other->position % 2 == label->position % 2 && is_like(layout, other, label))
            return true;
    }
    for (const ScNode *other = pair->parent ? sc_node_first_child(pair->parent) : NULL;
         other && other->position < MAX_NEIGHBOURS; other = sc_node_next_sibling(other)) {
        const ScNode *inner = other;

        while (inner && inner->depth < label->parent->depth)
            inner = sc_text_holder(inner);
        inner = inner ? sc_child_at(inner, label->position) : NULL;
        if (inner && is_like(layout, inner, label))
            return true;
    }
    return false;
}

/* The first of a pair is a caption even if another example lacks it, or there is no other. */
static bool is_caption(const ScLayout *layout, const ScNode *label, bool comes_first)
{
    return may_be_caption(label) &&
           (sc_layout_is_fixed(layout, label) || (comes_first && is_pair(label->parent))) &&
           has_like(layout, label);
}

static const ScNode *first_worded(const ScNode *parent)
{
    const ScNode *child = parent + 1;

    while (child < sc_node_end(parent) && !child->text_length)
        child = sc_node_end(child);
    return child < sc_node_end(parent) ? child : NULL;
}

static ScCaption caption_within(const ScLayout *layout, const ScNode *node)
{
    const ScNode *first = first_worded(node);

    if (first && first->kind == SC_NODE_TEXT)
        return sc_facts(layout, first)->has_fixed_prompt
                   ? (ScCaption){SC_CAPTION_PROMPT, node, first, sc_prompt_length(first)}
                   : (ScCaption){0};

    bool has_colon = first && sc_node_text_data(first)[first->text_length - 1] == ':';

    return sc_has_own_text(node) && (has_colon ? may_be_caption(first)
                                               : sc_layout_is_fixed(layout, first) &&
                                                     is_caption(layout, first, true))
               ? (ScCaption){SC_CAPTION_INSIDE, node, first, first->text_length}
               : (ScCaption){0};
}

bool sc_starts_series(const ScNode *node)
{
    const ScNode *second = sc_node_is(node, "td") ? sc_node_next_sibling(node) : NULL;
    const ScNode *third = sc_node_is(second, "td") ? sc_node_next_sibling(second) : NULL;

    return second && third && sc_node_is(third, "td") && second->text_length &&
           third->text_length && sc_have_one_form(node, second) && sc_have_one_form(node, third);
}

static ScCaption caption_beside(const ScLayout *layout, const ScNode *holder)
{
    const ScNode *before = sc_node_previous_sibling(holder), *after = sc_node_next_sibling(holder);

    /* What heads a row or a column of a list is no caption of one value. */
    if (sc_has_heading(holder) || sc_grid_is_header(holder->parent))
        return (ScCaption){0};
    if (sc_label_of(holder))
        return (ScCaption){SC_CAPTION_BEFORE, holder, before, before->text_length};
    /* After a marked caption come only values, whichever of them the examples share. */
    if (sc_has_own_text(holder->parent) || sc_tag_in(holder, "h1 h2") ||
        (sc_node_is(holder, "td") && sc_node_is(sc_node_first_child(holder->parent), "th")))
        return (ScCaption){0};

    bool follows_value = before && before->text_length && is_pair(holder->parent) &&
                         sc_layout_is_fixed(layout, holder) && !sc_layout_is_fixed(layout, before);

    if (!follows_value && is_caption(layout, before, true))
        return (ScCaption){SC_CAPTION_BEFORE, holder, before, before->text_length};
    if (is_pair(holder->parent) && is_caption(layout, after, false))
        return (ScCaption){SC_CAPTION_AFTER, holder, after, after->text_length};
    return (ScCaption){0};
}

ScCaption sc_caption_of(const ScLayout *layout, const ScNode *node)
{
    layout = sc_layout_of(layout, node);
    if (node <= layout->body || !sc_node_contains(layout->body, node))
        return (ScCaption){0};

    ScCaption caption = caption_beside(layout, sc_text_wrapper(node, layout->body));

    return caption.place ? caption : caption_within(layout, node);
}

bool sc_caption_is_fixed(const ScLayout *layout, ScCaption caption)
{
    return caption.place == SC_CAPTION_PROMPT || sc_layout_is_fixed(layout, caption.label);
}

char *sc_caption_text(ScCaption caption)
{
    return g_strndup(sc_node_text_data(caption.label), caption.length);
}

char *sc_caption_left_out(ScCaption caption)
{
    GString *part = g_string_new("");

    if (caption.place == SC_CAPTION_INSIDE) {
        g_autofree char *tag = sc_css_tag(caption.label);

        g_string_printf(part, "::without(> %s:first-of-type)", tag);
    } else if (caption.place == SC_CAPTION_PROMPT) {
        g_string_assign(part, "::match(\"[:：] ?(.+)\")");
    }
    return g_string_free(part, FALSE);
}
