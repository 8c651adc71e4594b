/* The registry: a catalog of operations that installs publish, confirm and pull. */
#pragma once

#include "share/stemmer.h"
#include "store/store.h"
#include "traffic/message.h"

#define SC_DEFAULT_WRITES_PER_MINUTE 60

/* The lists are borrowed, and may be NULL. */
typedef struct {
    bool team;              /* reads are live at once */
    char **allowed_origins; /* exempt from the https and naming rules */
    char **members;         /* the only keys that may publish and report, beside the maintainers' */
    char **maintainers;
    int writes_per_minute; /* for one key; the other limits are multiples of it */
} ScRegistryOptions;

typedef struct ScLimiter ScLimiter;

typedef struct {
    ScRegistryOptions options;
    ScStore *store;
    ScStemmer *stemmer;
    ScLimiter *limiter;
    gint64 swept_at;
} ScRegistry;

ScRegistry *sc_registry_open(const char *folder, const ScRegistryOptions *options, GError **error);
void sc_registry_free(ScRegistry *registry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRegistry, sc_registry_free)

/* Answers one request, whose `url` is its path and query, from the numeric `address`. Whatever a
 * 2xx acknowledges is on disk. */
ScResponse *sc_registry_answer(ScRegistry *registry, const ScRequest *request, const char *address,
                               gint64 now);

/* Returns the answer to a request whose body is larger than SC_MAX_SHARED_BYTES. */
ScResponse *sc_registry_refuse_body(void);
