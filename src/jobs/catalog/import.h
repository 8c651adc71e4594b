/* Reading a HAR file, a cURL command, a spec or a webrecipe plan into the home. Nothing is sent. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

/* Everything is borrowed. Only `file` is needed. */
typedef struct {
    const char *file;       /* "-" for standard input */
    const char *name;       /* SITE for a spec, SITE/OP for a plan */
    const char *base_url;   /* for a spec or a plan: the address to move it to */
    const ScJson *examples; /* for a capture: the values to look for in its requests */
    bool outline;           /* for a capture: sketch its first few answers */
} ScImport;

/* Imports a file, whose format is told from its content. Traffic is kept as a capture, and the
 * result is its listing. A spec or a plan is installed, and the result is {site, operations,
 * next}. */
ScJson *sc_import(ScRuntime *runtime, const ScImport *import, GError **error);
