/* The rules on addresses, names and sizes, and the checks that apply all the rules together. */
#include "share/rules.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "extract/validate.h"
#include "policy/access.h"
#include "share/audit.h"
#include "spec/site.h"

#define MAX_NOTES_BYTES (8 * SC_KIB)
#define MAX_TEXT_CHARACTERS 500
#define MAX_CHECKS 10
#define MAX_ALLOWED_VALUES 100
#define MAX_CONFIRMS 8
#define MAX_COMPANIONS 8
#define MAX_REASONS_SHOWN 5

static bool is_public_name(const char *host)
{
    static const char *const private_suffixes[] = {"localhost", "local", "localdomain", "internal",
                                                   "intranet",  "lan",   "home",        "corp",
                                                   "arpa",      "",      NULL};
    const char *dot = strrchr(host, '.');

    return dot && !sc_text_listed(dot + 1, private_suffixes) && !strpbrk(host, "{}%") &&
           sc_address_kind(host) == SC_ADDRESS_NAME;
}

static void check_url(const ScAudit *audit, const char *text)
{
    g_autoptr(ScUrl) url = sc_url_parse(text, NULL);

    if (!url)
        sc_audit_object(audit, "an address is not a plain http or https URL");
    else if (!sc_origin_listed(text, audit->trusted) &&
             (!sc_text_equal(url->scheme, "https") || !is_public_name(url->host)))
        sc_audit_object(audit, "%s is not https on a public host", url->origin);
}

static bool check_request_url(ScRequest *request, G_GNUC_UNUSED GPtrArray *slots, void *audit)
{
    check_url(audit, request->url);
    return true;
}

void sc_rules_check_addresses(const ScOperation *operation, const char *const *trusted,
                              ScJson *reasons)
{
    ScAudit audit = {operation, trusted, reasons};
    g_autoptr(GPtrArray) addresses = sc_trigger_addresses(operation->trigger);

    sc_operation_each_request(operation, check_request_url, &audit);
    for (guint i = 0; i < addresses->len; i++) {
        const char *address = *(char **)addresses->pdata[i];

        if (!sc_url_same_origin(address, operation->request->url))
            check_url(&audit, address);
    }
    if (sc_operation_inline_read(operation))
        sc_rules_check_addresses(sc_operation_inline_read(operation), trusted, reasons);
}

static void check_name(const ScAudit *audit, const char *name)
{
    if (!g_ascii_isalpha(name[0]) || !sc_operation_name_check(name, NULL))
        sc_audit_object(audit, "\"%s\" is not a letter followed by letters, digits and _ . -",
                        name);
}

static void check_text(const ScAudit *audit, const char *key, const char *text)
{
    if (text && g_utf8_strlen(text, -1) > MAX_TEXT_CHARACTERS)
        sc_audit_object(audit, "a %s is longer than %d characters", key, MAX_TEXT_CHARACTERS);
}

static void check_count(const ScAudit *audit, const char *things, guint count, guint most)
{
    if (count > most)
        sc_audit_object(audit, "it has %u %s, and the limit is %u", count, things, most);
}

static void check_limits(const ScAudit *audit)
{
    const ScOperation *operation = audit->operation;

    check_name(audit, operation->name);
    check_text(audit, "description", operation->description);
    check_count(audit, "checks", operation->checks->len, operation->read_only ? MAX_CHECKS : 0);
    check_count(audit, "confirms", operation->trigger->confirms->len, MAX_CONFIRMS);
    check_count(audit, "companions", operation->trigger->companions->len, MAX_COMPANIONS);
    for (guint i = 0; i < operation->checks->len; i++)
        check_text(audit, "purpose", ((ScCheck *)operation->checks->pdata[i])->purpose);
    for (guint i = 0; i < operation->params->len; i++) {
        const ScParam *param = operation->params->pdata[i];

        check_name(audit, param->name);
        check_text(audit, "description", param->description);
        check_text(audit, "hint", param->hint);
        check_count(audit, "enum values", param->allowed ? g_strv_length(param->allowed) : 0,
                    MAX_ALLOWED_VALUES);
    }
}

static void check_operation(const ScOperation *operation, ScJson *reasons)
{
    ScAudit audit = {operation, NULL, reasons};
    const ScMatch *match = operation->match;
    g_autoptr(GError) fault = NULL;

    sc_audit_conduct(&audit);
    check_limits(&audit);
    if (!match->host && !match->path && !match->operation_name)
        sc_audit_object(&audit, "its match names no host, path or operation");
    if (operation->unproven_params)
        sc_audit_object(&audit, "it is unproven: the site may ignore some of its arguments");
    if (!sc_operation_validate_recipes(operation, &fault))
        sc_audit_object(&audit, "%s", fault->message);
}

void sc_rules_check_content(const ScOperation *operation, ScJson *reasons)
{
    sc_rules_check_credentials(operation, reasons);
    check_operation(operation, reasons);
    if (sc_operation_inline_read(operation))
        check_operation(sc_operation_inline_read(operation), reasons);
}

void sc_rules_check_site(const ScSite *site, const char *notes, const char *const *trusted,
                         ScJson *reasons)
{
    ScAudit audit = {NULL, trusted, reasons};

    check_url(&audit, site->base_url);
    check_text(&audit, "displayName", site->display_name);
    check_text(&audit, "description", site->description);
    check_count(&audit, "operations", site->operations->len, SC_MAX_SHARED_OPERATIONS);
    check_count(&audit, "bytes of notes", notes ? (guint)strlen(notes) : 0, MAX_NOTES_BYTES);
    sc_rules_check_site_credentials(site, notes, reasons);
}

bool sc_rules_check_conduct(const ScSite *site, const ScOperation *operation, GError **error)
{
    if (!sc_operation_sharing(site, operation))
        return true;

    g_autoptr(ScJson) reasons = sc_json_new_array();
    ScAudit audit = {operation, NULL, reasons};

    do {
        sc_audit_conduct(&audit);
        sc_audit_steps(&audit);
    } while ((audit.operation = sc_operation_inline_read(audit.operation)));
    return sc_rules_conclude(reasons, "a shared operation may not do this", error) ||
           sc_advise(error, "remove it with `sitecall rm %s %s`", site->name, operation->name);
}

bool sc_rules_conclude(const ScJson *reasons, const char *refusal, GError **error)
{
    size_t count = sc_json_length(reasons);
    g_autoptr(GString) text = g_string_new(refusal);

    for (size_t i = 0; i < MIN(count, MAX_REASONS_SHOWN); i++)
        g_string_append_printf(text, "%s %s", i ? ";" : ":",
                               sc_json_string(sc_json_at(reasons, i)));
    if (count > MAX_REASONS_SHOWN)
        g_string_append_printf(text, "; and %zu more", count - MAX_REASONS_SHOWN);
    return count == 0 || sc_fail(error, SC_ERROR_FORBIDDEN, "%s", text->str);
}
