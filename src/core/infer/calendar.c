/* Finds the dates that clocks.c cannot, because they stand at no fixed distance from now: this
 * week, this month, its first and last day, and today split over several values. API versions and
 * archives are numbered in the same way, so these become clocks only on good evidence. Whatever
 * stays constant and may go stale is named among the guesses. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/names.h"
#include "base/regex.h"
#include "base/shell.h"
#include "infer/steps.h"
#include "infer/timestamps.h"
#include "template/clock.h"
#include "template/holes.h"
#include "template/place.h"

#define RECENT_MS (32 * SC_DAY_MS)
#define PERIOD_WORD "(?i)month|period|from|start|since"
#define VERSION_WORD "(?i)version|release|build|^v(er)?$"

typedef enum {
    YEAR,
    MONTH,
    DAY,
    PART_COUNT,
} Part;

static const struct {
    const char *name, *padded, *unpadded;
} parts[PART_COUNT] = {
    {"(?i)^(y|yr)$|year$", "%Y", "%Y"},
    {"(?i)^(m|mo|mon)$|month$", "%m", "%-m"},
    {"(?i)^d$|day$", "%d", "%-d"},
};

static const char *const month_formats[] = {"%Y-%m", "%Y/%m", "%Y_%m", "%Y%m",
                                            "%m/%Y", "%m-%Y", "%m.%Y"};

static const char *const week_formats[] = {"%G-W%V", "%GW%V", "%G-w%V"};
static const char *const month_name_formats[] = {"%B", "%~B", "%B %Y", "%B-%Y", "%~B-%Y"};

typedef struct {
    const ScStudy *study;
    ScDraft *draft;
    gint64 now;
    bool local;
} Calendar;

/* A date or a part of one, within a cell's text. */
typedef struct {
    size_t start, end;
    const char *format;
} Date;

static char *today_as(const Calendar *calendar, const char *format)
{
    return sc_clock_render(&(ScClock){(char *)format, .local = calendar->local}, calendar->now,
                           NULL);
}

static bool is_constant(const ScCell *cell)
{
    return !cell->closed && !cell->fixed && !cell->echoes && !cell->inner_count &&
           !sc_cell_differs(cell);
}

/* Returns the cell at that index, or NULL unless it has constant text that could be a date. */
static ScCell *constant_cell(const ScDraft *draft, guint index)
{
    ScCell *cell = index < draft->cells->len ? draft->cells->pdata[index] : NULL;

    return cell && is_constant(cell) && strpbrk(cell->texts[0], G_CSET_DIGITS) ? cell : NULL;
}

static void claim(const Calendar *calendar, ScCell *cell, Date date)
{
    ScPiece piece = {date.start, date.end, g_strdup(SC_OWN_HOLE)};
    ScSlot *slot = sc_slot_new();

    piece.other = sc_cell_piece_text(cell, &piece);
    slot->source = SC_SLOT_CLOCK;
    slot->clock = (ScClock){g_strdup(date.format), .local = calendar->local};
    sc_draft_guess(calendar->draft, cell, "follows the calendar, as %s", date.format);
    sc_draft_claim(calendar->draft, cell, piece, slot);
}

/* Names a date that stays, with the flag that makes it a clock. That flag sets the whole value. */
static void note_kept(const Calendar *calendar, const ScCell *cell, Date date, const char *what)
{
    const char *text = cell->texts[0];
    bool is_whole = !date.start && !text[date.end];
    bool has_flag = is_whole || (*date.format == '%' && !cell->pieces->len && !strchr(text, '%'));
    g_autofree char *kept = g_strndup(text + date.start, date.end - date.start);
    g_autofree char *flag = g_strdup_printf("%s=clock:%.*s%s%s", cell->place, (int)date.start, text,
                                            date.format, text + date.end);
    g_autofree char *word = sc_shell_word(flag);
    g_autofree char *note =
        g_strdup_printf("%s keeps %s, %s, in every call (if not: make it a param%s%s)", cell->place,
                        kept, what, has_flag ? ", or --slot " : "", has_flag ? word : "");

    if (!sc_study_trigger_holds(calendar->study, kept))
        sc_names_add(calendar->draft->guesses, note);
}

/* Returns whether neither the user nor the site wrote the text, so that the page computed it. */
static bool is_computed(const Calendar *calendar, const char *text)
{
    return !sc_study_trigger_holds(calendar->study, text) &&
           !sc_study_find_supplier(calendar->study, calendar->draft, text) &&
           !sc_study_has_date_argument(calendar->study, calendar->now);
}

/* Returns whether the cell is that part of today's date, with or without a leading zero. */
static bool is_part(const Calendar *calendar, const ScCell *cell, Part part)
{
    g_autofree char *padded = today_as(calendar, parts[part].padded);

    return cell && !cell->pieces->len &&
           (sc_text_equal(cell->texts[0], padded) ||
            sc_text_equal(cell->texts[0], padded + (*padded == '0')));
}

/* Returns how many of today's year, month and day stand in that order from the cell at `first`. */
static guint count_parts(const Calendar *calendar, guint first)
{
    guint count = 0;

    while (count < PART_COUNT &&
           is_part(calendar, constant_cell(calendar->draft, first + count), count))
        count++;
    return count;
}

/* Today as /2026/01/31 is a clock. A year and a month alone may as well be an archive. */
static void settle_adjacent_parts(const Calendar *calendar, guint first)
{
    ScCell **cells = (ScCell **)calendar->draft->cells->pdata + first;
    guint count = count_parts(calendar, first);
    g_autofree char *today = today_as(calendar, "%Y/%m/%d");
    g_autoptr(GString) written = g_string_new(NULL);

    for (guint i = 0; i < count; i++)
        g_string_append_printf(written, "%s%s", i ? "/" : "", cells[i]->texts[0]);
    if (count <= MONTH || sc_study_trigger_holds(calendar->study, written->str))
        return;

    bool is_clock = sc_text_equal(written->str, today) && sc_place_in_path(cells[DAY]->at) &&
                    is_computed(calendar, today);

    for (guint i = 0; i < count; i++) {
        Date date = {0, strlen(cells[i]->texts[0]), parts[i].padded};

        if (is_clock)
            claim(calendar, cells[i], date);
        else
            note_kept(calendar, cells[i], date, "a part of today's date");
    }
}

/* Claims year=2026&month=1, in any order, and the day if there is one. If any key that is named for
 * a part holds something else, the request is not about today and nothing is claimed. */
static void claim_named_parts(const Calendar *calendar)
{
    const ScDraft *draft = calendar->draft;
    ScCell *cells[PART_COUNT] = {0};

    for (guint i = 0; i < draft->cells->len; i++) {
        ScCell *cell = draft->cells->pdata[i];

        for (Part part = YEAR; part < PART_COUNT; part++) {
            if (!sc_regex_occurs(parts[part].name, cell->name, -1))
                continue;
            if (cells[part] || !is_part(calendar, constant_cell(draft, i), part))
                return;
            cells[part] = cell;
        }
    }
    if (!cells[YEAR] || !cells[MONTH] ||
        sc_study_trigger_holds(calendar->study, cells[YEAR]->texts[0]) ||
        sc_study_has_date_argument(calendar->study, calendar->now))
        return;

    bool padded = *cells[MONTH]->texts[0] == '0' || (cells[DAY] && *cells[DAY]->texts[0] == '0');

    for (Part part = YEAR; part < PART_COUNT && cells[part]; part++)
        claim(calendar, cells[part],
              (Date){0, strlen(cells[part]->texts[0]),
                     padded ? parts[part].padded : parts[part].unpadded});
}

/* Returns the first unclaimed place where the cell has today in that format, and not as a part of a
 * longer number or date. Its format is NULL if there is none. */
static Date find_today(const Calendar *calendar, const ScCell *cell, const char *format)
{
    g_autofree char *today = today_as(calendar, format);
    const char *text = cell->texts[0];

    for (const char *at = text; (at = strstr(at, today)); at++) {
        size_t start = (size_t)(at - text), end = start + strlen(today);

        if (sc_cell_is_free(cell, start, end) &&
            !sc_regex_occurs("\\d[-/.]?$", text, (gssize)start) &&
            !sc_regex_occurs("^[-/.]?\\d", text + end, -1))
            return (Date){start, end, format};
    }
    return (Date){0};
}

static Date find_month(const Calendar *calendar, const ScCell *cell)
{
    Date date = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(month_formats) && !date.format; i++)
        date = find_today(calendar, cell, month_formats[i]);
    return date;
}

/* Returns whether the capture has the page and all the scripts that ran before the request. */
static bool shows_all_code(const Calendar *calendar)
{
    const GPtrArray *exchanges = calendar->study->captures[0]->exchanges;
    bool has_page = false;

    for (guint i = 0; i < exchanges->len && exchanges->pdata[i] != calendar->draft->exchanges[0];
         i++) {
        const ScExchange *exchange = exchanges->pdata[i];

        if (exchange->kind <= SC_RESOURCE_SCRIPT && exchange->body_missing)
            return false;
        has_page |= exchange->kind == SC_RESOURCE_DOCUMENT;
    }
    return has_page;
}

/* A month that no script spells out must have been computed. Where the scripts are not at hand, as
 * with a cURL command, a word beside it has to say so. */
static void claim_if_computed(const Calendar *calendar, ScCell *cell, Date date)
{
    g_autofree char *text = g_strndup(cell->texts[0] + date.start, date.end - date.start);
    bool is_named = sc_regex_occurs(PERIOD_WORD, cell->name, -1) ||
                    sc_regex_occurs(PERIOD_WORD, cell->texts[0], (gssize)date.start);

    if (date.format && !cell->slot && !sc_regex_occurs(VERSION_WORD, cell->name, -1) &&
        (is_named || shows_all_code(calendar)) && is_computed(calendar, text))
        claim(calendar, cell, date);
}

/* Returns the timestamps of the cell that no slot fills. */
static GArray *constant_timestamps(const Calendar *calendar, const ScCell *cell)
{
    GArray *timestamps = sc_timestamps_find(cell ? cell->texts[0] : "", calendar->now);

    for (guint i = timestamps->len; i-- > 0;) {
        const ScTimestamp *timestamp = &g_array_index(timestamps, ScTimestamp, i);

        if (!sc_cell_is_free(cell, timestamp->start, timestamp->end))
            g_array_remove_index(timestamps, i);
    }
    return timestamps;
}

/* Returns the format of the cell's one date, with `day` for its day, if it then gives this month's;
 * else NULL. */
static char *as_day_of_month(const Calendar *calendar, const ScCell *cell, const char *day)
{
    g_autoptr(GArray) timestamps = constant_timestamps(calendar, cell);
    const ScTimestamp *only =
        timestamps->len == 1 ? &g_array_index(timestamps, ScTimestamp, 0) : NULL;
    g_autofree char *format =
        only && only->resolution_ms == SC_DAY_MS ? sc_text_replace(only->format, "%d", day) : NULL;

    return format && find_today(calendar, cell, format).format ? g_steal_pointer(&format) : NULL;
}

/* Claims this month's first and last day only if no other date stays: the range would turn upside
 * down. No version is named for a day that is still to come, so the last needs no further sign. */
static void claim_ends_of_month(const Calendar *calendar)
{
    ScCell *first = NULL, *last = NULL;
    g_autofree char *first_format = NULL, *last_format = NULL;

    for (guint i = 0; i < calendar->draft->cells->len; i++) {
        ScCell *cell = constant_cell(calendar->draft, i);
        g_autoptr(GArray) timestamps = constant_timestamps(calendar, cell);

        if (!timestamps->len)
            continue;
        if (!first && (first_format = as_day_of_month(calendar, cell, "01")))
            first = cell;
        else if (!last && (last_format = as_day_of_month(calendar, cell, "%N")))
            last = cell;
        else
            return;
    }

    g_autofree char *end = last ? today_as(calendar, last_format) : NULL;

    if (last && (last->slot || !is_computed(calendar, end)))
        return;
    if (last)
        claim(calendar, last, find_today(calendar, last, last_format));
    if (first && last && !first->slot)
        claim(calendar, first, find_today(calendar, first, first_format));
    else if (first)
        claim_if_computed(calendar, first, find_today(calendar, first, first_format));
}

/* This week, or this month by its name, is in a request by no accident. */
static void claim_named_period(const Calendar *calendar, ScCell *cell)
{
    const char *text = cell->texts[0];
    Date date = {0};

    if (!is_constant(cell) || cell->slot || cell->pieces->len)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(week_formats) && !date.format; i++)
        date = find_today(calendar, cell, week_formats[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(month_name_formats) && !date.format; i++) {
        g_autofree char *name = today_as(calendar, month_name_formats[i]);

        if (sc_text_equal(text, name))
            date = (Date){0, strlen(text), month_name_formats[i]};
    }

    g_autofree char *period = date.format ? today_as(calendar, date.format) : NULL;

    if (period && is_computed(calendar, period))
        claim(calendar, cell, date);
}

static void note_kept_dates(const Calendar *calendar, const ScCell *cell)
{
    g_autoptr(GArray) timestamps = constant_timestamps(calendar, cell);
    Date date = find_month(calendar, cell);

    for (guint i = 0; i < timestamps->len; i++) {
        const ScTimestamp *timestamp = &g_array_index(timestamps, ScTimestamp, i);

        if (llabs(timestamp->time - calendar->now) <= RECENT_MS)
            note_kept(calendar, cell, (Date){timestamp->start, timestamp->end, timestamp->format},
                      "a recent time");
    }
    if (!date.format)
        date = find_today(calendar, cell, parts[YEAR].padded);
    if (date.format)
        note_kept(calendar, cell, date, "a part of today's date");
}

void sc_claim_calendar_dates(const ScStudy *study, ScDraft *draft)
{
    gint64 now = draft->exchanges[0]->sent_at;
    const Calendar utc = {study, draft, now, false};
    const Calendar own = {study, draft, now, sc_clock_zone_offset(now) != 0};

    claim_named_parts(&own);
    claim_ends_of_month(&own);
    for (guint i = 0; i < draft->cells->len; i++) {
        ScCell *cell = constant_cell(draft, i);

        claim_named_period(&own, draft->cells->pdata[i]);
        if (!cell)
            continue;
        settle_adjacent_parts(count_parts(&utc, i) > count_parts(&own, i) ? &utc : &own, i);
        claim_if_computed(&own, cell, find_month(&own, cell));
        note_kept_dates(&own, cell);
    }
}
