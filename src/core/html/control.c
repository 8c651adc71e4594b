#include "html/control.h"

#include "base/text.h"
#include "html/selector.h"

bool sc_control_is_box(const ScNode *control)
{
    static const char *const types[] = {"checkbox", "radio", NULL};
    const char *type = sc_node_attribute(control, "type");

    return type && sc_text_listed(type, types);
}

static char *option_value(const ScNode *option)
{
    const char *value = sc_node_attribute(option, "value");

    return value ? g_strdup(value) : sc_node_text(option);
}

static void add_selected(const ScNode *select, GPtrArray *values)
{
    g_autoptr(GPtrArray) selected = sc_select_all(select, "option[selected]");
    const ScNode *first = sc_select_first(select, "option:not([disabled])");

    for (guint i = 0; i < selected->len; i++) {
        if (!sc_node_attribute(selected->pdata[i], "disabled"))
            g_ptr_array_add(values, option_value(selected->pdata[i]));
    }
    if (!selected->len && first && !sc_node_attribute(select, "multiple"))
        g_ptr_array_add(values, option_value(first));
}

void sc_control_add_values(const ScNode *control, GPtrArray *values)
{
    const char *value = sc_node_attribute(control, "value");

    if (sc_node_attribute(control, "disabled"))
        return;

    if (sc_node_is(control, "select")) {
        add_selected(control, values);
    } else if (sc_node_is(control, "textarea")) {
        g_autofree char *text = sc_node_raw_text(control);

        g_ptr_array_add(values, sc_text_replace(text, "\n", "\r\n"));
    } else if (!sc_control_is_box(control)) {
        g_ptr_array_add(values, g_strdup(value ? value : ""));
    } else if (sc_node_attribute(control, "checked")) {
        g_ptr_array_add(values, g_strdup(value ? value : "on"));
    }
}
