/* Calls that download a file, or upload one. */
#pragma once

#include "reply/state.h"

/* Fails unless the caller may name a file on this machine, which an agent never may. `what` is the
 * flag or the argument that does. */
bool sc_files_check_local(const ScRuntime *runtime, const char *what, GError **error);

/* Gets the call ready for its `out`, and for its params of type `file`. Returns the arguments to
 * bind, with a token in place of each file. `options` is room for changed ones, and must outlive
 * the call. */
ScJson *sc_files_prepare(ScCall *call, ScCallOptions *options, const ScJson *arguments,
                         GError **error);

/* If the reply is a file that was to be saved, gives it its name, and adds `path` to its data. */
void sc_files_keep(ScCall *call, ScReply *reply);

/* Downloads one address with the session of its site, and returns {data: {name, type, bytes,
 * sha256, path}}. */
ScJson *sc_files_get(ScRuntime *runtime, const char *url, const char *site, const char *out,
                     GError **error);
