#include "session/evidence.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "html/document.h"
#include "html/selector.h"
#include "policy/names.h"
#include "spec/site.h"

#define MIN_TOKEN_LENGTH 16
#define TOKEN_INSIDE "eyJ[\\w-]+\\.eyJ|[Tt]oken\\\\*\"\\s*:\\s*\\\\*\"[^\"]{16}"

static const char *const sign_out_words[] = {
    "logout", "log-out", "log_out", "signout", "sign-out", "sign_out", "logoff", NULL,
};
static const char *const sign_in_words[] = {
    "login", "log-in", "signin", "sign-in", "sign_in", NULL,
};
static const char *const link_attributes[] = {"href", "action", "data-url", "id", NULL};

static bool shares_domain(const char *registrable, const char *url)
{
    g_autofree char *domain = url ? sc_url_domain(url) : NULL;

    return sc_text_equal_ascii_case(domain, registrable);
}

bool sc_evidence_trusts(const ScSite *site, const ScOperation *op)
{
    return !sc_operation_sharing(site, op) && !op->made_by_agent;
}

bool sc_evidence_site_has_domain(const char *domain, const ScSite *site, const char *url)
{
    g_autofree char *registrable = sc_host_registrable_domain(domain + (domain[0] == '.'));

    if (shares_domain(registrable, site->base_url) || shares_domain(registrable, url))
        return true;

    /* A stranger's spec does not get to name other domains whose cookies it would like. */
    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *op = site->operations->pdata[i];

        if (sc_evidence_trusts(site, op) && shares_domain(registrable, op->trigger->url))
            return true;
    }
    return false;
}

ScCredentials *sc_evidence_of_site(const ScCredentials *credentials, const ScSite *site,
                                   const char *url, gint64 now)
{
    ScCredentials *part = sc_credentials_new();

    for (guint i = 0; i < credentials->cookies->len; i++) {
        const ScCookie *cookie = credentials->cookies->pdata[i];

        if (sc_cookie_is_live(cookie, now) &&
            sc_evidence_site_has_domain(cookie->domain, site, url))
            sc_jar_put(part->cookies, cookie);
    }
    for (guint i = 0; i < credentials->secrets->len; i++) {
        const ScSecret *secret = credentials->secrets->pdata[i];
        g_autoptr(ScUrl) origin = sc_url_parse(secret->origin, NULL);

        if (origin && sc_evidence_site_has_domain(origin->host, site, url))
            sc_credentials_put(part, secret->kind, secret->origin, secret->name, secret->value);
    }
    return part;
}

static bool is_login_secret(const ScSecret *secret)
{
    if (secret->kind == SC_SECRET_BASIC)
        return true;
    if (sc_regex_occurs("(?i)[cx]srf", secret->name, -1))
        return false;
    return (sc_name_suggests_secret(secret->name) && strlen(secret->value) >= MIN_TOKEN_LENGTH) ||
           sc_regex_occurs(TOKEN_INSIDE, secret->value, -1);
}

static ScCredentials *listed_cookies(const ScJar *cookies, char **names, gint64 now)
{
    g_autoptr(ScCredentials) part = sc_credentials_new();

    for (char **name = names; *name; name++) {
        guint earlier = part->cookies->len;

        for (guint i = 0; i < cookies->len; i++) {
            const ScCookie *cookie = cookies->pdata[i];

            if (sc_text_equal(cookie->name, *name) && *cookie->value &&
                sc_cookie_is_live(cookie, now))
                sc_jar_put(part->cookies, cookie);
        }
        if (part->cookies->len == earlier)
            return sc_credentials_new();
    }
    return g_steal_pointer(&part);
}

bool sc_evidence_is_pinned(const ScSite *site)
{
    return site->login_cookies && *site->login_cookies;
}

ScCredentials *sc_evidence_of_login(const ScCredentials *credentials, const ScSite *site,
                                    const ScJson *guests, gint64 now)
{
    if (sc_evidence_is_pinned(site))
        return listed_cookies(credentials->cookies, site->login_cookies, now);

    g_auto(GStrv) guest_names = sc_json_to_strv(guests);
    ScCredentials *part = sc_credentials_new();

    for (guint i = 0; i < credentials->cookies->len; i++) {
        const ScCookie *cookie = credentials->cookies->pdata[i];

        if (sc_cookie_is_live(cookie, now) && sc_is_login_cookie(cookie->name, cookie->value) &&
            !g_strv_contains((const char *const *)guest_names, cookie->name))
            sc_jar_put(part->cookies, cookie);
    }
    for (guint i = 0; i < credentials->secrets->len; i++) {
        const ScSecret *secret = credentials->secrets->pdata[i];

        if (is_login_secret(secret))
            sc_credentials_put(part, secret->kind, secret->origin, secret->name, secret->value);
    }
    return part;
}

ScJson *sc_evidence_cookie_names(const ScJar *cookies)
{
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_str_hash, g_str_equal);
    ScJson *names = sc_json_new_array();

    for (guint i = 0; i < cookies->len; i++)
        g_hash_table_add(distinct, ((ScCookie *)cookies->pdata[i])->name);

    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(distinct), (GCompareFunc)strcmp);

    for (const GList *name = sorted; name; name = name->next)
        sc_json_append_string(names, name->data);
    return names;
}

bool sc_evidence_page_has(ScAnswer *page, const char *selector)
{
    const ScDocument *document =
        page && sc_answer_kind(page) == SC_ANSWER_HTML ? sc_answer_document(page, NULL) : NULL;

    /* Hidden elements count, since such links often sit in a menu that is closed. */
    return document && sc_select_first(sc_document_source(document), selector);
}

static char *link_only_in(ScAnswer *page, ScAnswer *other, const char *const *words)
{
    for (const char *const *attribute = link_attributes; *attribute; attribute++) {
        for (const char *const *word = words; *word; word++) {
            g_autofree char *selector = g_strdup_printf("[%s*=\"%s\" i]", *attribute, *word);

            if (sc_evidence_page_has(page, selector) && !sc_evidence_page_has(other, selector))
                return g_steal_pointer(&selector);
        }
    }
    return NULL;
}

char *sc_evidence_sign_out_marker(ScAnswer *signed_in, ScAnswer *signed_out)
{
    return link_only_in(signed_in, signed_out, sign_out_words);
}

char *sc_evidence_no_sign_in_marker(ScAnswer *signed_in, ScAnswer *signed_out)
{
    g_autofree char *link = sc_answer_kind(signed_in) == SC_ANSWER_HTML
                                ? link_only_in(signed_out, signed_in, sign_in_words)
                                : NULL;

    return link ? g_strdup_printf("html:not(:has(%s))", link) : NULL;
}
