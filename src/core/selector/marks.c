#include "selector/marks.h"

#include <string.h>

#include "html/selector.h"
#include "selector/css.h"
#include "selector/words.h"

#define MAX_MARKS 24
#define MAX_VALUE_BYTES 80
#define BYTES_PER_COST 30
#define PRESENCE_COST 7

#define ADVERT_WORDS "ad ads advert advertisement promoted sponsored"

/* The less likely a kind of name is to survive a redesign, the more it costs. */
static const int name_costs[] = {
    [SC_NAME_MEANINGFUL] = 2, [SC_NAME_STEMMED] = 5,    [SC_NAME_STYLING] = 9,
    [SC_NAME_VARYING] = 13,   [SC_NAME_GENERATED] = 16,
};

/* Attributes whose value names the element, and what they cost beyond a class. */
static const struct {
    const char *name;
    int cost;
} naming_attributes[] = {
    {"id", 0},
    {"itemprop", -1},
    {"data-testid", 0},
    {"data-test-id", 0},
    {"data-test", 0},
    {"data-qa", 0},
    {"data-cy", 0},
    {"data-hook", 1},
    {"property", 1},
    {"data-role", 2},
    {"data-label", 2},
    {"data-field", 2},
    {"data-component", 2},
    {"name", 1},
    {"rel", 5},
    {"role", 4},
};

static const int *naming_cost(const char *attribute)
{
    for (size_t i = 0; i < G_N_ELEMENTS(naming_attributes); i++) {
        if (naming_attributes[i].name[0] == attribute[0] &&
            g_str_equal(naming_attributes[i].name, attribute))
            return &naming_attributes[i].cost;
    }
    return NULL;
}

/* Whether an attribute says something by being there, whatever its value. */
static bool is_flag(const char *attribute)
{
    return strncmp(attribute, "data-", strlen("data-")) == 0 || g_str_equal(attribute, "itemscope");
}

void sc_marks_key(const ScNode *node, GString *key)
{
    g_string_truncate(key, 0);
    for (const ScAttribute *attribute = node->attributes; attribute->name; attribute++) {
        bool has_value = g_str_equal(attribute->name, "class") || naming_cost(attribute->name);

        if (has_value || is_flag(attribute->name)) {
            g_string_append(key, attribute->name);
            g_string_append_c(key, '=');
            g_string_append(key, has_value ? attribute->value : "");
            g_string_append_c(key, '\n');
        }
    }
}

static void mark_free(void *pointer)
{
    ScMark *mark = pointer;

    g_free(mark->css);
    g_free(mark->words);
    g_free(mark);
}

static ScMark *add_mark(GPtrArray *marks, char *css, int cost)
{
    ScMark *mark = g_new0(ScMark, 1);

    mark->cost = cost + (int)(strlen(css) / BYTES_PER_COST);
    mark->css = css;
    mark->hash = g_str_hash(mark->css);
    g_ptr_array_add(marks, mark);
    return mark;
}

/* Returns .name, #name or [attribute="name"]. */
static char *name_test(const char *attribute, const char *name)
{
    bool is_class = g_str_equal(attribute, "class");

    if (!is_class && !g_str_equal(attribute, "id"))
        return sc_css_attribute_test(attribute, "=", name);

    GString *css = g_string_new(is_class ? "." : "#");

    sc_selector_append_name(css, name);
    return g_string_free(css, FALSE);
}

/* Adds the mark for a class or a naming attribute. A name with a generated end is matched by its
 * start. */
static void add_name(GPtrArray *marks, const char *attribute, const char *name, int extra_cost)
{
    if (!*name || strlen(name) > MAX_VALUE_BYTES || marks->len >= MAX_MARKS)
        return;

    bool is_class = g_str_equal(attribute, "class");
    size_t length = strlen(name);
    ScNameKind kind = sc_name_kind(name, &length);

    /* Only classes are there for looks: an id such as "list" or "right" is a name. */
    if (kind == SC_NAME_STYLING && !is_class)
        kind = strpbrk(name, "0123456789:") ? SC_NAME_VARYING : SC_NAME_MEANINGFUL;
    if (kind == SC_NAME_STEMMED && is_class)
        add_mark(marks, name_test(attribute, name), name_costs[SC_NAME_GENERATED]);

    char *words = g_strndup(name, length);
    bool is_stem = kind == SC_NAME_STEMMED;
    char *css = is_stem ? sc_css_attribute_test(attribute, is_class ? "*=" : "^=", words)
                        : name_test(attribute, name);
    ScMark *mark = add_mark(marks, css, name_costs[kind] + extra_cost);

    mark->words = words;
    /* The letters of a generated name may spell anything. */
    mark->is_advert = !strpbrk(words, G_CSET_DIGITS) && sc_vocabulary_meets(ADVERT_WORDS, words);
    mark->is_naming = kind <= SC_NAME_STEMMED && !g_str_equal(attribute, "rel");
    mark->is_generated = kind == SC_NAME_GENERATED;
    mark->is_constant = kind != SC_NAME_VARYING && (is_stem || !g_str_equal(attribute, "id"));
}

static void add_flag(GPtrArray *marks, const char *attribute)
{
    size_t length;
    ScNameKind kind = sc_name_kind(attribute, &length);

    if (marks->len >= MAX_MARKS || kind == SC_NAME_STEMMED || kind == SC_NAME_GENERATED)
        return;

    GString *css = g_string_new("[");

    sc_selector_append_name(css, attribute);
    add_mark(marks, g_string_free(g_string_append_c(css, ']'), FALSE), PRESENCE_COST);
}

static int compare_costs(const void *one, const void *other)
{
    return (*(ScMark *const *)one)->cost - (*(ScMark *const *)other)->cost;
}

GPtrArray *sc_marks_new(const ScNode *node)
{
    GPtrArray *marks = g_ptr_array_new_with_free_func(mark_free);

    for (const ScAttribute *attribute = node->attributes; attribute->name; attribute++) {
        const int *cost = naming_cost(attribute->name);

        if (cost) {
            add_name(marks, attribute->name, attribute->value, *cost);
        } else if (is_flag(attribute->name)) {
            add_flag(marks, attribute->name);
        } else if (g_str_equal(attribute->name, "class")) {
            g_auto(GStrv) names = g_strsplit_set(attribute->value, " \t\n\f\r", -1);

            for (char **name = names; *name; name++)
                add_name(marks, "class", *name, 0);
        }
    }
    g_ptr_array_sort(marks, compare_costs);
    return marks;
}
