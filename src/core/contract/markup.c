#include "contract/markup.h"

#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "contract/kind.h"
#include "extract/page_rows.h"
#include "html/document.h"
#include "paging/rows.h"
#include "proof/account.h"
#include "selector/element.h"
#include "table/stretch.h"

#define MAX_ROWS_READ 200
#define MAX_MARKS 150
#define MAX_PLACES 16
/* The bytes in which </body> or </html> stands, before any comments and scripts. */
#define ENDING_BYTES 4096

/* Adds the element's tag and classes to `unknown`, unless they are `known`. A class with a digit is
 * an id or is generated, and says nothing. With no `unknown`, it only says whether any is. */
static bool find_new_marks(const char *known, const ScNode *node, GString *unknown)
{
    const char *rest = sc_node_attribute(node, "class");
    const char *mark = node->name;
    bool has_new = false;

    for (size_t length = strlen(mark); length; length = strcspn(mark, " \t\n")) {
        ScDigest digest = sc_digest(mark, (gssize)length);
        bool is_telling = mark == node->name || strcspn(mark, G_CSET_DIGITS) >= length;

        if (is_telling && !sc_digests_have(known, digest)) {
            has_new = true;
            if (unknown)
                sc_digests_add(unknown, digest);
        }
        mark = mark == node->name ? (rest ? rest : "") : mark + length;
        mark += strspn(mark, " \t\n");
    }
    return has_new;
}

bool sc_markup_is_new(const ScJson *contract, const ScNode *node)
{
    const char *known = sc_json_get_string(sc_json_get(contract, "page"), "marks");

    return known && sc_node_is_element(node) && find_new_marks(known, node, NULL);
}

static void record_marks(ScJson *page, const GPtrArray *rows)
{
    g_autoptr(GString) marks = g_string_new(NULL);

    for (guint i = 0; i < MIN(rows->len, MAX_ROWS_READ); i++) {
        for (const ScNode *node = rows->pdata[i]; node < sc_node_end(rows->pdata[i]); node++) {
            if (sc_node_is_element(node))
                find_new_marks(NULL, node, marks);
            if (sc_digests_count(marks->str) > MAX_MARKS)
                return;
        }
    }
    sc_json_set_string(page, "marks", marks->str);
}

bool sc_markup_ends_in_offers(const GPtrArray *rows)
{
    guint start = rows->len - 1;

    while (start && sc_node_at(rows, start - 1)->parent == sc_last_node(rows)->parent)
        start--;

    const ScNode *row = rows->pdata[start];
    const ScNode *heading =
        sc_heading_above(row, start ? sc_node_end(rows->pdata[start - 1]) - 1 : sc_node_root(row));
    guint choices = 0;

    /* A heading with links or buttons of its own before the rows, as a filter has, heads those. */
    for (const ScNode *node = heading ? sc_node_end(heading) : row; node < row; node++)
        choices += node->text_length && sc_tag_in(node, "a button");
    return (!start || start + 1 < rows->len) && heading && choices < 2;
}

/* It stays equal while the list starts and ends in the same containers, under the same kind of
 * heading. */
static ScDigest place_of(const GPtrArray *rows)
{
    const ScNode *ends[] = {rows->pdata[0], sc_last_node(rows)};
    g_autoptr(GString) markup = g_string_new(sc_markup_ends_in_offers(rows) ? "offers" : "");

    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        for (const ScNode *node = ends[i]->parent; node && !sc_node_is(node, "body");
             node = node->parent) {
            const char *classes = sc_node_attribute(node, "class");

            g_string_append_printf(markup, "<%s %s>", node->name, classes ? classes : "");
        }
    }
    return sc_digest(markup->str, -1);
}

bool sc_markup_is_in_place(const ScJson *contract, const GPtrArray *rows)
{
    return sc_digests_have(sc_json_get_string(sc_json_get(contract, "page"), "places"),
                           place_of(rows));
}

guint sc_markup_count_left_out(const GPtrArray *rows)
{
    const ScNode *first = rows->pdata[0];
    guint left_out = 0, next = 0;

    for (const ScNode *node = first->parent ? sc_node_first_child(first->parent) : NULL; node;
         node = sc_node_next_sibling(node)) {
        while (next < rows->len && sc_node_at(rows, next) < node)
            next++;
        left_out += (next == rows->len || rows->pdata[next] != node) && node->text_length &&
                    sc_node_is(node, first->name) && node->child_count == first->child_count &&
                    node->text_length < SC_MAX_ROW_RATIO * first->text_length &&
                    first->text_length < SC_MAX_ROW_RATIO * node->text_length;
    }
    return left_out;
}

double sc_markup_prominence(const GPtrArray *rows, const ScLayout *layout)
{
    return MIN(sc_facts(layout, rows->pdata[0])->prominence,
               sc_facts(layout, sc_last_node(rows))->prominence);
}

guint sc_markup_count_rival_rows(const GPtrArray *rows, const ScLayout *layout)
{
    g_autoptr(GPtrArray) ranked = sc_account_lists(layout, NULL);
    g_autoptr(ScGroup) own = sc_group_new((GPtrArray *)rows);
    const ScGroup *main = ranked->len ? ranked->pdata[0] : NULL;

    return main && !sc_groups_overlap(main, own) ? main->rows->len : 0;
}

bool sc_markup_has_ending(ScAnswer *answer)
{
    size_t length;
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);
    size_t tail = MIN(length, ENDING_BYTES);

    return sc_text_find_ascii_case(text + length - tail, (gssize)tail, "</html") ||
           sc_text_find_ascii_case(text + length - tail, (gssize)tail, "</body");
}

bool sc_field_is_by_position(const ScField *field)
{
    return strstr(field->spec, ":nth-") || strstr(field->spec, ":first-") ||
           strstr(field->spec, ":last-") || strstr(field->spec, " + ");
}

char *sc_markup_heading(const ScNode *node, const ScNode *row)
{
    const ScNode *cell = sc_node_closest(node, "td");
    g_auto(GStrv) headings = cell && sc_node_contains(row, cell) ? sc_headings_of(cell) : NULL;
    const ScNode *label = node != row ? sc_label_of(sc_text_wrapper(node, row)) : NULL;

    if (headings && *headings)
        return g_strdup(headings[g_strv_length(headings) - 1]);
    return label && label->text_length ? sc_node_text(label) : NULL;
}

GPtrArray *sc_markup_parts_like(const ScNode *node, const ScNode *row)
{
    const ScNode *cell = sc_node_closest(node, "td");
    const ScNode *part = cell && cell->parent == row ? cell : sc_text_wrapper(node, row);
    const char *classes = sc_node_attribute(part, "class");
    GPtrArray *parts = g_ptr_array_new();

    for (const ScNode *other = part > row && part->parent ? sc_node_first_child(part->parent)
                                                          : NULL;
         other; other = sc_node_next_sibling(other)) {
        if (sc_node_is(other, part->name) &&
            (part == cell || sc_text_equal(sc_node_attribute(other, "class"), classes)))
            g_ptr_array_add(parts, (void *)other);
    }
    return parts;
}

ScDigest sc_markup_link_start(const char *url)
{
    const char *host = strstr(url, "://");
    const char *path = host ? host + strlen("://") + strcspn(host + strlen("://"), "/") : url;
    size_t length = *path ? 1 + strcspn(path + 1, "/?#") : 0;

    /* A last segment is the row's own. */
    return sc_digest(path, path[length] && path[length] != '#' ? (gssize)length : 0);
}

ScDigest sc_markup_build(const ScNode *node)
{
    const char *own = sc_node_attribute(node, "class");
    const ScNode *parent = node->parent ? node->parent : node;
    const char *outer = sc_node_attribute(parent, "class");
    g_autofree char *markup =
        g_strjoin(" ", node->name, own ? own : "", parent->name, outer ? outer : "", NULL);

    return sc_digest(markup, -1);
}

/* Returns {build, heading, parts, link, single}, as far as they apply to the field in this row. */
static ScJson *describe_field(const ScField *field, const ScHtmlField *parsed, const ScNode *row)
{
    g_autoptr(GPtrArray) matches = sc_html_field_find_all(parsed, row);

    if (!matches->len)
        return NULL;

    ScJson *facts = sc_json_new_object();
    g_autofree char *text = sc_html_field_read(parsed, row);
    g_autofree char *heading =
        sc_field_is_by_position(field) ? sc_markup_heading(matches->pdata[0], row) : NULL;
    g_autoptr(GPtrArray) parts = sc_markup_parts_like(matches->pdata[0], row);

    sc_json_set_string(facts, "build", sc_markup_build(matches->pdata[0]).text);
    sc_json_set_string(facts, "heading", heading ? sc_digest(heading, -1).text : NULL);
    if (sc_field_is_by_position(field) && !heading)
        sc_json_set_integer(facts, "parts", parts->len);
    if (text && sc_kind_of(text) == SC_KIND_LINK)
        sc_json_set_string(facts, "link", sc_markup_link_start(text).text);
    if (matches->len == 1)
        sc_json_set_boolean(facts, "single", true);
    return facts;
}

/* Returns the members in which the two agree. One that is NULL agrees with anything. */
static ScJson *common_members(const ScJson *one, const ScJson *other)
{
    ScJson *common = one && other ? sc_json_new_object() : sc_json_copy(one ? one : other);
    const char *key;

    for (size_t i = 0; other && (key = sc_json_key_at(one, i)); i++) {
        if (sc_json_get(other, key) && sc_json_equal(sc_json_at(one, i), sc_json_get(other, key)))
            sc_json_set(common, key, sc_json_at(one, i));
    }
    return common;
}

ScHtmlField *sc_field_parse_single(const ScField *field)
{
    g_autoptr(ScHtmlField) parsed =
        strstr(field->name, SC_RECORD_FIELD_MARK) ? NULL : sc_html_field_parse(field->spec, NULL);

    return parsed && !sc_html_field_is_list(parsed) ? g_steal_pointer(&parsed) : NULL;
}

static void record_field(ScJson *fields, const ScField *field, const GPtrArray *rows)
{
    g_autoptr(ScHtmlField) parsed = sc_field_parse_single(field);

    for (guint i = 0; parsed && i < MIN(rows->len, MAX_ROWS_READ); i++) {
        g_autoptr(ScJson) facts = describe_field(field, parsed, rows->pdata[i]);
        g_autoptr(ScJson) common = common_members(sc_json_get(fields, field->name), facts);

        sc_json_set(fields, field->name, common);
    }
}

ScJson *sc_markup_record(const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(GPtrArray) rows = sc_page_row_nodes(recipe, answer);

    if (!rows->len)
        return NULL;

    g_autoptr(ScLayout) layout = sc_layout_new(sc_answer_page(answer, recipe->html, NULL));
    ScJson *page = sc_json_new_object();
    ScJson *always = sc_json_set_object(page, "always");
    guint32 longest = 0;

    sc_json_set_boolean(always, "ends", sc_markup_has_ending(answer));
    sc_json_set_boolean(always, "offered", sc_markup_ends_in_offers(rows));
    sc_json_set_boolean(always, "whole", sc_markup_count_left_out(rows) == 0);
    sc_json_set_boolean(always, "main", rows->len > 1 && !sc_markup_count_rival_rows(rows, layout));
    for (guint i = 0; i < rows->len; i++)
        longest = MAX(longest, sc_node_at(rows, i)->text_length);
    sc_json_set_integer(page, "longestRow", longest);
    sc_json_set_double(page, "prominence", round(100 * sc_markup_prominence(rows, layout)) / 100);
    sc_json_set_string(page, "places", place_of(rows).text);
    record_marks(page, rows);

    ScJson *fields = sc_json_set_object(page, "fields");

    for (guint i = 0; i < recipe->html->fields->len; i++)
        record_field(fields, recipe->html->fields->pdata[i], rows);
    return page;
}

void sc_markup_forget_field(ScJson *contract, const char *name)
{
    ScJson *fields = sc_json_get(sc_json_get(contract, "page"), "fields");

    if (sc_json_get(fields, name))
        sc_json_set_object(fields, name);
}

static void merge_set(ScJson *page, const char *key, const ScJson *other, size_t most)
{
    const char *one = sc_json_get_string(page, key);
    g_autofree char *both = sc_digests_union(one, sc_json_get_string(other, key));

    if (one && sc_json_get(other, key) && sc_digests_count(both) <= most)
        sc_json_set_string(page, key, both);
    else
        sc_json_remove(page, key);
}

static double prominence_in(const ScJson *page)
{
    return sc_json_double(sc_json_get(page, "prominence"), 0);
}

ScJson *sc_markup_merge(const ScJson *one, const ScJson *other)
{
    if (!sc_json_is(one, SC_JSON_OBJECT) || !other)
        return sc_json_copy(other ? other : one);

    ScJson *page = sc_json_copy(one);
    const ScJson *fields = sc_json_get(one, "fields"), *others = sc_json_get(other, "fields");
    ScJson *merged = sc_json_set_object(page, "fields");
    g_autoptr(ScJson) always =
        common_members(sc_json_get(one, "always"), sc_json_get(other, "always"));
    const char *name;

    sc_json_set(page, "always", always);
    sc_json_set_integer(page, "longestRow",
                        MAX(sc_json_get_integer(one, "longestRow", 0),
                            sc_json_get_integer(other, "longestRow", 0)));
    sc_json_set_double(page, "prominence", MIN(prominence_in(one), prominence_in(other)));
    merge_set(page, "places", other, MAX_PLACES);
    merge_set(page, "marks", other, MAX_MARKS);
    sc_json_merge(merged, fields);
    for (size_t i = 0; (name = sc_json_key_at(others, i)); i++) {
        g_autoptr(ScJson) common = common_members(sc_json_get(fields, name), sc_json_at(others, i));

        sc_json_set(merged, name, common);
    }
    return page;
}
