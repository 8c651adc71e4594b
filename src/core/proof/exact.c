#include "proof/exact.h"

#include <string.h>

#include "base/names.h"
#include "base/text.h"
#include "html/field.h"
#include "selector/options.h"
#include "selector/pattern.h"

#define MAX_LINES 8
#define MAX_PARTS_LEFT_OUT 4

bool sc_reads_the_same(const char *one, const char *other)
{
    g_autofree char *first = sc_text_squash(one ? one : "", -1);
    g_autofree char *second = sc_text_squash(other ? other : "", -1);

    return g_str_equal(first, second);
}

static char *read_spec(const char *spec, const ScNode *row)
{
    g_autoptr(ScHtmlField) field = sc_html_field_parse(spec, NULL);

    return field ? sc_html_field_read(field, row) : NULL;
}

/* Returns the part that leaves out the node's children whose text is not in the value, or NULL. */
static char *without_others(const ScLayout *layout, const ScNode *node, const char *value)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *squashed = sc_text_squash(value, -1);

    for (const ScNode *child = sc_node_first_child(node); child;
         child = sc_node_next_sibling(child)) {
        g_autofree char *text = sc_text_squash(sc_node_text_data(child), child->text_length);
        g_autoptr(GArray) compounds = sc_compounds_of(layout, child);

        if (child->text_length && (!*text || !strstr(squashed, text)))
            sc_names_add(names, g_array_index(compounds, ScOption, 0).css);
    }
    if (!names->len || names->len > MAX_PARTS_LEFT_OUT)
        return NULL;
    g_ptr_array_add(names, NULL);

    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);

    return g_strdup_printf("::without(%s)", list);
}

static void add_matches(GPtrArray *parts, const char *before, const char *whole, const char *value,
                        bool is_alone)
{
    g_autoptr(GPtrArray) patterns = sc_part_patterns(whole ? whole : "", value, is_alone);

    for (guint i = 0; i < patterns->len; i++) {
        GString *part = g_string_new(before);

        sc_selector_append_string(g_string_append(part, "::match("), patterns->pdata[i]);
        g_ptr_array_add(parts, g_string_free(g_string_append_c(part, ')'), FALSE));
    }
}

/* Returns the ways to read a part of the node's text, those that rest on its markup first. */
static GPtrArray *parts_of(const ScRowSample *sample, const char *css, const ScNode *node,
                           const char *value)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *whole = sc_node_text(node);
    char *without = without_others(sample->layout, node, value);
    bool is_alone = sample->count == 1;

    if (without)
        g_ptr_array_add(parts, without);
    g_ptr_array_add(parts, g_strdup("::own"));
    for (int line = 1; line <= MAX_LINES; line++) {
        g_ptr_array_add(parts, g_strdup_printf("::line(%d)", line));
        g_ptr_array_add(parts, g_strdup_printf("::line(%d)", -line));
    }
    add_matches(parts, "", whole, value, is_alone);

    g_autofree char *own_spec = g_strconcat(css, "::own", NULL);
    g_autofree char *own = read_spec(own_spec, sample->rows[0]);

    if (!sc_text_equal(own, whole))
        add_matches(parts, "::own", own, value, is_alone);
    return parts;
}

/* Returns how well the spec reads the other rows: 1 for each with a value, and 1 more if that has
 * the form of the wanted one. */
static guint count_likes(const ScRowSample *sample, const char *spec, const char *value)
{
    g_autoptr(ScHtmlField) field = sc_html_field_parse(spec, NULL);
    guint form = sc_text_form(value, strlen(value)), likes = 0;

    for (guint i = 1; i < sample->count; i++) {
        g_autofree char *text = sc_html_field_read(field, sample->rows[i]);

        if (text && *text)
            likes += 1 + (sc_text_form(text, strlen(text)) == form);
    }
    return likes;
}

static guint count_filled(const ScRowSample *sample, const ScHtmlField *field)
{
    guint filled = 0;

    for (guint i = 1; i < sample->count; i++) {
        const ScNode *node = sc_html_field_find(field, sample->rows[i]);

        filled += node && node->text_length;
    }
    return filled;
}

/* The text differs from the value only in what nobody types, such as a bullet or an anchor's sign.
 * That is left out if it has an element of its own. */
static char *undecorated(const ScRowSample *sample, const char *css, const ScNode *node,
                         const char *value)
{
    g_autofree char *without = without_others(sample->layout, node, value);
    g_autofree char *spec = without ? g_strconcat(css, without, NULL) : NULL;
    g_autofree char *text = spec ? read_spec(spec, sample->rows[0]) : NULL;

    return sc_text_equal(text, value) ? g_steal_pointer(&spec) : g_strdup(css);
}

char *sc_exact_spec(const ScRowSample *sample, const char *css, const char *wanted)
{
    g_autoptr(ScHtmlField) field = sc_html_field_parse(css, NULL);
    const ScNode *node = field ? sc_html_field_find(field, sample->rows[0]) : NULL;
    g_autofree char *whole = node ? sc_node_text(node) : NULL;
    g_autofree char *value = sc_text_collapse(wanted, -1);

    if (!node || sc_reads_the_same(whole, value))
        return node ? undecorated(sample, css, node, value) : NULL;

    g_autoptr(GPtrArray) parts = parts_of(sample, css, node, value);
    guint filled = count_filled(sample, field), most = 0;
    char *best = NULL;

    for (guint i = 0; i < parts->len; i++) {
        g_autofree char *spec = g_strconcat(css, parts->pdata[i], NULL);
        g_autofree char *text = read_spec(spec, sample->rows[0]);
        guint likes = sc_reads_the_same(text, value) ? 1 + count_likes(sample, spec, value) : 0;

        if (likes > MAX(most, filled)) {
            g_free(best);
            best = g_steal_pointer(&spec);
            most = likes;
        }
    }
    return best;
}
