/* Captures kept for `inspect` and `add --from`. They hold whole answers and live cookies, so they
 * are sealed, and only the newest few are kept, and not for long. */
#pragma once

#include "base/clock.h"
#include "store/store.h"
#include "traffic/capture.h"

#define SC_MAX_KEPT_CAPTURES 20
#define SC_CAPTURE_LIFETIME_MS SC_DAY_MS

/* Keeps the capture, and returns its new id. */
char *sc_captures_save(ScStore *store, const ScCapture *capture, GError **error);

/* Returns a kept capture. An unknown or expired id is SC_ERROR_INPUT. */
ScCapture *sc_captures_load(ScStore *store, const char *id, GError **error);

/* Deletes the captures that are too old or too many. */
void sc_captures_prune(ScStore *store);

/* Deletes the captures that pass the test, and those that cannot be read. */
typedef bool (*ScCaptureTest)(const ScCapture *capture, void *user_data);
bool sc_captures_forget(ScStore *store, ScCaptureTest must_go, void *user_data, GError **error);

/* Deletes a capture, by an id that sc_captures_save() gave. Does nothing for NULL. */
void sc_captures_remove(ScStore *store, const char *id);
