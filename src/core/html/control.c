#include "html/control.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "html/selector.h"

#define NUMBER "^-?(\\d+|\\d*\\.\\d+)([eE][-+]?\\d+)?$"

static bool has_type(const ScNode *control, const char *type)
{
    return sc_text_equal_ascii_case(sc_node_attribute(control, "type"), type);
}

ScControlKind sc_control_kind(const ScNode *control)
{
    static const struct {
        const char *type;
        ScControlKind kind;
    } inputs[] = {
        {"hidden", SC_CONTROL_HIDDEN}, {"checkbox", SC_CONTROL_CHECKBOX},
        {"radio", SC_CONTROL_RADIO},   {"file", SC_CONTROL_FILE},
        {"submit", SC_CONTROL_BUTTON}, {"button", SC_CONTROL_BUTTON},
        {"image", SC_CONTROL_BUTTON},  {"reset", SC_CONTROL_BUTTON},
    };

    if (sc_node_is(control, "select"))
        return SC_CONTROL_SELECT;
    if (sc_node_is(control, "button"))
        return SC_CONTROL_BUTTON;
    for (size_t i = 0; sc_node_is(control, "input") && i < G_N_ELEMENTS(inputs); i++) {
        if (has_type(control, inputs[i].type))
            return inputs[i].kind;
    }
    return SC_CONTROL_TEXT;
}

char *sc_control_choice(const ScNode *node)
{
    const char *value = sc_node_attribute(node, "value");

    if (value)
        return g_strdup(value);
    if (sc_node_is(node, "option"))
        return sc_node_text(node);
    return g_strdup(sc_control_kind(node) == SC_CONTROL_BUTTON ? "" : "on");
}

static bool is_disabled(const ScNode *node)
{
    if (sc_node_attribute(node, "disabled"))
        return true;
    for (const ScNode *outer = node->parent; outer; outer = outer->parent) {
        const ScNode *legend = sc_node_is(outer, "fieldset") ? sc_node_find(outer, "legend") : NULL;
        bool is_group = sc_node_is(outer, "fieldset") || sc_node_is(outer, "optgroup");

        if (is_group && sc_node_attribute(outer, "disabled") &&
            !(legend && sc_node_contains(legend, node)))
            return true;
    }
    return false;
}

/* A drop-down list always has a choice: the last option that is marked, or else the first. */
static void add_selected(const ScNode *select, GPtrArray *values)
{
    g_autoptr(GPtrArray) options = sc_select_all(select, "option");
    const char *size = sc_node_attribute(select, "size");
    bool is_multiple = sc_node_attribute(select, "multiple");
    bool drops_down = !is_multiple && (!size || g_ascii_strtoll(size, NULL, 10) <= 1);
    const ScNode *chosen = NULL;

    for (guint i = 0; i < options->len; i++) {
        const ScNode *option = options->pdata[i];
        bool is_marked = sc_node_attribute(option, "selected");

        if (is_multiple && is_marked && !is_disabled(option))
            g_ptr_array_add(values, sc_control_choice(option));
        else if (!is_multiple && (is_marked || (drops_down && !chosen && !is_disabled(option))))
            chosen = option;
    }
    if (chosen && !is_disabled(chosen))
        g_ptr_array_add(values, sc_control_choice(chosen));
}

/* A browser tidies the value of an <input> by its type. */
static char *typed_value(const ScNode *input)
{
    const char *written = sc_node_attribute(input, "value");
    g_auto(GStrv) lines = g_strsplit_set(written ? written : "", "\r\n", -1);
    char *value = g_strjoinv(NULL, lines);

    if (has_type(input, "url") || has_type(input, "email"))
        g_strstrip(value);
    if (has_type(input, "number") && !sc_regex_occurs(NUMBER, value, -1))
        *value = '\0';
    return value;
}

static char *with_crlf(const char *text)
{
    g_autofree char *plain = sc_text_replace(text ? text : "", "\r\n", "\n");

    return sc_text_replace(plain, "\n", "\r\n");
}

void sc_control_add_values(const ScNode *control, GPtrArray *values)
{
    g_autofree char *text = sc_node_is(control, "textarea") ? sc_node_raw_text(control) : NULL;

    if (is_disabled(control))
        return;

    switch (sc_control_kind(control)) {
    case SC_CONTROL_TEXT:
        g_ptr_array_add(values, text ? with_crlf(text) : typed_value(control));
        break;
    case SC_CONTROL_HIDDEN:
        g_ptr_array_add(values, with_crlf(sc_node_attribute(control, "value")));
        break;
    case SC_CONTROL_CHECKBOX:
    case SC_CONTROL_RADIO:
        if (sc_node_attribute(control, "checked"))
            g_ptr_array_add(values, sc_control_choice(control));
        break;
    case SC_CONTROL_SELECT:
        add_selected(control, values);
        break;
    case SC_CONTROL_FILE:
        g_ptr_array_add(values, g_strdup(""));
        break;
    case SC_CONTROL_BUTTON:
        break;
    }
}

/* Returns the end of the nodes that stand inside the form. A form that is written between the rows
 * of a table is left empty by the parser, and yet owns the controls that follow it. */
static const ScNode *end_of_form(const ScNode *form)
{
    static const char *const table_parts[] = {"table", "tbody", "thead", "tfoot", "tr", NULL};

    if (form->child_count || !sc_text_listed(form->parent->name, table_parts))
        return sc_node_end(form);

    const ScNode *end = sc_node_end(sc_node_closest(form, "table")), *node = sc_node_end(form);

    while (node < end && !sc_node_is(node, "form"))
        node++;
    return node;
}

GPtrArray *sc_form_controls(const ScNode *form)
{
    static const char *const tags[] = {"input", "select", "textarea", "button", NULL};
    static const char *const inert[] = {"template", "noscript", "datalist", NULL};
    const char *id = sc_node_attribute(form, "id");
    const ScNode *root = sc_node_root(form), *end = end_of_form(form);
    const ScNode *last = id ? sc_node_end(root) : end;
    GPtrArray *controls = g_ptr_array_new();

    for (const ScNode *node = id ? root : form; node < last; node++) {
        if (sc_text_listed(node->name, inert)) {
            node = sc_node_end(node) - 1;
        } else if (sc_text_listed(node->name, tags)) {
            const char *owner = sc_node_attribute(node, "form");
            const char *name = sc_node_attribute(node, "name");

            if (name && *name && (owner ? sc_text_equal(owner, id) : node > form && node < end))
                g_ptr_array_add(controls, (void *)node);
        }
    }
    return controls;
}

char *sc_form_action(const ScDocument *document, const ScNode *form)
{
    const char *written = sc_node_attribute(form, "action");
    g_autofree char *url =
        written && *written ? sc_node_link(form, "action") : g_strdup(sc_document_url(document));

    if (!url)
        return NULL;
    url[strcspn(url, "#")] = '\0';
    return sc_url_encode_unsendable(url);
}
