#include "classify/graphql.h"

#include "base/text.h"
#include "classify/complaint.h"

#define TYPE_KEY "__typename"

/* What a part of a result holds. A container holds the greatest of what its members hold. */
typedef enum {
    HOLDS_NOTHING,
    HOLDS_NULL,
    HOLDS_VALUE,
} Holding;

static Holding holding_of(const ScJson *value)
{
    /* These come back filled or null whether the mutation ran or not. */
    static const char *const bookkeeping_keys[] = {TYPE_KEY, "clientMutationId", "message", NULL};
    Holding holding = HOLDS_NOTHING;

    if (!sc_json_is_container(value))
        return sc_json_is(value, SC_JSON_NULL) ? HOLDS_NULL : HOLDS_VALUE;
    for (size_t i = 0; i < sc_json_length(value) && holding != HOLDS_VALUE; i++) {
        const char *key = sc_json_key_at(value, i);

        if (key && (sc_text_listed(key, bookkeeping_keys) || sc_is_error_key(key)))
            continue;

        Holding member = holding_of(sc_json_at(value, i));

        holding = MAX(holding, member);
    }
    return holding;
}

static bool reports_failure(const ScJson *result)
{
    const char *type = sc_json_get_string(result, TYPE_KEY);

    return sc_denies_success(result) || (type && g_str_has_suffix(type, "Error"));
}

static bool is_graphql_answer(const ScJson *root)
{
    static const char *const keys[] = {"data", "errors", "extensions", NULL};

    for (size_t i = 0; sc_json_key_at(root, i); i++) {
        if (!sc_text_listed(sc_json_key_at(root, i), keys))
            return false;
    }
    return sc_json_is(sc_json_get(root, "data"), SC_JSON_OBJECT);
}

static bool is_unclear(const ScJson *answer)
{
    const ScJson *results = sc_json_get(answer, "data");

    if (!is_graphql_answer(answer))
        return false;
    for (size_t i = 0; i < sc_json_length(results); i++) {
        if (reports_failure(sc_json_at(results, i)))
            return true;
    }
    return holding_of(results) == HOLDS_NULL;
}

bool sc_graphql_result_is_unclear(const ScJson *root)
{
    for (size_t i = 0; sc_json_is(root, SC_JSON_ARRAY) && i < sc_json_length(root); i++) {
        if (is_unclear(sc_json_at(root, i)))
            return true;
    }
    return is_unclear(root);
}
