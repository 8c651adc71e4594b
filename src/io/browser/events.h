/* Follows what happens in a tab: new frames and workers, navigation, dialogs and crashes. */
#pragma once

#include "browser/devtools.h"

/* The ScEventHandler of a tab, which it takes as its user data. */
bool sc_events_handle(const ScEvent *event, void *user_data, GError **error);
