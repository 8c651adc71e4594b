/* The specs that ship with sitecall. The build puts the files of specs/ inside the program, so they
 * are found wherever it is installed or copied. */
#pragma once

#include "spec/spec.h"

typedef enum {
    SC_BUNDLE_PUBLIC,   /* one public site, which can be called as it is */
    SC_BUNDLE_SOFTWARE, /* any installation of a program; needs a base URL */
} ScBundleKind;

typedef struct {
    const char *name;
    ScBundleKind kind;
    const char *spec;
    const char *notes; /* "" if it has none */
} ScBundle;

/* All the bundled specs. The last entry has no name. */
extern const ScBundle sc_bundles[];

/* Returns the bundled spec of that name, in any letter case, or NULL. */
const ScBundle *sc_bundle_find(const char *name);

/* The same, but only for a spec of kind SC_BUNDLE_PUBLIC. */
const ScBundle *sc_bundle_find_public(const char *name);

ScSite *sc_bundle_parse(const ScBundle *bundle, GError **error);
