#include "health/tally.h"

#include <math.h>

#define SHARE_PRECISION 1000.0

void sc_tally_add(ScTally *tally, const ScCallRecord *record)
{
    tally->calls++;
    tally->ok += record->class == SC_CLASS_OK;
    tally->heals += record->healed;
    tally->writes += record->write != NULL;
    if (record->tier < 1 || record->tier > SC_TIER_COUNT)
        return;
    tally->sent++;
    tally->by_tier[record->tier]++;
    if (!tally->times)
        tally->times = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_array_append_val(tally->times, record->ms);
}

void sc_tally_clear(ScTally *tally)
{
    g_clear_pointer(&tally->times, g_array_unref);
}

static int ascending(const void *one, const void *other)
{
    gint64 first = *(const gint64 *)one, second = *(const gint64 *)other;

    return (first > second) - (first < second);
}

void sc_tally_describe(ScTally *tally, ScJson *object)
{
    ScJson *tiers = sc_json_set_object(object, "tiers");

    for (int tier = 1; tier <= SC_TIER_COUNT; tier++) {
        const char name[] = {(char)('0' + tier), '\0'};

        if (tally->by_tier[tier])
            sc_json_set_integer(tiers, name, tally->by_tier[tier]);
    }
    if (!tally->times)
        return;
    g_array_sort(tally->times, ascending);

    const gint64 *times = (const gint64 *)tally->times->data;
    guint count = tally->times->len;

    sc_json_set_integer(object, "medianMs", (times[(count - 1) / 2] + times[count / 2]) / 2);
}

int sc_tally_usual_tier(const ScTally *tally)
{
    int usual = 0;

    for (int tier = 1; tier <= SC_TIER_COUNT; tier++)
        usual = tally->by_tier[tier] > tally->by_tier[usual] ? tier : usual;
    return usual;
}

void sc_set_share(ScJson *object, const char *key, gint64 part, gint64 whole)
{
    if (whole == 0) {
        sc_json_set_null(object, key);
        return;
    }

    double rounded = round(SHARE_PRECISION * (double)part / (double)whole);

    sc_json_set_double(object, key,
                       (part < whole ? MIN(rounded, SHARE_PRECISION - 1) : rounded) /
                           SHARE_PRECISION);
}

void sc_set_time(ScJson *object, const char *key, gint64 time)
{
    g_autofree char *text = sc_clock_to_iso(time);

    sc_json_set_string(object, key, text);
}
