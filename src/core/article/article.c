/* Chooses the element that holds a page's main text: its <main>, else its one large <article>, else
 * the paragraphs that are most of the page, else the body. Margins inside that are left out. */
#include "article/article.h"

#include "article/main_text.h"
#include "article/text_writer.h"
#include "html/selector.h"

#define MIN_ARTICLE_SHARE 0.6
#define MIN_STORY_BYTES 1000
#define MAX_FORM_BYTES 600
#define MAX_MENU_PROMINENCE 0.11
#define MAX_SIDEBAR_PROMINENCE 0.3
#define MIN_SIDEBAR_LINK_SHARE 0.4

static const char margin_tags[] = "aside button datalist dialog footer iframe nav select svg";
static const char margin_roles[] = "banner complementary contentinfo dialog navigation search";
static const char active_parts[] =
    "script:not([type*=json]), meta[http-equiv=refresh], iframe, frame, [onload]";

typedef struct {
    const ScLayout *layout;
    const ScNode *top;
    const ScNode *heading; /* the first <h1> in it, or NULL */
} Selection;

/* Returns the element around the page's paragraphs and their heading, if those are most of the
 * page, and otherwise the body. */
static const ScNode *find_story(const ScLayout *layout)
{
    const ScNode *body = layout->body, *prose = sc_find_prose(layout);

    if (!prose || prose->text_length < MIN_STORY_BYTES ||
        sc_layout_weight(layout, prose, sc_node_end(prose)) <
            MIN_ARTICLE_SHARE * sc_layout_weight(layout, body, sc_node_end(body)))
        return body;
    for (const ScNode *node = sc_node_end(prose) - 1; node > body; node--) {
        if (sc_node_is(node, "h1"))
            return sc_common_ancestor(prose, node);
    }
    return prose;
}

/* An <article> is the page's own only if it outweighs the others, since several alike are a
 * list. */
static const ScNode *find_top(const ScLayout *layout)
{
    const ScNode *main = sc_select_first(layout->root, ":is(main, [role=main]):not(:empty)");
    g_autoptr(GPtrArray) articles = sc_select_all(layout->root, "article:not(article article)");
    const ScNode *largest = NULL;
    double total = 0;

    if (main && main->text_length)
        return main;
    for (guint i = 0; i < articles->len; i++) {
        const ScNode *article = sc_node_at(articles, i);

        total += article->text_length;
        if (!largest || article->text_length > largest->text_length)
            largest = article;
    }

    guint unlinked = layout->body->text_length -
                     sc_layout_link_bytes(layout, layout->body, sc_node_end(layout->body));

    return largest && largest->text_length > MIN_ARTICLE_SHARE * MAX(total, unlinked / 2.0)
               ? largest
               : find_story(layout);
}

static guint unlinked_bytes(const ScLayout *layout, const ScNode *node)
{
    return node->text_length - sc_layout_link_bytes(layout, node, sc_node_end(node));
}

/* A wrapper may be named after the sidebar that it lays out beside the content. The content shows
 * itself by the page's first heading, or by being most of what is not links. */
static bool wraps_content(const Selection *selection, const ScNode *node)
{
    const ScNode *top = selection->top;

    return top != selection->layout->body &&
           ((selection->heading && sc_node_contains(node, selection->heading) &&
             sc_node_find(node, "p")) ||
            unlinked_bytes(selection->layout, node) >
                MIN_ARTICLE_SHARE * unlinked_bytes(selection->layout, top));
}

/* Whether an element is a menu, a sidebar, a small form or the like. */
static bool is_margin(const ScNode *node, const void *data)
{
    const Selection *selection = data;
    const ScLayout *layout = selection->layout;
    const char *role = sc_node_attribute(node, "role");

    if (sc_tag_in(node, margin_tags) || (role && sc_vocabulary_has(margin_roles, role)))
        return true;
    /* Some sites wrap the whole page in a form. */
    if (sc_node_is(node, "form") && node->text_length <= MAX_FORM_BYTES &&
        2 * node->text_length < selection->top->text_length)
        return true;
    /* Inside the content, a header holds its title and byline. */
    if (sc_node_is(node, "header"))
        return selection->top == layout->body && !sc_node_is(node->parent, "article");

    double prominence =
        sc_facts(layout, node)->prominence / sc_facts(layout, node->parent)->prominence;
    guint link_bytes = sc_layout_link_bytes(layout, node, sc_node_end(node));

    return node->is_block && prominence < MAX_SIDEBAR_PROMINENCE &&
           !wraps_content(selection, node) &&
           (link_bytes > MIN_SIDEBAR_LINK_SHARE * node->text_length ||
            (prominence < MAX_MENU_PROMINENCE && selection->top == layout->body));
}

ScArticle *sc_article_read(const ScDocument *document, bool as_markdown)
{
    g_autoptr(ScLayout) layout = sc_layout_new(document);
    const ScNode *top = find_top(layout);
    Selection selection = {layout, top, sc_node_find(top, "h1")};
    ScTextStyle style = {as_markdown, is_margin, &selection};
    ScArticle *article = g_new(ScArticle, 1);

    article->text = sc_write_text(selection.top, &style, &article->characters);
    article->runs_scripts = sc_select_first(sc_document_source(document), active_parts);
    article->title = sc_document_title(document);

    const ScNode *heading = *article->title ? NULL : sc_node_find(layout->root, "h1");

    if (heading) {
        g_free(article->title);
        article->title = sc_node_text(heading);
    }
    return article;
}

void sc_article_free(ScArticle *article)
{
    if (!article)
        return;
    g_free(article->title);
    g_free(article->text);
    g_free(article);
}
