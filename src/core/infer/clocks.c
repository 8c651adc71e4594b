/* Finds the values that the page took from the clock. Each time in a cell is compared with the
 * moment at which its request was sent. It is fitted both as now plus an offset and as the start
 * of a day, an hour or a minute plus an offset, and the fit has to hold in both runs. */
#include "base/clock.h"
#include "base/text.h"
#include "infer/steps.h"
#include "infer/timestamps.h"
#include "template/clock.h"
#include "template/holes.h"
#include <stdlib.h>

/* How long before sending a page may have read its clock. */
#define SLACK_MS (10 * SC_SECOND_MS)
#define FINE_STEP_MS (5 * SC_SECOND_MS)
#define ROUND_STEP_MS (5 * SC_MINUTE_MS)
#define MAX_COPY_AGE_MS SC_HOUR_MS /* between copying a cURL command and importing it */

/* The distances in days at which pages set the ends of a range. */
static const int usual_days[] = {0, 1, 2, 3, 6, 7, 13, 14, 28, 29, 30, 31, 60, 89, 90, 180, 365};

/* What pages round a time down to. A minute comes before its multiples, which it often hits. */
static const gint64 steps_ms[] = {SC_DAY_MS, SC_HOUR_MS, SC_MINUTE_MS, 5 * SC_MINUTE_MS,
                                  15 * SC_MINUTE_MS};

/* One time in a cell, as each run sent it. With one run, the two are the same. */
typedef struct {
    const ScTimestamp *timestamps[SC_MAX_RUNS];
    char *texts[SC_MAX_RUNS];
    gint64 sent_at[SC_MAX_RUNS];
} Reading;

static void reading_clear(Reading *reading)
{
    g_free(reading->texts[0]);
    g_free(reading->texts[1]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

/* Returns the ScTimestamp of every value of the run's request. */
static GArray *all_timestamps(const ScDraft *draft, int run)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(ScTimestamp));

    for (guint i = 0; i < draft->cells->len; i++) {
        const ScCell *cell = draft->cells->pdata[i];

        if (cell->inner_count || !cell->texts[run])
            continue;

        g_autoptr(GArray) own =
            sc_timestamps_find(cell->texts[run], draft->exchanges[run]->sent_at);

        g_array_append_vals(all, own->data, own->len);
    }
    return all;
}

/* Returns when the request was sent. A cURL command does not say, so the latest recent time in
 * it is taken. */
static gint64 sending_time(const ScStudy *study, const ScDraft *draft, int run)
{
    gint64 sent_at = draft->exchanges[run]->sent_at, latest = 0;
    g_autoptr(GArray) timestamps =
        study->captures[run]->source == SC_CAPTURE_CURL ? all_timestamps(draft, run) : NULL;

    for (guint i = 0; timestamps && i < timestamps->len; i++) {
        const ScTimestamp *timestamp = &g_array_index(timestamps, ScTimestamp, i);

        if (timestamp->time <= sent_at && timestamp->resolution_ms <= SC_SECOND_MS &&
            sent_at - timestamp->time < MAX_COPY_AGE_MS)
            latest = MAX(latest, timestamp->time);
    }
    return latest ? latest : sent_at;
}

/* A date is taken for the user's own, unless the request names a day that is today only in UTC. */
static bool writes_local_dates(const ScDraft *draft, gint64 now)
{
    gint64 ahead = sc_clock_zone_offset(now), today = now / SC_DAY_MS;

    if ((now + ahead) / SC_DAY_MS == today)
        return ahead != 0;

    g_autoptr(GArray) timestamps = all_timestamps(draft, 0);

    for (guint i = 0; i < timestamps->len; i++) {
        const ScTimestamp *timestamp = &g_array_index(timestamps, ScTimestamp, i);

        if (timestamp->resolution_ms == SC_DAY_MS && timestamp->time / SC_DAY_MS == today)
            return false;
    }
    return true;
}

static gint64 round_up(gint64 value, gint64 step)
{
    return value / step * step + (value % step > 0 ? step : 0);
}

static bool is_usual_offset(gint64 offset)
{
    if (llabs(offset) < SC_DAY_MS)
        return offset % ROUND_STEP_MS == 0;

    for (size_t i = 0; i < G_N_ELEMENTS(usual_days); i++) {
        if (llabs(offset) == usual_days[i] * SC_DAY_MS)
            return true;
    }
    return false;
}

static bool has_moved(const Reading *reading)
{
    return reading->timestamps[0]->time != reading->timestamps[1]->time;
}

/* Fits a time to the second or finer that is sent unrounded. If the runs are too close together
 * to show it move, it has to stand at a usual distance from now. */
static bool fit_exact(const Reading *reading, ScClock *clock)
{
    gint64 resolution = reading->timestamps[0]->resolution_ms;
    gint64 elapsed = reading->sent_at[1] - reading->sent_at[0];
    gint64 moved = reading->timestamps[1]->time - reading->timestamps[0]->time;

    /* The page read its clock a little before it sent the request, and cut the reading short, so
     * the true offset is the next round figure up. */
    gint64 measured = reading->timestamps[0]->time - reading->sent_at[0] - SC_SECOND_MS;
    gint64 whole = round_up(measured, SC_MINUTE_MS);

    if (resolution > SC_SECOND_MS)
        return false;
    clock->offset_ms =
        whole - measured <= SLACK_MS + resolution ? whole : round_up(measured, FINE_STEP_MS);
    if (moved)
        return llabs(moved - elapsed) <= SLACK_MS + resolution && (moved > 0) == (elapsed > 0);
    return llabs(elapsed) < 2 * resolution && is_usual_offset(clock->offset_ms);
}

static bool gives_run(const ScClock *clock, const Reading *reading, int run, gint64 earlier_ms)
{
    g_autofree char *text = sc_clock_render(clock, reading->sent_at[run] - earlier_ms, NULL);

    return sc_text_equal(text, reading->texts[run]);
}

/* Fits the start of the clock's step, or the last tick of a day, some whole steps from now. */
static bool fit_step(const Reading *reading, ScClock *clock)
{
    const ScTimestamp *timestamp = reading->timestamps[0];
    gint64 step = clock->step_ms, tick = timestamp->resolution_ms;
    gint64 now =
        reading->sent_at[0] + (clock->local ? sc_clock_zone_offset(reading->sent_at[0]) : 0);
    gint64 wall = timestamp->time +
                  (clock->local && tick < SC_DAY_MS ? sc_clock_zone_offset(timestamp->time) : 0);
    gint64 short_by = round_up(wall, step) - wall;
    bool ends_day = step == SC_DAY_MS && (short_by == tick || short_by == SC_SECOND_MS);

    if (step < tick || (short_by && !ends_day))
        return false;
    clock->offset_ms = wall - (now - now % step);
    if (!is_usual_offset(clock->offset_ms + short_by) && !(has_moved(reading) && step == tick))
        return false;
    return gives_run(clock, reading, 0, 0) &&
           (gives_run(clock, reading, 1, 0) || gives_run(clock, reading, 1, SLACK_MS));
}

static bool fit_rounded(const ScDraft *draft, const Reading *reading, ScClock *clock)
{
    gint64 now = reading->sent_at[0], tick = reading->timestamps[0]->resolution_ms;

    for (size_t i = 0; i < G_N_ELEMENTS(steps_ms); i++) {
        bool may_be_local =
            steps_ms[i] == SC_DAY_MS &&
            (tick == SC_DAY_MS ? writes_local_dates(draft, now) : sc_clock_zone_offset(now) != 0);

        for (int local = may_be_local; local >= 0; local--) {
            *clock = (ScClock){clock->format, .step_ms = steps_ms[i], .local = local};
            if (!fit_step(reading, clock))
                continue;
            clock->step_ms = clock->step_ms == tick ? 0 : clock->step_ms;
            return true;
        }
    }
    return false;
}

/* Returns whether the site supplied the time. Today's date in an answer does not count, because
 * the server read a clock for it; in a script it does, as the date of a release. */
static bool was_handed_out(const ScStudy *study, const ScDraft *draft, const Reading *reading,
                           const ScClock *clock)
{
    const ScExchange *supplier = sc_study_find_supplier(study, draft, reading->texts[0]);
    bool is_today = !clock->offset_ms &&
                    MAX(clock->step_ms, reading->timestamps[0]->resolution_ms) == SC_DAY_MS;

    return supplier && (!is_today || supplier->kind == SC_RESOURCE_SCRIPT);
}

/* Returns whether the reading is a clock, and sets `clock`, which borrows its format. */
static bool fit_clock(const ScStudy *study, const ScDraft *draft, const Reading *reading,
                      ScClock *clock)
{
    /* A fraction that happens to be zero is left out, in one run only. */
    bool fraction_hidden =
        sc_text_equal(reading->timestamps[1]->format, SC_CLOCK_FRACTIONAL_SECONDS);
    ScClock exact = {(char *)reading->timestamps[fraction_hidden]->format}, rounded = exact;
    bool is_exact = fit_exact(reading, &exact);
    bool is_rounded = fit_rounded(draft, reading, &rounded);

    /* One reading in sixty falls on a whole minute by chance. */
    if (is_exact && rounded.step_ms < SC_HOUR_MS && !draft->exchanges[1])
        is_rounded = false;
    *clock = is_rounded ? rounded : exact;

    if (!is_rounded && !is_exact)
        return false;
    if (MAX(clock->step_ms, reading->timestamps[0]->resolution_ms) == SC_DAY_MS &&
        sc_study_has_date_argument(study, reading->sent_at[0]))
        return false;
    return has_moved(reading) || !(sc_study_trigger_holds(study, reading->texts[0]) ||
                                   was_handed_out(study, draft, reading, clock));
}

static void note_guess(ScDraft *draft, const ScCell *cell, const ScClock *clock)
{
    g_autofree char *step = clock->step_ms ? g_strdup_printf(", in steps of %" G_GINT64_FORMAT "s",
                                                             clock->step_ms / SC_SECOND_MS)
                                           : g_strdup("");

    sc_draft_guess(draft, cell, "follows the %sclock, as %s%+" G_GINT64_FORMAT "s%s",
                   clock->local ? "local " : "", clock->format, clock->offset_ms / SC_SECOND_MS,
                   step);
}

/* A slot has one clock, so a later time in the cell is claimed as a distance from the first. */
static void claim_reading(ScDraft *draft, ScCell *cell, const Reading *reading,
                          const ScClock *clock)
{
    const ScClock *first = cell->slot ? &cell->slot->clock : NULL;
    ScPiece piece = {reading->timestamps[0]->start, reading->timestamps[0]->end};
    ScSlot *slot = NULL;

    if (!first) {
        slot = sc_slot_new();
        slot->source = SC_SLOT_CLOCK;
        slot->clock = *clock;
        slot->clock.format = g_strdup(clock->format);
        piece.hole = g_strdup(SC_OWN_HOLE);
    } else if (sc_text_equal(first->format, clock->format) && first->step_ms == clock->step_ms &&
               first->local == clock->local) {
        piece.hole =
            g_strdup_printf(SC_OWN_HOLE "%+" G_GINT64_FORMAT, clock->offset_ms - first->offset_ms);
    } else {
        return;
    }
    piece.other = g_strdup(reading->texts[1]);
    note_guess(draft, cell, clock);
    sc_draft_claim(draft, cell, piece, slot);
}

bool sc_claim_clock(const ScStudy *study, ScDraft *draft, ScCell *cell, bool only_now)
{
    if (cell->slot || cell->inner_count || cell->echoes)
        return false;

    const int runs[SC_MAX_RUNS] = {0, cell->texts[1] != NULL};
    g_autoptr(GArray) base = sc_timestamps_find(cell->texts[0], draft->exchanges[0]->sent_at);
    g_autoptr(GArray) other =
        sc_timestamps_find(cell->texts[runs[1]], draft->exchanges[0]->sent_at);

    for (guint i = 0; base->len == other->len && i < base->len; i++) {
        g_auto(Reading) reading = {
            {&g_array_index(base, ScTimestamp, i), &g_array_index(other, ScTimestamp, i)}};
        size_t start = reading.timestamps[0]->start, end = reading.timestamps[0]->end;
        ScClock clock;

        /* A token often holds the time at which it was issued, which may be a moment ago. */
        if (!sc_cell_is_free(cell, start, end) ||
            sc_cell_has_in_held_value(draft, cell, start, end))
            continue;
        for (int run = 0; run < SC_MAX_RUNS; run++) {
            const ScTimestamp *timestamp = reading.timestamps[run];

            reading.texts[run] = g_strndup(cell->texts[runs[run]] + timestamp->start,
                                           timestamp->end - timestamp->start);
            reading.sent_at[run] = sending_time(study, draft, runs[run]);
        }

        bool fits = fit_clock(study, draft, &reading, &clock);

        if (only_now && !cell->slot && (!fits || clock.offset_ms))
            return false;
        if (fits)
            claim_reading(draft, cell, &reading, &clock);
    }
    return cell->slot != NULL;
}
