#include "serve/metrics.h"

#include <string.h>

#include "base/clock.h"

/* Further series of a family are counted together, without their labels. */
#define MAX_SERIES 5000

static const char *const bounds[] = {"0.001", "0.005", "0.025", "0.1", "0.25",
                                     "1",     "2.5",   "10",    "30",  "+Inf"};

typedef enum {
    REQUESTS,
    REQUEST_SECONDS,
    CALLS,
    CALL_SECONDS,
    REPAIRS,
    FAMILY_COUNT
} Family;

static const struct {
    const char *name;
    const char *help;
    bool is_histogram;
} families[] = {
    [REQUESTS] = {"sitecall_http_requests_total", "Requests, by route and status."},
    [REQUEST_SECONDS] = {"sitecall_http_request_duration_seconds", "Time to answer.", true},
    [CALLS] = {"sitecall_calls_total", "Calls, by operation, class and tier."},
    [CALL_SECONDS] = {"sitecall_call_duration_seconds", "Time of a call in its worker.", true},
    [REPAIRS] = {"sitecall_repairs_total", "Calls that repaired their operation."},
};

typedef struct {
    guint64 count;
    double sum;
    guint64 within[G_N_ELEMENTS(bounds)];
} Series;

struct ScMetrics {
    GTree *series[FAMILY_COUNT]; /* by their labels */
    double bounds[G_N_ELEMENTS(bounds)];
};

static int compare_labels(const void *one, const void *other, void *unused G_GNUC_UNUSED)
{
    return strcmp(one, other);
}

ScMetrics *sc_metrics_new(void)
{
    ScMetrics *metrics = g_new(ScMetrics, 1);

    for (Family family = 0; family < FAMILY_COUNT; family++)
        metrics->series[family] = g_tree_new_full(compare_labels, NULL, g_free, g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        metrics->bounds[i] = g_ascii_strtod(bounds[i], NULL);
    return metrics;
}

void sc_metrics_free(ScMetrics *metrics)
{
    for (Family family = 0; family < FAMILY_COUNT; family++)
        g_tree_unref(metrics->series[family]);
    g_free(metrics);
}

static void count(ScMetrics *metrics, Family family, const char *labels, double seconds)
{
    GTree *tree = metrics->series[family];
    Series *series = g_tree_lookup(tree, labels);

    if (!series && g_tree_nnodes(tree) >= MAX_SERIES) {
        labels = "overflow=\"true\"";
        series = g_tree_lookup(tree, labels);
    }
    if (!series)
        g_tree_insert(tree, g_strdup(labels), series = g_new0(Series, 1));
    series->count++;
    series->sum += seconds;
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        series->within[i] += seconds <= metrics->bounds[i];
}

void sc_metrics_count_request(ScMetrics *metrics, const char *route, int status, double seconds)
{
    g_autofree char *labels = g_strdup_printf("route=\"%s\"", route);
    g_autofree char *with_status = g_strdup_printf("%s,status=\"%d\"", labels, status);

    count(metrics, REQUESTS, with_status, 0);
    count(metrics, REQUEST_SECONDS, labels, seconds);
}

/* The names are those of an installed operation, so they need no escapes. */
void sc_metrics_count_call(ScMetrics *metrics, const char *site, const char *operation,
                           const ScJson *result)
{
    g_autofree char *lower = g_ascii_strdown(site ? site : "", -1);
    g_autofree char *labels =
        g_strdup_printf("site=\"%s\",op=\"%s\"", lower, operation ? operation : "");
    g_autofree char *outcome =
        g_strdup_printf("%s,class=\"%s\",tier=\"%d\"", labels, sc_json_get_string(result, "class"),
                        (int)sc_json_get_integer(result, "tier", 0));

    count(metrics, CALLS, outcome, 0);
    count(metrics, CALL_SECONDS, labels,
          sc_json_double(sc_json_get(result, "ms"), 0) / SC_SECOND_MS);
    if (sc_json_get_boolean(result, "healed"))
        count(metrics, REPAIRS, labels, 0);
}

static void write_histogram(GString *text, const char *name, const char *labels,
                            const Series *series)
{
    char sum[G_ASCII_DTOSTR_BUF_SIZE];

    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        g_string_append_printf(text, "%s_bucket{%s,le=\"%s\"} %" G_GUINT64_FORMAT "\n", name,
                               labels, bounds[i], series->within[i]);
    g_string_append_printf(text, "%s_sum{%s} %s\n%s_count{%s} %" G_GUINT64_FORMAT "\n", name,
                           labels, g_ascii_formatd(sum, sizeof sum, "%.6f", series->sum), name,
                           labels, series->count);
}

void sc_metrics_write(const ScMetrics *metrics, GString *text)
{
    for (Family family = 0; family < FAMILY_COUNT; family++) {
        const char *name = families[family].name;

        g_string_append_printf(text, "# HELP %s %s\n# TYPE %s %s\n", name, families[family].help,
                               name, families[family].is_histogram ? "histogram" : "counter");
        for (GTreeNode *node = g_tree_node_first(metrics->series[family]); node;
             node = g_tree_node_next(node)) {
            const char *labels = g_tree_node_key(node);
            const Series *series = g_tree_node_value(node);

            if (families[family].is_histogram)
                write_histogram(text, name, labels, series);
            else
                g_string_append_printf(text, "%s{%s} %" G_GUINT64_FORMAT "\n", name, labels,
                                       series->count);
        }
    }
}

void sc_metrics_write_gauge(GString *text, const char *name, const char *help, guint value)
{
    g_string_append_printf(text, "# HELP %s %s\n# TYPE %s gauge\n%s %u\n", name, help, name, name,
                           value);
}
