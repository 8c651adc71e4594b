#include "contract/likeness.h"

#include <string.h>

#include "contract/digest.h"
#include "json/rows.h"

#define MAX_ROWS_COMPARED 24
#define NEARLY_ALL 0.7 /* of the rows, in two reads of one live list */

char *sc_likeness_keys(const ScJson *rows, const char *key)
{
    GString *keys = g_string_new(NULL);

    for (size_t i = 0; i < MIN(sc_rows_count(rows), MAX_ROWS_COMPARED); i++) {
        const ScJson *row = sc_rows_at(rows, i);
        const ScJson *value = key ? sc_json_get(row, key) : NULL;

        sc_digests_add(keys, sc_digest_json(value ? value : row));
    }
    return g_string_free(keys, FALSE);
}

/* Returns where the set has the row that is at `index` in `from`, or -1. */
static gssize place_in(const char *set, const char *from, size_t index)
{
    ScDigest digest = sc_digests_at(from, index);
    const char *found = set ? strstr(set, digest.text) : NULL;

    return found ? found - set : -1;
}

size_t sc_likeness_shared(const char *one, const char *other)
{
    size_t shared = 0;

    for (size_t i = 0; i < sc_digests_count(one); i++)
        shared += place_in(other, one, i) >= 0;
    return shared;
}

bool sc_likeness_is_near(const char *one, const char *other)
{
    size_t most = MAX(sc_digests_count(one), sc_digests_count(other));

    return most && (double)sc_likeness_shared(one, other) >= NEARLY_ALL * (double)most;
}

bool sc_likeness_keeps_order(const char *one, const char *other)
{
    gssize last = -1;

    for (size_t i = 0; i < sc_digests_count(one); i++) {
        gssize place = place_in(other, one, i);

        if (place >= 0 && place < last)
            return false;
        last = MAX(last, place);
    }
    return true;
}

/* A row may have moved, as in a live list, unless nonsense gives it too. */
bool sc_likeness_comes_back(const char *ours, const char *again, const char *for_nonsense)
{
    size_t apart = 0, back = 0;

    for (size_t i = 0; i < sc_digests_count(ours); i++) {
        gssize own = place_in(ours, ours, i), later = place_in(again, ours, i);
        gssize in_nonsense = place_in(for_nonsense, ours, i);

        apart += in_nonsense != own;
        back += in_nonsense != own && (later == own || (later >= 0 && in_nonsense < 0));
    }
    return (double)back >= NEARLY_ALL * (double)apart;
}
