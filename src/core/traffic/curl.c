/* Reads cURL commands. words.c splits them as a shell would. Here each option is looked up in a
 * table and adds to a Command, from which the request is made as curl would make it. */
#include "traffic/curl.h"

#include <string.h>

#include "base/limits.h"
#include "base/regex.h"
#include "base/text.h"
#include "traffic/imported.h"
#include "traffic/words.h"

#define MAX_TEXT_BYTES (16 * SC_MIB)
#define PROGRAM "(?i)(^|[/\\\\])curl(\\.exe)?$"
#define COMMAND_START "(?i)(^|\\n)[\\s$>%]*(\\S*[/\\\\])?curl(\\.exe)?\\s"
#define PART_ATTRIBUTE ";\\s*(type|filename|headers|encoder)="

typedef enum {
    USE_FLAG, /* an option that changes nothing in the request */
    USE_GET,
    USE_HEAD,
    USE_NO_GLOB,
    USE_VALUE, /* the same with a value; all the uses below take a value too */
    USE_URL,
    USE_METHOD,
    USE_HEADER,
    USE_NAMED_HEADER,
    USE_COOKIE,
    USE_USER,
    USE_BEARER,
    USE_DATA,
    USE_RAW_DATA,
    USE_ENCODED_DATA,
    USE_JSON,
    USE_FORM,
    USE_RAW_FORM,
    USE_FILE,
} Use;

static const struct {
    const char *names; /* each with a space before and after it */
    Use use;
    const char *header;
} options[] = {
    {" --compressed -s --silent -S --show-error -L --location -k --insecure -v --verbose -i"
     " --include -f --fail --fail-with-body -N --no-buffer -O --remote-name -# --progress-bar -0"
     " --http1.0 --http1.1 --http2 --http3 -4 -6 --path-as-is --no-progress-meter --basic -q ",
     USE_FLAG},
    {" -G --get ", USE_GET},
    {" -I --head ", USE_HEAD},
    {" -g --globoff ", USE_NO_GLOB},
    {" -o --output -m --max-time --connect-timeout -w --write-out --retry -x --proxy -c"
     " --cookie-jar -D --dump-header --max-redirs --cacert ",
     USE_VALUE},
    {" --url ", USE_URL},
    {" -X --request ", USE_METHOD},
    {" -H --header ", USE_HEADER},
    {" -A --user-agent ", USE_NAMED_HEADER, "user-agent"},
    {" -e --referer ", USE_NAMED_HEADER, "referer"},
    {" -b --cookie ", USE_COOKIE},
    {" -u --user ", USE_USER},
    {" --oauth2-bearer ", USE_BEARER},
    {" -d --data --data-ascii --data-binary ", USE_DATA},
    {" --data-raw ", USE_RAW_DATA},
    {" --data-urlencode ", USE_ENCODED_DATA},
    {" --json ", USE_JSON},
    {" -F --form ", USE_FORM},
    {" --form-string ", USE_RAW_FORM},
    {" -T --upload-file -K --config ", USE_FILE},
};

typedef struct {
    ScRequest *request; /* collects the headers */
    const char *address, *method;
    GString *data;    /* NULL until there is any */
    GPtrArray *parts; /* the names and values of a multipart form, in turn */
    bool as_query, head, no_glob, json;
} Command;

static void command_clear(Command *command)
{
    sc_request_free(command->request);
    if (command->data)
        g_string_free(command->data, TRUE);
    g_ptr_array_unref(command->parts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Command, command_clear)

bool sc_curl_recognise(const char *text)
{
    return sc_regex_occurs(COMMAND_START, text, -1);
}

static bool refuse_file(GError **error)
{
    sc_fail(error, SC_ERROR_INPUT, "it names a file, and importing reads none");
    return sc_advise(error, "write the file's content into the command, as with --data-raw '...'");
}

static bool add_header(Command *command, const char *name, const char *value, GError **error)
{
    /* Older browsers copied HTTP/2's :authority without its colon. */
    return sc_text_equal(name, "authority") || sc_imported_header(command->request, name, value) ||
           sc_fail(error, SC_ERROR_INPUT, "it is not a header of the form 'Name: value'");
}

/* To curl, "Name;" means a header with an empty value, and "Name:" means no such header. */
static bool read_header(Command *command, const char *text, GError **error)
{
    size_t end = *text ? 1 + strcspn(text + 1, ":;") : 0;
    g_autofree char *name = g_strstrip(g_strndup(text, end));
    g_autofree char *value = g_strstrip(g_strdup(text[end] ? text + end + 1 : ""));

    if (*text == '@')
        return refuse_file(error);
    return (text[end] == ':' && !*value) ||
           add_header(command, text[end] ? name : "", value, error);
}

static void add_data(Command *command, const char *data, size_t length)
{
    if (!command->data)
        command->data = g_string_new(NULL);
    else if (!command->json)
        g_string_append_c(command->data, '&');
    g_string_append_len(command->data, data, (gssize)length);
}

static bool add_encoded_data(Command *command, const char *text, GError **error)
{
    const char *equals = strchr(text, '=');

    if (!equals && strchr(text, '@'))
        return refuse_file(error);

    g_autofree char *encoded = sc_percent_encode(equals ? equals + 1 : text, -1);
    g_autofree char *pair = g_strdup_printf(
        "%.*s%s", equals && equals > text ? (int)(equals - text) + 1 : 0, text, encoded);

    add_data(command, pair, strlen(pair));
    return true;
}

static bool add_part(Command *command, const char *text, bool is_raw, GError **error)
{
    g_auto(GStrv) pair = g_strsplit(text, "=", 2);

    if (!pair[0] || !pair[1])
        return sc_fail(error, SC_ERROR_INPUT, "it is not a field of the form name=value");
    if (!is_raw && (*pair[1] == '@' || *pair[1] == '<'))
        return refuse_file(error);
    if (!is_raw && sc_regex_occurs(PART_ATTRIBUTE, pair[1], -1)) {
        sc_fail(error, SC_ERROR_INPUT,
                "a field's own type, file name or headers cannot be imported");
        return sc_advise(error, "take that out, or use --form-string if it is part of the value");
    }

    char *unquoted = !is_raw && *pair[1] == '"' ? g_shell_unquote(pair[1], NULL) : NULL;

    g_ptr_array_add(command->parts, g_strdup(pair[0]));
    g_ptr_array_add(command->parts, unquoted ? unquoted : g_strdup(pair[1]));
    return true;
}

static bool set_address(Command *command, const char *address, GError **error)
{
    if (command->address) {
        sc_fail(error, SC_ERROR_INPUT,
                "the command has a second address, or a value with no option");
        return sc_advise(error, "check its quotes, or copy it from the browser again");
    }
    command->address = address;
    return true;
}

static bool use_body_option(Command *command, Use use, const GString *value, GError **error)
{
    if (use == USE_ENCODED_DATA)
        return add_encoded_data(command, value->str, error);
    if (use == USE_FORM || use == USE_RAW_FORM)
        return add_part(command, value->str, use == USE_RAW_FORM, error);
    if (use == USE_FILE || (use != USE_RAW_DATA && *value->str == '@'))
        return refuse_file(error);

    command->json |= use == USE_JSON;
    add_data(command, value->str, value->len);
    return true;
}

static bool use_option(Command *command, size_t option, const GString *value, GError **error)
{
    g_autofree char *bearer = g_strconcat("Bearer ", value->str, NULL);

    switch (options[option].use) {
    case USE_VALUE:
        return true;
    case USE_URL:
        return set_address(command, value->str, error);
    case USE_METHOD:
        command->method = value->str;
        return true;
    case USE_HEADER:
        return read_header(command, value->str, error);
    case USE_NAMED_HEADER:
        return add_header(command, options[option].header, value->str, error);
    case USE_COOKIE:
        return strchr(value->str, '=') ? add_header(command, "cookie", value->str, error)
                                       : !value->len || refuse_file(error);
    case USE_USER:
        sc_imported_basic_auth(command->request, value->str);
        return strchr(value->str, ':') || sc_fail(error, SC_ERROR_INPUT, "it has no :password");
    case USE_BEARER:
        return add_header(command, "authorization", bearer, error);
    default:
        return use_body_option(command, options[option].use, value, error);
    }
}

static bool find_option(const char *name, size_t *option, GError **error)
{
    g_autofree char *spaced = g_strconcat(" ", name, " ", NULL);

    for (*option = 0; *option < G_N_ELEMENTS(options); (*option)++) {
        if (strstr(options[*option].names, spaced))
            return true;
    }
    sc_fail(error, SC_ERROR_INPUT, "the option %.*s is not one that can be imported",
            (int)strcspn(name, "= "), name);
    return sc_advise(error, "take it out of the command");
}

/* Reads one word of options, such as --header, -sSL or -XPOST. If the last of them takes the
 * next word as its value, `*index` moves on to that word. */
static bool read_options(Command *command, const GPtrArray *words, guint *index, GError **error)
{
    GString *word = words->pdata[*index];
    bool is_long = g_str_has_prefix(word->str, "--");

    for (size_t at = 1; at < word->len; at = is_long ? word->len : at + 1) {
        g_autofree char *name =
            is_long ? g_strdup(word->str) : g_strdup_printf("-%c", word->str[at]);
        size_t option;

        if (!find_option(name, &option, error))
            return false;

        Use use = options[option].use;
        bool is_joined = !is_long && at + 1 < word->len;

        command->as_query |= use == USE_GET;
        command->head |= use == USE_HEAD;
        command->no_glob |= use == USE_NO_GLOB;
        if (use < USE_VALUE)
            continue;
        if (!is_joined && ++*index == words->len)
            return sc_fail(error, SC_ERROR_INPUT, "%s has no value; the command may be cut", name);
        if (is_joined)
            g_string_erase(word, 0, (gssize)at + 1);
        if (use_option(command, option, words->pdata[*index], error))
            return true;
        g_prefix_error(error, "%s: ", name);
        return false;
    }
    return true;
}

/* Browsers escape the brackets that curl would take for a range of addresses. */
static char *full_address(const Command *command)
{
    GString *address = g_string_new(strstr(command->address, "://") ? NULL : "http://");

    for (const char *at = command->address; *at && *at != '#'; at++) {
        at += !command->no_glob && *at == '\\' && at[1] && strchr("[]{}", at[1]);
        g_string_append_c(address, *at);
    }
    if (command->as_query && command->data)
        g_string_append_printf(address, "%c%s", strchr(address->str, '?') ? '&' : '?',
                               command->data->str);
    return g_string_free(address, FALSE);
}

static void set_default(ScRequest *request, const char *name, const char *value)
{
    if (!sc_headers_get(request->headers, name))
        sc_headers_add(request->headers, name, value);
}

static void set_body(Command *command, ScRequest *request)
{
    if (command->parts->len > 0) {
        sc_imported_multipart(request, command->parts);
    } else if (command->data && !command->as_query) {
        request->body = g_bytes_new(command->data->str, command->data->len);
        set_default(request, "content-type",
                    command->json ? "application/json" : "application/x-www-form-urlencoded");
    }
    if (command->json)
        set_default(request, "accept", "application/json");
}

static const char *method_of(const Command *command)
{
    if (command->method)
        return command->method;
    if (command->head)
        return "HEAD";
    return command->parts->len > 0 || (command->data && !command->as_query) ? "POST" : "GET";
}

static ScRequest *make_request(Command *command, GError **error)
{
    if (!command->address) {
        sc_fail(error, SC_ERROR_INPUT, "the command has no address");
        return NULL;
    }

    g_autofree char *address = full_address(command);
    ScRequest *request = sc_imported_request(method_of(command), address, error);

    if (!request)
        return NULL;
    if (sc_headers_get(command->request->headers, "authorization"))
        sc_headers_remove(request->headers, "authorization");
    g_ptr_array_extend_and_steal(request->headers, g_ptr_array_ref(command->request->headers));
    set_body(command, request);
    return request;
}

static ScRequest *read_command(const GPtrArray *words, guint first, GError **error)
{
    g_auto(Command) command = {.request = sc_request_new("GET", ""),
                               .parts = g_ptr_array_new_with_free_func(g_free)};

    for (guint i = first; i < words->len; i++) {
        const char *word = ((GString *)words->pdata[i])->str;

        if (*word == '>' || g_str_has_prefix(word, "2>"))
            break;
        if (*word == '-' ? !read_options(&command, words, &i, error)
                         : !set_address(&command, word, error))
            return NULL;
    }
    return make_request(&command, error);
}

/* Returns the index of the first word after "curl", which may follow a shell's prompt. Returns 0
 * if the command runs another program. */
static guint first_argument(const GPtrArray *words)
{
    guint name =
        words->len > 1 && sc_regex_occurs("^[$>%]$", ((GString *)words->pdata[0])->str, -1);

    return sc_regex_occurs(PROGRAM, ((GString *)words->pdata[name])->str, -1) ? name + 1 : 0;
}

static bool add_command(ScCapture *capture, const ScCommand *command, bool is_alone, GError **error)
{
    guint first = first_argument(command->words);

    if (!first) {
        sc_json_append_printf(capture->warnings, "line %d: skipped a command that is not curl",
                              command->line);
        return true;
    }

    g_autoptr(ScRequest) request = read_command(command->words, first, error);

    if (!request) {
        g_prefix_error(error, "the command at line %d: ", command->line);
        return false;
    }

    ScResourceKind kind = sc_imported_kind(request, SC_RESOURCE_FETCH);

    /* Whoever copies a single request wants its data, even if the page loaded it as a script. */
    if (is_alone && kind != SC_RESOURCE_DOCUMENT && kind != SC_RESOURCE_PREFLIGHT)
        kind = SC_RESOURCE_FETCH;
    sc_imported_add(capture, kind, request, capture->started_at);
    return true;
}

static GArray *split_within_limits(const char *text, GError **error)
{
    bool is_short = strlen(text) <= MAX_TEXT_BYTES;
    g_autoptr(GArray) commands = is_short ? sc_commands_split(text, error) : NULL;

    if (is_short && (!commands || commands->len <= SC_MAX_EXCHANGES))
        return g_steal_pointer(&commands);
    sc_fail(error, SC_ERROR_INPUT, "the text is past the limit of %d commands or %zu MiB",
            SC_MAX_EXCHANGES, MAX_TEXT_BYTES / SC_MIB);
    sc_advise(error, "copy only the requests that you need");
    return NULL;
}

ScCapture *sc_curl_read(const char *text, gint64 now, GError **error)
{
    g_autoptr(GArray) commands = split_within_limits(text, error);
    g_autoptr(ScCapture) capture = sc_capture_new(SC_CAPTURE_CURL, NULL, now);

    if (!commands)
        return NULL;
    for (guint i = 0; i < commands->len; i++) {
        if (!add_command(capture, &g_array_index(commands, ScCommand, i), commands->len == 1,
                         error))
            return NULL;
    }
    if (capture->exchanges->len > 0)
        return g_steal_pointer(&capture);
    sc_fail(error, SC_ERROR_INPUT, "the text holds no curl command");
    return NULL;
}
