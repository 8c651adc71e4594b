#include "traffic/header_kind.h"

#include <glib.h>

/* The first row that has a matching name decides. A * stands for any text. */
static const struct {
    ScHeaderKind kind;
    const char *const *names;
} rows[] = {
    {SC_HEADER_TRANSPORT,
     (const char *const[]){":*", "host", "content-length", "connection", "keep-alive",
                           "transfer-encoding", "te", "upgrade", "expect", "proxy-*", "cookie",
                           "accept-encoding", NULL}},
    {SC_HEADER_ONE_USE,
     (const char *const[]){"if-none-match", "if-modified-since", "if-range", "traceparent",
                           "tracestate", "baggage", "sentry-trace", "newrelic", "x-datadog-*",
                           "x-b3-*", "x-amzn-trace-id", NULL}},
    {SC_HEADER_IDENTITY, (const char *const[]){"user-agent", "sec-*", "priority", NULL}},
    {SC_HEADER_PREFERENCE, (const char *const[]){"accept*", "content-type", "dnt", "cache-control",
                                                 "pragma", "upgrade-insecure-requests", NULL}},
};

ScHeaderKind sc_header_kind(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        for (const char *const *pattern = rows[i].names; *pattern; pattern++) {
            if (g_pattern_match_simple(*pattern, name))
                return rows[i].kind;
        }
    }
    return SC_HEADER_PAGE;
}
