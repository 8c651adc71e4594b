/* Applies the flags --slot PLACE=SOURCE, by which the user corrects a guess. */
#include <string.h>

#include "base/clock.h"
#include "base/regex.h"
#include "base/spelling.h"
#include "base/text.h"
#include "infer/steps.h"
#include "template/clock.h"

#define LOCAL_MARK "@local"
#define SOURCES "constant|param|clock|uuid|session|cookie|lookup|handshake"
#define SOURCE_HELP                                              \
    "write PLACE=SOURCE, where SOURCE is constant, param:NAME, " \
    "clock:FORMAT[+-OFFSET][/STEP][@local], uuid, "              \
    "session, cookie:NAME, lookup:REQUEST[:json|css|regex|header|cookie:WHERE] or handshake"

typedef struct {
    char *flag;
    char *place;
    char *source;
    char *detail; /* what follows the source's colon; may be "" */
    bool used;
} Override;

static void override_free(void *pointer)
{
    Override *override = pointer;

    g_free(override->flag);
    g_free(override->place);
    g_free(override->source);
    g_free(override->detail);
    g_free(override);
}

GPtrArray *sc_overrides_parse(const char *const *flags, GError **error)
{
    g_autoptr(GPtrArray) overrides = g_ptr_array_new_with_free_func(override_free);
    g_autoptr(ScRegex) regex = sc_regex_new("=(" SOURCES ")(?::|$)", NULL);

    for (; flags && *flags; flags++) {
        ScRegexMatch match;

        if (!sc_regex_search(regex, *flags, strlen(*flags), 0, &match, NULL) || !match.found) {
            sc_fail(error, SC_ERROR_INPUT, "--slot \"%s\" names no source", *flags);
            sc_advise(error, SOURCE_HELP);
            return NULL;
        }

        Override *override = g_new0(Override, 1);
        g_autofree char *place = g_strndup(*flags, match.start);

        override->flag = g_strdup(*flags);
        override->place = sc_text_replace(place, " ", "");
        override->source =
            g_strndup(*flags + match.group_start, match.group_end - match.group_start);
        override->detail = g_strdup(*flags + match.end);
        g_ptr_array_add(overrides, override);
    }
    return g_steal_pointer(&overrides);
}

/* Cuts a length of time that matches `pattern` off the end of the text, and returns it in
 * milliseconds, or 0 if there is none. */
static gint64 take_duration(char *text, const char *pattern)
{
    static const char units[] = "smhd";
    static const gint64 unit_ms[] = {SC_SECOND_MS, SC_MINUTE_MS, SC_HOUR_MS, SC_DAY_MS};
    g_autoptr(ScRegex) regex = sc_regex_new(pattern, NULL);
    ScRegexMatch match;
    char *unit;

    if (!sc_regex_search(regex, text, strlen(text), 0, &match, NULL) || !match.found)
        return 0;

    gint64 count = g_ascii_strtoll(text + match.group_start, &unit, 10);

    text[match.start] = '\0';
    return count * unit_ms[*unit ? strchr(units, *unit) - units : 0];
}

static bool parse_clock(const char *text, ScClock *clock, GError **error)
{
    clock->local = g_str_has_suffix(text, LOCAL_MARK);
    clock->format = g_strndup(text, strlen(text) - (clock->local ? strlen(LOCAL_MARK) : 0));
    clock->step_ms = take_duration(clock->format, "/(\\d{1,9}[smhd]?)$");
    clock->offset_ms = take_duration(clock->format, "([+-]\\d{1,9}[smhd]?)$");
    if (clock->step_ms > SC_DAY_MS)
        return sc_fail(error, SC_ERROR_INPUT, "a clock's step is a day at most");

    g_autofree char *sample = sc_clock_render(&(ScClock){clock->format}, 0, error);

    return sample != NULL;
}

static bool apply_lookup(ScStudy *study, ScDraft *draft, ScCell *cell, const char *detail,
                         GError **error)
{
    static const char *const kinds[] = {[SC_READ_JSON] = "json",
                                        [SC_READ_CSS] = "css",
                                        [SC_READ_REGEX] = "regex",
                                        [SC_READ_HEADER] = "header",
                                        [SC_READ_COOKIE] = "cookie"};
    g_auto(GStrv) parts = g_strsplit(detail, ":", 3);
    bool names_read = parts[0] && parts[1];
    ScRead read = {.expression = names_read ? parts[2] : NULL};

    while (names_read && read.kind < G_N_ELEMENTS(kinds) &&
           !sc_text_equal(kinds[read.kind], parts[1]))
        read.kind++;
    if (names_read && (!read.expression || read.kind == G_N_ELEMENTS(kinds)))
        return sc_fail(
            error, SC_ERROR_INPUT,
            "after the request must come json, css, regex, header or cookie, a colon and "
            "where the value is");

    ScLookupOrder order = {parts[0], names_read ? &read : NULL};

    return sc_claim_lookup(study, draft, cell, SC_SEEK_ORDERED, &order) ||
           sc_fail(error, SC_ERROR_INPUT, "no such earlier answer gives the value in every run");
}

static bool apply_source(ScStudy *study, ScDraft *draft, ScCell *cell, const Override *override,
                         GError **error)
{
    const char *source = override->source, *detail = override->detail;

    if (sc_text_equal(source, "lookup"))
        return apply_lookup(study, draft, cell, detail, error);
    if (sc_text_equal(source, "handshake"))
        return sc_claim_handshake(study, draft, cell) ||
               sc_fail(error, SC_ERROR_INPUT, "no earlier refusal has the value in a header");
    if (sc_text_equal(source, "clock"))
        return parse_clock(detail, &sc_draft_claim_whole(draft, cell, SC_SLOT_CLOCK, NULL)->clock,
                           error);

    if (sc_text_equal(source, "param")) {
        if (!sc_json_get(study->arguments[0], detail))
            return sc_fail(error, SC_ERROR_INPUT, "there is no example for a param \"%s\"", detail);
        sc_draft_claim_whole(draft, cell, SC_SLOT_PARAM, detail);
    } else if (sc_text_equal(source, "cookie")) {
        if (!*detail)
            return sc_fail(error, SC_ERROR_INPUT, "the cookie has no name");
        sc_draft_claim_whole(draft, cell, SC_SLOT_COOKIE, detail);
    } else if (sc_text_equal(source, "uuid")) {
        sc_draft_claim_whole(draft, cell, SC_SLOT_UUID, NULL);
    } else if (sc_text_equal(source, "session")) {
        sc_claim_session_value(study, draft, cell);
    } else {
        /* A token that the user calls a constant is one that may be stored. */
        sc_note_public(draft, cell);
        sc_draft_close(draft, cell);
    }
    return true;
}

/* A place is given by its steps, or by its key alone. */
static bool names_cell(const Override *override, const ScCell *cell)
{
    g_autofree char *place = sc_text_replace(cell->place, " ", "");

    return sc_text_equal_ascii_case(override->place, place) ||
           (!cell->inner_count && sc_text_equal_ascii_case(override->place, cell->name));
}

bool sc_overrides_apply(ScStudy *study, ScDraft *draft, GError **error)
{
    for (guint i = 0; i < study->overrides->len; i++) {
        Override *override = study->overrides->pdata[i];

        /* A segment's number means something else in each lookup's path. */
        if (draft->depth > 0 && g_str_has_prefix(override->place, "path:"))
            continue;

        for (guint j = 0; j < draft->cells->len; j++) {
            ScCell *cell = draft->cells->pdata[j];

            if (cell->closed || cell->pieces->len || !names_cell(override, cell))
                continue;
            if (!apply_source(study, draft, cell, override, error)) {
                g_prefix_error(error, "--slot \"%s\": ", override->flag);
                return sc_advise(error, SOURCE_HELP);
            }
            override->used = true;
        }
    }
    return true;
}

bool sc_overrides_name_field(const ScStudy *study, const char *name)
{
    g_autofree char *written = sc_text_replace(name, " ", "");

    for (guint i = 0; i < study->overrides->len; i++) {
        const char *place = ((const Override *)study->overrides->pdata[i])->place;
        bool has_step = g_str_has_prefix(place, "form:") || g_str_has_prefix(place, "part:");

        if (sc_text_equal_ascii_case(has_step ? strchr(place, ':') + 1 : place, written))
            return true;
    }
    return false;
}

bool sc_overrides_check_used(const ScStudy *study, const ScDraft *draft, GError **error)
{
    for (guint i = 0; i < study->overrides->len; i++) {
        const Override *override = study->overrides->pdata[i];

        if (override->used)
            continue;

        g_autofree const char **places = g_new0(const char *, draft->cells->len + 1);

        for (guint j = 0; j < draft->cells->len; j++)
            places[j] = ((ScCell *)draft->cells->pdata[j])->place;

        g_autofree char *hint = sc_did_you_mean(override->place, places);

        sc_fail(error, SC_ERROR_INPUT, "--slot \"%s\": the request has no such place%s",
                override->flag, hint);
        return sc_advise(error, "name a place as query:time, header:x-token, path:2 or "
                                "'body > json:/ids/0', or by its key alone");
    }
    return true;
}
