#include "template/rpc.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "template/layers.h"

#define BLOCK_QUOTE "\"\"\""
#define GRAPHQL_START \
    "^(?:[\\s,]|#.*)*+(?:(?:query|mutation|subscription|fragment)\\b[^]*\\{|\\{\\s*[\\w.#])"

/* Where a request names its operation, in order of trust. */
static const char *const name_places[][3] = {
    {"body", "json:/operationName"},   {"body", "json:/0/operationName"},
    {"form:fb_api_req_friendly_name"}, {"form:operationName"},
    {"query:operationName"},           {"header:x-fb-friendly-name"},
};

static const char *const document_places[][3] = {
    {"form:query"}, {"query:query"}, {"part:operations", "json:/query"}};

/* Endpoints that take every change at one address and name it here. */
static const char *const action_places[][3] = {
    {"header:x-amz-target"}, {"header:soapaction"}, {"form:action"}, {"part:action"}};

static const char *const changing_words[] = {
    "accept",   "ack",       "add",     "and",     "append", "apply",     "approve", "archive",
    "assign",   "book",      "buy",     "cancel",  "change", "checkout",  "claim",   "clear",
    "close",    "commit",    "confirm", "consume", "copy",   "create",    "del",     "delete",
    "destroy",  "disable",   "drop",    "edit",    "empty",  "enable",    "exec",    "execute",
    "import",   "increment", "insert",  "kill",    "like",   "lock",      "login",   "logout",
    "mark",     "modify",    "move",    "or",      "pause",  "pay",       "pin",     "pop",
    "publish",  "purge",     "push",    "put",     "reject", "remove",    "rename",  "replace",
    "reset",    "restart",   "resume",  "revoke",  "run",    "save",      "send",    "set",
    "share",    "sort",      "start",   "stop",    "submit", "subscribe", "sync",    "toggle",
    "transfer", "unlink",    "update",  "upload",  "upsert", "verify",    "vote",    "write",
    NULL};

static const char *const reading_verbs[] = {"get",      "fetch", "find", "lookup",
                                            "describe", "tell",  NULL};

/* These are nouns too, so in `emptyList` they say nothing. They count only as the first word of
 * a method's last part, as in `items.list`. */
static const char *const reading_nouns[] = {"list",  "search", "query",   "info",    "status",
                                            "stats", "count",  "version", "suggest", NULL};

typedef struct {
    bool is_graphql;
    bool changes; /* holds a mutation */
    bool only_queries;
    char *name;
} Document;

/* Returns the end of the GraphQL string that starts at `at`. In a block string, a backslash escapes
 * nothing but the three quotes. */
static const char *skip_string(const char *at)
{
    const char *quote = g_str_has_prefix(at, BLOCK_QUOTE) ? BLOCK_QUOTE : "\"";
    size_t length = strlen(quote);

    for (at += length; *at && strncmp(at, quote, length) != 0; at++) {
        if (*at == '\\' && at[1] && (length == 1 || strncmp(at + 1, quote, length) == 0))
            at += length;
    }
    return *at ? at + length : at;
}

static size_t name_length(const char *at)
{
    size_t length = 0;

    while (g_ascii_isalnum(at[length]) || at[length] == '_')
        length++;
    return length;
}

/* Notes the kind and the name of the top-level definition that starts at `at`. */
static void read_definition(const char *at, Document *document)
{
    g_autofree char *keyword = g_strndup(at, name_length(at));
    const char *name = at + strlen(keyword) + strspn(at + strlen(keyword), " \t\r\n,");

    if (sc_text_equal(keyword, "fragment"))
        return;
    if (sc_text_equal(keyword, "mutation"))
        document->changes = true;
    if (*at != '{' && !sc_text_equal(keyword, "query"))
        document->only_queries = false;
    if (!document->name && *keyword && name_length(name))
        document->name = g_strndup(name, name_length(name));
}

/* Adds what one GraphQL text holds to `document`. */
static void read_document(const char *text, Document *document)
{
    bool between_definitions = true;
    int depth = 0;

    if (!text || !sc_regex_occurs(GRAPHQL_START, text, -1)) {
        document->only_queries = false;
        return;
    }

    document->is_graphql = true;
    for (const char *at = text; *at;) {
        if (*at == '#' || *at == '"') {
            at = *at == '#' ? at + strcspn(at, "\r\n") : skip_string(at);
            continue;
        }
        if (between_definitions && !g_ascii_isspace(*at) && *at != ',') {
            read_definition(at, document);
            between_definitions = false;
        }
        if (*at == '{' || *at == '(')
            depth++;
        else if ((*at == '}' || *at == ')') && --depth == 0 && *at == '}')
            between_definitions = true;
        at++;
    }
}

static char *first_text(const ScRequest *request, const char *const places[][3], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autoptr(ScJson) value = sc_layers_read(request, (char *const *)places[i]);
        const char *text = sc_json_string(value);

        if (text && *text)
            return g_strdup(text);
    }
    return NULL;
}

/* Returns the calls of a JSON body as an array: the items of a batch, or the body itself. */
static ScJson *calls_of(const ScRequest *request)
{
    g_autoptr(ScJson) body = request->body ? sc_json_parse_bytes(request->body, NULL) : NULL;

    if (sc_json_is(body, SC_JSON_ARRAY))
        return g_steal_pointer(&body);

    ScJson *calls = sc_json_new_array();

    if (body)
        sc_json_append(calls, body);
    return calls;
}

/* Reads every GraphQL text of the request. The caller frees the result's name. */
static Document read_documents(const ScRequest *request, const ScJson *calls)
{
    g_autofree char *type = sc_headers_media_type(request->headers);
    Document document = {.only_queries = true};

    for (size_t i = 0; i < sc_json_length(calls); i++)
        read_document(sc_json_get_string(sc_json_at(calls, i), "query"), &document);

    if (sc_text_equal(type, "application/graphql")) {
        g_autofree char *text = sc_layers_read_text(request, (char *[]){(char *)"body", NULL});

        read_document(text, &document);
    }
    /* Servers disagree about which of several documents they run, so all are read. */
    for (size_t i = 0; i < G_N_ELEMENTS(document_places); i++) {
        g_autofree char *text = first_text(request, document_places + i, 1);

        if (text)
            read_document(text, &document);
    }
    return document;
}

/* Returns the method of an RPC call, or NULL. Among other keys, `method` may as well be a way to
 * pay or to ship, so the object has to look like an RPC envelope. */
static const char *rpc_method(const ScJson *call)
{
    static const char *const envelope_keys[] = {"jsonrpc", "params", "arguments", "args", "tag"};
    const char *method = sc_json_get_string(call, "method");

    for (size_t i = 0; i < G_N_ELEMENTS(envelope_keys); i++) {
        if (sc_json_get(call, envelope_keys[i]))
            return method;
    }
    return sc_json_length(call) == (sc_json_get(call, "id") ? 2 : 1) ? method : NULL;
}

char *sc_request_operation_name(const ScRequest *request)
{
    char *name = first_text(request, name_places, G_N_ELEMENTS(name_places));

    if (name)
        return name;

    g_autoptr(ScJson) calls = calls_of(request);

    name = read_documents(request, calls).name;
    if (!name)
        name = g_strdup(rpc_method(sc_json_at(calls, 0)));
    if (!name && !sc_method_is_safe(request->method))
        name = first_text(request, action_places, G_N_ELEMENTS(action_places));
    return name;
}

/* Splits a name into words, at marks and at each change from lower to upper case. */
static char **method_words(const char *method)
{
    g_autoptr(GString) spaced = g_string_new(NULL);

    for (const char *at = method; *at; at++) {
        if (at > method && g_ascii_isupper(*at) && !g_ascii_isupper(at[-1]) &&
            g_ascii_isalnum(at[-1]))
            g_string_append_c(spaced, ' ');
        g_string_append_c(spaced, g_ascii_isalnum(*at) ? *at : ' ');
    }
    return g_strsplit(spaced->str, " ", -1);
}

/* Returns whether the text holds a word such as delete, vote or send. */
static bool names_a_change(const char *text)
{
    g_auto(GStrv) words = method_words(text);

    for (char **word = words; *word; word++) {
        if (sc_text_listed(*word, changing_words))
            return true;
    }
    return false;
}

static ScIntent method_intent(const char *method)
{
    static const char *const http_methods[] = {"GET", "HEAD", NULL};

    if (!method || g_strv_contains(http_methods, method))
        return SC_INTENT_UNKNOWN;
    if (names_a_change(method))
        return SC_INTENT_WRITE;

    g_auto(GStrv) words = method_words(method);
    const char *last_mark = method + strlen(method);
    bool reads = false;

    for (size_t i = 0; words[i]; i++)
        reads = reads || sc_text_listed(words[i], reading_verbs);
    while (last_mark > method && !strchr("./:-", last_mark[-1]))
        last_mark--;

    g_auto(GStrv) own_words = method_words(last_mark);

    return reads || (own_words[0] && sc_text_listed(own_words[0], reading_nouns))
               ? SC_INTENT_READ
               : SC_INTENT_UNKNOWN;
}

ScIntent sc_request_intent(const ScRequest *request)
{
    g_autoptr(ScJson) calls = calls_of(request);
    Document document = read_documents(request, calls);
    bool all_read = sc_json_length(calls) > 0;

    g_free(document.name);
    if (document.changes)
        return SC_INTENT_WRITE;
    if (document.is_graphql)
        return document.only_queries ? SC_INTENT_QUERY : SC_INTENT_UNKNOWN;

    for (size_t i = 0; i < sc_json_length(calls); i++) {
        ScIntent intent = method_intent(rpc_method(sc_json_at(calls, i)));

        if (intent == SC_INTENT_WRITE)
            return intent;
        all_read = all_read && intent == SC_INTENT_READ;
    }
    return all_read ? SC_INTENT_READ : SC_INTENT_UNKNOWN;
}

bool sc_request_is_read(const ScRequest *request)
{
    ScIntent intent = sc_request_intent(request);

    if (sc_method_is_safe(request->method))
        return intent != SC_INTENT_WRITE;
    return sc_text_equal(request->method, "POST") &&
           (intent == SC_INTENT_QUERY || intent == SC_INTENT_READ);
}
