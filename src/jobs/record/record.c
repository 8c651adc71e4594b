#include "record/record.h"

#include "base/clock.h"
#include "base/shell.h"
#include "learn/address.h"
#include "learn/form.h"
#include "learn/learn.h"
#include "learn/leftovers.h"
#include "learn/naming.h"
#include "learn/observe.h"
#include "record/sitting.h"
#include "recording/actions.h"
#include "session/evidence.h"
#include "session/login.h"
#include "table/table.h"
#include "json/rows.h"

static ScSitting *sit(const ScPlan *plan, ScRuntime *runtime, GError **error)
{
    const char *url = plan->trigger->url;
    g_autoptr(ScSite) site = NULL;
    g_autoptr(ScClient) client = sc_observer_new(runtime, plan->site, url, &site, error);
    g_autoptr(ScBrowser) browser = client ? sc_runtime_launch_window(runtime, error) : NULL;

    if (!browser) {
        if (error && g_error_matches(*error, SC_ERROR, SC_ERROR_NO_BROWSER)) {
            g_prefix_error(error, "nothing was recorded: ");
            sc_advise(error, "record needs a desktop with Chrome or Chromium; without one, run "
                             "`sitecall learn URL` with --search, --fill or --steps");
        }
        return NULL;
    }
    sc_context_progress(runtime->context, "do it once in the window, then press Save there");
    return sc_sitting_hold(browser, url, client->credentials, plan->write, plan->match, error);
}

static bool take_steps(ScPlan *plan, const GPtrArray *actions, GError **error)
{
    ScJson **made[] = {&plan->runs[0].examples, &plan->runs[1].examples, &plan->allowed,
                       &plan->param_descriptions};

    for (size_t i = 0; i < G_N_ELEMENTS(made); i++) {
        sc_json_unref(*made[i]);
        *made[i] = sc_json_new_object();
    }

    ScFilling filling = {plan->trigger->steps, *made[0], *made[1], *made[2], *made[3], plan->write};

    return sc_actions_fill(actions, &filling, error);
}

/* A sign-in is stored as `login --window` would store it. Other cookies are kept too, since they
 * may have passed a wall or answered a banner. */
static bool keep_session(const ScPlan *plan, ScRuntime *runtime, ScSitting *sitting, GError **error)
{
    const char *url = plan->trigger->url;
    g_autoptr(ScSite) site = NULL;
    g_autoptr(ScClient) client = sc_observer_new(runtime, plan->site, url, &site, error);

    if (!client)
        return false;
    sc_leftovers_undo(sitting->credentials, client->credentials, plan->runs[0].examples);

    ScLogin login = {.url = url, .window = true, .from_window = sitting->credentials};
    g_autoptr(ScJson) result =
        sitting->may_have_signed_in ? sc_login(runtime, site, &login, NULL) : NULL;
    g_autoptr(ScCredentials) own =
        sc_evidence_of_site(sitting->credentials, site, url, sc_clock_now());

    if (sc_json_get_boolean(result, "ok"))
        return true;
    sc_client_update_credentials(client, own);
    return sc_client_save(client, error);
}

/* Finds a second example, and the request of a search that posts, as for --fill. */
static bool try_form(ScPlan *plan, ScRuntime *runtime, const ScJson *fill, GError **error)
{
    g_autoptr(ScFoundForm) form = g_new0(ScFoundForm, 1);

    form->page = sc_json_ref(sc_json_get(fill, "page"));
    form->capture = sc_capture_new(SC_CAPTURE_BROWSER, plan->trigger->url, sc_clock_now());
    form->fields = g_ptr_array_new();
    g_ptr_array_add(form->fields, (void *)sc_action_control(fill));
    return sc_plan_try_form(plan, runtime, form, error);
}

/* Returns the first row that the panel showed, as wanted values. */
static ScJson *shown_row(const ScSitting *sitting)
{
    const ScJson *row = sc_rows_at(sitting->picks->rows, 0);
    ScJson *wants = sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(row); i++) {
        g_autofree char *cell = sc_cell_text(row, sc_json_key_at(row, i));

        if (!sc_json_is_container(sc_json_at(row, i)))
            sc_json_set_string(wants, sc_json_key_at(row, i), cell);
    }
    return wants;
}

/* If learning asks which rows are meant, the user has answered: those that the panel showed. */
static ScJson *teach(ScPlan *plan, ScRuntime *runtime, const ScSitting *sitting, GError **error)
{
    ScJson *report = sc_teach(runtime, plan, error);

    if (report || !error || !sc_error_choices(*error) || plan->wants ||
        !sc_rows_count(sitting->picks->rows))
        return report;
    g_clear_error(error);
    plan->wants = shown_row(sitting);
    return sc_teach(runtime, plan, error);
}

static void append_pairs(GString *command, const char *flag, const ScJson *pairs)
{
    for (size_t i = 0; i < sc_json_length(pairs); i++) {
        g_autofree char *pair = g_strconcat(sc_json_key_at(pairs, i), "=",
                                            sc_json_scalar_text(sc_json_at(pairs, i)), NULL);

        sc_shell_append(command, flag, pair);
    }
}

static char *learn_command(const ScPlan *plan)
{
    GString *command = g_string_new("sitecall learn");
    g_autoptr(ScJson) steps = sc_steps_to_json(plan->trigger->steps);
    g_autoptr(ScJson) match = plan->match ? sc_match_to_json(plan->match) : NULL;
    g_autofree char *url = sc_redact_url_by_names(plan->trigger->url);
    g_autofree char *steps_text = sc_json_to_string(steps), *match_text = sc_json_to_string(match);

    sc_shell_append(command, NULL, url);
    g_string_append_printf(command, " %s/%s%s", plan->site, plan->name,
                           plan->write ? " --write" : "");
    append_pairs(command, NULL, plan->runs[0].examples);
    append_pairs(command, NULL, plan->runs[1].examples);
    append_pairs(command, "--want", plan->wants);
    if (sc_json_length(steps))
        sc_shell_append(command, "--steps", steps_text);
    if (match)
        sc_shell_append(command, "--match", match_text);
    return g_string_free(command, FALSE);
}

/* The work in the window is not lost, and `learn` has the flags that a failure's advice names. */
static void advise_on_learning(const ScPlan *plan, const ScSitting *sitting, GError **error)
{
    g_autoptr(ScRedactor) redactor = sc_redactor_new(sitting->credentials);
    g_autofree char *command = learn_command(plan);
    g_autofree char *advice = g_strdup(error ? sc_error_advice(*error) : NULL);

    sc_advise(error, "%s%swhat you recorded is `%s`", advice ? advice : "", advice ? "; " : "",
              command);
    sc_error_offer_choices(error, NULL);
    sc_redact_error(redactor, error);
}

static ScJson *learn(ScPlan *plan, ScRuntime *runtime, ScSitting *sitting, GError **error)
{
    const char *url = sitting->url;
    g_autoptr(GPtrArray) actions = sc_actions_that_matter(sitting->actions, plan->write, &url);
    const ScJson *fill = sc_actions_first_fill(actions);

    sc_trigger_free(plan->trigger);
    plan->trigger = sc_trigger_for_address(url);
    plan->wants = sc_picks_wants(sitting->picks);
    if (sitting->match) {
        sc_match_free(plan->match);
        plan->match = g_steal_pointer(&sitting->match);
    }
    if (!take_steps(plan, actions, error) || !sc_plan_name(plan, runtime, error) ||
        !keep_session(plan, runtime, sitting, error))
        return NULL;

    bool is_ready = plan->write || !fill || try_form(plan, runtime, fill, error);
    ScJson *report = is_ready ? teach(plan, runtime, sitting, error) : NULL;

    if (!report)
        advise_on_learning(plan, sitting, error);
    return report;
}

ScJson *sc_record(ScRuntime *runtime, ScPlan *plan, GError **error)
{
    g_autoptr(ScSitting) sitting = sit(plan, runtime, error);

    return sitting ? learn(plan, runtime, sitting, error) : NULL;
}
