/* Looks through a page, and behind its buttons, for the fields that the user means. */
#include "base/url.h"
#include "controls/labelled.h"
#include "controls/search_box.h"
#include "learn/address.h"
#include "learn/captured.h"
#include "learn/form.h"
#include "learn/observe.h"
#include "template/trigger.h"

#define MAX_TRIES_OF_A_KIND 3 /* each costs a page load */

typedef struct {
    ScPlan *plan;
    ScRuntime *runtime;
    bool searches;
    const ScJson *fills;
    bool is_missing; /* the latest page lacked a field, and did not have too many */
} Hunt;

void sc_found_form_free(ScFoundForm *form)
{
    if (!form)
        return;
    sc_json_unref(form->page);
    sc_capture_free(form->capture);
    g_clear_pointer(&form->fields, g_ptr_array_unref);
    g_free(form);
}

/* Loads the page and lists its controls. A click of ours may be on anything, so nothing that it
 * sends leaves unless it is known to `open` the form, and nothing that it stores is kept. */
static ScFoundForm *look(const Hunt *hunt, const ScTrigger *trigger, bool is_guarded,
                         GError **error)
{
    const ScPlan *plan = hunt->plan;
    g_autoptr(ScSite) site = NULL;
    g_autoptr(ScClient) client = sc_plan_client(plan, hunt->runtime, &site, error);
    g_autoptr(ScTrigger) looking = sc_trigger_copy(trigger);
    ScRun run = {.mode = is_guarded ? SC_RUN_LEARN_WRITE : SC_RUN_LEARN_READ,
                 .trigger = looking,
                 .arguments = plan->runs[0].examples,
                 .lists_controls = true};

    /* The guard takes the last action for the write, or else the load itself. */
    if (plan->write)
        sc_steps_add(looking->steps, SC_STEP_PRESS, NULL, "Home");

    g_autoptr(ScRunResult) result = client ? sc_page_run(client, &run, error) : NULL;

    if (!result ||
        (trigger == plan->trigger && !trigger->steps->len && !sc_client_save(client, error))) {
        if (client)
            sc_client_redact_error(client, error);
        return NULL;
    }

    ScFoundForm *form = g_new0(ScFoundForm, 1);

    form->page = g_steal_pointer(&result->controls);
    form->capture = g_steal_pointer(&result->capture);
    return form;
}

static const ScJson *search_box(Hunt *hunt, const ScJson *page, bool guesses, GError **error)
{
    g_autoptr(GPtrArray) boxes = sc_search_boxes(page, guesses);
    g_autofree char *list =
        boxes->len ? sc_controls_describe(boxes) : sc_controls_describe_fields(page);

    hunt->is_missing = boxes->len == 0;
    if (boxes->len == 1)
        return boxes->pdata[0];
    if (boxes->len)
        sc_fail(error, SC_ERROR_INPUT, "the page has %u search boxes: %s", boxes->len, list);
    else
        sc_fail(error, SC_ERROR_INPUT, "the page has no search box; its fields are: %s", list);
    sc_advise(
        error,
        "name a field with --fill 'LABEL=VALUE', or give the address of a page that has the box");
    return NULL;
}

static bool find_fields(Hunt *hunt, ScFoundForm *form, bool guesses, GError **error)
{
    const ScJson *box = hunt->searches ? search_box(hunt, form->page, guesses, error) : NULL;

    if (box || !hunt->searches)
        form->fields = sc_labelled_fields(form->page, hunt->fills, box, &hunt->is_missing, error);
    return form->fields != NULL;
}

/* Takes the trigger, and makes it the plan's if it shows the fields. */
static ScFoundForm *try_trigger(Hunt *hunt, ScTrigger *taken, bool is_guarded)
{
    g_autoptr(ScTrigger) trigger = taken;
    g_autoptr(ScFoundForm) form = look(hunt, trigger, is_guarded, NULL);

    if (!form || !find_fields(hunt, form, false, NULL))
        return NULL;
    form->was_opened = trigger->steps->len > hunt->plan->trigger->steps->len;
    sc_trigger_free(hunt->plan->trigger);
    hunt->plan->trigger = g_steal_pointer(&trigger);
    return g_steal_pointer(&form);
}

static ScFoundForm *try_openers(Hunt *hunt, GPtrArray *taken, bool is_guarded)
{
    g_autoptr(GPtrArray) openers = taken;
    ScFoundForm *form = NULL;

    for (guint i = 0; !form && i < MIN(openers->len, MAX_TRIES_OF_A_KIND); i++) {
        ScTrigger *trigger = sc_trigger_copy(hunt->plan->trigger);

        sc_steps_add_on(trigger->steps, SC_STEP_CLICK, openers->pdata[i], NULL);
        form = try_trigger(hunt, trigger, is_guarded);
        if (form && sc_control_is(openers->pdata[i], "link"))
            form->was_opened = false;
    }
    return form;
}

/* Steps do not reach into another origin's frame, so its page is used by itself. */
static ScFoundForm *try_frames(Hunt *hunt, const ScJson *frames)
{
    ScFoundForm *form = NULL;

    for (size_t i = 0; !form && i < MIN(sc_json_length(frames), MAX_TRIES_OF_A_KIND); i++)
        form = try_trigger(hunt, sc_trigger_for_address(sc_json_string(sc_json_at(frames, i))),
                           hunt->plan->write);
    return form;
}

static ScFoundForm *look_further(Hunt *hunt, ScFoundForm **first)
{
    const ScJson *page = (*first)->page;
    ScFoundForm *form =
        hunt->plan->write ? NULL : try_openers(hunt, sc_search_openers(page), false);

    if (!form && hunt->searches && find_fields(hunt, *first, true, NULL))
        return g_steal_pointer(first);
    /* A frame's address may have been made from an argument. */
    if (!form && !sc_json_length(hunt->plan->runs[0].examples))
        form = try_frames(hunt, sc_json_get(page, "frames"));
    return form ? form : try_openers(hunt, sc_possible_openers(page), true);
}

/* A page whose script was turned away may have drawn nothing. */
static bool check_scripts_came(const ScCapture *capture, GError **error)
{
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *each = capture->exchanges->pdata[i];

        if (each->kind == SC_RESOURCE_SCRIPT && each->response && each->response->status >= 429 &&
            sc_url_same_site(each->request->url, capture->url))
            return sc_capture_check_answered(capture, each, error);
    }
    return true;
}

static bool check_page_came(const ScFoundForm *form, GError **error)
{
    if (sc_capture_check_answered(form->capture, sc_capture_page(form->capture), error))
        return sc_json_length(sc_json_get(form->page, "forms")) ||
               check_scripts_came(form->capture, error);
    if (error && sc_error_class(*error) == SC_CLASS_AUTH)
        sc_advise(error, "sign in with `sitecall login URL --user NAME`, then try again");
    return false;
}

ScFoundForm *sc_find_form(ScPlan *plan, ScRuntime *runtime, bool searches, const ScJson *fills,
                          GError **error)
{
    Hunt hunt = {plan, runtime, searches, fills};
    g_autoptr(ScFoundForm) first = look(&hunt, plan->trigger, plan->write, error);
    g_autoptr(GError) failure = NULL;

    if (!first)
        return NULL;
    if (find_fields(&hunt, first, false, &failure))
        return g_steal_pointer(&first);
    if (!check_page_came(first, error))
        return NULL;

    ScFoundForm *form = hunt.is_missing ? look_further(&hunt, &first) : NULL;

    if (!form && sc_context_check(runtime->context, error))
        g_propagate_error(error, g_steal_pointer(&failure));
    return form;
}
