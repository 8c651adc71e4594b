#include "proof/hidden.h"

#include <string.h>

#include "base/names.h"
#include "html/document.h"
#include "html/drawn.h"
#include "html/selector.h"
#include "proof/places.h"
#include "selector/css.h"
#include "selector/pattern.h"

#define UNSEEN "[" SC_DRAWN_UNSEEN "]"
#define STRUCK_TAGS "del s strike"
#define MAX_RULES 16
#define MAX_ELEMENTS_EXPLAINED 64
#define MAX_REPLACEMENT_DISTANCE 24 /* in nodes */

typedef bool (*Test)(const ScNode *node);

typedef struct {
    GPtrArray *roots; /* of every visit's page, whole */
    Test is_hidden;
    GPtrArray *rules; /* of char * */
} Rules;

static bool is_struck(const ScNode *node)
{
    return sc_node_attribute(node, SC_DRAWN_STRUCK) || sc_tag_in(node, STRUCK_TAGS);
}

static bool is_replacement(const ScNode *text, const ScNode *struck)
{
    for (const ScNode *at = text->parent; at && !sc_node_contains(at, struck); at = at->parent) {
        if (is_struck(at))
            return false;
    }
    return text->kind == SC_NODE_TEXT && text->text_length &&
           sc_text_form(sc_node_text_data(text), text->text_length) ==
               sc_text_form(sc_node_text_data(struck), struck->text_length);
}

/* Whether the element is a number that is struck out beside the one that holds now. A task that is
 * struck out as done has no such neighbour, and stays. */
static bool is_superseded(const ScNode *node)
{
    const ScNode *root = sc_node_root(node), *end = sc_node_end(node);

    if (!is_struck(node) || sc_text_form(sc_node_text_data(node), node->text_length) == 'a')
        return false;
    for (guint step = 0; node->text_length && step < MAX_REPLACEMENT_DISTANCE; step++) {
        if ((end + step < sc_node_end(root) && is_replacement(end + step, node)) ||
            (step < node->index - 1 && is_replacement(node - step - 1, node)))
            return true;
    }
    return false;
}

static bool is_unshown(const ScNode *node)
{
    for (const ScNode *at = node; at; at = at->parent) {
        if (sc_node_attribute(at, SC_DRAWN_UNSEEN) || is_superseded(at))
            return true;
    }
    return false;
}

static Rules rules_new(const ScEvidence *evidence, Test is_hidden)
{
    Rules rules = {g_ptr_array_new(), is_hidden, g_ptr_array_new_with_free_func(g_free)};

    for (guint i = 0; i < evidence->count; i++) {
        ScAnswer *answer = sc_visit_answer(&evidence->visits[i]);
        const ScDocument *document = answer ? sc_answer_document(answer, NULL) : NULL;

        if (document)
            g_ptr_array_add(rules.roots, (void *)sc_document_visible(document));
    }
    return rules;
}

static void rules_clear(Rules *rules)
{
    g_ptr_array_unref(rules->roots);
    g_ptr_array_unref(rules->rules);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rules, rules_clear)

/* Returns how many elements the rule finds, or 0 if a person sees any of them. */
static guint count_hidden(const Rules *rules, const char *css)
{
    guint count = 0;

    for (guint i = 0; i < rules->roots->len; i++) {
        g_autoptr(GPtrArray) found = sc_select_all(rules->roots->pdata[i], css);

        for (guint k = 0; k < found->len; k++) {
            if (!rules->is_hidden(found->pdata[k]) && sc_node_at(found, k)->text_length)
                return 0;
        }
        count += found->len;
    }
    return count;
}

/* Returns the element's tag, and each class and flag that a style sheet may know it by. */
static GPtrArray *names_of(const ScNode *node)
{
    const char *classes = sc_node_attribute(node, "class");
    g_auto(GStrv) words = g_strsplit_set(classes ? classes : "", " \t\n\f\r", -1);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (guint i = g_strv_length(words); i-- > 0;) {
        GString *name = g_string_new(".");

        sc_selector_append_name(name, words[i]);
        if (*words[i])
            sc_names_add(names, name->str);
        g_string_free(name, TRUE);
    }
    if (sc_node_has_word(node, "aria-hidden", "true"))
        sc_names_add(names, "[aria-hidden=\"true\"]");
    g_ptr_array_add(names, sc_css_tag(node));
    return names;
}

/* Of the rules that hold, the one that finds the most is the likeliest to be the style sheet's. */
static char *best_rule(const Rules *rules, const GPtrArray *contexts, const GPtrArray *names,
                       const char *joint)
{
    char *best = NULL;
    guint most = 0;

    for (guint i = 0; i < (contexts ? contexts->len : 1); i++) {
        for (guint k = 0; k < names->len; k++) {
            g_autofree char *css =
                g_strconcat(contexts ? contexts->pdata[i] : "", joint, names->pdata[k], NULL);
            guint count = contexts && !*joint && *(char *)names->pdata[k] != '.'
                              ? 0
                              : count_hidden(rules, css);

            /* A page may happen to show no element of some plain tag. */
            if (!contexts && k + 1 == names->len && !sc_vocabulary_has(STRUCK_TAGS, css))
                continue;
            if (count > most) {
                g_free(best);
                best = g_steal_pointer(&css);
                most = count;
            }
        }
    }
    return best;
}

static bool is_covered(const Rules *rules, const ScNode *node)
{
    for (guint i = 0; i < rules->rules->len; i++) {
        g_autoptr(ScSelector) selector = sc_selector_parse(rules->rules->pdata[i], NULL);

        if (selector && sc_selector_matches(selector, node))
            return true;
    }
    return false;
}

static void add_rule_for(Rules *rules, const ScNode *node)
{
    g_autoptr(GPtrArray) names = names_of(node);
    g_autoptr(GPtrArray) parents = names_of(node->parent);
    char *rule = best_rule(rules, NULL, names, "");

    rule = rule ? rule : best_rule(rules, names, names, "");
    rule = rule ? rule : best_rule(rules, parents, names, " > ");
    if (rule)
        g_ptr_array_add(rules->rules, rule);
}

/* Adds rules for the outermost hidden elements in the subtree that have text. */
static void add_rules_within(Rules *rules, const ScNode *top, Test starts_hiding, guint *tried)
{
    for (const ScNode *node = top + 1; node < sc_node_end(top) && rules->rules->len < MAX_RULES;
         node++) {
        if (!sc_node_is_element(node) || !node->text_length || !starts_hiding(node) ||
            !rules->is_hidden(node))
            continue;
        if (!is_covered(rules, node) && (*tried)++ < MAX_ELEMENTS_EXPLAINED)
            add_rule_for(rules, node);
        node = sc_node_end(node) - 1;
    }
}

static char *join_rules(Rules *rules)
{
    g_ptr_array_add(rules->rules, NULL);
    return rules->rules->len > 1 ? g_strjoinv(", ", (char **)rules->rules->pdata) : NULL;
}

/* Returns the hidden element in which alone the value stands as a whole, or NULL. */
static const ScNode *hiding_place(const ScLayout *layout, const ScTextIndex *index,
                                  const char *value)
{
    g_autoptr(GArray) hits = sc_hits_find(layout, index, value);
    const ScNode *hidden = NULL;

    for (guint i = 0; i < hits->len; i++) {
        const ScHit *hit = sc_hit_at(hits, i);

        if (!is_unshown(hit->node) && (hit->is_exact || !hidden))
            return NULL;
        if (!hidden && is_unshown(hit->node))
            hidden = hit->node;
    }
    return hidden;
}

static void spare(GString *unseen, const ScNode *node)
{
    for (const ScNode *at = node; at; at = at->parent) {
        g_autoptr(GPtrArray) names = sc_node_attribute(at, SC_DRAWN_UNSEEN) ? names_of(at) : NULL;

        if (names)
            g_string_append_printf(unseen, ":not(%s)", (const char *)names->pdata[0]);
    }
}

/* Writes rules for superseded numbers, unless one of those is wanted. Returns the selector for what
 * is unseen, without the kinds of element that alone hold a wanted value. */
static char *explain_drawing(Rules *rules, const ScEvidence *evidence)
{
    ScAnswer *first = sc_visit_answer(&evidence->visits[0]);
    const ScDocument *document =
        first && sc_evidence_has_wants(evidence) ? sc_answer_document(first, NULL) : NULL;
    g_autoptr(ScLayout) layout = document ? sc_layout_new(document) : NULL;
    g_autoptr(ScTextIndex) index = layout ? sc_text_index_new(layout->body) : NULL;
    GString *unseen = g_string_new(UNSEEN);
    bool wants_struck = false;
    guint tried = 0;

    for (size_t i = 0; index && i < sc_json_length(evidence->wants); i++) {
        const ScNode *hidden =
            hiding_place(layout, index, sc_json_scalar_text(sc_json_at(evidence->wants, i)));
        size_t length = unseen->len;

        spare(unseen, hidden);
        wants_struck |= hidden && length == unseen->len;
    }
    for (guint i = 0; i < rules->roots->len && !wants_struck; i++)
        add_rules_within(rules, rules->roots->pdata[i], is_superseded, &tried);
    return g_string_free(unseen, FALSE);
}

char *sc_hidden_when_drawn(const ScEvidence *drawn)
{
    g_auto(Rules) rules = rules_new(drawn, is_unshown);

    g_ptr_array_insert(rules.rules, 0, explain_drawing(&rules, drawn));
    return join_rules(&rules);
}

char *sc_hidden_by_markup(const ScEvidence *served)
{
    g_auto(Rules) rules = rules_new(served, is_unshown);

    g_free(explain_drawing(&rules, served));
    return join_rules(&rules);
}

static bool starts_unshown(const ScNode *node)
{
    return sc_node_attribute(node, SC_DRAWN_UNSEEN) || is_superseded(node);
}

/* Returns the part of a whole page in which the table's rows and their hidden siblings stand. */
static const ScNode *region_of(const ScNode *root, const char *items)
{
    g_autoptr(GPtrArray) rows = sc_select_all(root, items);

    return rows->len ? sc_common_ancestor(sc_node_at(rows, 0)->parent, sc_last_node(rows)) : root;
}

char *sc_hidden_when_served(const ScEvidence *drawn, const ScTable *shown)
{
    g_auto(Rules) rules = rules_new(drawn, is_unshown);
    g_autoptr(ScSelector) hidden =
        shown->recipe->html->hidden ? sc_selector_parse(shown->recipe->html->hidden, NULL) : NULL;
    guint tried = 0;

    for (guint i = 0; i < rules.roots->len; i++)
        add_rules_within(&rules, region_of(rules.roots->pdata[i], sc_table_items(shown)),
                         starts_unshown, &tried);

    /* What was spared for holding a wanted value stays in the served page too. */
    for (guint i = rules.rules->len; i-- > 0;) {
        const ScNode *found = sc_select_first(rules.roots->pdata[0], rules.rules->pdata[i]);

        if (hidden && found && starts_unshown(found) && !sc_selector_matches(hidden, found))
            g_ptr_array_remove_index(rules.rules, i);
    }
    return join_rules(&rules);
}
