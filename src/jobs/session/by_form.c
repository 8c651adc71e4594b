/* Finds the steps of a sign-in from the user's name alone. */
#include "base/url.h"
#include "controls/sign_in_form.h"
#include "session/sign_in.h"
#include "transport/page.h"

#define MAX_OPENERS 3 /* each costs a page load */

static ScJson *look(ScSignIn *sign_in, const ScTrigger *trigger, GError **error)
{
    ScRun run = {.mode = SC_RUN_SIGN_IN, .trigger = trigger, .lists_controls = true};

    sc_client_use_credentials(sign_in->client, NULL);

    g_autoptr(ScRunResult) result = sc_page_run(sign_in->client, &run, error);

    return result ? g_steal_pointer(&result->controls) : NULL;
}

static bool has_form(const ScJson *page)
{
    return sc_sign_in_password(page) || sc_sign_in_first_screen(page);
}

/* A link or a button may lead to another company's sign-in, which must not get this password. */
static bool stays_on_site(const ScJson *page, const ScJson *next)
{
    return sc_url_same_site(sc_json_get_string(page, "url"), sc_json_get_string(next, "url"));
}

/* Returns the page behind a link or a button, and adds that click; or NULL if none has the form. */
static ScJson *open_form(ScSignIn *sign_in, ScTrigger *trigger, const ScJson *page)
{
    g_autoptr(GPtrArray) openers = sc_sign_in_openers(page);

    for (guint i = 0; i < MIN(openers->len, MAX_OPENERS); i++) {
        const char *href = sc_json_get_string(openers->pdata[i], "href");

        /* A link may be in a closed menu. */
        if (href && !sc_control_is_shown(openers->pdata[i]))
            sc_steps_add(trigger->steps, SC_STEP_GOTO, NULL, href);
        else
            sc_steps_add_on(trigger->steps, SC_STEP_CLICK, openers->pdata[i], NULL);

        g_autoptr(ScJson) next = look(sign_in, trigger, NULL);

        if (next && has_form(next) && stays_on_site(page, next))
            return g_steal_pointer(&next);
        g_ptr_array_set_size(trigger->steps, 0);
    }
    return NULL;
}

static bool refuse(const char *problem, const ScJson *page, GError **error)
{
    g_autofree char *origin = sc_url_origin(sc_json_get_string(page, "url"));
    g_autofree char *fields = sc_controls_describe_fields(page);

    sc_fail(error, SC_ERROR_INPUT, "%s; the fields on that page of %s are: %s", problem,
            origin ? origin : "the site", fields);
    return sc_advise(error, "check the user's name, give the sign-in page itself with --url, or "
                            "sign in by hand with --window");
}

static void add_password(ScTrigger *trigger, const ScJson *page, const ScJson *password)
{
    sc_steps_add_on(trigger->steps, SC_STEP_FILL, password, "{password}");
    sc_sign_in_submit(trigger->steps, page, password);
}

static bool add_two_screens(ScSignIn *sign_in, ScTrigger *trigger, const ScJson *page,
                            const char *user, GError **error)
{
    const ScJson *field = sc_sign_in_first_screen(page);

    sc_steps_add_on(trigger->steps, SC_STEP_FILL, field, user);
    sc_sign_in_submit(trigger->steps, page, field);

    g_autoptr(ScJson) second = look(sign_in, trigger, error);

    if (!second)
        return false;
    if (!sc_sign_in_password(second))
        return refuse("the site took the user's name, but asked for no password", second, error);
    if (!stays_on_site(page, second))
        return refuse("another site asks for the password, so it was not typed", second, error);
    add_password(trigger, second, sc_sign_in_password(second));
    return true;
}

static bool find_steps(ScSignIn *sign_in, ScTrigger *trigger, const char *user, GError **error)
{
    g_autoptr(ScJson) first = look(sign_in, trigger, error);
    g_autoptr(ScJson) opened =
        first && !has_form(first) ? open_form(sign_in, trigger, first) : NULL;
    const ScJson *page = opened ? opened : first;
    const ScJson *password = sc_sign_in_password(page);

    if (!page)
        return false;
    if (!has_form(page))
        return refuse("no sign-in form was found", page, error);
    if (!password)
        return add_two_screens(sign_in, trigger, page, user, error);
    if (sc_sign_in_user(page, password))
        sc_steps_add_on(trigger->steps, SC_STEP_FILL, sc_sign_in_user(page, password), user);
    add_password(trigger, page, password);
    return true;
}

bool sc_sign_in_find_form(ScSignIn *sign_in, GError **error)
{
    g_autoptr(ScTrigger) trigger = sc_trigger_new();

    trigger->url = g_strdup(sign_in->url);
    if (!find_steps(sign_in, trigger, sc_json_get_string(sign_in->record, "user"), error))
        return false;

    g_autoptr(ScJson) steps = sc_steps_to_json(trigger->steps);

    sc_json_set(sign_in->record, "steps", steps);
    sc_client_use_credentials(sign_in->client, NULL);
    return true;
}
