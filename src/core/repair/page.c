/* The readings of a page. Its lists and their selectors come from the proof that learning uses. */
#include <string.h>

#include "base/text.h"
#include "html/field.h"
#include "proof/account.h"
#include "proof/contrast.h"
#include "proof/exact.h"
#include "proof/propose.h"
#include "repair/looks.h"
#include "repair/reading.h"
#include "selector/css.h"
#include "table/record.h"
#include "table/stretch.h"

#define MAX_LISTS 12
#define MAX_WANTED_LISTS 2
#define MAX_COLUMNS_TRIED 96
#define SAMPLE_ROWS 24
#define NAMING_ANCESTORS 4
#define NAMING_PARENTS 2
#define MAX_HEADING_DISTANCE 300 /* bytes of text between a heading and its rows */
#define MAX_LABEL_BYTES 60
#define MARGIN_PROMINENCE 0.5

static const ScLayout *layout_of(const ScRowSurvey *survey)
{
    return sc_page_at(survey->pages, 0);
}

static void add_names(ScJson *looks, const char *key, const ScLayout *layout, const ScNode *node)
{
    const GPtrArray *marks = sc_facts(layout, node)->marks;

    for (guint i = 0; marks && i < marks->len; i++) {
        const ScMark *mark = marks->pdata[i];

        if (mark->is_naming && mark->words)
            sc_looks_add_words(looks, key, mark->words, -1);
    }
}

static char *heading_of(const ScNode *node, const ScNode *row)
{
    const ScNode *cell = sc_node_closest(node, "td");
    g_auto(GStrv) headings = cell && sc_node_contains(row, cell) ? sc_headings_of(cell) : NULL;
    const ScNode *label = node != row ? sc_label_of(sc_text_wrapper(node, row)) : NULL;

    if (headings)
        return g_strjoinv(" ", headings);
    return label && label->text_length && label->text_length <= MAX_LABEL_BYTES
               ? sc_node_text(label)
               : NULL;
}

/* Elements with the same text are one thing to a reader, so what any of them is called counts. */
static void describe_element(ScJson *looks, const ScLayout *layout, const ScNode *node,
                             const ScNode *row)
{
    g_autofree char *heading = heading_of(node, row);
    const char *role = NULL;

    for (const ScNode *inner = node == row || !node->text_length ? node
                                                                 : sc_text_wrapper(node, row);
         inner; inner = inner->text_length ? sc_text_holder(inner) : NULL) {
        add_names(looks, "names", layout, inner);
        if (sc_tag_in(inner, SC_HEADING_TAGS))
            role = sc_node_is(inner, "h1") ? "title" : "heading";
    }
    if (heading) {
        sc_looks_add(looks, "heading", heading);
        sc_looks_add_words(looks, "names", heading, -1);
    }
    for (const ScNode *outer = node->parent;
         outer->depth > row->depth && node->depth - outer->depth <= NAMING_PARENTS;
         outer = outer->parent)
        add_names(looks, "within", layout, outer);
    sc_json_set_string(looks, "role", role);
}

/* A name that only some rows have marks a state, or a part of the value. */
static void describe_column(ScJson *looks, const ScLayout *layout, const GPtrArray *nodes,
                            const GPtrArray *rows)
{
    guint seen = 0, compounds = 0;

    for (guint i = 0; i < nodes->len && seen < SAMPLE_ROWS; i++) {
        g_autoptr(ScJson) own = sc_json_new_object();

        if (!nodes->pdata[i])
            continue;
        describe_element(seen ? own : looks, layout, nodes->pdata[i], rows->pdata[i]);
        if (seen++)
            sc_looks_keep_shared(looks, "names", own);
        compounds += sc_count_worded_texts(nodes->pdata[i], sc_node_end(nodes->pdata[i])) > 1 &&
                     !sc_has_own_text(nodes->pdata[i]);
    }
    if (compounds == seen)
        sc_json_set_boolean(looks, "isCompound", true);
    if (sc_json_get(looks, "names"))
        sc_looks_add(looks, "id", sc_json_get_string(looks, "names"));
}

static char *read_text(const ScHtmlField *field, const ScNode *row)
{
    g_auto(GStrv) all = sc_html_field_is_list(field) ? sc_html_field_read_all(field, row) : NULL;
    g_autofree char *text = all ? g_strjoinv(", ", all) : sc_html_field_read(field, row);

    return text && *text ? sc_text_collapse(text, -1) : NULL;
}

static void offer_spec(const ScRowSurvey *survey, ScRowReading *reading, const char *spec)
{
    g_autoptr(ScHtmlField) field =
        spec && !sc_reading_find(reading, spec) ? sc_html_field_parse(spec, NULL) : NULL;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    const ScNode *first = NULL;
    guint filled = 0, linked = 0;

    for (guint i = 0; field && i < MIN(reading->count, SC_MAX_ROWS_READ); i++) {
        const ScNode *row = sc_node_at(reading->group->rows, i);
        char *text = read_text(field, row);
        const ScNode *node = text ? sc_html_field_find(field, row) : NULL, *inner = node;

        while (inner && inner->text_length && sc_text_holder(inner))
            inner = sc_text_holder(inner);
        inner = inner ? sc_node_closest(inner, "a") : NULL;
        g_ptr_array_add(texts, text);
        g_ptr_array_add(links, inner ? sc_node_link(inner, "href") : NULL);
        filled += text != NULL;
        linked += inner != NULL;
        g_ptr_array_add(nodes, (void *)node);
        first = first ? first : node;
    }

    ScOffer *offer = first ? sc_reading_offer(reading, spec, g_steal_pointer(&texts)) : NULL;
    g_autoptr(ScJson) link = sc_looks_measure(links);

    if (!offer)
        return;
    offer->node = first;
    describe_column(offer->looks, layout_of(survey), nodes, reading->group->rows);
    if (sc_html_field_attribute(field) || strstr(spec, "::"))
        sc_json_remove(offer->looks, "isCompound");
    sc_json_set_string(offer->looks, "type", sc_html_field_is_list(field) ? "array" : "string");
    /* A link in a few of the values is their writer's. */
    if (link && 2 * linked > filled)
        sc_json_set_string(offer->looks, "leadsTo",
                           sc_json_get(link, "opens") ? sc_json_get_string(link, "opens") : "any");
    if (reading->table->is_record &&
        sc_facts(layout_of(survey), first)->prominence < MARGIN_PROMINENCE)
        sc_json_set_boolean(offer->looks, "isAside", true);
    if (!strpbrk(spec, ".#[\"") && *spec)
        sc_json_set_boolean(offer->looks, "isPlaced", true);
}

/* Offers the element's text or attribute in each of the ways in which the recipe reads one. */
static void offer_as_recipe_does(const ScRowSurvey *survey, ScRowReading *reading, const char *css,
                                 const ScNode *node)
{
    g_autoptr(ScTable) fields = sc_recipe_columns(survey->recipe);

    for (guint i = 0; survey->recipe->html && i < fields->columns->len; i++) {
        const char *spec = sc_table_column(fields, i)->spec;
        g_autoptr(ScHtmlField) field = sc_html_field_parse(spec, NULL);
        const char *attribute = field ? sc_html_field_attribute(field) : NULL;
        const char *part = strstr(spec, " || ") ? NULL : strstr(spec, "::");
        g_autofree char *place = sc_css_field_spec(css, attribute);
        g_autofree char *like =
            g_strconcat(g_str_has_prefix(spec, "all:") ? "all:" : "", place, part, NULL);

        if (attribute ? sc_node_attribute(node, attribute) != NULL : node->text_length > 0)
            offer_spec(survey, reading, like);
    }
}

static void offer_column(const ScRowSurvey *survey, ScRowReading *reading,
                         const ScRowSample *sample, const ScColumn *column, const ScNode *node)
{
    g_autofree char *own = g_strconcat(column->css, "::own", NULL);
    g_autofree char *link = sc_node_is(node, "a") ? sc_css_field_spec(column->css, "href") : NULL;
    g_autofree char *picture =
        sc_node_is(node, "img") ? sc_column_picture_spec(sample, column) : NULL;

    offer_spec(survey, reading, column->css);
    if (node->child_count && sc_has_own_text(node))
        offer_spec(survey, reading, own);
    offer_spec(survey, reading, link);
    offer_spec(survey, reading, picture);
    offer_as_recipe_does(survey, reading, column->css, node);
}

static void offer_recipe(const ScRowSurvey *survey, ScRowReading *reading)
{
    for (guint i = 0; survey->recipe->html && i < survey->recipe->html->fields->len; i++)
        offer_spec(survey, reading,
                   ((const ScField *)survey->recipe->html->fields->pdata[i])->spec);
}

static void offer_elements(const ScRowSurvey *survey, ScRowReading *reading)
{
    ScRowSample sample = {.layout = layout_of(survey)};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint tried = 0;

    sc_group_sample(reading->group, reading->count / 2, SAMPLE_ROWS, &sample);
    for (guint row = 0; row < sample.count; row++) {
        for (const ScNode *node = sample.rows[row];
             node < sample.ends[row] && tried < MAX_COLUMNS_TRIED; node++) {
            bool has_address = sc_tag_in(node, "a img time");
            bool is_value = sc_node_is_element(node) && node->text_length &&
                            sc_text_wrapper(node, sample.rows[row]->parent) == node;

            if ((!has_address && !is_value) || !g_hash_table_add(seen, (void *)node))
                continue;

            g_autoptr(ScColumn) text = is_value ? sc_column_of_text(&sample, row, node) : NULL;
            g_autoptr(ScColumn) address = has_address ? sc_column_of(&sample, row, node) : NULL;

            tried++;
            for (guint i = 0; i < sample.count; i++) {
                if (text && text->nodes[i])
                    g_hash_table_add(
                        seen, (void *)sc_text_wrapper(text->nodes[i], sample.rows[i]->parent));
                if (address)
                    g_hash_table_add(seen, (void *)address->nodes[i]);
            }
            if (text)
                offer_column(survey, reading, &sample, text, text->nodes[row]);
            if (address)
                offer_column(survey, reading, &sample, address, node);
        }
    }
}

static void describe_headings(ScJson *looks, const ScNode *first)
{
    const char *below = NULL;

    for (const ScNode *node = first - 1; node->parent; node--) {
        if (node->text_length &&
            node->text_start + node->text_length + MAX_HEADING_DISTANCE < first->text_start)
            break;
        if (!sc_tag_in(node, SC_HEADING_TAGS " caption legend") || !node->text_length)
            continue;
        /* The heading over a subheading counts too; that of the section before does not. */
        if (below && (strcmp(node->name, below) >= 0 || sc_node_is(node, "h1")))
            break;
        sc_looks_add_words(looks, "heading", sc_node_text_data(node), node->text_length);
        if (!sc_node_is(node, "h1") && !sc_node_find(node, "a"))
            sc_looks_add_words(looks, "subheading", sc_node_text_data(node), node->text_length);
        below = node->name;
    }
}

static void describe_list(ScRowReading *reading, const ScLayout *layout)
{
    const ScNode *first = sc_node_at(reading->group->rows, 0),
                 *last = sc_last_node(reading->group->rows);
    guint span = last->text_start + last->text_length - first->text_start;

    /* An element that holds much else is named for that. */
    for (const ScNode *node = first;
         node > layout->body && first->depth - node->depth <= NAMING_ANCESTORS &&
         node->text_length <= 2 * span + MAX_HEADING_DISTANCE;
         node = node->parent)
        add_names(reading->looks, "names", layout, node);
    describe_headings(reading->looks, first);
    if (MIN(sc_facts(layout, first)->prominence, sc_facts(layout, last)->prominence) <
        MARGIN_PROMINENCE)
        sc_json_set_boolean(reading->looks, "isAside", true);
}

static ScRowReading *find_reading(const ScRowSurvey *survey, const GPtrArray *rows)
{
    for (guint i = 0; i < survey->readings->len; i++) {
        ScRowReading *reading = survey->readings->pdata[i];

        if (reading->group && sc_nodes_equal(reading->group->rows, rows))
            return reading;
    }
    return NULL;
}

/* Without `items`, the selector of the rows, only their looks are measured. */
static ScRowReading *read_nodes(ScRowSurvey *survey, GPtrArray *rows, const char *items)
{
    const ScLayout *layout = layout_of(survey);
    ScRowReading *reading = rows && rows->len ? find_reading(survey, rows) : NULL;

    if (reading || !rows || !rows->len || !sc_node_at(rows, 0)->parent)
        return reading;

    ScTable *table = sc_pages_table(survey->pages, items ? items : "");

    table->is_record = rows->len == 1 && (sc_tag_in(rows->pdata[0], "html body main") ||
                                          sc_node_find(rows->pdata[0], "h1"));
    reading = sc_survey_add_reading(survey, table, rows->len);
    reading->group = sc_group_new(rows);
    if (items)
        offer_recipe(survey, reading);
    if (table->is_record)
        return reading;
    sc_group_measure(reading->group, layout);
    describe_list(reading, layout);
    if (items)
        offer_elements(survey, reading);
    return reading;
}

static ScRowReading *read_rows(ScRowSurvey *survey, const char *items)
{
    g_autoptr(GPtrArray) rows = sc_select_all(layout_of(survey)->root, items);

    return read_nodes(survey, rows, items);
}

ScRowReading *sc_page_read_recipe(ScRowSurvey *survey)
{
    ScRowReading *reading = survey->pages ? read_rows(survey, survey->recipe->html->items) : NULL;

    if (reading && !reading->table->is_record) {
        g_autoptr(ScGroup) whole = sc_group_new(reading->group->rows);

        sc_account(whole, layout_of(survey), NULL, false);
        g_autoptr(ScShownList) list = survey->pages->is_contrasted
                                          ? sc_list_follow(survey->pages, 0, whole, NULL, false)
                                          : NULL;
        const ScGroup *results = list && sc_list_group(list, 0) ? sc_list_group(list, 0) : whole;

        reading->is_partial = results->rows->len > reading->count;
        reading->has_frame = results->rows->len < MIN(reading->count, whole->rows->len);
    }
    return reading;
}

void sc_page_read_lists(ScRowSurvey *survey, bool with_offers)
{
    g_autoptr(GPtrArray) groups = survey->pages ? sc_account_lists(layout_of(survey), NULL) : NULL;

    for (guint i = 0; groups && i < MIN(groups->len, MAX_LISTS); i++) {
        ScGroup *group = groups->pdata[i];
        /* Writing a list's selector costs more than all the rest. */
        g_autoptr(ScShownList) list =
            with_offers ? sc_list_follow(survey->pages, 0, group, NULL, false) : NULL;
        ScRowReading *reading = list          ? read_rows(survey, list->items)
                                : with_offers ? NULL
                                              : read_nodes(survey, group->rows, NULL);

        for (guint k = 0; reading && k < i; k++)
            reading->is_partial |= sc_group_includes(groups->pdata[k], groups->pdata[i]);
    }
    for (guint i = 0; groups && groups->len && i < survey->readings->len; i++) {
        ScRowReading *reading = survey->readings->pdata[i];

        if (reading->group && !reading->table->is_record &&
            sc_groups_overlap(groups->pdata[0], reading->group))
            sc_json_set_boolean(reading->looks, "isMain", true);
    }
}

void sc_page_read_wanted(ScRowSurvey *survey, const ScJson *wants)
{
    g_autoptr(GPtrArray) tables =
        survey->pages ? sc_propose_wanted(survey->pages, wants, NULL) : NULL;

    for (guint i = 0, taken = 0; tables && i < tables->len && taken < MAX_WANTED_LISTS; i++) {
        const ScTable *table = tables->pdata[i];
        ScRowReading *reading = table->is_record || (table->is_part && taken)
                                    ? NULL
                                    : read_rows(survey, sc_table_items(table));

        taken += reading != NULL;
        for (guint k = 0; reading && k < table->columns->len; k++)
            offer_spec(survey, reading, sc_table_column(table, k)->spec);
    }
}

static bool may_be_field(const ScLayout *layout, const ScNode *node, const ScJson *fields,
                         const ScJson *row)
{
    g_autoptr(ScJson) looks = sc_json_new_object();
    g_autofree char *text = sc_node_text(node);

    describe_element(looks, layout, node, layout->body);
    for (size_t i = 0; i < sc_json_length(fields); i++) {
        const ScJson *field = sc_json_at(fields, i);
        const char *value = sc_json_get_string(row, sc_json_key_at(fields, i));

        if ((value && strlen(text) <= 2 * strlen(value) && sc_reads_the_same(text, value)) ||
            sc_looks_share(field, looks, "heading") || sc_node_is(node, "h1") ||
            sc_digests_meet(sc_json_get_string(field, "names"), sc_json_get_string(looks, "names")))
            return true;
    }
    return false;
}

void sc_page_read_record(ScRowSurvey *survey, const ScJson *fields, const ScJson *row)
{
    ScRowReading *reading = survey->pages ? read_rows(survey, "body") : NULL;
    const ScLayout *layout = reading ? layout_of(survey) : NULL;
    guint tried = 0;

    for (guint i = 1; reading && i < layout->body->size && tried < MAX_COLUMNS_TRIED; i++) {
        const ScNode *node = layout->body + i;

        if (!sc_node_is_element(node) || !node->text_length || sc_text_holder(node) ||
            sc_facts(layout, node)->prominence < MARGIN_PROMINENCE ||
            !may_be_field(layout, node, fields, row))
            continue;

        g_autofree char *css = sc_record_spec(layout, node, NULL, NULL);

        tried++;
        offer_spec(survey, reading, css);
        if (css)
            offer_as_recipe_does(survey, reading, css, node);
    }
}

bool sc_page_shows_beside(const ScRowSurvey *survey, const ScRowReading *reading,
                          const ScOffer *offer, const char *text)
{
    const ScLayout *layout = layout_of(survey);
    const ScFacts *like = sc_facts(layout, offer->node);
    const ScNode *first = sc_node_at(reading->group->rows, 0),
                 *last = sc_last_node(reading->group->rows);

    for (const ScNode *node = layout->body; node < sc_node_end(layout->body); node++) {
        bool is_near =
            node->text_start + MAX_HEADING_DISTANCE >= first->text_start &&
            node->text_start <= last->text_start + last->text_length + MAX_HEADING_DISTANCE &&
            sc_group_find_row(reading->group, node) < 0;

        if (!sc_node_is(node, offer->node->name) ||
            (!is_near && sc_facts(layout, node)->kind != like->kind) ||
            sc_facts(layout, node)->prominence < like->prominence ||
            node->text_length > 2 * strlen(text))
            continue;

        g_autofree char *shown = sc_node_text(node);

        if (sc_reads_the_same(shown, text))
            return true;
    }
    return false;
}
