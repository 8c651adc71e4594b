/* Uploading operations to the registry. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

typedef struct {
    const char *site;
    const char *operation; /* NULL for all */
    const char *name;      /* for the site in the registry; NULL for its own */
    bool upload;           /* false only shows what would be sent */
    bool consent;          /* to upload what may be personal */
} ScPublication;

/* Checks that the operations may be shared, and tries each read once with no cookies. Without
 * `upload`, returns {uploaded: false, key, uploads, reports, consent}, in which `uploads` and
 * `reports` are exactly what would be sent. With it, returns {uploaded: true, versions: [{op, hash,
 * status, duplicate, reasons?}]}. */
ScJson *sc_publish(ScRuntime *runtime, const ScPublication *publication, GError **error);
