#include "controls/search_box.h"

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "controls/words.h"

static bool is_declared_box(const ScJson *field)
{
    return sc_json_get_boolean(field, "search");
}

static bool is_long_text(const ScJson *page, const ScJson *control)
{
    return sc_shows_field(page, control) && sc_control_is(control, "textarea") &&
           !is_declared_box(control) && !sc_json_get_boolean(control, "suggests");
}

static bool is_upload(const ScJson *page, const ScJson *control)
{
    return sc_shows_field(page, control) && sc_control_is(control, "file");
}

static bool is_search_button(const ScJson *page, const ScJson *control)
{
    return sc_shows_button(page, control) && sc_control_says(control, SC_SEARCH_WORDS) &&
           !sc_control_says(control, SC_CLEAR_WORDS);
}

static bool posts(const ScJson *page, const ScJson *field)
{
    return sc_text_equal(sc_control_method(page, field), "POST");
}

const char *sc_form_action_sign(const ScJson *page, const ScJson *field)
{
    const ScJson *button = sc_control_submitter(page, field);
    const char *label = sc_json_get_string(button, "label");
    /* A button that merely lies near a box, as "Add" does in a toolbar, is not the box's. */
    bool is_sent_by_it = sc_control_method(page, field)
                             ? sc_json_get_boolean(button, "submits")
                             : !is_declared_box(field) && !sc_control_says(field, SC_SEARCH_WORDS);

    if (label && is_sent_by_it && sc_regex_occurs(SC_ACTION_WORDS, label, -1))
        return "its button names a change";
    if (!sc_control_method(page, field))
        return NULL;
    if (sc_controls_count_beside(page, field, sc_shows_password))
        return "it has a password field";
    if (posts(page, field) && sc_controls_count_beside(page, field, is_upload))
        return "it uploads a file";
    return posts(page, field) && sc_controls_count_beside(page, field, is_long_text)
               ? "it posts a long text"
               : NULL;
}

static bool is_called_search(const ScJson *page, const ScJson *field)
{
    const ScJson *form = sc_control_form(page, field);

    return sc_json_get_boolean(form, "search") ||
           is_search_button(page, sc_control_submitter(page, field)) ||
           (sc_control_method(page, field) && sc_control_says(form, SC_SEARCH_WORDS));
}

static bool calls_itself_search(const ScJson *field)
{
    return is_declared_box(field) || sc_control_says(field, SC_SEARCH_WORDS);
}

bool sc_form_searches(const ScJson *page, const ScJson *field)
{
    /* One field of many may search, as a picker in a form that saves does. */
    return is_called_search(page, field) ||
           (calls_itself_search(field) &&
            (!sc_control_method(page, field) ||
             sc_controls_count_beside(page, field, sc_shows_line) <= 1));
}

static bool could_be_box(const ScJson *page, const ScJson *field)
{
    bool takes_words = sc_control_is(field, "text") || sc_control_is(field, "search") ||
                       (sc_control_is(field, "textarea") && !is_long_text(page, field));

    return takes_words && sc_control_is_shown(field) && !sc_json_get_boolean(field, "readOnly") &&
           !sc_form_action_sign(page, field);
}

static bool is_box(const ScJson *page, const ScJson *field)
{
    if (!could_be_box(page, field) || (posts(page, field) && !sc_form_searches(page, field)))
        return false;
    return calls_itself_search(field) ||
           (sc_controls_count_beside(page, field, sc_shows_line) == 1 &&
            is_called_search(page, field));
}

static bool is_lone_field(const ScJson *page, const ScJson *field)
{
    return could_be_box(page, field) && !posts(page, field) &&
           sc_controls_count_beside(page, field, sc_shows_line) == 1;
}

/* An inner page's own box comes before the one that every page of the site has. */
static int prominence(const ScJson *page, const ScJson *field)
{
    g_autoptr(ScUrl) url = sc_url_parse(sc_json_get_string(page, "url"), NULL);
    bool is_front_page = url && g_str_equal(url->path, "/") && !url->query && !url->fragment;

    if (sc_control_is_in(field, "dialog"))
        return 3;
    if (sc_control_is_in(field, "footer"))
        return 0;
    return sc_control_is_in(field, "frame") && !is_front_page ? 1 : 2;
}

/* A form's further boxes narrow its first, and a page may have the same form twice. */
static bool repeats(const ScJson *page, const ScJson *field, const GPtrArray *earlier)
{
    for (guint i = 0; i < earlier->len; i++) {
        const ScJson *other = earlier->pdata[i];
        bool is_copy = sc_json_equal(sc_json_get(field, "name"), sc_json_get(other, "name")) &&
                       sc_text_equal(sc_json_get_string(sc_control_form(page, field), "action"),
                                     sc_json_get_string(sc_control_form(page, other), "action"));

        if (sc_control_method(page, field) && (is_copy || sc_controls_share_form(field, other)))
            return true;
    }
    return false;
}

GPtrArray *sc_search_boxes(const ScJson *page, bool guesses)
{
    g_autoptr(GPtrArray) all = sc_controls_where(page, guesses ? is_lone_field : is_box);
    GPtrArray *best = g_ptr_array_new();
    int highest = 0;

    for (guint i = 0; i < all->len; i++)
        highest = MAX(highest, prominence(page, all->pdata[i]));
    for (guint i = 0; i < all->len; i++) {
        if (prominence(page, all->pdata[i]) == highest && !repeats(page, all->pdata[i], best))
            g_ptr_array_add(best, all->pdata[i]);
    }
    return best;
}

static bool opens_search(const ScJson *page, const ScJson *control)
{
    const char *href = sc_json_get_string(control, "href");

    if (href)
        return sc_control_says(control, SC_SEARCH_WORDS) &&
               sc_url_same_site(href, sc_json_get_string(page, "url"));
    /* Some pages draw the button as a box. */
    if (sc_shows_line(page, control))
        return sc_json_get_boolean(control, "readOnly") && calls_itself_search(control);
    return is_search_button(page, control) &&
           !(sc_json_get_boolean(control, "submits") && posts(page, control));
}

static int buttons_first(const void *one, const void *other)
{
    return sc_control_is(*(ScJson *const *)one, "link") -
           sc_control_is(*(ScJson *const *)other, "link");
}

GPtrArray *sc_search_openers(const ScJson *page)
{
    GPtrArray *openers = sc_controls_where(page, opens_search);

    g_ptr_array_sort(openers, buttons_first);
    return openers;
}

static bool may_open(const ScJson *page, const ScJson *control)
{
    return sc_shows_button(page, control) && !sc_json_get_boolean(control, "submits") &&
           (sc_json_get_boolean(control, "expands") ||
            !sc_regex_occurs("\\p{L}", sc_json_get_string(control, "label"), -1));
}

GPtrArray *sc_possible_openers(const ScJson *page)
{
    return sc_controls_where(page, may_open);
}

const ScJson *sc_search_button(const ScJson *page, const ScJson *field)
{
    const ScJson *button = sc_control_submitter(page, field);

    return !sc_json_get_boolean(button, "submits") && is_search_button(page, button) &&
                   !sc_control_is_in(field, "dialog") && !sc_json_get_boolean(field, "suggests")
               ? button
               : NULL;
}
