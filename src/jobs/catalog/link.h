/* Links: how a field of one operation's rows supplies another operation's argument. */
#pragma once

#include "spec/spec.h"
#include "store/store.h"

/* Returns the call that link number `index` of `operation` leads to from `item`, one of its rows:
 * {site, op, args, readOnly}. `extra` (may be NULL) gives the target's other arguments. Defaults
 * are filled in, but examples never are. */
ScJson *sc_link_prepare(const ScSite *site, const char *operation, gint64 index, const ScJson *item,
                        const ScJson *extra, GError **error);

/* Fails unless the operation may return that field, or the one that the path starts with. */
bool sc_operation_check_field(const ScOperation *source, const char *from, GError **error);

/* Returns the argument that the link takes from the row. */
ScJson *sc_link_value(const ScLink *link, const ScJson *item, GError **error);

/* Sets a new link's operation and argument from `target`, which is written OP.ARG. */
bool sc_link_set_target(ScLink *link, const ScSite *site, const char *target, GError **error);

/* Checks the link and saves it, in place of one between the same field and argument. Returns the
 * operation's links as they now are. */
ScJson *sc_link_declare(ScStore *store, const char *site, const char *operation, const ScLink *link,
                        GError **error);
