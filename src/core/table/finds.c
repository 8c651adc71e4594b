/* One text is chosen as the title and one link as the row's address; these come first. Any other
 * find is worth more the more rows have it and the more its values differ. */
#include "table/finds.h"

#include <string.h>

#include "base/text.h"
#include "selector/caption.h"
#include "selector/field_name.h"
#include "selector/sort.h"

#define MIN_FOUND_SHARE 0.25
#define MIN_TITLE_BYTES 6
#define MIN_TITLE_VARIETY 0.5 /* a link that many rows share is their category's */
#define FULL_TITLE_BYTES 30
#define SENTENCE_BYTES 45
#define CALLED_TITLE_FACTOR 4
#define LINKED_FACTOR 2
#define FINDS_TO_HALVE_TITLE_FIT 8.0 /* titles come early in a row */
#define TITLE_WORTH 3
#define MAIN_LINK_WORTH 2

/* Fields of these names stay useful even when every row of one page has the same value. */
static const char steady_names[] =
    "author brand category company date location name price rating status title version";

/* Returns the name from the caption that the value has in every row, or NULL. */
static char *name_from_caption(const ScRowSample *sample, const ScFind *find)
{
    g_autofree char *shared = NULL;

    for (guint i = 0; find->column->found > 1 && i < sample->count; i++) {
        const ScNode *node = find->column->nodes[i];
        ScCaption caption = node ? sc_caption_of(sample->layout, node) : (ScCaption){0};
        g_autofree char *text =
            caption.place == SC_CAPTION_BEFORE ? sc_caption_text(caption) : NULL;

        if (node && (!text || (shared && !g_str_equal(shared, text))))
            return NULL;
        shared = shared ? shared : g_steal_pointer(&text);
    }
    return shared ? sc_name_from_text(shared, strlen(shared)) : NULL;
}

/* Takes the first name that is specific: from the markup, from the values, then from any class. */
static char *name_of_text(const ScRowSample *sample, const ScFind *find)
{
    const ScNode *node = find->node;

    while (sc_text_holder(node))
        node = sc_text_holder(node);

    char *caption =
        sc_node_closest(node, "td") > find->row ? NULL : name_from_caption(sample, find);
    g_autofree char *by_markup =
        caption ? caption : sc_name_from_markup(sample->layout, node, find->row);
    g_autofree char *by_values = sc_name_from_values(find->column->nodes, sample->count);

    if (by_markup && !g_str_equal(by_markup, "text"))
        return g_steal_pointer(&by_markup);
    if (by_values && !g_str_equal(by_values, "number"))
        return g_steal_pointer(&by_values);
    if (by_markup || find->bytes > SENTENCE_BYTES)
        return g_steal_pointer(&by_markup);

    char *by_class = sc_name_from_any_class(sample->layout, node, find->row);

    return by_class ? by_class : g_steal_pointer(&by_values);
}

static char *name_of_box(const ScRowSample *sample, const ScFind *find)
{
    const ScNode *cell = sc_node_closest(find->node, "td");

    return sc_name_from_markup(sample->layout, cell > find->row ? cell : find->node, find->row);
}

static bool is_linked(const ScFind *text, const ScFind *link)
{
    return link->kind == SC_FIND_LINK && text->row == link->row &&
           (sc_node_contains(link->node, text->node) || sc_node_contains(text->node, link->node));
}

static bool has_link(const GPtrArray *finds, const ScFind *text)
{
    for (guint i = 0; i < finds->len; i++) {
        if (is_linked(text, finds->pdata[i]))
            return true;
    }
    return false;
}

/* Returns how well a text would do as the title, or 0 if it is neither called so nor a link. */
static double title_fit(const GPtrArray *finds, const ScFind *find)
{
    bool is_called_so = find->name && sc_vocabulary_has("name title", find->name);
    bool is_called_otherwise = find->name && sc_vocabulary_has(steady_names, find->name);
    bool is_link = has_link(finds, find);
    bool looks_so = is_link && find->bytes >= MIN_TITLE_BYTES && find->variety >= MIN_TITLE_VARIETY;

    if (!is_called_so && (!looks_so || is_called_otherwise))
        return 0;
    return find->variety * (is_called_so ? CALLED_TITLE_FACTOR : 1) *
           (is_link ? LINKED_FACTOR : 1) * MIN(find->bytes, FULL_TITLE_BYTES);
}

/* Returns the text of the rows' main link or heading, or NULL. */
static ScFind *choose_title(const GPtrArray *finds)
{
    ScFind *best = NULL;
    double best_fit = 0;

    for (guint i = 0; i < finds->len; i++) {
        ScFind *find = finds->pdata[i];
        double fit = find->kind == SC_FIND_TEXT
                         ? title_fit(finds, find) / (1 + i / FINDS_TO_HALVE_TITLE_FIT)
                         : 0;

        if (fit > best_fit) {
            best_fit = fit;
            best = find;
        }
    }
    return best;
}

/* Returns the link that differs most from row to row, favouring the title's; or NULL. */
static ScFind *choose_main_link(const GPtrArray *finds, const ScFind *title)
{
    ScFind *best = NULL;
    double best_fit = 0;

    for (guint i = 0; i < finds->len; i++) {
        ScFind *find = finds->pdata[i];
        double fit = find->kind == SC_FIND_LINK
                         ? find->variety * (title && is_linked(title, find) ? LINKED_FACTOR : 1)
                         : 0;

        if (fit > best_fit) {
            best_fit = fit;
            best = find;
        }
    }
    return best;
}

static bool leads_alike(const ScFind *link, const ScFind *other)
{
    for (guint i = 0; i < SC_MAX_SAMPLE_ROWS; i++) {
        if (link->column->nodes[i] &&
            !sc_text_equal(sc_node_attribute(link->column->nodes[i], "href"),
                           sc_node_attribute(other->column->nodes[i], "href")))
            return false;
    }
    return true;
}

/* Names a link after its text, as author_url. Returns NULL if it has no useful text. */
static char *name_of_link(const GPtrArray *finds, const ScFind *link)
{
    for (guint i = 0; i < finds->len; i++) {
        const ScFind *text = finds->pdata[i];

        if (text->kind == SC_FIND_TEXT && text->worth > 0 && is_linked(text, link) &&
            !g_str_equal(text->name, "date"))
            return g_strconcat(text->name, "_url", NULL);
    }
    return NULL;
}

static bool is_cell(const ScFind *find)
{
    return !find->attribute && sc_has_heading(sc_text_wrapper(find->node, find->row));
}

static double worth_of(const ScRowSample *sample, const ScFind *find)
{
    static const double by_kind[] = {
        [SC_FIND_TEXT] = 1,    [SC_FIND_LIST] = 0.9,   [SC_FIND_LINK] = 0.3,
        [SC_FIND_IMAGE] = 0.8, [SC_FIND_MOMENT] = 1.1, [SC_FIND_BOX] = 1,
    };
    guint count = sample->count;
    double found = (double)find->column->found / count;
    bool is_steady = is_cell(find) || find->kind == SC_FIND_MOMENT ||
                     (!find->attribute && sc_vocabulary_has(steady_names, find->name));
    bool is_constant = find->column->found > 1 && find->variety <= 1.0 / count;

    if (!is_steady && (is_constant || found < MIN_FOUND_SHARE))
        return 0;
    return by_kind[find->kind] * found * (is_steady ? 1 : (1 + find->variety) / 2);
}

static void name_by_own_evidence(const ScRowSample *sample, ScFind *find)
{
    if (find->kind == SC_FIND_BOX)
        find->name = name_of_box(sample, find);
    else if (!find->attribute)
        find->name = name_of_text(sample, find);
    else if (find->kind == SC_FIND_MOMENT)
        find->name = sc_name_from_markup(sample->layout, find->node, find->row);
}

static void judge_value(const ScRowSample *sample, ScFind *find, bool is_title)
{
    static const char *const plain_names[] = {
        [SC_FIND_TEXT] = "text",   [SC_FIND_LIST] = "tag",  [SC_FIND_IMAGE] = "image",
        [SC_FIND_MOMENT] = "date", [SC_FIND_BOX] = "value",
    };

    if (is_title && !is_cell(find) && !sc_text_equal(find->name, "name"))
        g_clear_pointer(&find->name, g_free);
    if (!find->name)
        find->name = g_strdup(is_title ? "title" : plain_names[find->kind]);
    find->worth = is_title ? TITLE_WORTH : worth_of(sample, find);
}

static void judge_link(const ScRowSample *sample, const GPtrArray *finds, ScFind *link,
                       const ScFind *main_link)
{
    if (link == main_link)
        link->name = g_strdup("url");
    else if (main_link && !leads_alike(link, main_link))
        link->name = name_of_link(finds, link);
    link->worth = link->name ? worth_of(sample, link) : 0;
    if (link == main_link && link->worth > 0)
        link->worth = MAIN_LINK_WORTH;
}

void sc_finds_judge(GPtrArray *finds, const ScRowSample *sample)
{
    for (guint i = 0; i < finds->len; i++)
        name_by_own_evidence(sample, finds->pdata[i]);

    const ScFind *title = choose_title(finds);
    const ScFind *main_link = choose_main_link(finds, title);

    for (guint i = 0; i < finds->len; i++) {
        if (((const ScFind *)finds->pdata[i])->kind != SC_FIND_LINK)
            judge_value(sample, finds->pdata[i], finds->pdata[i] == title);
    }
    for (guint i = 0; i < finds->len; i++) {
        if (((const ScFind *)finds->pdata[i])->kind == SC_FIND_LINK)
            judge_link(sample, finds, finds->pdata[i], main_link);
    }
    sc_sort_pointers_by_score(finds, offsetof(ScFind, worth));
}
