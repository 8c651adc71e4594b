/* Reads the list of a page's controls, which browser/page/controls.js makes. A `page` is that
 * list, and whatever is returned from it is borrowed.
 *
 *   {url, forms: [FORM], controls: [CONTROL], frames: [the address of another origin's frame]}
 *
 * FORM is a <form>, or fields that lie together with no form; it then has no `method`:
 *   {label, marks, method?, action?, search?}
 * CONTROL, in the page's order:
 *   kind      "button", "link", "select", "textarea", or an <input>'s type. Radios of one name are
 *             one control
 *   label     what a person calls it, or ""; `names` has its other names, such as a placeholder
 *   marks     what the page's author called it: its name, id and classes, and those of its icons
 *   selector  finds it in a step, on a later load too
 *   form      an index into `forms`, or -1
 *   region    "dialog", "main", "frame" (a header, menu or sidebar), "footer" or "page"
 *   shown     false for a hidden field; `opener` then selects what unfolds it, if that is known
 * A field adds: name, options?: [{value, label}], chosen?, autocomplete?, min?, max?, required?,
 *   readOnly?, search? (it is declared a search box), suggests? (it offers a list as one types),
 *   keepsId? (a hidden field beside it takes the id of what is picked there)
 * A button adds `submits?`, `expands?` and, if it is an <a>, `leadsTo`; and a link `href`.
 * Nothing that was typed is listed, but addresses may hold tokens: redact what is printed. */
#pragma once

#include "spec/spec.h"

typedef bool (*ScControlTest)(const ScJson *page, const ScJson *control);

/* Returns the controls that pass the test, in the page's order. */
GPtrArray *sc_controls_where(const ScJson *page, ScControlTest test);

/* Does the same for those in the form of `member`. */
GPtrArray *sc_controls_beside(const ScJson *page, const ScJson *member, ScControlTest test);
guint sc_controls_count_beside(const ScJson *page, const ScJson *member, ScControlTest test);

bool sc_control_is(const ScJson *control, const char *kind);
bool sc_control_is_field(const ScJson *control);
bool sc_control_is_shown(const ScJson *control);
bool sc_control_is_in(const ScJson *control, const char *region);
bool sc_controls_share_form(const ScJson *one, const ScJson *other);

/* Tests for sc_controls_where(). Each is for controls that are shown. A line is a field for one
 * line of free text. */
bool sc_shows_field(const ScJson *page, const ScJson *control);
bool sc_shows_line(const ScJson *page, const ScJson *control);
bool sc_shows_password(const ScJson *page, const ScJson *control);
bool sc_shows_button(const ScJson *page, const ScJson *control);

/* A test for a field that is shown, or that one click unfolds. */
bool sc_reaches_field(const ScJson *page, const ScJson *control);

/* Returns the control's form, or NULL. */
const ScJson *sc_control_form(const ScJson *page, const ScJson *control);

/* Returns the method of the control's <form>, or NULL if it is in none. */
const char *sc_control_method(const ScJson *page, const ScJson *control);

/* Returns the field's option with that label or value, in any case, or NULL. */
const ScJson *sc_control_option(const ScJson *field, const char *text);

/* Whether a name, a mark or an address of a control or a form matches one of words.h. */
bool sc_control_says(const ScJson *control, const char *pattern);

/* Returns the button that sends the field's form, or NULL if none clearly does. */
const ScJson *sc_control_submitter(const ScJson *page, const ScJson *field);

/* Returns the controls as one line for a message, or "none". */
char *sc_controls_describe(const GPtrArray *controls);

/* Does the same for the page's fields that a person can reach. */
char *sc_controls_describe_fields(const ScJson *page);

/* Appends a step, and returns it borrowed. `selector` and `value` may be NULL. */
ScStep *sc_steps_add(GPtrArray *steps, ScStepAction action, const char *selector,
                     const char *value);

/* Appends a step on the control's element. */
ScStep *sc_steps_add_on(GPtrArray *steps, ScStepAction action, const ScJson *control,
                        const char *value);
