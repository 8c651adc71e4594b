#include "http/environment.h"

#include <curl/curl.h>
#include <string.h>

#include "base/text.h"

/* Returns NULL for a variable that is unset or empty. */
static const char *variable(const char *name)
{
    const char *value = g_getenv(name);

    return value && *value ? value : NULL;
}

char *sc_own_user_agent(void)
{
    const char *contact = variable("SITECALL_CONTACT");
    g_autofree char *comment =
        contact ? g_uri_escape_string(contact, " :/?#@!$&'*+,;=%", FALSE) : NULL;

    return g_strconcat("sitecall/" SC_VERSION, comment ? " (" : NULL, comment, ")", NULL);
}

const char *sc_proxy_variable(const ScUrl *url)
{
    static const char *const for_http[] = {"http_proxy", "all_proxy", "ALL_PROXY", NULL};
    static const char *const for_https[] = {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY",
                                            NULL};
    const char *const *name = sc_text_equal(url->scheme, "http") ? for_http : for_https;

    while (*name && !variable(*name))
        name++;
    return *name;
}

const char *sc_trust_named_bundle(void)
{
    return variable("CURL_CA_BUNDLE") ? variable("CURL_CA_BUNDLE") : variable("SSL_CERT_FILE");
}

/* Reading a bundle of every root takes longer than all the rest of a call, while from a folder
 * OpenSSL reads only the root that it needs. So the system's own bundle, even if a variable names
 * it, is passed over at first when there is a folder. */
ScTrust sc_trust_find(bool thorough)
{
    static const char *const names[] = {"CURL_CA_BUNDLE", "SSL_CERT_FILE"};
    const curl_version_info_data *curl = curl_version_info(CURLVERSION_NOW);
    ScTrust trust = {.folder = variable("SSL_CERT_DIR") ? variable("SSL_CERT_DIR") : curl->capath};
    const char *redundant = sc_text_equal(trust.folder, curl->capath) ? curl->cainfo : NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(names) && !trust.bundle; i++) {
        if (!sc_text_equal(variable(names[i]), redundant))
            trust.bundle = variable(names[i]);
    }
    if (!trust.bundle && (thorough || !trust.folder))
        trust.bundle = curl->cainfo;
    return trust;
}

static bool bundle_has_roots(const char *bundle)
{
    g_autofree char *text = NULL;

    return g_file_get_contents(bundle, &text, NULL, NULL) && strstr(text, "CERTIFICATE-----");
}

/* OpenSSL finds a root by the name HASH.0, in any of the folders that a colon separates. */
static bool folder_has_roots(const char *folders)
{
    g_auto(GStrv) paths = g_strsplit(folders, G_SEARCHPATH_SEPARATOR_S, -1);

    for (char **path = paths; *path; path++) {
        g_autoptr(GDir) folder = g_dir_open(*path, 0, NULL);

        for (const char *name; folder && (name = g_dir_read_name(folder));) {
            if (g_str_has_suffix(name, ".0"))
                return true;
        }
    }
    return false;
}

const char *sc_trust_check(GError **error)
{
    ScTrust first = sc_trust_find(false);
    ScTrust all = sc_trust_find(true);

    /* A libcurl that knows of no place leaves the matter to the system, as on macOS. */
    if (!all.bundle && !all.folder)
        return "the system's own roots";
    if (!first.bundle && folder_has_roots(first.folder))
        return first.folder;
    if (all.bundle && bundle_has_roots(all.bundle))
        return all.bundle;
    sc_fail(error, SC_ERROR_TLS, "no root certificates are in %s",
            first.bundle ? first.bundle : first.folder);
    sc_advise(error, "install the package ca-certificates, and correct or unset SSL_CERT_FILE, "
                     "SSL_CERT_DIR and CURL_CA_BUNDLE");
    return NULL;
}
