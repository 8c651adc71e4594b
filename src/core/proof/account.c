#include "proof/account.h"

#include <string.h>

#include "base/text.h"
#include "html/grid.h"
#include "table/rank.h"
#include "table/stretch.h"

/* How alike a sibling must be built inside to be a row, by what its classes say of it. */
#define SAME_KIND_LIKENESS 0.4
#define RELATED_LIKENESS 0.6
#define UNRELATED_LIKENESS 0.85

#define MAX_HALVES_LIKENESS 0.65
#define MIN_VARIANT_LEAD 0.35 /* in likeness of text, to one row over any other */
#define MIN_FILLED_COLUMNS 3
#define MAX_WAY_UP_POSITION 3 /* after the headings and a rule */
#define MAX_TABLES_COMPARED 8
#define MIN_SUMMED_ROWS 3
#define MAX_SUMMED_COLUMNS 32
#define MAX_VARIANT_BYTES 200
#define VARIANTS_COMPARED 5
#define MAX_VARIANT_POSITION 40

/* Whether all of the node's text stands in one element with such a tag. */
static bool is_only(const ScNode *node, const char *tags)
{
    while (node && !sc_tag_in(node, tags))
        node = sc_text_holder(node);
    return node != NULL;
}

static bool is_all_bold(const ScNode *row)
{
    for (const ScNode *cell = sc_node_first_child(row); cell; cell = sc_node_next_sibling(cell)) {
        if (cell->text_length && !is_only(cell, "b strong th"))
            return false;
    }
    return true;
}

static guint count_own_cells(const ScNode *row)
{
    guint count = 0;

    for (guint i = 0; i < sc_grid_width(row); i++)
        count += sc_grid_cell(row, i) && (!i || sc_grid_cell(row, i) != sc_grid_cell(row, i - 1));
    return count;
}

/* Whether a table's row has one bare text, such as a day, and the next one a link. The text may
 * then stand over several. */
static bool stands_over(const ScNode *row, const ScNode *next)
{
    return sc_node_is(row, "tr") && !sc_node_find(row, "a") && sc_node_find(next, "a") &&
           sc_count_worded_texts(row, sc_node_end(row)) == 1;
}

static bool is_heading(const ScNode *node, const ScNode *typical)
{
    if (sc_node_has_word(sc_node_first_child(node), "role", "columnheader") ||
        sc_node_has_word(node, "role", "heading") || sc_node_has_word(node, "role", "separator"))
        return true;
    if (sc_grid_is_header(node) || (count_own_cells(node) == 1 && count_own_cells(typical) > 1))
        return true;

    if (stands_over(node, typical) && sc_count_worded_texts(typical, sc_node_end(typical)) > 1 &&
        !sc_text_equal(sc_node_attribute(node, "class"), sc_node_attribute(typical, "class")))
        return true;

    /* An unread message is bold too, but it has a link, and its like may stand anywhere. */
    if (sc_node_is(node, "tr"))
        return node->position == 1 && is_all_bold(node) && !is_all_bold(typical) &&
               !sc_node_find(node, "a");
    return is_only(node, SC_HEADING_TAGS) && !is_only(typical, SC_HEADING_TAGS) &&
           !sc_node_find(node, "a");
}

/* Returns the cell's digits as one number, so that no decimal mark has to be known. */
static double digits_of(const ScNode *cell)
{
    double number = 0;

    for (guint i = 0; cell && i < cell->text_length; i++) {
        char byte = sc_node_text_data(cell)[i];

        number = g_ascii_isdigit(byte) ? number * 10 + (byte - '0') : number;
    }
    return number;
}

static bool adds_up(const ScNode *row)
{
    for (guint column = 1; column < MIN(sc_grid_width(row), MAX_SUMMED_COLUMNS); column++) {
        double total = digits_of(sc_grid_cell(row, column)), sum = 0;
        guint summed = 0;

        for (const ScNode *above = sc_node_first_child(row->parent); above != row && total > 0;
             above = sc_node_next_sibling(above)) {
            double number = sc_grid_is_header(above) ? 0 : digits_of(sc_grid_cell(above, column));

            sum += number;
            summed += number > 0;
        }
        if (summed >= MIN_SUMMED_ROWS && sum == total)
            return true;
    }
    return false;
}

static bool is_total(const ScNode *row, const ScNode *typical)
{
    if (!sc_node_is(row, "tr") || sc_node_is(row->parent, "tfoot"))
        return sc_node_is(row->parent, "tfoot");
    if (sc_node_next_sibling(row) || row == typical)
        return false;
    return (sc_node_is(sc_node_first_child(row), "th") &&
            sc_node_is(sc_node_first_child(typical), "td")) ||
           count_own_cells(row) < count_own_cells(typical) ||
           (!sc_node_find(row, "a") && adds_up(row));
}

static double text_likeness(const ScNode *one, const ScNode *other)
{
    g_autofree char *first = sc_text_squash(sc_node_text_data(one), one->text_length);
    g_autofree char *second = sc_text_squash(sc_node_text_data(other), other->text_length);

    return sc_text_likeness(first, second);
}

/* Fills `found` with the first children of `parent` that are of one kind, and returns how many. */
static guint first_of_kind(const ScLayout *layout, const ScNode *parent, guint kind,
                           const ScNode **found)
{
    guint count = 0;

    for (const ScNode *at = sc_node_first_child(parent);
         at && count < VARIANTS_COMPARED && at->position < MAX_VARIANT_POSITION;
         at = sc_node_next_sibling(at)) {
        if (sc_facts(layout, at)->kind == kind && at->text_length &&
            at->text_length <= MAX_VARIANT_BYTES)
            found[count++] = at;
    }
    return count;
}

/* Whether the elements of this one's kind say again, one by one, what the rows do, as in other
 * units. A stripe reads no more like its own row than like the next. */
static bool is_one_of_variants(const ScLayout *layout, const ScNode *node, const ScNode *row)
{
    const ScNode *rows[VARIANTS_COMPARED], *others[VARIANTS_COMPARED];

    if (sc_facts(layout, node)->kind == sc_facts(layout, row)->kind)
        return false;

    guint count = first_of_kind(layout, node->parent, sc_facts(layout, row)->kind, rows),
          variants = 0;
    guint other_count = first_of_kind(layout, node->parent, sc_facts(layout, node)->kind, others);

    count = MIN(count, other_count);
    for (guint i = 0; count > 1 && i < count; i++)
        variants += text_likeness(others[i], rows[i]) >
                    text_likeness(others[i], rows[(i + 1) % count]) + MIN_VARIANT_LEAD;
    return 2 * variants > count;
}

static bool leads_up(const ScNode *row)
{
    const ScNode *link = sc_node_find(row, "a");
    g_autofree char *address = link ? sc_node_link(link, "href") : NULL;
    const char *page = address ? sc_node_base_url(link) : NULL;

    return page && g_str_has_suffix(address, "/") && g_str_has_prefix(page, address);
}

/* A folder's listing starts with the way out of it. */
static bool is_way_up(const ScNode *node)
{
    const ScNode *next = sc_node_is(node, "tr") && node->position <= MAX_WAY_UP_POSITION
                             ? sc_node_next_sibling(node)
                             : NULL;

    return next && leads_up(node) && sc_node_find(next, "a") && !leads_up(next);
}

static bool is_explained(const ScLayout *layout, const ScNode *node, const ScNode *typical)
{
    bool is_blank = !node->text_length && !sc_layout_images(layout, node, sc_node_end(node));

    return is_blank || is_heading(node, typical) || is_total(node, typical) || is_way_up(node) ||
           (sc_facts(layout, node)->is_advert && !sc_facts(layout, typical)->is_advert);
}

static bool share_a_mark(const ScLayout *layout, const ScNode *one, const ScNode *other)
{
    const GPtrArray *marks = sc_facts(layout, one)->marks, *others = sc_facts(layout, other)->marks;

    for (guint i = 0; i < marks->len; i++) {
        for (guint k = 0; k < others->len; k++) {
            if (((const ScMark *)marks->pdata[i])->hash == ((const ScMark *)others->pdata[k])->hash)
                return true;
        }
    }
    return !sc_node_attribute(one, "class") || !sc_node_attribute(other, "class");
}

/* A template gives its rows the same attributes, whatever their state. */
static bool has_attributes_of(const ScNode *node, const ScNode *row)
{
    for (const ScAttribute *attribute = row->attributes; attribute->name; attribute++) {
        if (g_str_has_prefix(attribute->name, "data-") && *attribute->value &&
            !(sc_node_attribute(node, attribute->name) &&
              *sc_node_attribute(node, attribute->name)))
            return false;
    }
    return true;
}

/* Whether a table's row has, in each column, such a value as `row` has. What else its cells hold,
 * such as a badge, is beside the point. */
static bool fills_its_columns(const ScNode *node, const ScNode *row)
{
    guint filled = 0;

    for (guint i = 0; i < sc_grid_width(row); i++) {
        const ScNode *own = sc_grid_cell(node, i), *cell = sc_grid_cell(row, i);

        if (!cell || !cell->text_length)
            continue;
        if (!sc_node_is(own, cell->name) || (sc_node_find(cell, "a") && !sc_node_find(own, "a")) ||
            (sc_count_worded_texts(own, sc_node_end(own)) && !sc_have_one_form(own, cell)))
            return false;
        filled += own->text_length > 0;
    }
    return filled >= MIN_FILLED_COLUMNS && node->parent == row->parent;
}

static bool is_built_like(const ScLayout *layout, const ScNode *node, const ScNode *row)
{
    if (!sc_node_is(node, row->name))
        return false;
    if (count_own_cells(row) > 1 && count_own_cells(node) != count_own_cells(row))
        return false;
    if (fills_its_columns(node, row))
        return true;

    double likeness = sc_build_likeness(layout, node, row);
    bool is_item = sc_tag_in(node, "li tr article");

    /* Two bare blocks are alike by chance, where two bare list items are not. */
    if (!row->child_count && !is_item)
        return !node->child_count && sc_facts(layout, node)->kind == sc_facts(layout, row)->kind;
    if (!has_attributes_of(node, row) && !is_item)
        return likeness >= UNRELATED_LIKENESS;
    if (sc_facts(layout, node)->kind == sc_facts(layout, row)->kind &&
        (is_item || sc_facts(layout, row)->marks->len))
        return likeness >= SAME_KIND_LIKENESS;
    return likeness >= (share_a_mark(layout, node, row) ? RELATED_LIKENESS : UNRELATED_LIKENESS);
}

/* An item of the typical row's own kind is a row, however few of its parts it has. */
static bool is_stranger(const ScLayout *layout, const ScNode *node, const ScNode *typical,
                        const ScNode *anchored)
{
    bool is_own_kind = sc_facts(layout, node)->kind == sc_facts(layout, typical)->kind;

    return !(is_own_kind && sc_tag_in(node, "li dt article")) &&
           !is_built_like(layout, node, typical) &&
           !(anchored && is_built_like(layout, node, anchored));
}

/* Only takes the explained elements out of the group, unless no row would be left. */
static void drop_explained(ScGroup *group, const ScLayout *layout, const ScNode *anchor)
{
    const GPtrArray *rows = group->rows;
    int anchored = anchor ? sc_group_find_row(group, anchor) : -1;
    const ScNode *typical = sc_group_typical_row(group, layout);
    const ScNode *own = anchored < 0 ? NULL : sc_node_at(rows, (guint)anchored);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    double prominence = 0;

    /* Of a heading and one row, either is as typical as the other. */
    if (rows->len == 2 || sc_grid_is_header(typical) ||
        stands_over(typical, own ? own : sc_last_node(rows)) ||
        (own && is_stranger(layout, own, typical, NULL)))
        typical = own ? own : sc_last_node(rows);
    for (guint i = 0; i < rows->len; i++) {
        if (anchored < 0 || i == (guint)anchored)
            prominence = MAX(prominence, sc_facts(layout, sc_node_at(rows, i)->parent)->prominence);
    }
    for (guint i = 0; i < rows->len; i++) {
        const ScNode *row = sc_node_at(rows, i);
        /* Where each row has a parent of its own, that parent is a part of the row and no list. */
        bool is_in_margin = group->parents < rows->len &&
                            2 * sc_facts(layout, row->parent)->prominence < prominence;

        if ((int)i == anchored ||
            (!is_in_margin && !is_explained(layout, row, typical) &&
             !is_stranger(layout, row, typical, own) &&
             !is_one_of_variants(layout, row, own ? own : sc_node_at(rows, 0))))
            g_ptr_array_add(kept, (void *)row);
    }
    if (kept->len && kept->len < rows->len)
        sc_group_set_rows(group, kept);
}

bool sc_account_admits(const ScLayout *layout, const ScNode *node, const ScNode *typical)
{
    return sc_node_is(node, typical->name) && !is_explained(layout, node, typical) &&
           (!typical->child_count ||
            sc_build_likeness(layout, node, typical) >= SAME_KIND_LIKENESS / 2);
}

/* Adds to `whole` the rows from `*next` on that have one parent, with their unexplained siblings.
 */
static void complete_container(const ScGroup *group, const ScLayout *layout, const ScNode *typical,
                               guint *next, GPtrArray *whole)
{
    const GPtrArray *rows = group->rows;
    const ScNode *near = sc_node_at(rows, *next), *first = near;

    for (const ScNode *node = sc_node_first_child(first->parent); node;
         node = sc_node_next_sibling(node)) {
        const ScNode *row = *next < rows->len ? sc_node_at(rows, *next) : NULL;

        if (node == row) {
            near = rows->pdata[(*next)++];
        } else if (row && sc_node_contains(node, row)) {
            return;
        } else if ((whole->len && node < sc_node_end(sc_last_node(whole))) ||
                   !(is_built_like(layout, node, typical) || is_built_like(layout, node, near)) ||
                   is_explained(layout, node, typical) || is_one_of_variants(layout, node, near)) {
            continue;
        }
        g_ptr_array_add(whole, (void *)node);
    }
}

static void add_unexplained(ScGroup *group, const ScLayout *layout)
{
    const ScNode *typical = sc_group_typical_row(group, layout);
    g_autoptr(GPtrArray) whole = g_ptr_array_new();

    for (guint next = 0; next < group->rows->len;)
        complete_container(group, layout, typical, &next, whole);
    sc_group_set_rows(group, whole);
}

/* Returns the index of the anchor's row, or else of a row in the longest run of siblings. */
static guint central_row(const ScGroup *group, const ScNode *anchor)
{
    int anchored = anchor ? sc_group_find_row(group, anchor) : -1;
    guint best = 0, longest = 0;

    for (guint i = 0, length = 0; anchored < 0 && i < group->rows->len; i++) {
        bool goes_on =
            i && sc_node_at(group->rows, i)->parent == sc_node_at(group->rows, i - 1)->parent;

        length = goes_on ? length + 1 : 1;
        if (length > longest) {
            longest = length;
            best = i;
        }
    }
    return anchored < 0 ? best : (guint)anchored;
}

static void keep_one_list(ScGroup *group, const ScLayout *layout, const ScNode *anchor,
                          bool joins_tables)
{
    guint central = central_row(group, anchor);
    const ScNode *row = sc_node_at(group->rows, central);
    const ScNode *table = sc_node_is(row, "tr") ? sc_node_closest(row, "table") : NULL;
    g_autoptr(GPtrArray) rows = sc_group_stretch(group, central, layout);

    for (guint i = rows->len; table && !joins_tables && i-- > 0;) {
        if (sc_node_closest(sc_node_at(rows, i), "table") != table)
            g_ptr_array_remove_index(rows, i);
    }
    if (rows->len)
        sc_group_set_rows(group, rows);
}

/* Rows that are built in two ways by turns are the two halves of each record. Stripes are built
 * alike. */
static void pair_alternating(ScGroup *group, const ScLayout *layout)
{
    const GPtrArray *rows = group->rows;
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();

    if (rows->len < 4 || rows->len % 2 || group->parents > 1)
        return;
    for (guint i = 0; i + 1 < rows->len; i++) {
        const ScNode *row = sc_node_at(rows, i);

        if (sc_build_likeness(layout, row, sc_node_at(rows, i + 1)) > MAX_HALVES_LIKENESS ||
            sc_build_likeness(layout, row, sc_node_at(rows, i % 2)) <= MAX_HALVES_LIKENESS)
            return;
    }
    for (guint i = stands_over(sc_node_at(rows, 0), sc_node_at(rows, 1)); i < rows->len; i += 2)
        g_ptr_array_add(firsts, rows->pdata[i]);
    sc_group_set_rows(group, firsts);
}

void sc_account(ScGroup *group, const ScLayout *layout, const ScNode *anchor, bool joins_tables)
{
    int anchored = anchor ? sc_group_find_row(group, anchor) : -1;

    sc_group_wrap(group, anchored < 0 ? group->rows->len / 2 : (guint)anchored);
    if (group->parents > 1 && group->parents < group->rows->len)
        keep_one_list(group, layout, anchor, joins_tables);
    drop_explained(group, layout, anchor);
    add_unexplained(group, layout);
    pair_alternating(group, layout);
    sc_group_measure(group, layout);
}

/* Whether another group goes on with rows that are built as this one's are, in further sections. */
static bool is_partial(const GPtrArray *groups, const ScGroup *group)
{
    for (guint i = 0; i < groups->len; i++) {
        const ScGroup *whole = groups->pdata[i];

        if (whole->parents > group->parents && whole->parents < whole->rows->len &&
            !whole->is_columns && whole->likeness >= UNRELATED_LIKENESS * group->likeness &&
            sc_group_includes(whole, group) && !sc_group_adds_longer_rows(whole, group))
            return true;
    }
    return false;
}

/* Rows that end with a heading, or start with one that may stand over several, are cut wrongly. */
static bool is_out_of_step(const ScGroup *group)
{
    const ScNode *row = sc_node_at(group->rows, 0), *last = row;

    for (guint i = 0; i < group->span && sc_node_next_sibling(last); i++)
        last = sc_node_next_sibling(last);
    return last != row && (stands_over(row, last) ||
                           (sc_tag_in(last, SC_HEADING_TAGS) && !sc_tag_in(row, SC_HEADING_TAGS)));
}

static bool are_cells(const ScGroup *group)
{
    const ScNode *row = sc_node_at(group->rows, 0);
    g_auto(GStrv) headings = sc_grid_column_of(row) < 0
                                 ? NULL
                                 : sc_grid_headings(row->parent, (guint)sc_grid_column_of(row));

    return headings != NULL;
}

/* Tables with headings of their own are several lists, and not the rows of one. */
static bool are_unlike_tables(const ScGroup *group)
{
    g_autofree char *first = NULL;

    for (guint i = 0; i < MIN(group->rows->len, MAX_TABLES_COMPARED); i++) {
        const ScNode *head = sc_node_find(sc_node_at(group->rows, i), "tr");
        g_autofree char *text =
            sc_grid_is_header(head) && sc_grid_width(head) > 1 ? sc_node_text(head) : NULL;

        if (first && text && !g_str_equal(first, text))
            return true;
        first = first ? first : g_steal_pointer(&text);
    }
    return false;
}

static bool is_under_headings(const ScNode *row)
{
    g_auto(GStrv) headings =
        sc_grid_width(row) > 1 && !sc_grid_is_header(row) ? sc_grid_headings(row, 0) : NULL;

    return headings != NULL;
}

/* A row under a table's headings is a row, though it has no like beside it. */
static void add_lone_rows(GPtrArray *groups, const ScLayout *layout)
{
    for (const ScNode *node = layout->body; node < sc_node_end(layout->body); node++) {
        if (sc_node_is(node, "tr") && node->parent->child_count <= 2 && is_under_headings(node))
            g_ptr_array_add(groups, sc_group_of_one(node));
    }
}

GPtrArray *sc_account_lists(const ScLayout *layout, const char *const *terms)
{
    GPtrArray *groups = sc_groups_shortlist(layout);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    if (terms && *terms)
        add_lone_rows(groups, layout);
    for (guint i = 0; i < groups->len; i++) {
        ScGroup *group = groups->pdata[i];

        sc_account(group, layout, NULL, false);
        if (!g_hash_table_add(seen, GUINT_TO_POINTER(sc_group_hash(group))) ||
            (group->rows->len == 1 && !is_under_headings(sc_node_at(group->rows, 0))) ||
            sc_grid_is_header(sc_node_at(group->rows, 0)) || is_out_of_step(group) ||
            are_cells(group) || are_unlike_tables(group))
            g_ptr_array_remove_index(groups, i--);
    }
    for (guint i = groups->len; i-- > 0;) {
        if (is_partial(groups, groups->pdata[i]))
            g_ptr_array_remove_index(groups, i);
    }
    sc_groups_order(groups, layout, terms);
    return groups;
}

guint sc_count_worded_texts(const ScNode *start, const ScNode *end)
{
    guint count = 0;

    for (const ScNode *node = start; node < end; node++) {
        const char *text = sc_node_text_data(node), *at = text;

        while (node->kind == SC_NODE_TEXT && at < text + node->text_length &&
               !g_unichar_isalnum(g_utf8_get_char(at)))
            at = g_utf8_next_char(at);
        count += node->kind == SC_NODE_TEXT && at < text + node->text_length;
    }
    return count;
}
