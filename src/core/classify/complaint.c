#include "classify/complaint.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"

#define MAX_WORDS_BYTES 4000
#define MAX_ERROR_DEPTH 4
#define MAX_FLAG_DEPTH 2
#define MAX_MEMBERS_SEARCHED 100
#define MIN_ECHO_LENGTH 3

#define ERROR_WORD                                                                                \
    "(?i)^\\s*(err(or)?|fail(ed|ure)?|invalid|denied|rejected|refused|forbidden|unauthori[sz]ed|" \
    "bad|nok|ko|not[ _](ok|found|allowed|permitted))(\\b|_)"
#define NO_ERROR "(?i)^\\s*(0|ok|none|null|false|success|no errors?)?\\s*$"
#define ASKS_TO_SIGN_IN                                                                \
    "(?i)(log|sign)[ _-]?in[ _-](is )?required|authentication[ _](is )?required|"      \
    "(please|must|need to|have to) (be )?(log|sign)(ged|ed)?[ -]?in|"                  \
    "(log|sign)[ -]?in to (continue|view|see|access)|not[ _]?(logged|signed)[ _-]?in|" \
    "not[ _]authenticated|(session|login)[ _](has |is )?(expired|invalid)"

static const char *const error_keys[] = {
    "error", "errors", "userErrors", "user_errors", "errorMessage", "error_message", NULL,
};
static const char *const flag_keys[] = {"ok", "success", NULL};
static const char *const outcome_keys[] = {"status", "state", "result", "outcome", NULL};
static const char *const status_keys[] = {"status", "statusCode", "status_code", "code", NULL};
static const char *const envelope_keys[] = {"meta", "extensions", "warnings", "details", NULL};

/* The first row that matches counts, so the codes of GraphQL servers come before any prose. */
static const struct {
    ScWording wording;
    const char *pattern;
} wordings[] = {
    {SC_WORDING_STALE_REQUEST, "PERSISTED_QUERY_NOT_|GRAPHQL_VALIDATION_FAILED"},
    {SC_WORDING_LIMIT, "RATE_LIMITED|THROTTLED|RESOURCE_EXHAUSTED"},
    {SC_WORDING_SIGN_IN, "UNAUTHENTICATED"},
    {SC_WORDING_SERVER, "INTERNAL_SERVER_ERROR|SERVICE_UNAVAILABLE"},
    {SC_WORDING_LIMIT, "(?i)rate[ _-]?limit|too many (requests|attempts)|throttl(ed|ing)|slow down|"
                       "throttle[ _]violation|"
                       "(quota|request limit) (has been |was )?(exceeded|reached)|exceeded "
                       "(your|the) [\\w ]{0,20}quota"},
    {SC_WORDING_SIGN_IN, ASKS_TO_SIGN_IN},
    {SC_WORDING_SIGN_IN,
     "(?i)authentication[ _](is )?failed|unauthenticated|"
     "requires? (an? )?(login|authentication|authenticated user)|"
     "unauthori[sz]ed|token[ _](has |is )?(expired|invalid)|credentials were not provided|"
     "(lost|loss of) (your |the )?session|"
     "(invalid|bad|expired|missing|incorrect)[ _]?(api[ _-]?key|(access |auth )?token|credentials|"
     "session|auth\\b)|api[ _-]?key (is )?(not valid|invalid|missing|required)"},
    {SC_WORDING_SIGN_IN,
     "(?i)(invalid|bad|missing|incorrect|expired|verify)[ _]?(csrf|xsrf|authenticity)|"
     "(csrf|xsrf)[\\w -]{0,24}?(invalid|mismatch|missing|fail|expired|incorrect|not match)"},
    {SC_WORDING_SERVER,
     "(?i)under (extreme|heavy|high) load|(server|service|site) (is )?overloaded"},
    {SC_WORDING_STALE_REQUEST,
     "(?i)persisted[ _]?query|cannot query field|query[ _]?(id )?not[ _]found|"
     "(unknown|unrecogni[sz]ed|unexpected) (field|argument|operation|query|param|method)"},
    {SC_WORDING_NOT_FOUND, "(?i)not[ _]?found|does ?n[o']t exist|no such|could not (find|resolve)"},
};

/* The HTTP status that each gRPC code stands for. */
static const int grpc_statuses[] = {
    [2] = 500, [3] = 400,  [4] = 504,  [5] = 404,  [7] = 403,  [8] = 429,
    [9] = 400, [11] = 400, [13] = 500, [14] = 503, [16] = 401,
};

/* Overwrites each occurrence of `value` that is not a part of a longer word. */
static void blank_out(char *text, const char *value)
{
    size_t length = strlen(value);

    if (length < MIN_ECHO_LENGTH)
        return;
    for (const char *echo = text; (echo = sc_text_find_ascii_case(echo, -1, value));
         echo += length) {
        if ((echo == text || !g_ascii_isalpha(echo[-1])) && !g_ascii_isalpha(echo[length]))
            memset(text + (echo - text), '_', length);
    }
}

char *sc_without_arguments(const char *text, const ScJson *arguments)
{
    char *rest = g_strdup(text);

    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        const char *value = sc_json_string(sc_json_at(arguments, i));

        if (!value)
            continue;

        g_autofree char *as_a_page_shows_it = sc_text_collapse(value, -1);

        blank_out(rest, value);
        blank_out(rest, as_a_page_shows_it);
    }
    return rest;
}

bool sc_asks_to_sign_in(const char *text, const ScJson *arguments)
{
    g_autofree char *words = sc_without_arguments(text, arguments);

    return sc_regex_occurs(ASKS_TO_SIGN_IN, words, -1);
}

ScWording sc_wording_of(const char *text, const ScJson *arguments)
{
    g_autofree char *words = sc_without_arguments(text, arguments);

    for (size_t i = 0; i < G_N_ELEMENTS(wordings); i++) {
        if (sc_regex_occurs(wordings[i].pattern, words, -1))
            return wordings[i].wording;
    }
    return SC_WORDING_NONE;
}

char *sc_answer_words(ScAnswer *answer)
{
    return sc_answer_excerpt(answer, MAX_WORDS_BYTES);
}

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
        if (!sc_text_equal(sc_json_key_at(value, i), "__typename") &&
            has_content(sc_json_at(value, i)))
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

    *complaint = (ScComplaint){sc_text_shorten(text, -1, MAX_WORDS_BYTES), status, beside_payload};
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

bool sc_is_error_key(const char *key)
{
    return sc_text_listed(key, error_keys);
}

bool sc_denies_success(const ScJson *object)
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
    if (depth <= MAX_FLAG_DEPTH && sc_denies_success(object))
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
