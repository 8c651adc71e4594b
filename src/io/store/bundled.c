#include "store/bundled.h"

#include <string.h>

#include "base/text.h"
#include "spec/site.h"

const ScBundle *sc_bundle_find(const char *name)
{
    for (const ScBundle *bundle = sc_bundles; bundle->name; bundle++) {
        if (sc_text_equal_ascii_case(bundle->name, name))
            return bundle;
    }
    return NULL;
}

const ScBundle *sc_bundle_find_public(const char *name)
{
    const ScBundle *bundle = sc_bundle_find(name);

    return bundle && bundle->kind == SC_BUNDLE_PUBLIC ? bundle : NULL;
}

ScSite *sc_bundle_parse(const ScBundle *bundle, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(bundle->spec, strlen(bundle->spec));

    return sc_site_parse(bytes, error);
}
