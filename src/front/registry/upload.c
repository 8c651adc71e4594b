#include "registry/upload.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/url.h"
#include "policy/access.h"
#include "registry/lifecycle.h"
#include "registry/review.h"
#include "registry/served.h"
#include "share/record.h"
#include "share/rules.h"
#include "spec/site.h"
#include "store/sql.h"

#define HEAL_WINDOW_MS (7 * SC_DAY_MS)

typedef struct {
    ScVisit *visit;
    ScStore *store;
    ScSite *site; /* with no operations */
    char *domain;
    const char *notes;
    const ScJson *json; /* the operation as it was sent, which is what is hashed and served */
    ScOperation *operation;
    char *hash;
    ScJson *served; /* the site as it is served now; NULL if it is not */
} Upload;

static void clear_upload(Upload *upload)
{
    sc_site_free(upload->site);
    g_free(upload->domain);
    sc_operation_free(upload->operation);
    g_free(upload->hash);
    sc_json_unref(upload->served);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Upload, clear_upload)

static bool parse(Upload *upload, GError **error)
{
    const ScJson *sent = sc_json_get(upload->visit->body, "site");
    g_autoptr(ScJson) record = sc_json_new_object();

    if (!sc_json_is(sent, SC_JSON_OBJECT))
        return sc_fail(error, SC_ERROR_INPUT, "\"site\" must be an object");
    sc_json_merge(record, sent);
    sc_json_remove(record, "operations");
    upload->json = sc_json_get(upload->visit->body, "operation");
    if (!(upload->site = sc_record_to_site(record, error))) {
        g_prefix_error(error, "site: ");
        return false;
    }
    if (!(upload->operation = sc_operation_from_json(upload->json, error))) {
        g_prefix_error(error, "operation: ");
        return false;
    }
    upload->domain = sc_url_domain(upload->site->base_url);
    upload->notes = sc_json_get_string(sent, "notes");
    upload->hash = sc_operation_json_hash(upload->site->name, upload->json);
    return true;
}

static bool check_rules(const Upload *upload, GError **error)
{
    const char *const *allowed =
        (const char *const *)upload->visit->registry->options.allowed_origins;
    const char *claimed = sc_json_get_string(sc_json_get(upload->visit->body, "site"), "domain");
    g_autofree char *proper_name = g_strdelimit(g_strdup(upload->domain), ".", '-');
    ScJson *reasons = upload->visit->reasons;

    sc_rules_check_site(upload->site, upload->notes, allowed, reasons);
    if (claimed && !sc_text_equal_ascii_case(claimed, upload->domain))
        sc_json_append_printf(reasons, "the site: its domain is %s", upload->domain);
    if (sc_json_length(reasons) == 0 && !upload->served &&
        !sc_origin_listed(upload->site->base_url, allowed) &&
        !sc_text_equal(upload->site->name, proper_name))
        sc_json_append_printf(reasons, "the site: it must be named after its domain (--as %s)",
                              proper_name);
    sc_rules_check_addresses(upload->operation, allowed, reasons);
    sc_rules_check_content(upload->operation, reasons);
    if (sc_json_length(sc_json_get(upload->served, "operations")) >= SC_MAX_SHARED_OPERATIONS &&
        !sc_record_find(upload->served, upload->operation->name))
        sc_json_append_printf(reasons, "the site: it has %d operations already",
                              SC_MAX_SHARED_OPERATIONS);
    return sc_json_length(reasons) == 0 ||
           sc_fail(error, SC_ERROR_FORBIDDEN, "the upload breaks the rules");
}

static bool check_domain(const Upload *upload, GError **error)
{
    gint64 taken = 0;

    if (!sc_sql_integer(upload->store, "SELECT 1 FROM sites WHERE name = ? AND domain != ?",
                        SQL_VALUES(SQL_TEXT(upload->site->name), SQL_TEXT(upload->domain)), &taken,
                        error))
        return false;
    return !taken || sc_fail(error, SC_ERROR_DUPLICATE, "the name %s belongs to another domain",
                             upload->site->name);
}

/* Once a site is served, its text is its first publisher's to change, or anyone's in a team. */
static bool put_site(const Upload *upload, GError **error)
{
    g_autoptr(ScJson) record = sc_record_from_site(upload->site, upload->notes);
    g_autofree char *text = sc_json_to_string(record);

    return sc_sql_run(upload->store,
                      "INSERT INTO sites(name, domain, owner, record) VALUES(?1, ?2, ?3, ?4)"
                      " ON CONFLICT(name) DO UPDATE SET owner = ?3, record = ?4"
                      " WHERE owner = ?3 OR summary IS NULL OR ?5",
                      SQL_VALUES(SQL_TEXT(upload->site->name), SQL_TEXT(upload->domain),
                                 SQL_TEXT(upload->visit->key), SQL_TEXT(text),
                                 SQL_INTEGER(upload->visit->registry->options.team)),
                      error);
}

static bool is_heal(const Upload *upload, gint64 *heal, GError **error)
{
    const ScVisit *visit = upload->visit;

    return sc_sql_integer(
        upload->store,
        "SELECT 1 FROM versions WHERE hash = ?1 AND site = ?2 AND name = ?3"
        " AND (status = 'degraded' OR (status IN ('live', 'candidate') AND EXISTS (SELECT 1 FROM"
        " reports WHERE hash = ?1 AND install = ?4 AND outcome = 'fail' AND at > ?5)))",
        SQL_VALUES(SQL_TEXT(sc_json_get_string(visit->body, "parent")),
                   SQL_TEXT(upload->site->name), SQL_TEXT(upload->operation->name),
                   SQL_TEXT(visit->key), SQL_INTEGER(visit->now - HEAL_WINDOW_MS)),
        heal, error);
}

/* Stores a version that is new, or that comes back from the archive, with its first status. */
static bool admit(const Upload *upload, GError **error)
{
    const ScVisit *visit = upload->visit;
    bool is_teams_read = visit->registry->options.team && upload->operation->read_only;
    g_autoptr(ScJson) reasons = sc_json_new_array();
    gint64 heal = 0;

    if (!is_heal(upload, &heal, error))
        return false;
    if (!is_teams_read) {
        sc_review_operation(upload->site, upload->operation, sc_json_get(visit->body, "evidence"),
                            reasons);
        sc_review_change(upload->served, upload->operation, heal, reasons);
    }

    const char *unreviewed = is_teams_read ? "live" : "candidate";
    const char *status = sc_json_length(reasons) > 0 ? "review" : unreviewed;
    g_autofree char *operation = sc_json_to_string(upload->json);
    g_autofree char *listed = sc_json_to_string(reasons);

    return sc_sql_run(upload->store, "DELETE FROM reports WHERE hash = ?",
                      SQL_VALUES(SQL_TEXT(upload->hash)), error) &&
           sc_sql_run(upload->store, "REPLACE INTO versions VALUES(?, ?, ?, ?, ?, ?, ?, ?, NULL)",
                      SQL_VALUES(SQL_TEXT(upload->hash), SQL_TEXT(upload->site->name),
                                 SQL_TEXT(upload->operation->name), SQL_TEXT(operation),
                                 SQL_TEXT(status), SQL_TEXT(listed), SQL_TEXT(visit->key),
                                 SQL_INTEGER(visit->now)),
                      error) &&
           sc_lifecycle_set(visit->registry, upload->hash, status, visit->now, error);
}

/* Returns {hash, status, reasons?}, with no status if there is no such version. */
static ScJson *describe_version(const Upload *upload, GError **error)
{
    g_auto(ScQuery) query =
        sc_query(upload->store, "SELECT status, reasons FROM versions WHERE hash = ?",
                 SQL_VALUES(SQL_TEXT(upload->hash)));
    g_autoptr(ScJson) answer = sc_json_new_object();

    sc_json_set_string(answer, "hash", upload->hash);
    if (sc_query_next(&query)) {
        g_autoptr(ScJson) reasons = sc_query_json(&query, 1);

        sc_json_set_string(answer, "status", sc_query_text(&query, 0));
        if (sc_text_equal(sc_query_text(&query, 0), "review"))
            sc_json_set(answer, "reasons", reasons);
    }
    return sc_query_finish(&query, error) ? g_steal_pointer(&answer) : NULL;
}

static ScJson *record(const Upload *upload, GError **error)
{
    g_autoptr(ScJson) earlier = describe_version(upload, error);
    const char *status = sc_json_get_string(earlier, "status");

    if (!earlier || !put_site(upload, error))
        return NULL;

    /* Uploading a version that exists counts as a report that it works. */
    bool recorded = !status || sc_text_equal(status, "archived")
                        ? admit(upload, error)
                        : sc_lifecycle_report(upload->visit, upload->hash, "ok", error);
    ScJson *answer = recorded ? describe_version(upload, error) : NULL;

    if (answer)
        sc_json_set_boolean(answer, "duplicate", status);
    return answer;
}

ScJson *sc_upload_take(ScVisit *visit, GError **error)
{
    g_auto(Upload) upload = {visit, visit->registry->store};

    if (!parse(&upload, error) || !upload.site)
        return NULL;

    g_autoptr(ScTransaction) transaction =
        sc_transaction_begin(upload.store, SC_SURVIVES_POWER_LOSS, error);

    if (!transaction)
        return NULL;
    upload.served = sc_served_site(visit->registry, upload.site->name, NULL, NULL);
    if (!check_rules(&upload, error) || !check_domain(&upload, error))
        return NULL;

    g_autoptr(ScJson) answer = record(&upload, error);

    return answer && sc_transaction_commit(transaction, error) ? g_steal_pointer(&answer) : NULL;
}
