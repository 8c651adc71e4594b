/* One page in a fresh browser context, with the frames, workers and popups that it starts. Each of
 * their requests is recorded, and leaves only if the veto and the judge allow it. */
#pragma once

#include "browser/tab_state.h"

/* Opens an empty page, which is sealed until the caller says otherwise. `url` becomes the
 * address of its capture. */
ScTab *sc_tab_open(ScBrowser *browser, const ScTabOptions *options, const char *url,
                   GError **error);

/* Opens the page of the tab that will follow this one, if that can be done ahead. */
bool sc_tab_prepare_next(ScTab *tab, GError **error);

/* Does the same for a browser that has no tab open, and no spare page. */
void sc_tab_prepare_spare(ScBrowser *browser);

/* Closes everything in the context, letting nothing out meanwhile, and hands over the capture. */
ScCapture *sc_tab_close(ScTab *tab);

/* Frees the tab, closing it first if it is still open. */
void sc_tab_free(ScTab *tab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScTab, sc_tab_free)

/* Returns the deadline for a wait that starts now. */
ScDeadline sc_tab_deadline(const ScTab *tab);

/* Gives a page that never came to rest one more timeout for all that is still asked of it. */
void sc_tab_begin_closing(ScTab *tab);

/* Handles the events that have arrived, and asks the judge again about held requests. */
bool sc_tab_pump(ScTab *tab, GError **error);

/* Loads an http or https address, up to DOMContentLoaded. A download counts as loaded, and so does
 * a request that the judge stopped. */
bool sc_tab_load(ScTab *tab, const char *url, GError **error);

/* Calls a function of scripts.h in the page. Returns its value, or JSON null if it threw or its
 * document went away meanwhile. */
ScJson *sc_tab_call(ScTab *tab, const char *script, const ScJson *argument, GError **error);

/* Starts a question for page/still.js, which asks whether the page shows one of the arguments. */
ScJson *sc_tab_new_question(const ScJson *arguments);
