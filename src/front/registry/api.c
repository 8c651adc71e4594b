/* The routes, and the turning of what handlers return into HTTP. */
#include <string.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/text.h"
#include "base/url.h"
#include "registry/lifecycle.h"
#include "registry/limiter.h"
#include "registry/page.h"
#include "registry/served.h"
#include "registry/upload.h"
#include "share/identity.h"
#include "share/relevance.h"
#include "share/rules.h"

/* A network's limits, as multiples of the limit on one key's writes. */
#define NETWORK_WRITES_FACTOR 4
#define NETWORK_READS_FACTOR 10

#define SERVER_FAULT 500
#define SWEEP_EVERY_MS SC_HOUR_MS
#define DEFAULT_API_MATCHES 10
#define PUBLIC_CACHE "public, max-age=60"

/* Returns {key: value}, taking ownership of the value. A NULL value gives NULL. */
static ScJson *wrap(const char *key, ScJson *taken)
{
    g_autoptr(ScJson) value = taken;
    ScJson *object = value ? sc_json_new_object() : NULL;

    if (object)
        sc_json_set(object, key, value);
    return object;
}

static ScJson *get_search(ScVisit *visit, GError **error)
{
    g_autofree char *query = sc_visit_parameter(visit, "q");
    g_autofree char *asked = sc_visit_parameter(visit, "limit");
    guint64 limit = DEFAULT_API_MATCHES;

    if (asked && !g_ascii_string_to_unsigned(asked, 10, 1, G_MAXINT, &limit, NULL)) {
        sc_fail(error, SC_ERROR_INPUT, "\"limit\" must be a whole number from 1");
        return NULL;
    }
    return wrap("matches", sc_served_search(visit->registry, query ? query : "",
                                            MIN(limit, SC_MAX_MATCHES), error));
}

static ScJson *get_site(ScVisit *visit, GError **error)
{
    return sc_served_site(visit->registry, visit->name, visit->key, error);
}

static ScJson *get_index(ScVisit *visit, GError **error)
{
    g_autofree char *after = sc_visit_parameter(visit, "after");

    return sc_served_index(visit->registry, after, error);
}

static ScJson *get_front_page(ScVisit *visit, GError **error)
{
    g_autofree char *query = sc_visit_parameter(visit, "q");

    if (!query || !*g_strstrip(query))
        return get_index(visit, error);

    ScJson *listing =
        wrap("sites", sc_served_search(visit->registry, query, SC_MAX_MATCHES, error));

    if (listing)
        sc_json_set_string(listing, "query", query);
    return listing;
}

static ScJson *get_queue(ScVisit *visit, GError **error)
{
    return wrap("versions", sc_lifecycle_queue(visit->registry, error));
}

static ScJson *post_decision(ScVisit *visit, GError **error)
{
    const char *status = sc_json_get_string(visit->body, "status");

    if (!sc_lifecycle_decide(visit->registry, visit->name, status, visit->now, error))
        return NULL;

    ScJson *answer = wrap("hash", sc_json_new_string(visit->name));

    sc_json_set_string(answer, "status", status);
    return answer;
}

typedef enum {
    ANYONE,
    SIGNED,
    MAINTAINERS,
} Audience;

typedef struct {
    const char *method;
    const char *path; /* a final * stands for a name */
    Audience audience;
    ScVisitHandler handler;
    char *(*to_page)(const ScJson *json);
} Route;

static const Route routes[] = {
    {"GET", "/v1/search", ANYONE, get_search},
    {"GET", "/v1/sites/*", ANYONE, get_site},
    {"GET", "/v1/index", ANYONE, get_index},
    {"POST", "/v1/versions", SIGNED, sc_upload_take},
    {"POST", "/v1/reports", SIGNED, sc_lifecycle_take_reports},
    {"GET", "/v1/admin/versions", MAINTAINERS, get_queue},
    {"POST", "/v1/admin/versions/*", MAINTAINERS, post_decision},
    {"GET", "/", ANYONE, get_front_page, sc_page_of_sites},
    {"GET", "/sites/*", ANYONE, get_site, sc_page_of_site},
};

static const Route *find_route(ScVisit *visit)
{
    const char *target = visit->request->url;
    g_autofree char *path = g_strndup(target, strcspn(target, "?"));

    visit->query = target[strlen(path)] ? target + strlen(path) + 1 : NULL;
    for (const Route *route = routes; route < routes + G_N_ELEMENTS(routes); route++) {
        if (!g_pattern_match_simple(route->path, path))
            continue;

        g_autoptr(GString) name = sc_percent_decode(path + strcspn(route->path, "*"), -1);

        visit->name = g_utf8_make_valid(name->str, (gssize)name->len);
        return route;
    }
    return NULL;
}

static bool takes_method(const Route *route, const char *method)
{
    return sc_text_equal(route->method, sc_text_equal(method, "HEAD") ? "GET" : method);
}

static bool read_body(ScVisit *visit, GError **error)
{
    visit->body = visit->request->body ? sc_json_parse_bytes(visit->request->body, NULL) : NULL;
    return sc_json_is(visit->body, SC_JSON_OBJECT) ||
           sc_fail(error, SC_ERROR_INPUT, "the body must be a JSON object");
}

/* Applies the rate limit, and checks the route, the method and the signature. Parses the body of a
 * write. */
static bool admit(ScVisit *visit, const Route *route, GError **error)
{
    bool is_read = sc_method_is_safe(visit->request->method);
    bool is_signed = sc_headers_get(visit->request->headers, SC_SIGNATURE_HEADER);

    if (!sc_visit_limit(visit, is_read ? "reads from one network" : "writes from one network",
                        visit->network, is_read ? NETWORK_READS_FACTOR : NETWORK_WRITES_FACTOR,
                        error))
        return false;
    if (!route)
        return sc_fail(error, SC_ERROR_UNKNOWN, "there is nothing at this address");
    if (!takes_method(route, visit->request->method))
        return sc_fail(error, SC_ERROR_BLOCKED, "this address takes only %s", route->method);
    if ((is_signed || route->audience != ANYONE) && !sc_visit_authenticate(visit, error))
        return false;
    if (route->audience == MAINTAINERS && !sc_visit_is_by_maintainer(visit))
        return sc_fail(error, SC_ERROR_REFUSED, "the key %s is not a maintainer's", visit->key);
    return is_read || read_body(visit, error);
}

/* Handlers choose a refusal's HTTP status through the error's code. */
static int status_of(const GError *error)
{
    static const int statuses[] = {
        [SC_ERROR_INPUT] = 400,   [SC_ERROR_AUTH] = 401,      [SC_ERROR_REFUSED] = 403,
        [SC_ERROR_UNKNOWN] = 404, [SC_ERROR_BLOCKED] = 405,   [SC_ERROR_DUPLICATE] = 409,
        [SC_ERROR_LIMIT] = 413,   [SC_ERROR_FORBIDDEN] = 422, [SC_ERROR_RATE] = 429,
    };
    ScErrorCode code = sc_error_code(error);

    return code < G_N_ELEMENTS(statuses) && statuses[code] ? statuses[code] : SERVER_FAULT;
}

static ScResponse *new_response(int status, const ScJson *json, char *(*to_page)(const ScJson *))
{
    ScResponse *response = sc_response_new(status, "");
    g_autofree char *text = to_page ? to_page(json) : sc_json_to_string(json);

    g_bytes_unref(response->body);
    response->body = sc_bytes_from_text(text);
    sc_headers_set(response->headers, "content-type",
                   to_page ? "text/html; charset=utf-8" : "application/json");
    sc_headers_set(response->headers, "content-security-policy", SC_PAGE_POLICY);
    sc_headers_set(response->headers, "x-content-type-options", "nosniff");
    sc_headers_set(response->headers, "cache-control", "no-store");
    return response;
}

/* A fault of the server's own goes to its log and not to the client, because the message may name
 * its files. */
static ScResponse *new_refusal(const GError *error, const ScJson *reasons, bool as_page)
{
    int status = status_of(error);
    g_autoptr(ScJson) json = sc_json_new_object();

    if (status == SERVER_FAULT)
        g_printerr("sitecall-registry: %s\n", error->message);
    sc_json_set_string(json, "error",
                       status == SERVER_FAULT ? "the registry failed" : error->message);
    if (sc_json_length(reasons) > 0)
        sc_json_set(json, "reasons", reasons);
    return new_response(status, json, as_page ? sc_page_of_error : NULL);
}

ScResponse *sc_registry_refuse_body(void)
{
    g_autoptr(GError) error = NULL;

    sc_fail(&error, SC_ERROR_LIMIT, "the body is too large: the limit is %zu KiB",
            SC_MAX_SHARED_BYTES / SC_KIB);
    return new_refusal(error, NULL, false);
}

static void make_cacheable(ScResponse *response, const ScRequest *request)
{
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, response->body);
    g_autofree char *tag = g_strdup_printf("\"%.32s\"", digest);
    const char *held = sc_headers_get(request->headers, "if-none-match");

    sc_headers_set(response->headers, "etag", tag);
    sc_headers_set(response->headers, "cache-control", PUBLIC_CACHE);
    sc_headers_set(response->headers, "vary", SC_KEY_HEADER);
    if (held && strstr(held, tag))
        response->status = 304;
}

static void set_refusal_headers(ScResponse *response, const ScVisit *visit, const Route *route)
{
    g_autofree char *seconds =
        g_strdup_printf("%" G_GINT64_FORMAT, visit->retry_after_ms / SC_SECOND_MS + 1);

    if (visit->retry_after_ms > 0)
        sc_headers_set(response->headers, "retry-after", seconds);
    if (route && !takes_method(route, visit->request->method))
        sc_headers_set(response->headers, "allow", route->method);
}

static void clear_visit(ScVisit *visit)
{
    g_free(visit->network);
    g_free(visit->name);
    g_free(visit->key);
    sc_json_unref(visit->body);
    sc_json_unref(visit->reasons);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScVisit, clear_visit)

/* A full disk must not stop reads, so a sweep that fails just waits for the next. */
static void sweep_if_due(ScRegistry *registry, gint64 now)
{
    if (now - registry->swept_at < SWEEP_EVERY_MS)
        return;
    registry->swept_at = now;
    sc_lifecycle_sweep(registry, now, NULL);
}

ScResponse *sc_registry_answer(ScRegistry *registry, const ScRequest *request, const char *address,
                               gint64 now)
{
    g_auto(ScVisit) visit = {registry, request, now, sc_network_of(address),
                             .reasons = sc_json_new_array()};
    const Route *route = find_route(&visit);
    g_autoptr(GError) error = NULL;

    sweep_if_due(registry, now);

    g_autoptr(ScJson) json =
        admit(&visit, route, &error) && route ? route->handler(&visit, &error) : NULL;
    ScResponse *response = json ? new_response(200, json, route->to_page)
                                : new_refusal(error, visit.reasons, route && route->to_page);

    if (!json)
        set_refusal_headers(response, &visit, route);
    else if (!visit.key)
        make_cacheable(response, request);
    return response;
}
