#include "classify/complaint.h"

#include "base/regex.h"
#include "base/text.h"
#include "classify/wording.h"

#define MAX_ERROR_DEPTH 4
#define MAX_FLAG_DEPTH 2
#define MAX_MEMBERS_SEARCHED 100

#define TYPE_KEY "__typename"
#define ERROR_WORD                                                                                \
    "(?i)^\\s*(err(or)?|fail(ed|ure)?|invalid|denied|rejected|refused|forbidden|unauthori[sz]ed|" \
    "bad|nok|ko|not[ _](ok|found|allowed|permitted))(\\b|_)"
#define NO_ERROR "(?i)^\\s*(0|ok|none|null|false|success|no errors?)?\\s*$"

static const char *const error_keys[] = {
    "error", "errors", "userErrors", "user_errors", "errorMessage", "error_message", NULL,
};
static const char *const flag_keys[] = {"ok", "success", NULL};
static const char *const outcome_keys[] = {"status", "state", "result", "outcome", NULL};
static const char *const status_keys[] = {"status", "statusCode", "status_code", "code", NULL};
static const char *const envelope_keys[] = {"meta", "extensions", "warnings", "details", NULL};

/* The HTTP status that each gRPC code stands for. */
static const int grpc_statuses[] = {
    [2] = 500, [3] = 400,  [4] = 504,  [5] = 404,  [7] = 403,  [8] = 429,
    [9] = 400, [11] = 400, [13] = 500, [14] = 503, [16] = 401,
};

void sc_complaint_free(ScComplaint *complaint)
{
    if (!complaint)
        return;
    g_free(complaint->text);
    g_free(complaint);
}

/* Returns whether the value holds anything but nulls, empty containers and ways to say "no
 * error". */
static bool has_content(const ScJson *value)
{
    for (size_t i = 0; i < MIN(sc_json_length(value), MAX_MEMBERS_SEARCHED); i++) {
        if (!sc_text_equal(sc_json_key_at(value, i), TYPE_KEY) && has_content(sc_json_at(value, i)))
            return true;
    }
    return sc_json_scalar_text(value) && !sc_regex_occurs(NO_ERROR, sc_json_scalar_text(value), -1);
}

static bool names_a_record(const ScJson *object)
{
    return has_content(sc_json_get(object, "id")) && !sc_json_get(object, "jsonrpc");
}

static bool has_payload(const ScJson *object)
{
    for (size_t i = 0; i < MIN(sc_json_length(object), MAX_MEMBERS_SEARCHED); i++) {
        const char *key = sc_json_key_at(object, i);
        const ScJson *value = sc_json_at(object, i);

        if (sc_json_is_container(value) && !sc_text_listed(key, error_keys) &&
            !sc_text_listed(key, envelope_keys) && has_content(value))
            return true;
    }
    return names_a_record(object);
}

static int error_status(const ScJson *object)
{
    for (const char *const *key = status_keys; *key; key++) {
        const char *text = sc_json_scalar_text(sc_json_get(object, *key));
        gint64 status;

        if (text && g_ascii_string_to_signed(text, 10, 400, 599, &status, NULL))
            return (int)status;
    }
    return 0;
}

static ScComplaint *complaint_new(const ScJson *words, int status, bool beside_payload)
{
    ScComplaint *complaint = g_new(ScComplaint, 1);
    g_autofree char *text = sc_json_to_text(words);

    *complaint =
        (ScComplaint){sc_text_shorten(text, -1, SC_MAX_WORDS_BYTES), status, beside_payload};
    return complaint;
}

static int status_of_error(const ScJson *error, const ScJson *holder)
{
    const ScJson *first = sc_json_is(error, SC_JSON_ARRAY) ? sc_json_at(error, 0) : error;
    int status = error_status(first);

    if (!status)
        status = error_status(sc_json_get(first, "extensions"));
    return status ? status : error_status(holder);
}

static bool denies_success(const ScJson *object)
{
    for (const char *const *key = flag_keys; *key; key++) {
        const ScJson *flag = sc_json_get(object, *key);

        if (sc_json_is(flag, SC_JSON_BOOLEAN) && !sc_json_is_true(flag))
            return true;
    }
    return false;
}

static ScComplaint *own_complaint(const ScJson *object, int depth)
{
    for (const char *const *key = error_keys; *key; key++) {
        const ScJson *error = sc_json_get(object, *key);

        if (has_content(error))
            return complaint_new(sc_json_is_container(error) ? error : object,
                                 status_of_error(error, object), has_payload(object));
    }
    if (depth <= MAX_FLAG_DEPTH && denies_success(object))
        return complaint_new(object, error_status(object), false);
    return NULL;
}

static ScComplaint *find_complaint(const ScJson *value, int depth)
{
    ScComplaint *complaint = own_complaint(value, depth);
    size_t count = depth < MAX_ERROR_DEPTH ? MIN(sc_json_length(value), MAX_MEMBERS_SEARCHED) : 0;

    for (size_t i = 0; !complaint && i < count; i++)
        complaint = find_complaint(sc_json_at(value, i), depth + 1);

    /* In a batch, the other calls may have run. */
    if (complaint && sc_json_is(value, SC_JSON_ARRAY) && sc_json_length(value) > 1)
        complaint->beside_payload = true;
    return complaint;
}

static int grpc_status(ScAnswer *answer, const ScJson *root)
{
    const char *code = sc_headers_get(sc_answer_response(answer)->headers, "grpc-status");
    guint64 index;

    if (!code && sc_json_get_string(root, "message") && !has_payload(root))
        code = sc_json_scalar_text(sc_json_get(root, "code"));
    if (!code ||
        !g_ascii_string_to_unsigned(code, 10, 0, G_N_ELEMENTS(grpc_statuses) - 1, &index, NULL))
        return 0;
    return grpc_statuses[index];
}

static bool has_error_word(const ScJson *root)
{
    for (const char *const *key = outcome_keys; *key; key++) {
        const char *word = sc_json_get_string(root, *key);

        if (word && sc_regex_occurs(ERROR_WORD, word, -1))
            return true;
    }
    return false;
}

static ScComplaint *complaint_in(ScAnswer *answer, const ScJson *root)
{
    ScComplaint *complaint = find_complaint(root, 1);
    int status = error_status(root) ? error_status(root) : grpc_status(answer, root);

    if (complaint && !complaint->status)
        complaint->status = status;
    if (complaint || (!status && !has_error_word(root)))
        return complaint;
    return complaint_new(root, status, names_a_record(root));
}

ScComplaint *sc_complaint_in_json(ScAnswer *answer)
{
    return complaint_in(answer, sc_answer_json(answer, NULL));
}

static bool is_echo(const char *key, const ScJson *value, const ScJson *sent)
{
    const char *given = sc_json_scalar_text(sc_json_get(sent, key));

    return given && sc_text_equal(given, sc_json_scalar_text(value)) &&
           (sc_text_listed(key, error_keys) || sc_text_listed(key, flag_keys) ||
            sc_text_listed(key, outcome_keys) || sc_text_listed(key, status_keys));
}

static ScJson *without_echoes(const ScJson *value, const ScJson *sent)
{
    if (!sc_json_is(value, SC_JSON_OBJECT))
        return sc_json_ref(value);

    ScJson *rest = sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(value); i++) {
        const char *key = sc_json_key_at(value, i);
        g_autoptr(ScJson) member = without_echoes(sc_json_at(value, i), sent);

        if (!is_echo(key, member, sent))
            sc_json_set(rest, key, member);
    }
    return rest;
}

ScComplaint *sc_complaint_about_write(ScAnswer *answer, const ScJson *sent)
{
    g_autoptr(ScJson) own_words = without_echoes(sc_answer_json(answer, NULL), sent);

    return complaint_in(answer, own_words);
}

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

        if (key && (sc_text_listed(key, bookkeeping_keys) || sc_text_listed(key, error_keys)))
            continue;

        Holding member = holding_of(sc_json_at(value, i));

        holding = MAX(holding, member);
    }
    return holding;
}

static bool reports_failure(const ScJson *result)
{
    const char *type = sc_json_get_string(result, TYPE_KEY);

    return denies_success(result) || (type && g_str_has_suffix(type, "Error"));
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
