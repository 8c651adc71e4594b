/* The ways of paging that are guessed where the site has shown no request for another page. The
 * names of keys say only where to try first. */
#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "paging/envelope.h"
#include "paging/more.h"
#include "paging/onward.h"
#include "paging/position.h"
#include "paging/ways.h"
#include "template/layers.h"
#include "template/slots.h"
#include "json/rows.h"

#define PAGE_KEY                                                                     \
    "(?i)^_?(p|pg|pn|paged?|pagina|seite|(current_?)?page_?(no|num|number|index)?)$" \
    "|\\[(page|number)\\]$"
#define OFFSET_KEY "(?i)^[_$]?(offset|start(_?(at|index|row))?|skip|from)$|\\[offset\\]$"
#define CURSOR_KEY \
    "(?i)cursor|(page|next)_?token|continu|^_?(after|before|next|since|max_?id|marker)$"
#define DECLARED_VARIABLE "\\$(after|\\w*[cC]ursor|(?:next|page)Token)\\s*:"

/* A number that a shorter list has too is a time or a version, and no total. */
static bool stays_in_shorter_list(const ScListPage *page, const char *place, gint64 count)
{
    for (guint i = 0; page->others && i < page->others->len; i++) {
        ScAnswer *other = page->others->pdata[i];
        g_autoptr(ScJson) rows = sc_page_raw_rows(page->op->recipe, other);
        g_autoptr(ScJson) value = sc_envelope_read(place, page->op->recipe, other);

        if (rows && sc_rows_count(rows) < page->rows && sc_envelope_count(value) >= count)
            return true;
    }
    return false;
}

/* Whether the request or the answer has a number that suggests more rows than these. */
static bool looks_cut(const ScListPage *page, const GPtrArray *leaves, const ScJson *values)
{
    if (sc_answer_has_more(page->op, page->answer, page->rows))
        return true;
    if (sc_answer_flags(page->op->recipe, page->answer, NULL) == SC_MORE_NO)
        return false;
    for (guint i = 0; i < leaves->len; i++) {
        if (sc_page_count_in(((const ScLeaf *)leaves->pdata[i])->text, -1) == (gint64)page->rows)
            return true;
    }
    for (size_t i = 0; i < sc_json_length(values); i++) {
        const char *place = sc_json_key_at(values, i);
        gint64 count = sc_envelope_count(sc_json_at(values, i));

        if (g_str_has_prefix(place, SC_AT_JSON) && count > (gint64)page->rows &&
            !stays_in_shorter_list(page, place, count))
            return true;
    }
    return false;
}

static bool names_position(const char *key)
{
    return sc_regex_occurs(PAGE_KEY, key, -1) || sc_regex_occurs(OFFSET_KEY, key, -1);
}

/* Whether the answer shows the key to be a switch, or something that each row has. */
static bool is_switch(const ScListPage *page, const ScJson *values, const char *key)
{
    g_autoptr(ScJson) rows = sc_page_raw_rows(page->op->recipe, page->answer);

    for (size_t i = 0; i < sc_json_length(values); i++) {
        if (sc_json_is(sc_json_at(values, i), SC_JSON_BOOLEAN) &&
            g_str_equal(sc_envelope_key(sc_json_key_at(values, i)), key))
            return true;
    }
    return sc_rows_count(rows) && sc_json_get(sc_rows_at(rows, 0), key);
}

static bool is_asked_place(const ScListPage *page, char *const *at)
{
    const ScSlot *slot = sc_slots_find_at(page->op->slots, at);
    g_autofree char *key = sc_place_name(at);

    return page->asked && (sc_text_equal(key, page->asked->param) ||
                           (slot && sc_slot_sends_param(slot, page->asked->param)));
}

/* A key with no telling name is tried only if `values`, the answer's envelope, is given. */
static void guess_number(GPtrArray *ways, const ScListPage *page, const ScLeaf *leaf,
                         const ScJson *values)
{
    g_autofree char *key = sc_place_name(leaf->at);
    gint64 number = sc_page_count_in(leaf->text, -1), rows = (gint64)page->rows;
    bool counts_rows = sc_regex_occurs(OFFSET_KEY, key, -1),
         is_asked = is_asked_place(page, leaf->at);
    bool is_named = is_asked || names_position(key);
    ScPagePlace place = {.at = leaf->at, .is_sure = is_named};
    ScWay way = {.is_named = is_named};

    if (number < 0 || (!is_asked && (sc_place_in_path(leaf->at) ||
                                     sc_place_starts_in(leaf->at, SC_LAYER_HEADER))))
        return;
    if (page->after_step && number > 0)
        sc_ways_add_counting_to(ways, page, place, number, (ScWay){.needs_page = true}, true);
    if (!is_named && (!values || number > 1 || is_switch(page, values, key)))
        return;
    way.guesses_first = is_asked && !counts_rows && number > 1;
    /* Pages first: an offset that goes up by one shows itself by its overlap, but a page number
     * that goes up by the rows would skip pages unseen. */
    sc_ways_add_counting(ways, page, place, number, number + 1, way);
    way.is_named = is_asked || counts_rows;
    way.guesses_first = false;
    sc_ways_add_counting(ways, page, place, number, number + rows, way);
}

/* A GraphQL query declares its cursor even where the first page's variables leave it out. */
static char **declared_place(const ScLeaf *leaf)
{
    g_autoptr(ScRegex) regex = leaf->at[1] && g_str_has_suffix(leaf->at[1], "/query")
                                   ? sc_regex_new(DECLARED_VARIABLE, NULL)
                                   : NULL;
    ScRegexMatch match = {0};

    if (!regex || !sc_regex_search(regex, leaf->text, strlen(leaf->text), 0, &match, NULL) ||
        !match.found)
        return NULL;

    char **at = g_new0(char *, 3);

    at[0] = g_strdup(leaf->at[0]);
    at[1] = g_strdup_printf("%.*svariables/%.*s", (int)(strlen(leaf->at[1]) - strlen("query")),
                            leaf->at[1], (int)(match.group_end - match.group_start),
                            leaf->text + match.group_start);
    return at;
}

static void add_at_new_key(GPtrArray *ways, const ScListPage *page, const ScPaging *rule,
                           const char *key)
{
    g_autofree char *step = g_strconcat("query:", key, NULL);

    if (!page->op->request->body)
        sc_ways_add(ways, page, rule, (ScPagePlace){.at = (char *[]){step, NULL}},
                    (ScWay){.is_named = page->asked != NULL});
}

/* `key` is what the answer calls the cursor: next_cursor may go back as `cursor`, and nextPageToken
 * as `pageToken`. */
static void guess_cursor_places(GPtrArray *ways, const ScListPage *page, const GPtrArray *leaves,
                                const ScPaging *rule, const char *key)
{
    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *name = sc_place_name(leaf->at);
        g_auto(GStrv) declared = declared_place(leaf);
        bool is_asked = is_asked_place(page, leaf->at);

        if (declared)
            sc_ways_add(ways, page, rule, (ScPagePlace){.at = declared},
                        (ScWay){.is_named = page->asked != NULL});
        else if (is_asked || (!sc_place_starts_in(leaf->at, SC_LAYER_HEADER) &&
                              (sc_text_equal(name, key) || sc_regex_occurs(CURSOR_KEY, name, -1))))
            sc_ways_add(ways, page, rule, (ScPagePlace){.at = leaf->at, .is_sure = true},
                        (ScWay){.is_named = page->asked != NULL});
    }

    const char *rest = !page->asked && g_str_has_prefix(key, "next") && key[strlen("next")]
                           ? key + strlen("next")
                           : key;
    g_autofree char *shortened = g_strdup(rest + (rest != key && *rest == '_'));

    if (rest != key)
        *shortened = g_ascii_tolower(*shortened);
    add_at_new_key(ways, page, rule, shortened);
}

/* From 0 before from 1: a wrong 0 shows by the repeated page, but a wrong 1 would skip a page. */
static void count_at_new_key(GPtrArray *ways, const ScListPage *page, const char *key)
{
    bool counts_rows = sc_regex_occurs(OFFSET_KEY, key, -1);
    g_autoptr(ScPaging) rule =
        sc_paging_rule_new(counts_rows ? SC_PAGING_OFFSET : SC_PAGING_NUMBERED, NULL);

    for (rule->first = 0; rule->first <= !counts_rows; rule->first++)
        add_at_new_key(ways, page, rule, key);
}

/* An answer that says where it stands, as with "startAt": 0, often takes that key back. */
static void guess_new_keys(GPtrArray *ways, const ScListPage *page, const ScJson *values)
{
    for (size_t i = 0; i < sc_json_length(values); i++) {
        const char *key = sc_envelope_key(sc_json_key_at(values, i));
        gint64 count = sc_envelope_count(sc_json_at(values, i));

        if ((count == 0 || count == 1) && names_position(key))
            count_at_new_key(ways, page, key);
    }
    if (!sc_answer_has_more(page->op, page->answer, page->rows))
        return;
    count_at_new_key(ways, page, "page");
    count_at_new_key(ways, page, "offset");
}

static void guess_asked(GPtrArray *ways, const ScListPage *page, const GPtrArray *leaves)
{
    g_autoptr(ScPaging) rule = sc_paging_copy(page->asked);

    if (!sc_paging_counts(rule)) {
        guess_cursor_places(ways, page, leaves, rule, rule->param);
        return;
    }
    g_clear_pointer(&rule->param, g_free);
    rule->kind = SC_PAGING_NUMBERED;
    for (int i = 0; i < 2; i++) {
        rule->first = rule->kind == SC_PAGING_NUMBERED;
        add_at_new_key(ways, page, rule, page->asked->param);
        rule->kind = rule->first ? SC_PAGING_OFFSET : SC_PAGING_NUMBERED;
    }
}

void sc_ways_add_guessed(GPtrArray *ways, const ScListPage *page)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(page->request);
    g_autoptr(ScJson) values = sc_envelope_values(page->op->recipe, page->answer);
    bool is_cut = looks_cut(page, leaves, values), has_position = false;

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *key = sc_place_name(leaf->at);

        has_position |= sc_page_count_in(leaf->text, -1) >= 0 && names_position(key);
    }
    for (size_t i = 0; !page->asked && i < sc_json_length(values); i++) {
        const char *place = sc_json_key_at(values, i);
        g_autoptr(ScPaging) rule = sc_paging_rule_at(place);

        if (sc_value_is_cursor(sc_json_at(values, i)) &&
            sc_key_names_cursor(sc_envelope_key(place)))
            guess_cursor_places(ways, page, leaves, rule, sc_envelope_key(place));
    }
    for (guint i = 0; i < leaves->len && (!page->asked || sc_paging_counts(page->asked)); i++)
        guess_number(ways, page, leaves->pdata[i], is_cut && !has_position ? values : NULL);
    if (page->asked)
        guess_asked(ways, page, leaves);
    else if (is_cut && !has_position && !page->op->recipe->html)
        guess_new_keys(ways, page, values);
}
