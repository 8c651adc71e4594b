#include "controls/markup.h"

#include "base/text.h"
#include "html/control.h"
#include "html/selector.h"

#define MAX_FORMS 20
#define MAX_FIELDS 100
#define MAX_OPTIONS 50
#define MAX_LINKS 300

static const ScNode *label_of(const ScNode *field, const GPtrArray *labels)
{
    const char *id = sc_node_attribute(field, "id");

    for (guint i = 0; id && i < labels->len; i++) {
        if (sc_text_equal(sc_node_attribute(labels->pdata[i], "for"), id))
            return labels->pdata[i];
    }
    return sc_node_is(field, "select") ? NULL : sc_node_closest(field, "label");
}

/* `worded` is the element whose text names the control, or NULL. */
static ScJson *add_control(ScJson *page, const ScNode *node, const char *kind, const ScNode *worded)
{
    static const char *const naming[] = {"aria-label", "placeholder", "title"};
    ScJson *control = sc_json_append_object(sc_json_get(page, "controls"));
    g_autofree char *text = worded ? sc_node_text(worded) : NULL;
    const char *label = text && *text ? text : NULL;

    for (size_t i = 0; !label && i < G_N_ELEMENTS(naming); i++)
        label = sc_node_attribute(node, naming[i]);
    sc_json_set_string(control, "kind", kind);
    sc_json_set_string(control, "label", label ? label : "");
    sc_json_set_string(control, "marks", "");
    sc_json_set_integer(control, "form", -1);
    sc_json_set_string(control, "region", sc_node_closest(node, "footer") ? "footer" : "page");
    sc_json_set_boolean(control, "shown", true);
    return control;
}

static void add_options(ScJson *list, const ScNode *select)
{
    g_autoptr(GPtrArray) options = sc_select_all(select, "option");

    for (guint i = 0; i < MIN(options->len, MAX_OPTIONS); i++) {
        g_autofree char *label = sc_node_text(options->pdata[i]);

        sc_json_set_string(sc_json_append_object(list), "label", label);
    }
}

static ScJson *add_field(ScJson *page, const ScNode *node, const GPtrArray *labels)
{
    const char *type = sc_node_is(node, "input") ? sc_node_attribute(node, "type") : node->name;
    g_autofree char *kind = g_ascii_strdown(type ? type : "text", -1);
    ScJson *field = add_control(page, node, kind, label_of(node, labels));

    sc_json_set_string(field, "name", sc_node_attribute(node, "name"));
    if (sc_node_is(node, "select"))
        add_options(sc_json_set_array(field, "options"), node);
    return field;
}

static ScJson *add_button(ScJson *page, const ScNode *node)
{
    const char *type = sc_node_attribute(node, "type");
    ScJson *button = add_control(page, node, "button", node);

    if (sc_node_is(node, "input"))
        sc_json_set_string(button, "label", sc_node_attribute(node, "value"));
    sc_json_set_boolean(button, "submits", !type || sc_text_equal_ascii_case(type, "submit"));
    return button;
}

static void add_form(ScJson *page, const ScNode *form)
{
    g_autoptr(GPtrArray) nodes = sc_select_all(form, "input, select, textarea, button");
    g_autoptr(GPtrArray) labels = sc_select_all(form, "label[for]");
    gint64 index = (gint64)sc_json_length(sc_json_get(page, "forms"));
    bool posts = sc_text_equal_ascii_case(sc_node_attribute(form, "method"), "post");

    sc_json_set_string(sc_json_append_object(sc_json_get(page, "forms")), "method",
                       posts ? "POST" : "GET");
    for (guint i = 0; i < MIN(nodes->len, MAX_FIELDS); i++) {
        const ScNode *node = nodes->pdata[i];
        ScControlKind kind = sc_control_kind(node);

        if (kind != SC_CONTROL_HIDDEN)
            sc_json_set_integer(kind == SC_CONTROL_BUTTON ? add_button(page, node)
                                                          : add_field(page, node, labels),
                                "form", index);
    }
}

ScJson *sc_controls_in_markup(const ScDocument *document)
{
    g_autoptr(GPtrArray) forms = sc_select_all(sc_document_visible(document), "form");
    g_autoptr(GPtrArray) links = sc_select_all(sc_document_visible(document), "a[href]");
    ScJson *page = sc_json_new_object();

    sc_json_set_array(page, "forms");
    sc_json_set_array(page, "controls");
    for (guint i = 0; i < MIN(forms->len, MAX_FORMS); i++)
        add_form(page, forms->pdata[i]);
    for (guint i = 0; i < MIN(links->len, MAX_LINKS); i++) {
        const ScNode *link = links->pdata[i];
        g_autofree char *href = sc_node_link(link, "href");

        sc_json_set_string(add_control(page, link, "link", link), "href", href);
    }
    return page;
}
