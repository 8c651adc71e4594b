/* Private to this folder: holds a read's rows against the page that a browser shows. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

/* Runs the operation's trigger with the arguments. Fails with SC_ERROR_DRIFT if the page shows
 * other rows, and with SC_ERROR_NO_PAGE if the trigger leads to data and not to a page. Any other
 * error means that they could not be compared. */
bool sc_shown_compare(ScRuntime *runtime, const ScSite *site, const ScOperation *op,
                      const ScJson *arguments, const ScJson *rows, GError **error);
