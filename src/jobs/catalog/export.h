/* Preparing a spec to leave this machine, for `export` and `publish`. */
#pragma once

#include "spec/spec.h"
#include "store/store.h"

/* Loads the site with all its operations or, unless `operation` is NULL, with only that one. */
ScSite *sc_export_select(ScStore *store, const char *name, const char *operation, GError **error);

/* Removes what learning left behind: the examples in the params and in the stored requests, the
 * time of learning, and the parts of the shape that no pick reads. Calls send the same requests as
 * before. */
bool sc_export_strip(ScOperation *operation, GError **error);

/* Adds a line to the array `concerns` for each thing that remains in the stripped operation and
 * may be personal. `examples` are the ones it had. */
void sc_export_find_concerns(const ScOperation *stripped, const ScJson *examples, ScJson *concerns);

/* The same for what is written about the site. `notes` may be NULL. */
void sc_export_find_site_concerns(const ScSite *site, const char *notes, ScJson *concerns);

/* Fails with SC_ERROR_FORBIDDEN if the JSON holds a cookie or a secret that any site has on this
 * machine. */
bool sc_export_check_secrets(ScStore *store, const ScJson *json, GError **error);

typedef struct {
    const char *site;
    const char *operation; /* NULL for all */
    const char *base_url;  /* to stand in place of the site's own; or NULL */
    bool keep_examples;
} ScExport;

/* Returns the spec to export, and adds each concern to the array `warnings`. A credential in it is
 * SC_ERROR_FORBIDDEN. */
ScJson *sc_export(ScStore *store, const ScExport *export, ScJson *warnings, GError **error);
