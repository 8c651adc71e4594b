#include "contract/verification.h"

#include "base/text.h"
#include "spec/site.h"
#include "json/rows.h"

static const struct {
    const char *name;
    const char *input; /* the input that the check is about, or NULL */
} recorded_checks[] = {
    {"query_honored", SC_INPUT_QUERY},
    {"lexical_query_consistency", SC_INPUT_QUERY},
    {"pagination_honored", SC_INPUT_PAGE},
    {"entity_equivalence", SC_INPUT_ID},
    {"ordering", NULL},
};

void sc_verification_require(ScOperation *op, const char *check, const char *status)
{
    if (!op->verification) {
        op->verification = sc_json_new_object();
        sc_json_set_array(sc_json_set_object(op->verification, "contract"), "required");
        sc_json_set_object(op->verification, "evidence");
    }
    sc_json_append_string(sc_json_get(sc_json_get(op->verification, "contract"), "required"),
                          check);
    if (status)
        sc_json_set_string(sc_json_set_object(sc_json_get(op->verification, "evidence"), check),
                           "status", status);
}

static const char *overall_status(const ScJson *contract, const ScJson *checks)
{
    const ScJson *required = sc_json_get(contract, "required");

    for (size_t i = 0; i < sc_json_length(checks); i++) {
        if (sc_text_equal(sc_json_string(sc_json_at(checks, i)), "failed"))
            return "unverified";
    }
    if (!contract)
        return "structural";

    for (size_t i = 0; i < sc_json_length(required); i++) {
        const char *name = sc_json_string(sc_json_at(required, i));
        const char *status = name ? sc_json_get_string(checks, name) : NULL;

        if (!sc_text_equal(status, "passed") && !sc_text_equal(status, "not_applicable"))
            return "partially_verified";
    }
    return "verified";
}

static void add_recorded_checks(ScJson *checks, const ScOperation *op)
{
    const ScJson *evidence = sc_json_get(op->verification, "evidence");

    for (size_t i = 0; i < G_N_ELEMENTS(recorded_checks); i++) {
        const char *input = recorded_checks[i].input;
        const char *status =
            sc_json_get_string(sc_json_get(evidence, recorded_checks[i].name), "status");
        bool applies = !input || sc_operation_find_param(op, input);

        if (!status)
            status = applies ? "not_configured" : "not_applicable";
        sc_json_set_string(checks, recorded_checks[i].name, status);
    }
}

ScJson *sc_verification_judge(const ScOperation *op, const ScJson *arguments, const ScJson *rows)
{
    const ScJson *contract = sc_json_get(op->verification, "contract");
    const char *query = sc_json_scalar_text(sc_json_get(arguments, SC_INPUT_QUERY));
    g_autoptr(ScJson) checks = sc_json_new_object();
    ScJson *verification = sc_json_new_object();

    /* An empty list gets this far only when the site itself said that it has no rows. */
    sc_json_set_string(checks, "non_empty", sc_rows_count(rows) ? "passed" : "not_applicable");
    sc_json_set_string(checks, "required_fields", "passed");
    add_recorded_checks(checks, op);
    if (query && sc_rows_count(rows) && !sc_rows_mentioning(rows, query) &&
        sc_text_equal(sc_json_get_string(checks, "lexical_query_consistency"), "passed"))
        sc_json_set_string(checks, "lexical_query_consistency", "not_tested");

    sc_json_set_string(verification, "status", overall_status(contract, checks));
    sc_json_set_null(verification, "contract");
    sc_json_set(verification, "contract", contract);
    sc_json_set(verification, "checks", checks);
    return verification;
}
