/* Fills a registry with made-up sites, as installs would, and prints the median milliseconds of a
 * search at each of the sizes given.
 *
 *     bench_search FOLDER SITES... */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "registry/registry.h"
#include "share/identity.h"

#define VOCABULARY 5000
#define DESCRIPTION_WORDS 8
#define QUERY_WORDS 3
#define QUERIES 301
#define UNLIMITED 1000000

/* As in real text, a word is about as frequent as its rank is low. */
static char *some_words(GRand *random, int count, const char *separator)
{
    GString *words = g_string_new(NULL);

    for (int i = 0; i < count; i++)
        g_string_append_printf(words, "%sw%d", i ? separator : "",
                               (int)pow(VOCABULARY, g_rand_double(random)));
    return g_string_free(words, FALSE);
}

static void send_request(ScRegistry *registry, const ScRequest *request)
{
    g_autoptr(ScResponse) response =
        sc_registry_answer(registry, request, "127.0.0.1", sc_clock_now());

    if (response->status != 200)
        g_error("%s answered %d", request->url, response->status);
}

static void publish(ScRegistry *registry, const ScIdentity *identity, GRand *random, int number)
{
    g_autofree char *about_site = some_words(random, DESCRIPTION_WORDS, " ");
    g_autofree char *about_operation = some_words(random, DESCRIPTION_WORDS, " ");
    g_autofree char *url = g_strdup_printf("https://site%d.test/", number);
    g_autoptr(ScRequest) request = sc_request_new("POST", "/v1/versions");
    g_autoptr(GString) body = g_string_new(NULL);

    g_string_printf(body,
                    "{'site':{'name':'site%d-test','baseUrl':'%s','description':'%s'},"
                    "'operation':{'name':'search','description':'%s','readOnly':true,'match':"
                    "{'path':'/'},'request':{'method':'GET','url':'%s'},'trigger':{'url':'%s'}}}",
                    number, url, about_site, about_operation, url, url);
    request->body = g_bytes_new(g_strdelimit(body->str, "'", '"'), body->len);
    sc_identity_sign(identity, request, request->url, sc_clock_now(), NULL);
    send_request(registry, request);
}

static int compare_times(const void *one, const void *other)
{
    return (*(const gint64 *)one > *(const gint64 *)other) -
           (*(const gint64 *)one < *(const gint64 *)other);
}

/* The same queries at every size. */
static double median_search_ms(ScRegistry *registry)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    gint64 times[QUERIES];

    for (int i = 0; i < QUERIES; i++) {
        g_autofree char *words = some_words(random, 1 + i % QUERY_WORDS, "+");
        g_autofree char *target = g_strconcat("/v1/search?q=", words, NULL);
        g_autoptr(ScRequest) request = sc_request_new("GET", target);
        gint64 started = g_get_monotonic_time();

        send_request(registry, request);
        times[i] = g_get_monotonic_time() - started;
    }
    qsort(times, QUERIES, sizeof *times, compare_times);

    gint64 median = times[QUERIES / 2];

    return (double)median / G_TIME_SPAN_MILLISECOND;
}

int main(int argc, char **argv)
{
    ScRegistryOptions options = {.team = true, .writes_per_minute = UNLIMITED};
    g_autoptr(GError) error = NULL;
    g_autoptr(ScRegistry) registry = argc > 2 ? sc_registry_open(argv[1], &options, &error) : NULL;
    g_autofree char *folder = registry ? g_build_filename(argv[1], "publisher", NULL) : NULL;
    g_autoptr(ScStore) home = registry ? sc_store_open(folder, &error) : NULL;
    g_autoptr(ScIdentity) identity = home ? sc_identity_load(home, &error) : NULL;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    if (!identity) {
        g_printerr("%s\n", error ? error->message : "usage: bench_search FOLDER SITES...");
        return EXIT_FAILURE;
    }
    for (int i = 2, sites = 0; i < argc; i++) {
        while (sites < g_ascii_strtoll(argv[i], NULL, 10))
            publish(registry, identity, random, sites++);
        printf("%.3f\n", median_search_ms(registry));
    }
    return EXIT_SUCCESS;
}
