#include "controls/sign_in_form.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "controls/search_box.h"
#include "controls/words.h"

#define MAX_FIRST_SCREEN_LINKS 8 /* a page with more is about something else than its one field */

static bool completes_as(const ScJson *field, const char *token)
{
    const char *tokens = sc_json_get_string(field, "autocomplete");

    return tokens && strstr(tokens, token);
}

/* A form to register asks for the password twice, or for more beside it. Sign-in forms say
 * new-password too, to keep browsers from filling them. */
static guint doubt_about(const ScJson *page, const ScJson *password)
{
    if (completes_as(password, "current-password"))
        return 0;
    return sc_controls_count_beside(page, password, sc_shows_line) +
           completes_as(password, "new-password") +
           !sc_control_says(sc_control_form(page, password), SC_SIGN_IN_WORDS);
}

const ScJson *sc_sign_in_password(const ScJson *page)
{
    g_autoptr(GPtrArray) passwords = sc_controls_where(page, sc_shows_password);
    const ScJson *best = NULL;

    for (guint i = 0; i < passwords->len; i++) {
        const ScJson *each = passwords->pdata[i];

        if (sc_controls_count_beside(page, each, sc_shows_password) == 1 &&
            (!best || doubt_about(page, each) < doubt_about(page, best)))
            best = each;
    }
    return best;
}

const ScJson *sc_sign_in_user(const ScJson *page, const ScJson *password)
{
    g_autoptr(GPtrArray) fields = sc_controls_where(page, sc_shows_field);
    const ScJson *user = NULL;

    for (guint i = 0; i < fields->len && fields->pdata[i] != password; i++) {
        const ScJson *field = fields->pdata[i];
        /* A button that reveals the password makes it a group of its own, where there is no form.
         */
        bool is_near = sc_controls_share_form(field, password) ||
                       (!sc_control_method(page, password) && !sc_form_searches(page, field));

        if (is_near && sc_shows_line(page, field) && !completes_as(user, "username"))
            user = field;
    }
    return user;
}

static bool is_link(G_GNUC_UNUSED const ScJson *page, const ScJson *control)
{
    return sc_control_is(control, "link");
}

static bool asks_for_user(const ScJson *page, const ScJson *field)
{
    g_autoptr(ScUrl) url = sc_url_parse(sc_json_get_string(page, "url"), NULL);

    if (!sc_shows_line(page, field) || sc_controls_count_beside(page, field, sc_shows_line) > 1 ||
        sc_controls_count_beside(page, field, sc_shows_password))
        return false;
    if (completes_as(field, "username"))
        return true;
    if (sc_form_searches(page, field) || sc_form_action_sign(page, field))
        return false;
    if (sc_control_says(field, SC_SIGN_IN_WORDS) ||
        sc_control_says(sc_control_form(page, field), SC_SIGN_IN_WORDS))
        return true;
    return url && !g_str_equal(url->path, "/") && !sc_control_is_in(field, "footer") &&
           sc_controls_count_beside(page, NULL, sc_shows_line) == 1 &&
           sc_controls_count_beside(page, NULL, is_link) <= MAX_FIRST_SCREEN_LINKS;
}

const ScJson *sc_sign_in_first_screen(const ScJson *page)
{
    g_autoptr(GPtrArray) fields = sc_controls_where(page, asks_for_user);

    return fields->len == 1 ? fields->pdata[0] : NULL;
}

static bool leads_to_sign_in(const ScJson *page, const ScJson *control)
{
    const char *href = sc_json_get_string(control, "href");

    return !sc_control_is_field(control) && sc_control_says(control, SC_SIGN_IN_WORDS) &&
           (href ? sc_url_same_site(href, sc_json_get_string(page, "url"))
                 : sc_control_is_shown(control));
}

GPtrArray *sc_sign_in_openers(const ScJson *page)
{
    return sc_controls_where(page, leads_to_sign_in);
}

void sc_sign_in_submit(GPtrArray *steps, const ScJson *page, const ScJson *field)
{
    const ScJson *button = sc_control_submitter(page, field);
    g_autoptr(GPtrArray) named = sc_sign_in_openers(page);

    for (guint i = 0; !sc_json_get_boolean(button, "submits") && i < named->len; i++) {
        if (sc_shows_button(page, named->pdata[i]) &&
            sc_controls_share_form(named->pdata[i], field))
            button = named->pdata[i];
    }
    if (button && !sc_json_get_boolean(button, "submits") && *sc_json_get_string(button, "label"))
        sc_steps_add_on(steps, SC_STEP_CLICK, button, NULL);
    else
        sc_steps_add(steps, SC_STEP_PRESS, NULL, "Enter");
}

/* Queries are left out, since they may hold a token that is new on each load. */
static char *likeness(const ScJson *control)
{
    const char *href = sc_json_get_string(control, "href");

    return g_strdup_printf("%s %s %.*s", sc_json_get_string(control, "kind"),
                           sc_json_get_string(control, "label"),
                           href ? (int)strcspn(href, "?;") : 0, href ? href : "");
}

bool sc_controls_offer_more(const ScJson *page, const ScJson *other)
{
    const ScJson *ours = sc_json_get(page, "controls"), *theirs = sc_json_get(other, "controls");
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (size_t i = 0; i < sc_json_length(theirs); i++)
        g_hash_table_add(known, likeness(sc_json_at(theirs, i)));
    for (size_t i = 0; i < sc_json_length(ours); i++) {
        if (g_hash_table_add(known, likeness(sc_json_at(ours, i))))
            return true;
    }
    return false;
}
