/* The forms and controls of a drawn page, with those in its open shadow roots and in frames of its
 * own origin. A run gives them too, if ScRun.lists_controls is set.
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

#include "browser/tab.h"

/* Returns JSON null if the tab shows no HTML, or its document went away meanwhile. */
ScJson *sc_tab_controls(ScTab *tab, GError **error);
