/* The call behind `fetch`: a read whose rows must all be whole, reported with its checks. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

/* Calls a read and returns {items, meta, verification, warnings}. When the call fails, returns its
 * result with `error: {code, message}` added. Returns NULL with an error if there is no such read,
 * or if a row lacks a required field. */
ScJson *sc_fetch(ScRuntime *runtime, const char *site_name, const char *op_name,
                 const ScJson *inputs, bool no_heal, GError **error);

/* Returns "http-json", "http-html" or "browser": how a recipe of that format is read at that tier.
 */
const char *sc_fetch_strategy(gint64 tier, const char *format);
