/* Reading and applying robots.txt. The numbers in brackets are sections of RFC 9309. */
#pragma once

#include "base/clock.h"
#include "base/limits.h"

#define SC_ROBOTS_AGENT "sitecall"
#define SC_MAX_ROBOTS_BYTES (512 * SC_KIB) /* the rest is ignored (2.5) */
#define SC_ROBOTS_LIFETIME_MS SC_DAY_MS    /* of a cached copy (2.4) */

/* The rules for one crawler. */
typedef struct ScRobots ScRobots;

/* Returns the rules for the crawler `agent`, given the final answer to /robots.txt. A 2xx is
 * parsed, a 429 or a 5xx allows nothing, and any other status allows everything (2.3.1). */
ScRobots *sc_robots_new(int status, const char *text, size_t length, const char *agent);
void sc_robots_free(ScRobots *robots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRobots, sc_robots_free)

/* Whether the rules allow an absolute URL. Only its path and query count. */
bool sc_robots_allow(const ScRobots *robots, const char *url);

/* Returns the Crawl-delay, or 0 if there is none. */
gint64 sc_robots_delay_ms(const ScRobots *robots);
