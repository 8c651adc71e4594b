#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "base/url.h"
#include "support.h"
#include "template/layers.h"

#define SEED 20260131
#define ROUNDS 3000
#define MAX_INNER_LAYERS 4
#define BOUNDARY "----Edge42"

static char **place(const char *description)
{
    return g_strsplit(description, " > ", -1);
}

static ScRequest *request_with(const char *target, const char *content_type, const char *body)
{
    g_autofree char *url = g_strconcat("http://site.test", target, NULL);
    ScRequest *request = sc_request_new(body ? "POST" : "GET", url);

    if (content_type)
        sc_headers_add(request->headers, "content-type", content_type);
    if (body)
        request->body = sc_bytes_from_text(body);
    return request;
}

static char *body_text(const ScRequest *request)
{
    size_t length;
    const char *data = sc_bytes_data(request->body, &length);

    return g_strndup(data, length);
}

static void test_addresses(void)
{
    static const struct {
        const char *before, *at, *value, *after;
    } cases[] = {
        {"/s?q=a&x=%7e", "query:q", "red mug", "/s?q=red%20mug&x=%7e"},
        {"/s?q=a+b", "query:q", "c d+e", "/s?q=c+d%2Be"},
        {"/s?q=a", "query:q", "x&admin=1#é", "/s?q=x%26admin%3D1%23%C3%A9"},
        {"/s?q=a:b,c", "query:q", "x:y,z;", "/s?q=x:y,z%3B"},
        {"/s?q=%7bone%7d", "query:q", "{two}", "/s?q=%7btwo%7d"},
        {"/s?q=5%", "query:q", "5%41", "/s?q=5%2541"},
        {"/s?a=b+c&q=", "query:q", "d e", "/s?a=b+c&q=d+e"},
        {"/s?q&b=1", "query:q", "d", "/s?q=d&b=1"},
        {"/s", "query:a b", "c", "/s?a%20b=c"},
        {"/s?t=1&t=2&t=3", "query[1]:t", "x", "/s?t=1&t=x&t=3"},
        {"/p/old/x?q=1", "path:1", "a/b?c", "/p/a%2Fb%3Fc/x?q=1"},
        {"/p/@a/b/x", "path:1-2", "@c/d/e f", "/p/@c/d/e%20f/x"},
        {"/?v=%7B%22q%22%3A%22lamp%22%7D", "query:v > json:/q", "a \"b\"",
         "/?v=%7B%22q%22%3A%22a%20%5C%22b%5C%22%22%7D"},
        {"/?v=aGVyb24=", "query:v > b64", "a", "/?v=YQ%3D="},
        {"/?v=YWJj", "query:v > b64", "z", "/?v=eg"},
        {"/?v=YWJj", "query:v > b64:padded", "z", "/?v=eg%3D%3D"},
        {"/?v=Pz8_", "query:v > b64", "~~~", "/?v=fn5-"},
        {"/?v=aGVyb24", "query:v > b64", "~~~", "/?v=fn5-"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScRequest) request = request_with(cases[i].before, NULL, NULL);
        g_auto(GStrv) at = place(cases[i].at);

        g_assert_true(sc_layers_replace_text(request, at, cases[i].value, NULL));
        g_assert_cmpstr(request->url + strlen("http://site.test"), ==, cases[i].after);
    }
}

static void test_json_types(void)
{
    static const struct {
        const char *at, *value, *after;
    } cases[] = {
        {"body > json:/s", "7", "{ \"s\":\"7\", \"n\": 1.10, \"s\":\"\\/\"}"},
        {"body > json:/s", "null", "{ \"s\":null, \"n\": 1.10, \"s\":\"\\/\"}"},
        {"body > json:/s", "'/b'", "{ \"s\":\"\\/b\", \"n\": 1.10, \"s\":\"\\/\"}"},
        {"body > json:/n", "[true]", "{ \"s\":\"\\/a\", \"n\": [true], \"s\":\"\\/\"}"},
        {"body > json:/n", "4634343214213523454",
         "{ \"s\":\"\\/a\", \"n\": 4634343214213523454, \"s\":\"\\/\"}"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScRequest) request =
            request_with("/", NULL, "{ \"s\":\"\\/a\", \"n\": 1.10, \"s\":\"\\/\"}");
        g_autoptr(ScJson) value = test_json(cases[i].value);
        g_auto(GStrv) at = place(cases[i].at);

        g_assert_true(sc_layers_replace(request, at, value, NULL));

        g_autofree char *body = body_text(request);

        g_assert_cmpstr(body, ==, cases[i].after);
    }
}

static void test_refusals(void)
{
    static const struct {
        const char *at, *value, *message;
    } cases[] = {
        {"path:1", "..", "step of . or .."},
        {"path:1", ".", "step of . or .."},
        {"path:1", "a/../b", "step of . or .."},
        {"path:0-1", "..\\b", "step of . or .."},
        {"path:0-1", "/b", "empty step"},
        {"path:2", "x", "no place \"path:2\""},
        {"header:x-q", "a\r\nx-admin: 1", "line break"},
        {"body > json:/absent", "x", "no place \"body > json:/absent\""},
        {"fragment:x", "x", "not a step"},
        {"json:/a", "x", "cannot start"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScRequest) request = request_with("/a/b", NULL, "{}");
        g_auto(GStrv) at = place(cases[i].at);
        g_autoptr(GError) error = NULL;

        g_assert_false(sc_layers_replace_text(request, at, cases[i].value, &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_INPUT);
        assert_contains(error->message, cases[i].message);
        g_assert_cmpstr(request->url, ==, "http://site.test/a/b");
    }
}

static char *multipart(const char *value)
{
    return g_strconcat("--" BOUNDARY "\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n"
                       "--" BOUNDARY "\r\nContent-Disposition: form-data; name=\"k\"\r\n\r\n",
                       value, "\r\n--" BOUNDARY "--\r\n", NULL);
}

static void test_boundary_in_value(void)
{
    const char *text = "x\r\n--" BOUNDARY "\r\nContent-Disposition: form-data; name=\"b\"\r\n\r\n2";
    g_autofree char *body = multipart("old");
    g_autoptr(ScRequest) request =
        request_with("/", "multipart/form-data; boundary=" BOUNDARY, body);
    g_auto(GStrv) at = place("part:k"), first = place("part:a"), added = place("part:b");

    g_assert_true(sc_layers_replace_text(request, at, text, NULL));

    g_autofree char *arrived = sc_layers_read_text(request, at);
    g_autofree char *kept = sc_layers_read_text(request, first);

    g_assert_cmpstr(arrived, ==, text);
    g_assert_cmpstr(kept, ==, "1");
    g_assert_null(sc_layers_read(request, added));
}

static void test_leaves(void)
{
    g_autoptr(ScRequest) request =
        request_with("/a%20b/?t=1&t=eyJxIjoieCJ9", "application/x-www-form-urlencoded",
                     "{\"v\":\"[7]\",\"d\":1,\"d\":2}");
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);
    g_autoptr(GString) listing = g_string_new(NULL);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *at = sc_place_describe(leaf->at);

        if (!leaf->encloses)
            g_string_append_printf(listing, "%s=%s%s|", at, leaf->text, leaf->repeated ? "!" : "");
    }
    g_assert_cmpstr(listing->str, ==,
                    "path:0=a b|path:1=|query:t=1|query[1]:t > b64 > json:/q=x|"
                    "body > json:/v > json:/0=7|body > json:/d=1!|body > json:/d=2!|"
                    "header:content-type=application/x-www-form-urlencoded|");
}

static char *random_text(GRand *random)
{
    static const char *const pieces[] = {
        "a", "Z", "7", " ",  "+",  "%", "%41", "&", "=",  "#",     "?", "/",  "\\",    "\"",
        "'", "{", "}", "\n", "\r", "é", "日",  "😀", "\t", "\\u00", ":", "--", BOUNDARY};
    GString *text = g_string_new("x");

    for (int count = g_rand_int_range(random, 0, 9); count > 0; count--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(text, FALSE);
}

typedef enum {
    OUTER_PATH,
    OUTER_QUERY,
    OUTER_FORM,
    OUTER_PART,
    OUTER_BODY,
    OUTER_HEADER,
    OUTER_COUNT,
} Outer;

/* Bit i of `layers` says whether inner layer i, from the outside, is base64 or JSON. */
typedef struct {
    Outer outer;
    int depth;
    guint layers;
} Stack;

/* An encoder that shares no code with the splicer, and spells its JSON with odd spacing. */
static char *wrap(const Stack *stack, int level, const char *value)
{
    if (level == stack->depth)
        return g_strdup(value);

    g_autofree char *inner = wrap(stack, level + 1, value);

    if (stack->layers & 1U << level)
        return g_base64_encode((const guchar *)inner, strlen(inner));

    GString *json = g_string_new("{ \"n\" :1.10,\"e\":\"\\u00e9\\/\",\"k\":[0, \"");

    for (const char *at = inner; *at; at++) {
        if (*at == '"' || *at == '\\' || g_ascii_iscntrl(*at))
            g_string_append_printf(json, "\\u%04x", *at);
        else
            g_string_append_c(json, *at);
    }
    return g_string_free(g_string_append(json, "\"] }"), FALSE);
}

static ScRequest *build(const Stack *stack, const char *value)
{
    g_autofree char *text = wrap(stack, 0, value);
    g_autofree char *escaped = g_uri_escape_string(text, NULL, FALSE);
    g_autofree char *pairs = g_strdup_printf("a=%%7e+&k=%s&z", escaped);
    g_autofree char *target =
        g_strdup_printf("/%%7e/%s/z?%s", stack->outer == OUTER_PATH ? escaped : "m",
                        stack->outer == OUTER_QUERY ? pairs : "m");
    g_autofree char *parts = multipart(text);
    const char *bodies[OUTER_COUNT] = {
        [OUTER_FORM] = pairs, [OUTER_PART] = parts, [OUTER_BODY] = text};
    const char *types[OUTER_COUNT] = {[OUTER_FORM] = "application/x-www-form-urlencoded",
                                      [OUTER_PART] = ("multipart/form-data; boundary=" BOUNDARY),
                                      [OUTER_BODY] = "application/json"};
    ScRequest *request = request_with(target, types[stack->outer], bodies[stack->outer]);

    if (stack->outer == OUTER_HEADER)
        sc_headers_add(request->headers, "k", text);
    return request;
}

static char **place_of(const Stack *stack)
{
    static const char *const first[] = {"path:1", "query:k", "form:k",
                                        "part:k", "body",    "header:k"};
    g_autoptr(GString) at = g_string_new(first[stack->outer]);

    for (int level = 0; level < stack->depth; level++)
        g_string_append(at, stack->layers & 1U << level ? " > b64:padded" : " > json:/k/1");
    return place(at->str);
}

/* At each layer, what stands before and after the value must be as it was. */
static void assert_other_bytes_stay(const Stack *stack, const ScRequest *request, char **at)
{
    g_autofree char *body = body_text(request);
    const char *pairs = stack->outer == OUTER_QUERY ? strchr(request->url, '?') + 1 : body;

    g_assert_true(g_str_has_prefix(request->url, "http://site.test/%7e/"));
    g_assert_true(stack->outer == OUTER_QUERY || g_str_has_suffix(request->url, "/z?m"));
    if (stack->outer == OUTER_QUERY || stack->outer == OUTER_FORM) {
        g_assert_true(g_str_has_prefix(pairs, "a=%7e+&k="));
        g_assert_cmpstr(strchr(pairs + strlen("a=%7e+&"), '&'), ==, "&z");
    }
    if (stack->outer == OUTER_PART)
        assert_contains(body, "; name=\"a\"\r\n\r\n1\r\n--");

    for (int level = 0; level < stack->depth; level++) {
        g_auto(GStrv) outer = g_new0(char *, level + 2);

        for (int i = 0; i <= level; i++)
            outer[i] = g_strdup(at[i]);

        g_autofree char *text = sc_layers_read_text(request, outer);

        if (!(stack->layers & 1U << level)) {
            g_assert_true(
                g_str_has_prefix(text, "{ \"n\" :1.10,\"e\":\"\\u00e9\\/\",\"k\":[0, \""));
            g_assert_true(g_str_has_suffix(text, "\"] }"));
        }
    }
}

static void check_round_trip(const Stack *stack, const char *old, const char *value)
{
    g_autoptr(ScRequest) captured = build(stack, old);
    g_autoptr(ScRequest) request = sc_request_copy(captured);
    g_auto(GStrv) at = place_of(stack);

    g_assert_true(sc_layers_replace_text(request, at, old, NULL));
    g_assert_cmpstr(request->url, ==, captured->url);
    g_assert_true(!captured->body || g_bytes_equal(request->body, captured->body));

    g_assert_true(sc_layers_replace_text(request, at, value, NULL));

    g_autofree char *decoded = sc_layers_read_text(request, at);

    g_assert_cmpstr(decoded, ==, value);
    assert_other_bytes_stay(stack, request, at);
}

static void test_any_stack(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        Stack stack = {g_rand_int_range(random, 0, OUTER_COUNT),
                       g_rand_int_range(random, 0, MAX_INNER_LAYERS + 1), g_rand_int(random)};
        g_autofree char *captured = random_text(random);
        g_autofree char *old = sc_text_replace(captured, BOUNDARY, "");
        g_autofree char *value = random_text(random);

        /* A header holds only ASCII, so pages wrap what they put there. */
        if (stack.outer == OUTER_HEADER) {
            stack.depth = MAX(stack.depth, 1);
            stack.layers |= 1;
        }
        check_round_trip(&stack, old, value);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/layers/addresses", test_addresses);
    g_test_add_func("/layers/json-types", test_json_types);
    g_test_add_func("/layers/refusals", test_refusals);
    g_test_add_func("/layers/boundary-in-value", test_boundary_in_value);
    g_test_add_func("/layers/leaves", test_leaves);
    g_test_add_func("/layers/any-stack", test_any_stack);
    return g_test_run();
}
