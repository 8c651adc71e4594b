/* Finds the fields that an edit sends back unchanged. They belong to the record and not to the
 * request, so each is copied anew on every call, even where both examples had it empty. */
#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "html/control.h"
#include "html/document.h"
#include "html/selector.h"
#include "infer/cells.h"
#include "infer/steps.h"
#include "policy/names.h"
#include "template/layers.h"
#include "json/path.h"

#define MAX_FIELDS 64
#define MAX_RECORD_DEPTH 3
/* The id of a record's latest change, or of its parent, is empty where it has none. */
#define RELATIVE_ID_NAME "(^|[^a-zA-Z])(last|latest|prev|previous|parent)[^a-z]"
#define FILLED_HIDDEN "[type=hidden][value]:not([value=\"\"])"
#define NO_FIELD "[type=submit], [type=button], [type=image], [type=reset], [type=file]"
#define FIELDS ":is(textarea, select, input)[name]:not(" NO_FIELD ")"
#define CONTROLS FIELDS ":not(" FILLED_HIDDEN ")"

static bool is_untouched(const ScStudy *study, const ScDraft *draft, const ScCell *cell)
{
    return !cell->closed && !cell->fixed && !cell->pieces->len &&
           !sc_draft_claimed_inside(draft, cell, false) &&
           !sc_cell_is_credential(study, draft, cell) &&
           !sc_study_step_enters(study, cell->texts[0]);
}

static bool claim_copy(ScStudy *study, ScDraft *draft, ScCell *cell, const ScExchange *source,
                       ScRead read)
{
    const ScExchange *first_hop = sc_capture_first_hop(study->captures[0], source);
    g_autofree char *id = g_strdup_printf("%d", first_hop->id);

    /* An order that names a request allows it whatever its method, and this page may have come
     * from a POST. */
    if (!sc_request_may_be_repeated(study, first_hop->request))
        return false;
    read.copies = true;
    return sc_claim_lookup(study, draft, cell, SC_SEEK_FIELD, &(ScLookupOrder){id, &read});
}

static char *named(const char *tag, const char *name)
{
    GString *selector = g_string_new(tag);

    g_string_append(selector, "[name=");
    sc_selector_append_string(selector, name);
    return g_string_free(g_string_append_c(selector, ']'), FALSE);
}

/* Returns a selector for the one form with a control that an argument fills, or NULL. The form's
 * id is not used, because it often names the record. */
static char *find_form(const ScDraft *draft, const ScNode *root)
{
    for (guint i = 0; i < draft->cells->len; i++) {
        const ScCell *cell = draft->cells->pdata[i];

        if (!sc_place_is_form_field(cell->at) || !cell->pieces->len ||
            (cell->slot && cell->slot->source != SC_SLOT_PARAM))
            continue;

        g_autofree char *control = named("", cell->name);
        g_autofree char *form = g_strdup_printf("form:has(%s)", control);
        g_autoptr(GPtrArray) found = sc_select_all(root, form);

        if (found->len == 1)
            return g_steal_pointer(&form);
    }
    return NULL;
}

static bool is_checkbox(const ScNode *control)
{
    return sc_text_equal_ascii_case(sc_node_attribute(control, "type"), "checkbox");
}

/* Checkboxes of one name are fields of their own; radio buttons make one together. */
static char *control_selector(const char *form, const ScNode *control)
{
    g_autofree char *own = named(control->name, sc_node_attribute(control, "name"));
    const char *value = is_checkbox(control) ? sc_node_attribute(control, "value") : NULL;
    GString *selector = g_string_new(NULL);

    g_string_printf(selector, "%s %s", form, own);
    if (sc_control_is_box(control))
        g_string_append(selector, is_checkbox(control) ? "[type=checkbox]" : "[type=radio]");
    if (value) {
        g_string_append(selector, "[value=");
        sc_selector_append_string(selector, value);
        g_string_append_c(selector, ']');
    }
    return g_string_free(selector, FALSE);
}

static bool is_target_of_a_step(const ScStudy *study, const ScNode *control)
{
    const ScTrigger *trigger = study->lesson->trigger;

    for (guint i = 0; trigger && i < trigger->steps->len; i++) {
        const char *text = ((const ScStep *)trigger->steps->pdata[i])->selector;
        g_autoptr(ScSelector) selector = text ? sc_selector_parse(text, NULL) : NULL;

        if (selector && sc_selector_first(selector, sc_node_root(control)) == control)
            return true;
    }
    return false;
}

/* Returns the text if the request has a field with that name and that text, or else "". */
static char *text_if_sent(const ScRequest *request, const char *name, const char *text)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *key = sc_place_name(leaf->at);

        if (sc_text_equal(key, name) && sc_text_equal(leaf->text, text))
            return g_strdup(text);
    }
    return g_strdup("");
}

/* Returns the control's cell, or NULL if an argument fills a field of its name. A control that
 * sent nothing, such as a box without a tick, gets a new, empty cell where its field would be. */
static ScCell *cell_of_control(ScDraft *draft, const ScNode *control)
{
    const char *name = sc_node_attribute(control, "name"), *word = NULL;
    const char *value = sc_node_attribute(control, "value");
    const char *ticked = value ? value : "on";
    ScCell *found = NULL;
    guint count = 0;

    for (guint i = 0; i < draft->cells->len; i++) {
        ScCell *cell = draft->cells->pdata[i];

        if (!sc_place_is_form_field(cell->at))
            continue;
        word = sc_place_starts_in(cell->at, SC_LAYER_FORM) ? "form" : "part";
        if (!sc_text_equal(cell->name, name))
            continue;
        if (cell->pieces->len && !cell->slot)
            return NULL;
        count++;
        if (!is_checkbox(control) || sc_text_equal(cell->texts[0], ticked))
            found = cell;
    }
    if (!found) {
        g_autofree char *step = count ? g_strdup_printf("%s[%u]:%s", word, count, name)
                                      : g_strdup_printf("%s:%s", word, name);

        found = sc_cells_add(draft->cells, g_strdupv((char *[]){step, NULL}), g_strdup(""), NULL);
        found->unsent = true;
        found->texts[1] =
            draft->requests[1] ? sc_layers_read_text(draft->requests[1], found->at) : NULL;
    }
    if (draft->requests[1] && (is_checkbox(control) || !found->texts[1])) {
        g_free(found->texts[1]);
        found->texts[1] = text_if_sent(draft->requests[1], name, ticked);
    }
    return found;
}

static void copy_control(ScStudy *study, ScDraft *draft, const ScExchange *source, const char *form,
                         const ScNode *control)
{
    ScCell *cell = is_target_of_a_step(study, control) ? NULL : cell_of_control(draft, control);
    g_autofree char *selector = control_selector(form, control);

    if (cell && is_untouched(study, draft, cell))
        claim_copy(study, draft, cell, source, (ScRead){SC_READ_CSS, selector});
    if (cell && cell->unsent)
        cell->closed = true;
}

/* Returns whether another record may have this hidden field empty, as a new page has its date. A
 * token or the record's id is left to a lookup that insists on a value, because an edit without its
 * id may create a record. So is a field that shares its name with another control. */
static bool may_be_empty(const char *form, const ScNode *hidden)
{
    g_autofree char *selector = control_selector(form, hidden);
    g_autoptr(GPtrArray) namesakes = sc_select_all(sc_node_root(hidden), selector);
    const char *name = sc_node_attribute(hidden, "name");
    bool may_be_own_id =
        sc_name_is_identifier(name) && !sc_regex_occurs(RELATIVE_ID_NAME, name, -1);

    return namesakes->len == 1 && !may_be_own_id &&
           !sc_looks_random(sc_node_attribute(hidden, "value"));
}

/* Returns a selector for the fields that the form does not have now, or NULL if that is too long.
 */
static char *unknown_fields_selector(const char *form, const ScNode *element)
{
    g_autoptr(GPtrArray) fields = sc_select_all(element, FIELDS);
    g_autoptr(GString) text = g_string_new(form);

    g_string_append(text, " " FIELDS ":not(");
    for (guint i = 0; i < fields->len; i++) {
        g_autofree char *field = named(i ? ", " : "", sc_node_attribute(fields->pdata[i], "name"));

        g_string_append(text, field);
    }
    g_string_append_c(text, ')');

    g_autoptr(ScSelector) selector = sc_selector_parse(text->str, NULL);

    return selector ? g_strdup(text->str) : NULL;
}

/* Has one of the copies notice a field that the form gains later, or has for another record. */
static void watch_for_new_fields(const ScDraft *draft, const char *form, const ScNode *element)
{
    for (guint i = 0; i < draft->cells->len; i++) {
        ScSlot *slot = ((const ScCell *)draft->cells->pdata[i])->slot;

        if (slot && slot->read.copies && slot->read.kind == SC_READ_CSS) {
            slot->read.unless = unknown_fields_selector(form, element);
            return;
        }
    }
}

static bool copy_from_form(ScStudy *study, ScDraft *draft, const ScExchange *source,
                           ScAnswer *answer)
{
    const ScDocument *document = sc_answer_document(answer, NULL);
    const ScNode *root = document ? sc_document_source(document) : NULL;
    g_autofree char *form = root ? find_form(draft, root) : NULL;

    if (!form)
        return false;

    const ScNode *element = sc_select_first(root, form);
    g_autoptr(GPtrArray) controls = sc_select_all(element, CONTROLS);
    g_autoptr(GPtrArray) hidden = sc_select_all(element, "input[name]" FILLED_HIDDEN);

    for (guint i = 0; i < MIN(controls->len, MAX_FIELDS); i++)
        copy_control(study, draft, source, form, controls->pdata[i]);
    for (guint i = 0; i < MIN(hidden->len, MAX_FIELDS); i++) {
        if (may_be_empty(form, hidden->pdata[i]))
            copy_control(study, draft, source, form, hidden->pdata[i]);
    }
    watch_for_new_fields(draft, form, element);
    return true;
}

static bool are_siblings(const ScCell *one, const ScCell *other)
{
    const char *slash = strrchr(one->place, '/');
    size_t parent_length = slash ? (size_t)(slash + 1 - one->place) : 0;

    return slash && strncmp(one->place, other->place, parent_length) == 0 &&
           !strchr(other->place + parent_length, '/');
}

/* An object of the answer that has the member which `edited` sets is taken for the record. Each
 * of its other members that the request sends beside `edited` becomes a copy. */
static void copy_from_record(ScStudy *study, ScDraft *draft, const ScExchange *source,
                             const ScCell *edited, const ScJson *json, GString *path, int depth)
{
    size_t length = path->len;

    if (!sc_json_is(json, SC_JSON_OBJECT) || depth > MAX_RECORD_DEPTH)
        return;

    for (size_t i = 0; i < MIN(sc_json_length(json), MAX_FIELDS); i++) {
        sc_path_append_key(path, sc_json_key_at(json, i));
        for (guint j = 0; sc_json_get(json, edited->name) && j < draft->cells->len; j++) {
            ScCell *cell = draft->cells->pdata[j];

            if (sc_text_equal(cell->name, sc_json_key_at(json, i)) && are_siblings(cell, edited) &&
                is_untouched(study, draft, cell))
                claim_copy(study, draft, cell, source, (ScRead){SC_READ_JSON, path->str});
        }
        copy_from_record(study, draft, source, edited, sc_json_at(json, i), path, depth + 1);
        g_string_truncate(path, length);
    }
}

static void copy_from_json(ScStudy *study, ScDraft *draft, const ScExchange *source,
                           ScAnswer *answer)
{
    for (guint i = 0; i < draft->cells->len; i++) {
        const ScCell *cell = draft->cells->pdata[i];
        g_autoptr(GString) path = g_string_new(NULL);

        if (cell->at[1] && cell->pieces->len && !cell->slot && !sc_name_is_identifier(cell->name))
            copy_from_record(study, draft, source, cell, sc_answer_json(answer, NULL), path, 0);
    }
}

void sc_claim_untouched_fields(ScStudy *study, ScDraft *draft)
{
    const GPtrArray *exchanges = study->captures[0]->exchanges;

    for (guint i = exchanges->len; i-- > 0;) {
        const ScExchange *source = exchanges->pdata[i];
        ScAnswer *answer = sc_study_earlier_answer(study, draft, source);

        if (!answer)
            continue;
        if (sc_answer_kind(answer) == SC_ANSWER_JSON)
            copy_from_json(study, draft, source, answer);
        else if (sc_answer_kind(answer) == SC_ANSWER_HTML &&
                 copy_from_form(study, draft, source, answer))
            return;
    }
}
