#include "template/submit.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "html/selector.h"
#include "template/layers.h"
#include "template/slots.h"

#define RELEARN "learn the write again, with this record as one of its examples"

/* One form of the page, and what is to be set in it. */
typedef struct {
    const ScSlot *slot;
    const GPtrArray *own; /* of ScEntry: the request's fields */
    GPtrArray *controls;
    GHashTable *named;   /* a field's name -> a GPtrArray of its controls */
    GPtrArray *defaults; /* of ScEntry */
    char *action;
} Form;

static void form_free(void *pointer)
{
    Form *form = pointer;

    g_ptr_array_unref(form->controls);
    g_hash_table_unref(form->named);
    g_ptr_array_unref(form->defaults);
    g_free(form->action);
    g_free(form);
}

static char *field_name(const Form *form, const ScNode *control)
{
    return sc_entries_encode(sc_node_attribute(control, "name"), form->slot->charset);
}

static Form *form_new(const ScSlot *slot, const GPtrArray *own, const ScDocument *page,
                      const ScNode *element)
{
    Form *form = g_new(Form, 1);

    *form = (Form){
        slot,
        own,
        sc_form_controls(element),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
        sc_entries_new(),
        sc_form_action(page, element)};
    for (guint i = 0; i < form->controls->len; i++) {
        const ScNode *control = form->controls->pdata[i];
        g_autofree char *name = field_name(form, control);

        if (!g_hash_table_contains(form->named, name))
            g_hash_table_insert(form->named, g_strdup(name), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(form->named, name), (void *)control);
        sc_entries_add_control(form->defaults, control, slot->charset);
    }
    return form;
}

bool sc_submit_lists(const ScSlot *slot, const char *key, const char *text)
{
    const ScJson *list = sc_json_get(slot->form, key);

    for (size_t i = 0; i < sc_json_length(list); i++) {
        if (sc_text_equal(sc_json_string(sc_json_at(list, i)), text))
            return true;
    }
    return false;
}

/* Choosing the form. */

static bool has_own_fields(const Form *form, GError **error)
{
    for (guint i = 0; i < form->own->len; i++) {
        const ScEntry *entry = form->own->pdata[i];

        if (!g_hash_table_contains(form->named, entry->name) &&
            !sc_submit_lists(form->slot, "adds", entry->name))
            return sc_fail(error, SC_ERROR_DRIFT, "it has no field \"%s\"", entry->name);
        if (sc_submit_lists(form->slot, "by", entry->name) &&
            !sc_entries_find(form->defaults, entry->name, entry->value->str))
            return sc_fail(error, SC_ERROR_DRIFT, "it has another \"%s\"", entry->name);
    }
    return true;
}

/* An edit without its record's id may create a record. */
static bool has_needed_values(const Form *form, GError **error)
{
    const ScJson *needs = sc_json_get(form->slot->form, "needs");

    for (size_t i = 0; i < sc_json_length(needs); i++) {
        const char *name = sc_json_string(sc_json_at(needs, i));
        const ScEntry *entry = sc_entries_find(form->defaults, name, NULL);

        if (!entry || !entry->value->len)
            return sc_fail(error, SC_ERROR_DRIFT, "it has no value for \"%s\"", name ? name : "");
    }
    return true;
}

static GPtrArray *address_leaves(const char *url)
{
    g_autoptr(ScRequest) request = sc_request_new("GET", url);

    return sc_layers_leaves(request);
}

/* The form's address may hold an id or a token of its own, but it may not name another action, or
 * another record than an argument does. */
static bool may_stand_for(const ScLeaf *offered, const ScLeaf *expected, const GPtrArray *slots)
{
    const ScSlot *slot = sc_slots_find_around(slots, expected->at);

    if (!sc_place_equal(offered->at, expected->at))
        return false;
    if (sc_text_equal(offered->text, expected->text))
        return true;
    if (slot)
        return slot->source != SC_SLOT_PARAM;
    return strpbrk(offered->text, G_CSET_DIGITS) && strpbrk(expected->text, G_CSET_DIGITS);
}

static void drop_inner_leaves(GPtrArray *leaves)
{
    for (guint i = leaves->len; i-- > 0;) {
        if (((const ScLeaf *)leaves->pdata[i])->at[1])
            g_ptr_array_remove_index(leaves, i);
    }
}

static bool has_action(const Form *form, const char *url, const GPtrArray *slots, GError **error)
{
    if (!sc_json_get_boolean(form->slot->form, "action"))
        return true;

    g_autoptr(GPtrArray) offered = address_leaves(form->action ? form->action : "");
    g_autoptr(GPtrArray) expected = address_leaves(url);

    drop_inner_leaves(offered);
    drop_inner_leaves(expected);

    bool fits =
        form->action && sc_url_same_origin(form->action, url) && offered->len == expected->len;

    for (guint i = 0; fits && i < offered->len; i++)
        fits = may_stand_for(offered->pdata[i], expected->pdata[i], slots);
    return fits || sc_fail(error, SC_ERROR_DRIFT, "it is sent to another address");
}

/* Returns whether `other` sends all that `form` does, to the same address. A page may repeat a form
 * as it is, or with further fields, as for a reply to each comment. */
static bool is_repeated_by(const Form *form, const Form *other)
{
    for (guint i = 0; i < form->defaults->len; i++) {
        const ScEntry *entry = form->defaults->pdata[i];

        if (!sc_entries_find(other->defaults, entry->name, entry->value->str))
            return false;
    }
    return sc_text_equal(form->action, other->action);
}

static const Form *only_form(const GPtrArray *forms, GError **error)
{
    const Form *plainest = forms->pdata[0];

    for (guint i = 1; i < forms->len; i++) {
        if (((const Form *)forms->pdata[i])->defaults->len < plainest->defaults->len)
            plainest = forms->pdata[i];
    }
    for (guint i = 0; i < forms->len; i++) {
        if (is_repeated_by(plainest, forms->pdata[i]))
            continue;
        sc_fail(error, SC_ERROR_INPUT, "the site shows several such forms, where one is needed");
        sc_advise(error, "give arguments that match only one item");
        return NULL;
    }
    return plainest;
}

/* Setting its controls. */

static bool has_kind(const GPtrArray *controls, ScControlKind kind)
{
    for (guint i = 0; controls && i < controls->len; i++) {
        if (sc_control_kind(controls->pdata[i]) == kind)
            return true;
    }
    return false;
}

/* Returns the options and boxes among which the controls let a person choose. */
static GPtrArray *choices_of(const GPtrArray *controls)
{
    GPtrArray *choices = g_ptr_array_new();

    for (guint i = 0; i < controls->len; i++) {
        ScControlKind kind = sc_control_kind(controls->pdata[i]);

        if (kind == SC_CONTROL_SELECT)
            g_ptr_array_extend_and_steal(choices, sc_select_all(controls->pdata[i], "option"));
        else if (kind == SC_CONTROL_CHECKBOX || kind == SC_CONTROL_RADIO)
            g_ptr_array_add(choices, controls->pdata[i]);
    }
    return choices;
}

/* Returns the value of the choice that has this text as its value or else as its label, or NULL. */
static char *find_choice(const GPtrArray *choices, const char *text, const char *charset)
{
    for (int by_label = 0; by_label <= 1; by_label++) {
        for (guint i = 0; i < choices->len; i++) {
            g_autofree char *value = sc_control_choice(choices->pdata[i]);
            g_autofree char *label = sc_node_text(choices->pdata[i]);
            g_autofree char *known_as = sc_entries_encode(by_label ? label : value, charset);

            if (sc_text_equal(known_as, text) && (!by_label || *label))
                return sc_entries_encode(value, charset);
        }
    }
    return NULL;
}

static bool choose(const Form *form, ScEntry *entry, GError **error)
{
    const GPtrArray *controls = g_hash_table_lookup(form->named, entry->name);

    if (!controls || has_kind(controls, SC_CONTROL_TEXT) ||
        sc_submit_lists(form->slot, "adds", entry->name) ||
        sc_entries_find(form->defaults, entry->name, entry->value->str))
        return true;

    g_autoptr(GPtrArray) choices = choices_of(controls);
    g_autofree char *value = find_choice(choices, entry->value->str, form->slot->charset);

    if (value)
        g_string_assign(entry->value, value);
    if (value || !choices->len)
        return true;
    sc_fail(error, SC_ERROR_INPUT, "the form does not offer that value for \"%s\"", entry->name);
    return sc_advise(error, "give the value or the label of one of the form's choices");
}

/* What a script makes of a field is known only for the value that it started from at learning. */
static bool check_starts_as_learned(const Form *form, const ScEntry *entry, GError **error)
{
    const char *was = sc_json_get_string(sc_json_get(form->slot->form, "was"), entry->name);

    if (!was || sc_entries_find(form->defaults, entry->name, was) ||
        sc_entries_find(form->defaults, entry->name, entry->value->str))
        return true;
    sc_fail(error, SC_ERROR_INPUT,
            "the page's script rewrites \"%s\", and was not seen to do so from the value that it "
            "has here",
            entry->name);
    return sc_advise(error, RELEARN);
}

static bool is_omitted(const Form *form, const ScEntry *entry)
{
    g_autofree char *box = g_strconcat(entry->name, "=", entry->value->str, NULL);

    return sc_submit_lists(form->slot, "omit", entry->name) ||
           sc_submit_lists(form->slot, "omit", box);
}

static void add_untouched(const Form *form, const ScNode *control, GPtrArray *sent,
                          GPtrArray *hidden)
{
    g_autoptr(GPtrArray) entries = sc_entries_new();

    sc_entries_add_control(entries, control, form->slot->charset);
    for (guint i = 0; i < entries->len; i++) {
        ScEntry *entry = entries->pdata[i];

        if (sc_json_get_boolean(form->slot->form, "lf"))
            g_string_replace(entry->value, "\r\n", "\n", 0);
        if (is_omitted(form, entry))
            continue;
        sc_entries_add_copy(sent, entry);
        if (hidden && sc_control_kind(control) == SC_CONTROL_HIDDEN)
            sc_entries_add_copy(hidden, entry);
    }
}

/* Moves the entries with that name and, unless it is NULL, that value. Returns whether any did. */
static bool move_entries(GPtrArray *from, GPtrArray *to, const char *name, const char *value)
{
    guint before = to->len;

    for (ScEntry *entry; (entry = sc_entries_find(from, name, value));) {
        sc_entries_add_copy(to, entry);
        g_ptr_array_remove(from, entry);
    }
    return to->len > before;
}

/* A field that the write sets replaces all of its name, except that each checkbox stands alone. */
static void add_control(const Form *form, const ScNode *control, GPtrArray *unplaced,
                        GPtrArray *sent, GPtrArray *hidden)
{
    g_autofree char *name = field_name(form, control);
    g_autofree char *choice = sc_control_choice(control);
    g_autofree char *value = sc_entries_encode(choice, form->slot->charset);
    bool is_set;

    if (has_kind(g_hash_table_lookup(form->named, name), SC_CONTROL_CHECKBOX)) {
        is_set = sc_control_kind(control) == SC_CONTROL_CHECKBOX &&
                 move_entries(unplaced, sent, name, value);
    } else {
        is_set = sc_entries_find(form->own, name, NULL);
        move_entries(unplaced, sent, name, NULL);
    }
    if (!is_set)
        add_untouched(form, control, sent, hidden);
}

static bool submit(const Form *form, ScRequest *request, GPtrArray *hidden, GError **error)
{
    g_autoptr(GPtrArray) unplaced = sc_entries_read(request);
    g_autoptr(GPtrArray) sent = sc_entries_new();

    for (guint i = 0; i < unplaced->len; i++) {
        if (!choose(form, unplaced->pdata[i], error) ||
            !check_starts_as_learned(form, unplaced->pdata[i], error))
            return false;
    }
    for (guint i = 0; i < form->controls->len; i++)
        add_control(form, form->controls->pdata[i], unplaced, sent, hidden);
    for (guint i = 0; i < unplaced->len; i++)
        sc_entries_add_copy(sent, unplaced->pdata[i]);
    sc_entries_write(request, sent);
    if (sc_json_get_boolean(form->slot->form, "action")) {
        g_free(request->url);
        request->url = g_strdup(form->action);
    }
    return true;
}

/* Keeps only the forms that are sent to exactly that address, if there are any. */
static void prefer_address(GPtrArray *forms, const char *url)
{
    bool is_offered = false;

    for (guint i = 0; i < forms->len; i++)
        is_offered |= sc_text_equal(((const Form *)forms->pdata[i])->action, url);
    for (guint i = forms->len; is_offered && i-- > 0;) {
        if (!sc_text_equal(((const Form *)forms->pdata[i])->action, url))
            g_ptr_array_remove_index(forms, i);
    }
}

bool sc_submit_form(ScRequest *request, const ScSlot *slot, const GPtrArray *slots,
                    const ScDocument *page, GPtrArray *hidden, GError **error)
{
    g_autoptr(GPtrArray) own = sc_entries_read(request);
    g_autoptr(GPtrArray) elements = sc_select_all(sc_document_source(page), slot->read.expression);
    g_autoptr(GPtrArray) forms = g_ptr_array_new_with_free_func(form_free);
    g_autoptr(GError) nearest = NULL;
    guint most_controls = 0;

    if (!own)
        return sc_fail(error, SC_ERROR_INPUT, "the stored request's body is no form");
    for (guint i = 0; i < elements->len; i++) {
        Form *form = form_new(slot, own, page, elements->pdata[i]);
        g_autoptr(GError) misfit = NULL;

        if (has_own_fields(form, &misfit) && has_needed_values(form, &misfit) &&
            has_action(form, request->url, slots, &misfit)) {
            g_ptr_array_add(forms, form);
            continue;
        }
        if (form->controls->len >= most_controls) {
            most_controls = form->controls->len;
            g_clear_error(&nearest);
            nearest = g_steal_pointer(&misfit);
        }
        form_free(form);
    }
    if (!forms->len)
        return sc_fail(error, SC_ERROR_DRIFT, "the page does not have the write's form%s%s",
                       nearest ? "; of its largest one, " : "", nearest ? nearest->message : "");
    prefer_address(forms, request->url);

    const Form *form = only_form(forms, error);

    return form && submit(form, request, hidden, error);
}
