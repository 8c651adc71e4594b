/* Each way to reach a node from its row is tried on the sample, the cheapest first. Each row in
 * which one finds nothing adds a little to its cost, and each in which it finds another kind of
 * thing adds a lot. */
#include "selector/column.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "html/field.h"
#include "html/grid.h"
#include "selector/css.h"
#include "selector/options.h"
#include "selector/signature.h"

#define MAX_TRIES 32
#define MAX_WRAPPERS 4

/* What is added to an option's cost. */
#define UNHEADED_COST 12  /* it passes over the heading of the node's table column */
#define UNGUARDED_COST 16 /* it would take the next part in a row that lacks this one */
#define EMPHASIS_COST 20
#define MISSING_COST 12.0 /* if it finds nothing in any other row */
#define STRAY_COST 90.0   /* if it finds something else in every other row */
#define FAULT_COST 10.0   /* for being wrong at all, in however few rows */

/* The node that a column is sought for. */
typedef struct {
    const ScRowSample *sample;
    guint row;
    const ScNode *node;
    const ScNode *cell; /* the cell of the row's grid that holds it, or NULL */
    ScColumn *best;
} Search;

/* Whether only its place tells the node from a neighbour. The first of several links or list items
 * is let off, because those are values of one kind. */
static bool is_told_by_place(const ScNode *node)
{
    const ScNode *before = sc_node_previous_sibling(node), *after = sc_node_next_sibling(node);

    if (sc_tag_in(node, "a td th p") || sc_label_of(node) || sc_prompt_of(node) ||
        (!before && (sc_node_is(node, "li") || sc_node_find(node, "a"))))
        return false;
    return (before && sc_are_twins(before, node) && before->text_length &&
            sc_have_one_form(before, node)) ||
           (after && sc_are_twins(after, node) && after->text_length &&
            sc_have_one_form(after, node));
}

/* Whether the parts from each of the two to the end of its parent have the same forms, and not just
 * one. An optional badge then stands before them. */
static bool end_alike(const ScNode *one, const ScNode *other)
{
    bool varies = false;

    for (const ScNode *first = one; one && other;
         one = sc_node_next_sibling(one), other = sc_node_next_sibling(other)) {
        if (!sc_have_one_form(one, other))
            return false;
        varies |= !sc_have_one_form(one, first);
    }
    return !one && !other && varies;
}

/* Returns the sibling of `found` that has as many after it as the node has, or NULL. */
static const ScNode *counterpart_from_end(const ScNode *found, const ScNode *node)
{
    guint after = node->parent->child_count - node->position;

    return after < found->parent->child_count
               ? sc_child_at(found->parent, found->parent->child_count - after)
               : NULL;
}

static const ScNode *caption_of(const ScNode *node)
{
    return sc_prompt_of(node)       ? sc_prompt_of(node)
           : sc_node_is(node, "dd") ? sc_label_of(node)
                                    : NULL;
}

/* Whether `found` is another part than the node, in a row that has more or fewer parts. */
static bool has_shifted(const ScNode *found, const ScNode *node)
{
    const ScNode *prompt = caption_of(node), *other = caption_of(found);

    if (found->parent->child_count == node->parent->child_count)
        return false;
    if (!prompt && !other && end_alike(counterpart_from_end(found, node), node))
        return counterpart_from_end(found, node) != found;
    if (!prompt && !other)
        return sc_are_twins(sc_node_previous_sibling(node), node) ||
                       sc_are_twins(sc_node_next_sibling(node), node)
                   ? is_told_by_place(node) || !sc_have_one_form(found, node)
                   : false;

    g_autofree char *label = prompt ? sc_node_text(prompt) : NULL;
    g_autofree char *other_label = other ? sc_node_text(other) : NULL;

    return !sc_text_equal(label, other_label);
}

/* Whether two elements play one part under their parents. A class that marks a state may be all
 * that either has, so standing in the same place is enough. */
static bool correspond(const ScLayout *layout, const ScNode *one, const ScNode *other)
{
    if (!sc_node_is(one, other->name))
        return false;
    if (sc_grid_column_of(one) >= 0)
        return sc_grid_column_of(one) == sc_grid_column_of(other);
    return sc_facts(layout, one)->kind == sc_facts(layout, other)->kind ||
           (one->position == other->position &&
            one->parent->child_count == other->parent->child_count);
}

static bool stand_alike(const ScLayout *layout, const ScNode *one, const ScNode *one_row,
                        const ScNode *other, const ScNode *other_row)
{
    if (one->depth - one_row->depth != other->depth - other_row->depth)
        return false;
    for (guint height = 0; one->depth > one_row->depth; height++) {
        bool is_near = height < 2 || sc_grid_column_of(one) >= 0;

        if (is_near ? !correspond(layout, one, other) : !sc_node_is(one, other->name))
            return false;
        one = one->parent;
        other = other->parent;
    }
    return true;
}

/* Whether `found` only shares a name with the node, and the node's true counterpart comes right
 * after it. That is how a former price stands before the present one. */
static bool stands_before_twin(const ScNode *found, const ScNode *node)
{
    return !sc_are_twins(found, node) && sc_are_twins(sc_node_next_sibling(found), node);
}

/* Whether `found` is a link to another kind of thing, and the row has the node's kind as well. */
static bool leads_elsewhere(const Search *search, guint row, const ScNode *found)
{
    ScSignature own = sc_signature_of(search->node, search->sample->rows[search->row]);
    const ScNode *top = search->sample->rows[row];

    return own.link && sc_signature_fits((ScSignature){own.markup}, found, top) &&
           sc_signature_rival(own, found, top);
}

static bool plays_part(const Search *search, const ScOption *option, const char *start, guint row,
                       const ScNode *found)
{
    const ScRowSample *sample = search->sample;
    const ScNode *node = search->node;

    if (found >= sample->ends[row] || stands_before_twin(found, node) ||
        leads_elsewhere(search, row, found))
        return false;
    if (!*option->css || option->is_labelled)
        return true;
    if (g_str_has_prefix(start, "column(") ||
        stand_alike(sample->layout, node, sample->rows[search->row], found, sample->rows[row]))
        return !has_shifted(found, node);
    return option->is_named && (sc_have_one_form(found, node) || sc_are_twins(found, node));
}

/* Whether a row has the part, though a spec finds nothing there: under a class that marks a state,
 * or as the one link of its kind. */
static bool has_part(const Search *search, guint row)
{
    const ScNode *node = search->node, *own = search->sample->rows[search->row];
    const ScNode *other = search->sample->rows[row];
    ScSignature signature = sc_signature_of(node, own);

    return sc_in_other_state(node, own, other) ||
           (signature.link && sc_signature_find(signature, own, own) == node &&
            !sc_signature_find(signature, node, own) && sc_signature_find(signature, other, other));
}

/* Returns the column, or NULL if the spec does not find the node from the node's own row. */
static ScColumn *try_option(const Search *search, const ScOption *option, const char *start)
{
    const ScRowSample *sample = search->sample;
    g_autoptr(ScColumn) column = g_new0(ScColumn, 1);
    guint missing = 0;

    column->css = g_strstrip(g_strconcat(start, option->css, NULL));

    g_autoptr(ScHtmlField) field = sc_html_field_parse(column->css, NULL);

    if (!field || sc_html_field_find(field, sample->rows[search->row]) != search->node)
        return NULL;
    for (guint i = 0; i < sample->count; i++) {
        column->nodes[i] = sc_html_field_find(field, sample->rows[i]);
        missing += !column->nodes[i] && !has_part(search, i);
        column->found += column->nodes[i] && plays_part(search, option, start, i, column->nodes[i]);
    }

    /* Only the other rows can show that a plain neighbour is a label, and not a value. */
    if (option->needs_witness && (column->found < 2 || 2 * column->found < sample->count))
        return NULL;

    guint strays = sample->count - missing - column->found;
    bool is_guarded = strstr(option->css, ":nth-last-child") || !*option->css ||
                      option->is_labelled ||
                      !is_told_by_place(sc_text_wrapper(search->node, sample->rows[search->row]));

    column->cost =
        option->cost +
        ((option->needs_witness ? STRAY_COST : MISSING_COST) * missing + STRAY_COST * strays) /
            sample->count +
        (strays || (missing && option->needs_witness) ? FAULT_COST : 0) +
        (is_guarded ? 0 : UNGUARDED_COST);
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

/* Tries the ways from `top` to the node. `start` is the part of a spec that leads to `top`. */
static void try_from(Search *search, const char *start, const ScNode *top, int start_cost)
{
    g_autoptr(GArray) options = sc_options_for(search->sample->layout, top, search->node);
    guint tries = 0;

    for (guint i = 0; i < options->len && tries < MAX_TRIES; i++) {
        const ScOption *option = &g_array_index(options, ScOption, i);

        if (search->best && option->cost + start_cost >= search->best->cost)
            break;

        ScColumn *column = try_option(search, option, start);

        if (column) {
            column->cost += start_cost;
            tries++;
        }
        keep_cheaper(&search->best, column);
    }
}

static const ScNode *cell_around(const ScNode *row, const ScNode *node)
{
    for (guint column = 0; column < sc_grid_width(row); column++) {
        const ScNode *cell = sc_grid_cell(row, column);

        if (cell && sc_node_contains(cell, node))
            return cell;
    }
    return NULL;
}

/* Whether the heading tells how many rows there are, as in "Titles 1-11 of 11", and so names the
 * column in this answer alone. */
static bool counts_rows(const Search *search, const char *heading)
{
    const ScNode *row = search->sample->rows[search->row];
    guint count = 0;

    for (const ScNode *at = sc_node_first_child(row->parent); at; at = sc_node_next_sibling(at))
        count += !sc_grid_is_header(at);

    g_autofree char *pattern = g_strdup_printf("\\pL.*\\b%u\\b|\\b%u\\b.*\\pL", count, count);

    return sc_regex_occurs(pattern, heading, -1);
}

/* Returns whether the cell's column has headings. */
static bool try_from_cell(Search *search)
{
    g_auto(GStrv) headings = sc_headings_of(search->cell);

    for (guint i = 0; headings && headings[i]; i++) {
        if (counts_rows(search, headings[i]))
            g_clear_pointer(&headings, g_strfreev);
    }

    g_autoptr(GString) start = g_string_new("column(");
    g_autofree char *numbered = g_strdup_printf("column(%d) ", sc_grid_column_of(search->cell) + 1);

    for (char **heading = headings; heading && *heading; heading++) {
        g_string_append(start, heading == headings ? "" : " ");
        sc_selector_append_string(start, *heading);
    }
    g_string_append(start, ") ");
    /* A class on a cell's first link tells the kind of row, such as a file's from a folder's. */
    if (headings && sc_node_find(search->cell, "a") == search->node)
        search->best = try_option(search, &(ScOption){(char *)"a", 1}, start->str);
    if (headings)
        try_from(search, start->str, search->cell, 0);

    bool is_headed = search->best != NULL;

    /* Without spans, a cell's place among its siblings says the same more plainly. */
    if (sc_select_first(search->cell->parent->parent, "> * > [rowspan]"))
        try_from(search, numbered, search->cell, is_headed ? UNHEADED_COST : 0);
    return is_headed;
}

/* Moves `part` from a row to the sibling that holds the node, and returns those steps, as
 * "+ tr ". */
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

ScColumn *sc_column_of(const ScRowSample *sample, guint row, const ScNode *node)
{
    const ScNode *part = sample->rows[row];
    Search search = {sample, row, node, cell_around(part, node)};
    bool is_headed = search.cell && try_from_cell(&search);

    if (node >= part) {
        g_autofree char *steps = steps_to_part(&part, node);

        try_from(&search, steps, part, is_headed ? UNHEADED_COST : 0);
    }
    return search.best;
}

/* Returns whether, in some row, the inner column has only a piece of the outer one's running text,
 * and sets `*has_extras` if in some row the outer one holds further values. */
static bool cuts_text(const ScRowSample *sample, const ScColumn *inner, const ScColumn *outer,
                      bool *has_extras)
{
    for (guint i = 0; i < sample->count; i++) {
        const ScNode *piece = inner->nodes[i], *whole = outer->nodes[i];

        if (!whole || (piece && piece->text_length == whole->text_length))
            continue;
        if (sc_has_own_text(whole) && (!piece || sc_tag_in(piece, SC_EMPHASIS_TAGS " span code")))
            return true;
        if (piece && sc_are_twins(sc_node_next_sibling(piece), piece) && sc_node_is(piece, "p"))
            return true;
        /* What a cell holds beside an unnamed part is more of the one value that its heading names.
         */
        if (piece && sc_grid_column_of(whole) >= 0 && !sc_node_is(piece, "a") &&
            !sc_node_attribute(piece, "class"))
            return true;
        *has_extras |= piece && sc_node_contains(whole, piece);
    }
    return false;
}

ScColumn *sc_column_of_text(const ScRowSample *sample, guint row, const ScNode *outer)
{
    ScColumn *best = NULL;
    guint tried = 0;

    for (const ScNode *node = outer; node; node = sc_text_holder(node)) {
        if (tried++ >= MAX_WRAPPERS && sc_text_holder(node))
            continue;

        g_autoptr(ScColumn) column = sc_column_of(sample, row, node);
        bool has_extras = false;

        if (!column || (best && cuts_text(sample, column, best, &has_extras)))
            continue;
        /* Emphasis that covers all of this value may cover a word of the next. */
        if (node != outer && sc_tag_in(node, SC_EMPHASIS_TAGS " p") && !has_extras)
            column->cost += EMPHASIS_COST;
        if (has_extras && column->found >= best->found)
            g_clear_pointer(&best, sc_column_free);
        /* Of equals the inner one, since in other rows a wrapper may hold a badge as well. */
        if (!best || column->cost <= best->cost) {
            sc_column_free(best);
            best = g_steal_pointer(&column);
        }
    }
    return best;
}

ScColumn *sc_column_chosen(const ScRowSample *sample, guint row, const ScNode *option)
{
    ScColumn *column = sc_node_attribute(option, "selected")
                           ? sc_column_of(sample, row, sc_node_closest(option, "select"))
                           : NULL;
    g_autofree char *list = column ? column->css : NULL;

    if (!column)
        return NULL;
    column->css = g_strconcat(list, " :checked", NULL);
    for (guint i = 0; i < sample->count; i++)
        column->nodes[i] = column->nodes[i] ? sc_select_first(column->nodes[i], ":checked") : NULL;
    return column;
}

char *sc_column_linked_spec(const ScRowSample *sample, const ScColumn *column)
{
    const ScNode *cell = cell_around(sample->rows[0], column->nodes[0]);
    g_autoptr(ScColumn) whole = cell ? sc_column_of(sample, 0, cell) : NULL;

    for (guint i = 0; whole && i < sample->count; i++) {
        const ScNode *link = whole->nodes[i] ? sc_node_find(whole->nodes[i], "a") : NULL;

        if (link ? sc_has_own_text(whole->nodes[i]) || !link->text_length ||
                       sc_are_twins(sc_node_next_sibling(link), link) ||
                       (!i && link->text_length != cell->text_length)
                 : !i)
            return NULL;
    }
    return whole && whole->found >= column->found
               ? g_strdup_printf("%s a || %s", whole->css, whole->css)
               : NULL;
}

static ScColumn *try_above(const ScRowSample *sample, guint row, const ScNode *heading,
                           const ScOption *option)
{
    g_autoptr(ScColumn) column = g_new0(ScColumn, 1);

    column->css = g_strdup_printf("above(%s)", option->css);

    g_autoptr(ScHtmlField) field = sc_html_field_parse(column->css, NULL);

    if (!field || sc_html_field_find(field, sample->rows[row]) != heading)
        return NULL;
    for (guint i = 0; i < sample->count; i++) {
        const ScNode *found = column->nodes[i] = sc_html_field_find(field, sample->rows[i]);

        column->found += found && sc_facts(sample->layout, found)->lineage ==
                                      sc_facts(sample->layout, heading)->lineage;
    }
    column->cost = option->cost + STRAY_COST * (sample->count - column->found);
    return g_steal_pointer(&column);
}

ScColumn *sc_column_above(const ScRowSample *sample, guint row, const ScNode *heading)
{
    ScColumn *best = NULL;

    for (const ScNode *node = sc_text_wrapper(heading, NULL); node; node = sc_text_holder(node)) {
        g_autoptr(GArray) options = sc_compounds_of(sample->layout, node);
        ScOption spanning = {(char *)"[colspan]:only-child", UNHEADED_COST};

        for (guint i = 0; i < options->len; i++) {
            const ScOption *option = &g_array_index(options, ScOption, i);

            if (!strchr(option->css, ':'))
                keep_cheaper(&best, try_above(sample, row, node, option));
        }
        keep_cheaper(&best, try_above(sample, row, node, &spanning));
    }
    return best;
}

/* Whether each picture that has the attribute shows that address, or a placeholder: nothing, inline
 * data, or what another picture shows too. */
static bool holds_lazy_address(const ScRowSample *sample, const ScColumn *column, const char *name)
{
    for (guint i = 0; i < sample->count; i++) {
        const char *address = sc_node_attribute(column->nodes[i], name);
        const char *source = sc_node_attribute(column->nodes[i], "src");
        bool is_placeholder = !source || !*source || g_str_has_prefix(source, "data:");

        for (guint k = 0; address && k < sample->count && !is_placeholder; k++)
            is_placeholder = sc_text_equal(source, sc_node_attribute(column->nodes[k], "src")) &&
                             !sc_text_equal(address, sc_node_attribute(column->nodes[k], name));
        if (address && !is_placeholder && !g_str_has_suffix(source, address))
            return false;
    }
    return true;
}

char *sc_column_picture_spec(const ScRowSample *sample, const ScColumn *column)
{
    for (guint i = 0; i < sample->count; i++) {
        const ScNode *node = column->nodes[i];

        for (const ScAttribute *at = node ? node->attributes : NULL; at && at->name; at++) {
            if (g_str_has_prefix(at->name, "data-") &&
                sc_regex_occurs("^(?!data:)[^\\s{]*(/|\\.\\w{3,4}$)\\S*$", at->value, -1) &&
                holds_lazy_address(sample, column, at->name))
                return g_strdup_printf("%s@%s::link || %s@src", column->css, at->name, column->css);
        }
    }
    return sc_css_field_spec(column->css, "src");
}

void sc_column_free(ScColumn *column)
{
    if (!column)
        return;
    g_free(column->css);
    g_free(column);
}
