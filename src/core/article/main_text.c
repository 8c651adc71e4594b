#include "article/main_text.h"

#define MIN_PARAGRAPH_BYTES 80
#define MIN_PROSE_SHARE 0.7
#define MIN_DENSITY 0.5

static double prose_weight(const ScLayout *layout, const ScNode *text)
{
    const ScNode *block = text->parent;

    if (sc_layout_link_bytes(layout, text, text + 1) ||
        (!sc_tag_in(block, "p pre") && text->text_length < MIN_PARAGRAPH_BYTES))
        return 0;
    return text->text_length * (double)sc_facts(layout, block)->prominence;
}

const ScNode *sc_find_prose(const ScLayout *layout)
{
    const ScNode *body = layout->body, *best = NULL;
    g_autofree double *before = g_new0(double, body->size + 1);

    for (guint32 i = 0; i < body->size; i++)
        before[i + 1] =
            before[i] + (body[i].kind == SC_NODE_TEXT ? prose_weight(layout, &body[i]) : 0);
    for (guint32 i = 0; i < body->size; i++) {
        if (sc_node_is_element(&body[i]) && !sc_node_is(&body[i], "p") &&
            before[i + body[i].size] - before[i] > MIN_PROSE_SHARE * before[body->size])
            best = &body[i];
    }
    double weight = best ? before[sc_node_end(best) - body] - before[best - body] : 0;

    return best && weight >= MIN_DENSITY * best->text_length ? best : NULL;
}
