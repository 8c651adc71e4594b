/* The panel that `record` draws over a page, and the reports of what its user does. Both run in a
 * world of their own, so the page's scripts can neither read the panel nor forge a report. */
#pragma once

#include "browser/tab.h"

typedef struct ScOverlay ScOverlay;

/* Puts the overlay on each document that the tab shows from now on. Free it before the tab. */
ScOverlay *sc_overlay_new(ScTab *tab, GError **error);
void sc_overlay_free(ScOverlay *overlay);

/* Returns the oldest message that has come, or NULL. Each has a `type`: that of an action of
 * recording/actions.h or of a button, or one of
 *   secret              a password or a code is being typed
 *   touch               something is typed while the recording is paused
 *   pick {value}        name {index, name}        unpick {index}
 *   return {url}        the user went there with the browser's own buttons or address bar */
ScJson *sc_overlay_next(ScOverlay *overlay);

/* Draws a View of page/overlay.js, unless it is showing already. */
void sc_overlay_show(ScOverlay *overlay, const ScJson *view);
