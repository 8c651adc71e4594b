/* Learns a request as the submission of a form that an earlier page holds. Each field that went out
 * as the page had it belongs to the form: it is taken out of the request before any argument is
 * looked for, and read afresh on each call. The fields that stay are the write's own. */
#include <string.h>

#include "base/charset.h"
#include "base/names.h"
#include "base/regex.h"
#include "base/text.h"
#include "html/selector.h"
#include "infer/steps.h"
#include "policy/names.h"
#include "template/compare.h"
#include "template/sent.h"
#include "template/submit.h"
#include "template/upload.h"

/* The id of a record's latest change, or of its parent, is empty where it has none. */
#define RELATIVE_ID_NAME "(^|[^a-zA-Z])(last|latest|prev|previous|parent)[^a-z]"

/* What one run sent, and the form that it came from. */
typedef struct {
    const ScRequest *request;
    const ScExchange *source; /* the first hop of the form's page */
    const ScDocument *page;
    const ScNode *form;
    char *charset;
    GPtrArray *controls;
    GPtrArray *sent, *defaults, *own; /* of ScEntry */
    bool uses_action;
} Sending;

typedef struct {
    ScStudy *study;
    Sending runs[SC_MAX_RUNS];
    int run_count;
    ScJson *rules; /* the slot's `form` */
} Submission;

static void forget_form(Sending *sending)
{
    g_clear_pointer(&sending->charset, g_free);
    g_clear_pointer(&sending->controls, g_ptr_array_unref);
    g_clear_pointer(&sending->defaults, g_ptr_array_unref);
}

static void submission_clear(Submission *submission)
{
    for (int run = 0; run < SC_MAX_RUNS; run++) {
        forget_form(&submission->runs[run]);
        g_clear_pointer(&submission->runs[run].sent, g_ptr_array_unref);
        g_clear_pointer(&submission->runs[run].own, g_ptr_array_unref);
    }
    sc_json_unref(submission->rules);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Submission, submission_clear)

/* Returns the first control of that name for which `kinds`, a set of bits, has its kind. */
static const ScNode *find_control(const Sending *sending, const char *name, guint kinds)
{
    for (guint i = 0; i < sending->controls->len; i++) {
        const ScNode *control = sending->controls->pdata[i];

        if (sc_text_equal(sc_node_attribute(control, "name"), name) &&
            kinds & 1U << sc_control_kind(control))
            return control;
    }
    return NULL;
}

static const ScNode *find_kind(const Sending *sending, const char *name, ScControlKind kind)
{
    return find_control(sending, name, 1U << kind);
}

static bool is_as_served(const Sending *sending, const ScEntry *entry)
{
    return sc_entries_find(sending->defaults, entry->name, entry->value->str);
}

/* Finding the form. */

static char *charset_of(ScAnswer *answer, const ScNode *form, const ScExchange *submission)
{
    const ScResponse *response = sc_answer_response(answer);
    const char *accepted = sc_node_attribute(form, "accept-charset");
    g_autofree char *label =
        accepted
            ? g_strndup(accepted, strcspn(accepted, " ,"))
            : sc_html_charset(response->body, sc_headers_get(response->headers, "content-type"));

    return submission->kind == SC_RESOURCE_DOCUMENT && sc_charset_is_legacy(label)
               ? g_steal_pointer(&label)
               : NULL;
}

static void read_form(Sending *sending, ScAnswer *answer, const ScExchange *submission)
{
    g_autofree char *action = sc_form_action(sending->page, sending->form);
    g_autoptr(ScRequest) offered = sc_request_new("GET", action ? action : "");
    g_autoptr(ScRequest) used = sc_request_new("GET", sending->request->url);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autofree char *difference = sc_requests_differ_at(used, offered, none, none);

    sending->uses_action = !difference;
    sending->charset = charset_of(answer, sending->form, submission);
    sending->controls = sc_form_controls(sending->form);
    sending->defaults = sc_entries_new();
    for (guint i = 0; i < sending->controls->len; i++)
        sc_entries_add_control(sending->defaults, sending->controls->pdata[i], sending->charset);
}

/* Returns how much of the request the form accounts for, or 0 if the request cannot be its own.
 * Scripts add fields and change addresses, so most of the fields, or the address, will do. */
static guint fit_of(const Sending *sending)
{
    guint named = 0, equal = 0;

    for (guint i = 0; i < sending->sent->len; i++) {
        const ScEntry *entry = sending->sent->pdata[i];

        named += find_control(sending, entry->name, G_MAXUINT) != NULL;
        equal += is_as_served(sending, entry);
    }
    if (named * 2 <= sending->sent->len &&
        !(sending->uses_action && (named || !sending->sent->len)))
        return 0;
    return named + equal + sending->uses_action;
}

static bool find_form(ScStudy *study, const ScDraft *draft, int run, Sending *best)
{
    const ScCapture *capture = study->captures[run];
    guint best_fit = 0;

    *best = (Sending){draft->requests[run], .sent = sc_entries_read(draft->requests[run])};
    for (guint i = capture->exchanges->len; best->sent && i-- > 0;) {
        const ScExchange *exchange = capture->exchanges->pdata[i];
        ScAnswer *answer = sc_study_answer_before(study, draft->exchanges[run], exchange);
        bool is_page = answer && sc_answer_kind(answer) == SC_ANSWER_HTML;
        const ScDocument *page = is_page ? sc_answer_document(answer, NULL) : NULL;
        g_autoptr(GPtrArray) forms = page ? sc_select_all(sc_document_source(page), "form") : NULL;

        for (guint j = 0; forms && j < forms->len; j++) {
            Sending tried = {best->request, sc_capture_first_hop(capture, exchange), page,
                             forms->pdata[j], .sent = best->sent};

            read_form(&tried, answer, draft->exchanges[run]);

            guint fit = fit_of(&tried);

            forget_form(fit > best_fit ? best : &tried);
            if (fit > best_fit)
                *best = tried;
            best_fit = MAX(best_fit, fit);
        }
    }
    return best_fit > 0;
}

/* Telling the write's own fields from the form's. */

static guint count_named(const GPtrArray *entries, const char *name)
{
    guint count = 0;

    for (guint i = 0; i < entries->len; i++)
        count += sc_text_equal(((const ScEntry *)entries->pdata[i])->name, name);
    return count;
}

static bool was_changed(const Sending *sending, const char *name)
{
    for (guint i = 0; i < sending->sent->len; i++) {
        const ScEntry *entry = sending->sent->pdata[i];

        if (sc_text_equal(entry->name, name) && !is_as_served(sending, entry))
            return true;
    }

    guint count = count_named(sending->sent, name);

    return count && count != count_named(sending->defaults, name);
}

static bool is_target_of_a_step(const Submission *submission, int run, const char *name)
{
    const ScTrigger *trigger = submission->study->triggers[run];
    const Sending *sending = &submission->runs[run];

    for (guint i = 0; trigger && i < trigger->steps->len; i++) {
        const ScStep *step = trigger->steps->pdata[i];
        g_autoptr(ScSelector) selector =
            step->selector ? sc_selector_parse(step->selector, NULL) : NULL;
        const ScNode *target =
            selector ? sc_selector_first(selector, sc_node_root(sending->form)) : NULL;
        bool sets = step->action == SC_STEP_FILL || step->action == SC_STEP_SELECT ||
                    (step->action == SC_STEP_CLICK && target &&
                     sc_control_kind(target) == SC_CONTROL_RADIO);

        if (sets && sc_text_equal(sc_node_attribute(target, "name"), name) &&
            g_ptr_array_find(sending->controls, target, NULL))
            return true;
    }
    return false;
}

/* Returns the label under which the entry's value is an option, or NULL. */
static char *label_of(const Sending *sending, const ScEntry *entry)
{
    const ScNode *select = find_kind(sending, entry->name, SC_CONTROL_SELECT);
    g_autoptr(GPtrArray) options = select ? sc_select_all(select, "option") : NULL;

    for (guint i = 0; options && i < options->len; i++) {
        g_autofree char *choice = sc_control_choice(options->pdata[i]);
        g_autofree char *value = sc_entries_encode(choice, sending->charset);

        if (sc_text_equal(value, entry->value->str))
            return sc_node_text(options->pdata[i]);
    }
    return NULL;
}

/* Returns the entry's value, or else its label, if the user entered that. Otherwise NULL. */
static char *entered_text(const Submission *submission, int run, const ScEntry *entry)
{
    g_autofree char *label = label_of(&submission->runs[run], entry);

    if (sc_study_enters(submission->study, run, entry->value->str))
        return g_strdup(entry->value->str);
    return label && sc_study_enters(submission->study, run, label) ? g_steal_pointer(&label) : NULL;
}

/* A step may enter the very value that a control had. That control is then known by the step's
 * selector, or else by holding a value that no changed field accounts for. */
static bool was_entered_again(const Submission *submission, int run, const ScEntry *entry)
{
    const Sending *sending = &submission->runs[run];
    g_autofree char *text = entered_text(submission, run, entry);

    if (is_target_of_a_step(submission, run, entry->name))
        return true;
    if (!text || find_kind(sending, entry->name, SC_CONTROL_HIDDEN))
        return false;
    for (guint i = 0; i < sending->sent->len; i++) {
        const ScEntry *other = sending->sent->pdata[i];
        g_autofree char *other_text = entered_text(submission, run, other);

        if (sc_text_equal(text, other_text) && (was_changed(sending, other->name) ||
                                                is_target_of_a_step(submission, run, other->name)))
            return false;
    }
    return true;
}

static bool is_set(const Submission *submission, int run, const ScEntry *entry)
{
    if (find_kind(&submission->runs[run], entry->name, SC_CONTROL_CHECKBOX))
        return !is_as_served(&submission->runs[run], entry);

    bool is_entered = true;

    for (int each = 0; each < submission->run_count; each++) {
        const Sending *sending = &submission->runs[each];
        const ScEntry *same =
            each == run ? entry : sc_entries_find(sending->sent, entry->name, NULL);

        if (was_changed(sending, entry->name))
            return true;
        is_entered = is_entered && (!same || was_entered_again(submission, each, same));
    }
    return is_entered || sc_overrides_name_field(submission->study, entry->name);
}

static bool is_sent_by_each_run(const Submission *submission, const char *name, const char *value)
{
    for (int run = 0; run < submission->run_count; run++) {
        if (!sc_entries_find(submission->runs[run].sent, name, value))
            return false;
    }
    return true;
}

/* A hidden field tells this form from others if it names the action, or holds an argument that the
 * page was not asked for. With `by_constants`, so does any that the runs agree on. */
static bool identifies_form(const Submission *submission, const ScEntry *entry, bool by_constants)
{
    const GPtrArray *examples = submission->study->examples;

    if (!find_kind(&submission->runs[0], entry->name, SC_CONTROL_HIDDEN) ||
        count_named(submission->runs[0].sent, entry->name) > 1 || is_set(submission, 0, entry))
        return false;
    for (guint i = 0; i < examples->len; i++) {
        const ScExample *example = examples->pdata[i];
        bool follows = sc_text_holds(entry->value->str, example->texts[0]);

        if (follows && submission->run_count > 1) {
            const ScEntry *other = sc_entries_find(submission->runs[1].sent, entry->name, NULL);

            follows = other && sc_text_holds(other->value->str, example->texts[1]);
        }
        if (follows && (by_constants || !sc_study_page_takes(submission->study, example)))
            return true;
    }
    return (by_constants || sc_name_is_verb(entry->name)) && !sc_looks_random(entry->value->str) &&
           is_sent_by_each_run(submission, entry->name, entry->value->str);
}

static void add_rule(Submission *submission, const char *key, const char *text)
{
    ScJson *list = sc_json_get(submission->rules, key);

    if (!sc_submit_lists(&(ScSlot){.form = submission->rules}, key, text))
        sc_json_append_string(list ? list : sc_json_set_array(submission->rules, key), text);
}

/* An argument that names an option by its label is stored as that label. */
static void keep_own(Submission *submission, int run, const ScEntry *entry)
{
    Sending *sending = &submission->runs[run];
    g_autofree char *entered = entered_text(submission, run, entry);
    g_autofree char *label = label_of(sending, entry);
    bool is_no_option = !label && find_kind(sending, entry->name, SC_CONTROL_SELECT);

    sc_entries_add_copy(sending->own, entry);
    if (entered && !sc_text_equal(entered, entry->value->str) && !sending->charset) {
        g_string_assign(((ScEntry *)sending->own->pdata[sending->own->len - 1])->value, entered);
        add_rule(submission, "labels", entry->name);
    }
    if (is_no_option || !find_control(sending, entry->name, G_MAXUINT))
        add_rule(submission, "adds", entry->name);
}

/* Notes a field that a script gave the same new value in each run, from the same old one. */
static void note_rewriting(Submission *submission, const ScEntry *entry)
{
    const Sending *base = &submission->runs[0];
    const ScEntry *was = sc_entries_find(base->defaults, entry->name, NULL);
    g_autofree char *entered = entered_text(submission, 0, entry);
    guint kinds = 1U << SC_CONTROL_TEXT | 1U << SC_CONTROL_HIDDEN | 1U << SC_CONTROL_SELECT;

    if (!was || entered || count_named(base->defaults, entry->name) > 1 ||
        find_control(base, entry->name, ~kinds) || is_as_served(base, entry) ||
        is_target_of_a_step(submission, 0, entry->name) || sc_looks_random(was->value->str) ||
        sc_study_holds_example(submission->study, entry->value->str) ||
        !is_sent_by_each_run(submission, entry->name, entry->value->str) ||
        !is_as_served(&submission->runs[submission->run_count - 1], was))
        return;

    ScJson *values = sc_json_get(submission->rules, "was");

    sc_json_set_string(values ? values : sc_json_set_object(submission->rules, "was"), entry->name,
                       was->value->str);
}

static void note_needed(Submission *submission, const ScEntry *entry)
{
    bool is_own_id =
        sc_name_is_identifier(entry->name) && !sc_regex_occurs(RELATIVE_ID_NAME, entry->name, -1);

    if ((is_own_id || sc_looks_random(entry->value->str)) && entry->value->len &&
        find_kind(&submission->runs[0], entry->name, SC_CONTROL_HIDDEN) &&
        !sc_study_holds_example(submission->study, entry->name) &&
        is_sent_by_each_run(submission, entry->name, NULL) &&
        !sc_entries_find(submission->runs[submission->run_count - 1].sent, entry->name, ""))
        add_rule(submission, "needs", entry->name);
}

static void note_omissions(Submission *submission)
{
    const Sending *base = &submission->runs[0];

    for (guint i = 0; i < base->defaults->len; i++) {
        const ScEntry *entry = base->defaults->pdata[i];
        bool is_box = find_kind(base, entry->name, SC_CONTROL_CHECKBOX);
        g_autofree char *box = g_strconcat(entry->name, "=", entry->value->str, NULL);

        if (!sc_entries_find(base->sent, entry->name, is_box ? entry->value->str : NULL))
            add_rule(submission, "omit", is_box ? box : entry->name);
    }
}

static bool has_bare_line_feed(const Sending *sending)
{
    for (guint i = 0; i < sending->sent->len; i++) {
        const GString *value = ((const ScEntry *)sending->sent->pdata[i])->value;

        if (strchr(value->str, '\n') && !strchr(value->str, '\r'))
            return true;
    }
    return false;
}

static void write_rules(Submission *submission, bool by_constants)
{
    const Sending *base = &submission->runs[0];
    const Sending *last = &submission->runs[submission->run_count - 1];

    sc_json_unref(submission->rules);
    submission->rules = sc_json_new_object();
    if (base->uses_action && last->uses_action)
        sc_json_set_boolean(submission->rules, "action", true);
    if (has_bare_line_feed(base) || has_bare_line_feed(last))
        sc_json_set_boolean(submission->rules, "lf", true);
    for (guint i = 0; i < base->sent->len; i++) {
        const ScEntry *entry = base->sent->pdata[i];

        if (identifies_form(submission, entry, by_constants))
            add_rule(submission, "by", entry->name);
        else if (is_set(submission, 0, entry))
            note_rewriting(submission, entry);
        else
            note_needed(submission, entry);
    }
    note_omissions(submission);
}

static void choose_own_fields(Submission *submission, int run)
{
    Sending *sending = &submission->runs[run];

    g_clear_pointer(&sending->own, g_ptr_array_unref);
    sending->own = sc_entries_new();
    for (guint i = 0; i < sending->sent->len; i++) {
        const ScEntry *entry = sending->sent->pdata[i];

        if (is_set(submission, run, entry) ||
            sc_submit_lists(&(ScSlot){.form = submission->rules}, "by", entry->name))
            keep_own(submission, run, entry);
    }
}

/* Checking the result. */

/* The write's own fields replace all of their name, so none of those may be the record's. A file
 * that is no argument cannot be stored at all. */
static bool sets_whole_fields(const Sending *sending)
{
    for (guint i = 0; i < sending->own->len; i++) {
        const ScEntry *entry = sending->own->pdata[i];

        if ((entry->is_file && !sc_upload_has_stand_in(sending->request, entry->value->str)) ||
            (count_named(sending->own, entry->name) > 1 && is_as_served(sending, entry) &&
             find_kind(sending, entry->name, SC_CONTROL_TEXT)))
            return false;
    }
    return true;
}

static bool reproduces(const Submission *submission, int run)
{
    const Sending *sending = &submission->runs[run];
    char any_form[] = "form";
    const ScSlot slot = {
        .read = {SC_READ_CSS, any_form}, .form = submission->rules, .charset = sending->charset};
    g_autoptr(ScRequest) request = sc_request_copy(sending->request);
    g_autoptr(GPtrArray) none = g_ptr_array_new();

    sc_entries_write(request, sending->own);
    if (!sets_whole_fields(sending) ||
        !sc_submit_form(request, &slot, none, sending->page, NULL, NULL))
        return false;

    g_autofree char *difference = sc_requests_differ_at(sending->request, request, none, none);

    return !difference;
}

static bool try_rules(Submission *submission, bool by_constants)
{
    write_rules(submission, by_constants);
    for (int run = 0; run < submission->run_count; run++)
        choose_own_fields(submission, run);
    return reproduces(submission, 0) && reproduces(submission, submission->run_count - 1);
}

/* A form that is the same for all arguments, and all of which is typed, has nothing to give. */
static bool is_worth_fetching(const Submission *submission)
{
    const Sending *base = &submission->runs[0];

    if (sc_study_is_about_a_record(submission->study))
        return true;
    for (guint i = 0; i < base->controls->len; i++) {
        const ScNode *control = base->controls->pdata[i];
        ScControlKind kind = sc_control_kind(control);

        if (kind != SC_CONTROL_BUTTON &&
            (kind != SC_CONTROL_TEXT ||
             !sc_entries_find(base->own, sc_node_attribute(control, "name"), NULL)))
            return true;
    }
    return false;
}

void sc_claim_form(ScStudy *study, ScDraft *draft)
{
    g_auto(Submission) submission = {study, .run_count = draft->run_count};
    Sending *runs = submission.runs;

    g_assert(submission.run_count > 0);
    for (int run = 0; run < submission.run_count; run++) {
        if (!find_form(study, draft, run, &runs[run]))
            return;
    }

    bool is_reproduced = try_rules(&submission, false) || try_rules(&submission, true);

    if (is_reproduced && !is_worth_fetching(&submission))
        return;

    ScSlot *slot =
        is_reproduced ? sc_draft_add_lookup(study, draft, runs[0].source, runs[1].source) : NULL;

    if (!slot) {
        sc_names_add(draft->nonces, "the form");
        return;
    }
    slot->at = g_strsplit("body", " ", -1);
    slot->read = (ScRead){SC_READ_CSS, g_strdup("form")};
    slot->form = sc_json_ref(submission.rules);
    slot->charset = g_strdup(runs[0].charset);
    for (int run = 0; run < submission.run_count; run++)
        sc_entries_write(draft->requests[run], runs[run].own);
    draft->form_page = runs[0].source;
    sc_draft_make_cells(study, draft);
}
