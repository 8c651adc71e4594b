/* The notes for a site's callers, in sites/NAME.md. */
#include "base/bytes.h"
#include "base/charset.h"
#include "base/limits.h"
#include "base/text.h"
#include "store/bundled.h"
#include "store/facts.h"
#include "store/private.h"
#include "store/sites.h"
#include "store/store.h"

#define MAINTAINER_HEADING "## Maintainer notes"

static GBytes *read_notes(ScStore *store, const char *name)
{
    const ScBundle *bundle = sc_bundle_find(name);
    g_autofree char *path = sc_sites_notes_path(store, name);
    GBytes *bytes = sc_file_read(path, SC_MAX_SPEC_BYTES, NULL);

    if (!bytes && bundle && !sc_sites_installed(store, name))
        return sc_bytes_from_text(bundle->notes);
    return bytes;
}

char *sc_sites_notes(ScStore *store, const char *name)
{
    g_autoptr(GBytes) bytes = sc_site_name_check(name, NULL) ? read_notes(store, name) : NULL;
    g_autoptr(GBytes) decoded = bytes ? sc_charset_decode(bytes, NULL) : NULL;
    size_t length = 0;
    const char *text = sc_bytes_data(decoded, &length);
    const char *end = sc_text_find_ascii_case(text, (gssize)length, MAINTAINER_HEADING);
    g_autofree char *notes = g_strstrip(g_strndup(text, end ? (size_t)(end - text) : length));

    return *notes ? sc_text_replace(notes, "\r\n", "\n") : NULL;
}

/* Returns the digest of the notes file as a JSON string, or NULL if there is no file. */
static ScJson *digest_of_notes(ScStore *store, const char *name)
{
    g_autofree char *path = sc_sites_notes_path(store, name);
    g_autoptr(GBytes) bytes = sc_file_read(path, SC_MAX_SPEC_BYTES, NULL);
    g_autofree char *digest = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;

    return digest ? sc_json_new_string(digest) : NULL;
}

bool sc_sites_offer_notes(ScStore *store, const char *name, const char *notes, GError **error)
{
    g_autoptr(ScJson) present = digest_of_notes(store, name);
    g_autoptr(ScJson) offered = sc_facts_get(store, SC_FACT_NOTES, name, NULL, error);
    g_autofree char *path = sc_sites_notes_path(store, name);

    if (!offered)
        return false;
    /* A file that is not the one last offered is the user's own. */
    if (present && !sc_json_equal(present, offered))
        return true;
    if (!notes || !*notes)
        return sc_file_remove(path, error);
    if (!sc_site_name_check(name, error) || !sc_sites_write_file(store, path, notes, error))
        return false;

    g_autoptr(ScJson) written = digest_of_notes(store, name);

    return sc_facts_set(store, SC_FACT_NOTES, name, NULL, written, SC_FACT_FOREVER, error);
}
