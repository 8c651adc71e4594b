#include "paging/control.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "html/selector.h"
#include "template/entries.h"

#define SCRIPT_SCHEME "javascript:"

static const char *script_of(const ScNode *control)
{
    const char *href = sc_node_attribute(control, "href");

    return href && g_str_has_prefix(href, SCRIPT_SCHEME) && strpbrk(href, "'\"")
               ? href
               : sc_node_attribute(control, "onclick");
}

char **sc_control_script_values(const ScNode *control)
{
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    const char *open = script_of(control), *close;

    while (open && (open = strpbrk(open, "'\"")) && (close = strchr(open + 1, *open))) {
        g_autofree char *value = g_strndup(open + 1, close - open - 1);

        g_strv_builder_add(values, value);
        open = close + 1;
    }
    return g_strv_builder_end(values);
}

bool sc_control_is_disabled(const ScNode *control)
{
    return sc_node_attribute(control, "disabled") ||
           sc_node_has_word(control, "aria-disabled", "true") ||
           sc_node_has_word(control, "class", "disabled") ||
           sc_node_has_word(control->parent, "class", "disabled");
}

static void set_entry(GPtrArray *entries, const char *name, const char *value)
{
    ScEntry *entry = sc_entries_find(entries, name, NULL);
    g_autoptr(GString) text = g_string_new(value);

    if (entry)
        g_string_assign(entry->value, value);
    else
        sc_entries_add_copy(entries, &(ScEntry){(char *)name, text});
}

static GPtrArray *entries_of(const ScNode *form, const ScNode *control, char *const *sets)
{
    g_autoptr(GPtrArray) controls = sc_form_controls(form);
    g_auto(GStrv) values = sc_control_script_values(control);
    g_autofree char *choice = sc_control_choice(control);
    const ScNode *select = sc_node_closest(control, "select");
    const char *name = sc_node_attribute(select ? select : control, "name");
    GPtrArray *entries = sc_entries_new();

    for (guint i = 0; i < controls->len; i++)
        sc_entries_add_control(entries, controls->pdata[i], NULL);
    for (size_t i = 0; sets && sets[i] && values[i]; i++)
        set_entry(entries, sets[i], values[i]);
    if (name && !sets)
        set_entry(entries, name, choice);
    return entries;
}

static ScRequest *submit(const ScDocument *page, const ScNode *form, const ScNode *control,
                         char *const *sets)
{
    g_autofree char *action = sc_form_action(page, form);

    if (!action)
        return NULL;

    g_autoptr(GPtrArray) entries = entries_of(form, control, sets);
    g_autoptr(ScRequest) post = sc_request_new("POST", action);

    sc_headers_set(post->headers, "content-type", "application/x-www-form-urlencoded");
    sc_entries_write(post, entries);
    if (sc_text_equal_ascii_case(sc_node_attribute(form, "method"), "post"))
        return g_steal_pointer(&post);

    size_t length;
    const char *query = g_bytes_get_data(post->body, &length);
    g_autofree char *url = g_strdup_printf("%.*s?%.*s", (int)strcspn(action, "?"), action,
                                           (int)length, length ? query : "");

    return sc_request_new("GET", url);
}

static bool submits(const ScNode *control)
{
    const char *type = sc_node_attribute(control, "type");

    /* These send the form somewhere else than it says, which a pager has no need of. */
    if (sc_node_attribute(control, "formaction") || sc_node_attribute(control, "formmethod"))
        return false;
    return sc_node_is(control, "option") || (sc_node_is(control, "button") && !type) ||
           sc_text_equal_ascii_case(type, "submit");
}

ScRequest *sc_control_request(const ScDocument *page, const ScNode *control, char *const *sets)
{
    const ScNode *form = sc_node_closest(control, "form");

    if (sc_control_is_disabled(control))
        return NULL;
    if (sets ? script_of(control) != NULL : submits(control))
        return form ? submit(page, form, control, sets) : NULL;

    g_autofree char *url = sc_node_link(control, "href");

    if (!url || !sc_url_same_origin(url, sc_document_url(page)) ||
        sc_url_same_document(url, sc_document_url(page)))
        return NULL;
    url[strcspn(url, "#")] = '\0';
    return sc_request_new("GET", url);
}

const ScNode *sc_control_find(const ScPaging *paging, const ScDocument *page, gint64 number)
{
    g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, number);
    g_autofree char *selector =
        sc_text_replace(paging->step ? paging->step->selector : paging->next, "{page}", digits);
    g_autoptr(GPtrArray) controls = sc_select_all(sc_document_visible(page), selector);

    for (guint i = 0; i < controls->len; i++) {
        if (!sc_control_is_disabled(controls->pdata[i]))
            return controls->pdata[i];
    }
    return NULL;
}
