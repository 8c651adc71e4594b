/* Counts since the server started, in Prometheus's text format. */
#pragma once

#include "json/json.h"

typedef struct ScMetrics ScMetrics;

ScMetrics *sc_metrics_new(void);
void sc_metrics_free(ScMetrics *metrics);

void sc_metrics_count_request(ScMetrics *metrics, const char *route, int status, double seconds);

/* Counts one call by its result. The names may be NULL. */
void sc_metrics_count_call(ScMetrics *metrics, const char *site, const char *operation,
                           const ScJson *result);

void sc_metrics_write(const ScMetrics *metrics, GString *text);
void sc_metrics_write_gauge(GString *text, const char *name, const char *help, guint value);
