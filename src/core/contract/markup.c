/* This runs on every call, so it starts from digests of the rows' markup and of their containers.
 * The checks that cost more, or that new content alone could trip, run only when one is new. */
#include "contract/markup.h"

#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "contract/column.h"
#include "extract/page_rows.h"
#include "html/document.h"
#include "html/field.h"
#include "proof/account.h"
#include "selector/element.h"
#include "table/stretch.h"
#include "json/rows.h"

#define MAX_ROWS_READ 200
#define MAX_MARKS 150
#define MAX_PLACES 16
#define MIN_ROWS_TO_JUDGE 3
#define MAX_LENGTH_RATIO 3
#define MARGIN_RATIO 0.35 /* of the prominence that the rows had */
#define ENDING_BYTES                                                            \
    4096 /* in which </body> or </html> stands, before any comments and scripts \
          */

GPtrArray *sc_markup_rows(const ScRecipe *recipe, ScAnswer *answer)
{
    const ScDocument *page = recipe->html ? sc_answer_page(answer, recipe->html, NULL) : NULL;

    return page ? sc_select_all(sc_document_visible(page), recipe->html->items) : g_ptr_array_new();
}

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

/* Whether the last rows stand in a list of their own, under a heading. */
static bool ends_in_offers(const GPtrArray *rows)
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
    g_autoptr(GString) markup = g_string_new(ends_in_offers(rows) ? "offers" : "");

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

/* Counts the first row's siblings that are built as it is, and that the selector leaves out. */
static guint count_left_out(const GPtrArray *rows)
{
    const ScNode *first = rows->pdata[0];
    guint left_out = 0, next = 0;

    for (const ScNode *node = first->parent ? sc_node_first_child(first->parent) : NULL; node;
         node = sc_node_next_sibling(node)) {
        while (next < rows->len && sc_node_at(rows, next) < node)
            next++;
        left_out += (next == rows->len || rows->pdata[next] != node) && node->text_length &&
                    sc_node_is(node, first->name) && node->child_count == first->child_count &&
                    node->text_length < MAX_LENGTH_RATIO * first->text_length &&
                    first->text_length < MAX_LENGTH_RATIO * node->text_length;
    }
    return left_out;
}

static double prominence_of(const GPtrArray *rows, const ScLayout *layout)
{
    return MIN(sc_facts(layout, rows->pdata[0])->prominence,
               sc_facts(layout, sc_last_node(rows))->prominence);
}

/* Returns how many rows the page's main list has if it is another than ours, and else 0. */
static guint count_rival_rows(const GPtrArray *rows, const ScLayout *layout)
{
    g_autoptr(GPtrArray) ranked = sc_account_lists(layout, NULL);
    g_autoptr(ScGroup) own = sc_group_new((GPtrArray *)rows);
    const ScGroup *main = ranked->len ? ranked->pdata[0] : NULL;

    return main && !sc_groups_overlap(main, own) ? main->rows->len : 0;
}

static bool has_ending(ScAnswer *answer)
{
    size_t length;
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);
    size_t tail = MIN(length, ENDING_BYTES);

    return sc_text_find_ascii_case(text + length - tail, (gssize)tail, "</html") ||
           sc_text_find_ascii_case(text + length - tail, (gssize)tail, "</body");
}

static bool is_by_position(const ScField *field)
{
    return strstr(field->spec, ":nth-") || strstr(field->spec, ":first-") ||
           strstr(field->spec, ":last-") || strstr(field->spec, " + ");
}

/* Returns the heading of the node's column or else its label, or NULL. */
static char *heading_of(const ScNode *node, const ScNode *row)
{
    const ScNode *cell = sc_node_closest(node, "td");
    g_auto(GStrv) headings = cell && sc_node_contains(row, cell) ? sc_headings_of(cell) : NULL;
    const ScNode *label = node != row ? sc_label_of(sc_text_wrapper(node, row)) : NULL;

    if (headings && *headings)
        return g_strdup(headings[g_strv_length(headings) - 1]);
    return label && label->text_length ? sc_node_text(label) : NULL;
}

/* Returns the parts of the row that only their position tells from the node's, with its own. */
static GPtrArray *parts_like(const ScNode *node, const ScNode *row)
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

/* Returns {heading, parts, link, single}, as far as they apply to the field in this row. */
static ScJson *describe_field(const ScField *field, const ScHtmlField *parsed, const ScNode *row)
{
    g_autoptr(GPtrArray) matches = sc_html_field_find_all(parsed, row);

    if (!matches->len)
        return NULL;

    ScJson *facts = sc_json_new_object();
    g_autofree char *text = sc_html_field_read(parsed, row);
    g_autofree char *heading = is_by_position(field) ? heading_of(matches->pdata[0], row) : NULL;
    g_autoptr(GPtrArray) parts = parts_like(matches->pdata[0], row);

    sc_json_set_string(facts, "heading", heading ? sc_digest(heading, -1).text : NULL);
    if (is_by_position(field) && !heading)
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

static ScHtmlField *parse_single_field(const ScField *field)
{
    g_autoptr(ScHtmlField) parsed =
        strstr(field->name, SC_RECORD_FIELD_MARK) ? NULL : sc_html_field_parse(field->spec, NULL);

    return parsed && !sc_html_field_is_list(parsed) ? g_steal_pointer(&parsed) : NULL;
}

static void record_field(ScJson *fields, const ScField *field, const GPtrArray *rows)
{
    g_autoptr(ScHtmlField) parsed = parse_single_field(field);

    for (guint i = 0; parsed && i < MIN(rows->len, MAX_ROWS_READ); i++) {
        g_autoptr(ScJson) facts = describe_field(field, parsed, rows->pdata[i]);
        g_autoptr(ScJson) common = common_members(sc_json_get(fields, field->name), facts);

        sc_json_set(fields, field->name, common);
    }
}

ScJson *sc_markup_record(const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(GPtrArray) rows = sc_markup_rows(recipe, answer);

    if (!rows->len)
        return NULL;

    g_autoptr(ScLayout) layout = sc_layout_new(sc_answer_page(answer, recipe->html, NULL));
    ScJson *page = sc_json_new_object();
    ScJson *always = sc_json_set_object(page, "always");
    guint32 longest = 0;

    sc_json_set_boolean(always, "ends", has_ending(answer));
    sc_json_set_boolean(always, "offered", ends_in_offers(rows));
    sc_json_set_boolean(always, "whole", count_left_out(rows) == 0);
    sc_json_set_boolean(always, "main", rows->len > 1 && !count_rival_rows(rows, layout));
    for (guint i = 0; i < rows->len; i++)
        longest = MAX(longest, sc_node_at(rows, i)->text_length);
    sc_json_set_integer(page, "longestRow", longest);
    sc_json_set_double(page, "prominence", round(100 * prominence_of(rows, layout)) / 100);
    sc_json_set_string(page, "places", place_of(rows).text);
    record_marks(page, rows);

    ScJson *fields = sc_json_set_object(page, "fields");

    for (guint i = 0; i < recipe->html->fields->len; i++)
        record_field(fields, recipe->html->fields->pdata[i], rows);
    return page;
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

/* A page that is being judged. */
typedef struct {
    const ScJson *contract, *learned, *always;
    const ScHtmlRecipe *recipe;
    const ScSample *sample;
    const GPtrArray *rows;
    GError **error;
} Page;

static ScLayout *lay_out(const Page *page)
{
    return sc_layout_new(sc_answer_page(page->sample->answer, page->recipe, NULL));
}

static bool selector_fails(const Page *page, const char *finding)
{
    return sc_fail(page->error, SC_ERROR_DRIFT, "the selector \"%s\" still matches, but %s",
                   page->recipe->items, finding);
}

static bool field_fails(const Page *page, const ScField *field, const char *finding)
{
    return sc_fail(page->error, SC_ERROR_DRIFT, "the field \"%s\" still matches, but %s",
                   field->name, finding);
}

/* A site may stop writing the closing tags. Then its page is whole by its stated length, or goes on
 * after the rows. */
static bool check_ending(const Page *page)
{
    ScAnswer *answer = page->sample->answer;
    const ScResponse *response = sc_answer_response(answer);
    const ScNode *last = sc_last_node(page->rows);

    if (!sc_json_get_boolean(page->always, "ends") || has_ending(answer))
        return true;

    bool is_whole = sc_headers_get(response->headers, "content-length") ||
                    last->text_start + last->text_length < sc_node_root(last)->text_length;
    size_t length;
    const char *text = sc_bytes_data(response->body, &length);

    return sc_text_find_ascii_case(text, (gssize)length, "</body") ||
           (is_whole && !sc_html_looks_cut(response->body)) ||
           sc_fail(page->error, SC_ERROR_SERVER,
                   "the answer is cut short: it lacks the ending that the page always had");
}

static bool check_list(const Page *page)
{
    const GPtrArray *rows = page->rows;
    double longest = sc_json_double(sc_json_get(page->learned, "longestRow"), 0);

    if (sc_json_get_boolean(page->always, "whole") &&
        count_left_out(rows) >= MAX(MIN_ROWS_TO_JUDGE, rows->len))
        return selector_fails(page, "only a few of the list's rows");
    if (rows->len == 1 && sc_node_at(rows, 0)->text_length > MAX_LENGTH_RATIO * longest &&
        sc_markup_is_new(page->contract, rows->pdata[0]))
        return selector_fails(page, "one element far larger than a row");
    if (sc_markup_is_in_place(page->contract, rows))
        return true;

    g_autoptr(ScLayout) layout = lay_out(page);
    const ScJson *offered = sc_json_get(page->always, "offered");

    if (prominence_of(rows, layout) < MARGIN_RATIO * prominence_in(page->learned))
        return selector_fails(page, "rows in the page's margin");
    if (offered && !sc_json_is_true(offered) && ends_in_offers(rows))
        return selector_fails(page, "rows under a heading of their own");

    /* Any row of links outranks a single hit, so a rival has to be about as long as the list was.
     */
    gint64 half = sc_json_get_integer(page->contract, "most", 0) / 2;

    if (sc_json_get_boolean(page->always, "main") && rows->len <= half &&
        count_rival_rows(rows, layout) > MAX(2 * rows->len, half))
        return selector_fails(page, "no longer the page's main list");
    return true;
}

static const ScJson *facts_of(const Page *page, const ScField *field)
{
    return sc_json_get(sc_json_get(page->learned, "fields"), field->name);
}

/* A record's selectors search the whole page. Where one had a single match, a new theme may put
 * another before it, such as an <h1> with the site's name. Where several now repeat, the page is a
 * list of results. One may repeat in a true record too, as the authors of a book do. */
static bool check_record(const Page *page)
{
    const GPtrArray *fields = page->recipe->fields;
    g_autoptr(ScLayout) layout = NULL;
    guint repeating = 0;

    for (guint i = 0; i < fields->len; i++) {
        bool was_single = sc_json_get_boolean(facts_of(page, fields->pdata[i]), "single");
        g_autoptr(ScHtmlField) parsed = was_single ? parse_single_field(fields->pdata[i]) : NULL;
        g_autoptr(GPtrArray) matches =
            parsed ? sc_html_field_find_all(parsed, page->rows->pdata[0]) : NULL;

        if (!matches || matches->len < 2)
            continue;

        g_autofree char *first = sc_node_text(matches->pdata[0]);
        g_autofree char *second = sc_node_text(matches->pdata[1]);

        repeating++;
        layout = layout ? layout : lay_out(page);
        if (!sc_text_equal(first, second) &&
            sc_facts(layout, matches->pdata[0])->prominence <
                MARGIN_RATIO * sc_facts(layout, matches->pdata[1])->prominence)
            return field_fails(page, fields->pdata[i], "first an element beside the content");
    }
    return !sc_json_get_boolean(page->contract, "singleResults") || !repeating ||
           repeating < MIN(2, fields->len) ||
           sc_fail(page->error, SC_ERROR_INPUT,
                   "this page has several results and the recipe reads one, because the examples "
                   "had too few to show what a row is");
}

static bool has_telling_kind(const ScColumnFacts *column)
{
    return column->kinds && !(column->kinds & (1U << SC_KIND_TEXT | 1U << SC_KIND_AMOUNT));
}

/* Whether the node is the only one of the parts that has the column's kind. */
static bool is_known_by_kind(const ScColumnFacts *column, const ScNode *node,
                             const GPtrArray *parts)
{
    for (guint i = 0; i < parts->len; i++) {
        g_autofree char *text = sc_node_text(parts->pdata[i]);

        if (sc_column_takes(column, text) != sc_node_contains(parts->pdata[i], node))
            return false;
    }
    return has_telling_kind(column);
}

/* Where only its position tells a part, a row with more or fewer parts may have another there. */
static bool check_parts(const Page *page, const ScField *field, const ScHtmlField *parsed,
                        const ScColumnFacts *column)
{
    gint64 learned = sc_json_get_integer(facts_of(page, field), "parts", 0);
    bool is_table = sc_node_is(page->rows->pdata[0], "tr");

    if (!learned || (column->count <= MIN_ROWS_TO_JUDGE && !is_table))
        return true;
    for (guint i = 0; i < MIN(page->rows->len, MAX_ROWS_READ); i++) {
        const ScNode *node = sc_html_field_find(parsed, page->rows->pdata[i]);
        g_autoptr(GPtrArray) parts = node ? parts_like(node, page->rows->pdata[i]) : NULL;

        if (parts && parts->len != learned && !is_known_by_kind(column, node, parts))
            return sc_fail(page->error, SC_ERROR_DRIFT,
                           "the field \"%s\" is read by its position, and row %u has %u such parts "
                           "where every row had %" G_GINT64_FORMAT,
                           field->name, i + 1, parts->len, learned);
    }
    return true;
}

static bool heads_a_part(const char *learned, const ScNode *row)
{
    for (const ScNode *node = row + 1; node < sc_node_end(row); node++) {
        g_autofree char *heading = sc_node_is_element(node) ? heading_of(node, row) : NULL;

        if (heading && sc_text_equal(sc_digest(heading, -1).text, learned))
            return true;
    }
    return false;
}

static GPtrArray *values_of(const Page *page, const ScField *field)
{
    GPtrArray *texts = g_ptr_array_new();

    for (size_t i = 0; i < MIN(sc_rows_count(page->sample->rows), MAX_ROWS_READ); i++)
        g_ptr_array_add(texts,
                        (char *)sc_column_text(sc_rows_at(page->sample->rows, i), field->name));
    return texts;
}

/* Whether no row's link starts as they all did, though the first row still has such a link. */
static bool reads_another_link(const Page *page, const ScField *field)
{
    const char *learned = sc_json_get_string(facts_of(page, field), "link");
    const ScJson *rows = page->sample->rows;

    if (!learned || page->rows->len < MIN_ROWS_TO_JUDGE)
        return false;
    for (size_t i = 0; i < MIN(sc_rows_count(rows), MAX_ROWS_READ); i++) {
        const char *link = sc_column_text(sc_rows_at(rows, i), field->name);

        if (link && sc_text_equal(sc_markup_link_start(link).text, learned))
            return false;
    }

    g_autoptr(GPtrArray) anchors = sc_select_all(page->rows->pdata[0], "a[href]");

    for (guint i = 0; i < anchors->len; i++) {
        g_autofree char *link = sc_node_link(anchors->pdata[i], "href");

        if (sc_text_equal(sc_markup_link_start(link).text, learned))
            return true;
    }
    return false;
}

/* Whether the first row lacks the field, and has a value of its kind in markup that is new. */
static bool is_in_new_markup(const Page *page, const ScField *field, const ScColumnFacts *column)
{
    const ScNode *row = page->rows->pdata[0];

    if (column->filled < 1 || !has_telling_kind(column) ||
        sc_column_text(sc_rows_at(page->sample->rows, 0), field->name))
        return false;
    for (const ScNode *node = row + 1; node < sc_node_end(row); node++) {
        g_autofree char *text = sc_markup_is_new(page->contract, node) ? sc_node_text(node) : NULL;

        if (text && column->kinds == 1U << sc_kind_of(text))
            return true;
    }
    return false;
}

static ScFit judge_field(const Page *page, const ScField *field)
{
    const ScNode *row = page->rows->pdata[0];
    const char *learned = sc_json_get_string(facts_of(page, field), "heading");
    g_autoptr(ScHtmlField) parsed = parse_single_field(field);
    const ScNode *node = parsed ? sc_html_field_find(parsed, row) : NULL;
    g_autofree char *heading = node && learned ? heading_of(node, row) : NULL;
    bool is_retitled = heading && !sc_text_equal(sc_digest(heading, -1).text, learned);
    ScColumnFacts column;

    if (!parsed || !sc_contract_column(page->contract, field->name, &column))
        return SC_FIT_WHOLE;

    const char *misreading = is_retitled && heads_a_part(learned, row) ? "in another column"
                             : reads_another_link(page, field)         ? "another link of the row"
                             : is_in_new_markup(page, field, &column)  ? "not in every row's markup"
                                                                       : NULL;

    if (misreading ? !field_fails(page, field, misreading)
                   : !check_parts(page, field, parsed, &column))
        return SC_FIT_MISREAD;

    bool may_have_moved = node && (is_by_position(field) || sc_markup_is_new(page->contract, node));
    g_autoptr(GPtrArray) texts = may_have_moved ? values_of(page, field) : NULL;

    if (is_retitled && sc_node_is(row, "tr"))
        field_fails(page, field, "in a column with another heading");
    else if (texts && MIN(column.count, texts->len) >= MIN_ROWS_TO_JUDGE &&
             !sc_column_fits(&column, texts))
        field_fails(page, field, "values unlike those that were learned");
    else
        return SC_FIT_WHOLE;
    return SC_FIT_UNUSUAL;
}

ScFit sc_markup_judge(const ScJson *contract, const ScRecipe *recipe, const ScSample *sample,
                      GError **error)
{
    const ScJson *learned = sc_json_get(contract, "page");
    g_autoptr(GPtrArray) rows = learned ? sc_markup_rows(recipe, sample->answer) : NULL;
    Page page = {contract, learned, sc_json_get(learned, "always"), recipe->html, sample,
                 rows,     error};
    ScFit worst = SC_FIT_WHOLE;

    if (!recipe->html || !rows || !rows->len)
        return worst;
    if (!check_ending(&page) ||
        !(sc_contract_is_list(contract) ? check_list(&page) : rows->len > 1 || check_record(&page)))
        return SC_FIT_MISREAD;
    for (guint i = 0; i < recipe->html->fields->len && worst != SC_FIT_MISREAD; i++) {
        g_autoptr(GError) misfit = NULL;

        page.error = &misfit;

        ScFit fit = judge_field(&page, recipe->html->fields->pdata[i]);

        if (fit > worst) {
            g_clear_error(error);
            g_propagate_error(error, g_steal_pointer(&misfit));
            worst = fit;
        }
    }
    return worst;
}
