#include "base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

#include "base/deadline.h"
#include "base/limits.h"
#include "base/text.h"

#define STEPS_BETWEEN_CLOCK_READS 256
#define MAX_BACKTRACKING_KIB (256 * 1024)
#define MAX_MESSAGE_BYTES 128
#define FIRST_WINDOW_BYTES SC_KIB
#define WINDOW_GROWTH 8

/* PCRE2's nearest to JavaScript. A match limit does not bound time, so every step calls back. */
#define DIALECT                                                                       \
    (PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | \
     PCRE2_DOLLAR_ENDONLY | PCRE2_MATCH_UNSET_BACKREF | PCRE2_NEVER_BACKSLASH_C |     \
     PCRE2_AUTO_CALLOUT)

/* JavaScript's \s takes in every Unicode space. */
#define ALL_SPACES "\\s\\h\\v\\ufeff"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pcre2_compile_context, pcre2_compile_context_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pcre2_match_context, pcre2_match_context_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pcre2_match_data, pcre2_match_data_free)

struct ScRegex {
    pcre2_code *code;
    char *pattern;
};

typedef struct {
    ScDeadline deadline;
    unsigned steps;
} Budget;

static bool is_class_escape(const char *at)
{
    return at[0] == '\\' && at[1] && strchr("dDsSwW", at[1]);
}

static void translate_escape(GString *output, const char *at, bool in_class)
{
    if (at[1] == 's')
        g_string_append(output, in_class ? ALL_SPACES : "[" ALL_SPACES "]");
    else if (at[1] == 'S' && !in_class)
        g_string_append(output, "[^" ALL_SPACES "]");
    else
        g_string_append_len(output, at, 2);
}

/* Rewrites what PCRE2 reads differently. Stops once the output is `stop_at` bytes long, and tells
 * how far it read, which maps a position in the output back to the user's own pattern. */
static char *translate(const char *pattern, size_t stop_at, size_t *read)
{
    GString *output = g_string_new(NULL);
    bool in_class = false;
    bool after_class_escape = false;
    const char *at = pattern;

    while (*at && output->len < stop_at) {
        bool escaped = at[0] == '\\' && at[1];
        bool loose_hyphen = *at == '-' && (after_class_escape || is_class_escape(at + 1));

        if (escaped) {
            translate_escape(output, at, in_class);
        } else {
            if (in_class && (loose_hyphen || *at == '['))
                g_string_append_c(output, '\\');
            g_string_append_c(output, *at);
            in_class = *at == '[' || (in_class && *at != ']');
        }
        after_class_escape = is_class_escape(at);
        at += escaped ? 2 : 1;
    }
    *read = (size_t)(at - pattern);
    return g_string_free(output, FALSE);
}

static void fail_to_compile(const char *pattern, int code, size_t offset, GError **error)
{
    PCRE2_UCHAR cause[MAX_MESSAGE_BYTES];
    size_t position = 0;
    g_autofree char *shown = sc_text_shorten(pattern, -1, SC_MAX_QUOTE_CHARACTERS);

    g_free(translate(pattern, offset, &position));
    pcre2_get_error_message(code, cause, sizeof cause);
    sc_fail(error, SC_ERROR_INPUT, "bad regex \"%s\" at position %zu: %s", shown, MAX(position, 1),
            (const char *)cause);
}

static ScRegex *compile(const char *pattern, uint32_t options, GError **error)
{
    size_t read = 0;
    g_autofree char *translated = translate(pattern, G_MAXSIZE, &read);
    g_autoptr(pcre2_compile_context) settings = pcre2_compile_context_create(NULL);
    PCRE2_SIZE offset = 0;
    int cause = 0;

    pcre2_set_newline(settings, PCRE2_NEWLINE_ANYCRLF);

    pcre2_code *code = pcre2_compile((PCRE2_SPTR)translated, PCRE2_ZERO_TERMINATED,
                                     DIALECT | options, &cause, &offset, settings);

    if (!code) {
        fail_to_compile(pattern, cause, offset, error);
        return NULL;
    }

    ScRegex *regex = g_new(ScRegex, 1);

    regex->code = code;
    regex->pattern = g_strdup(pattern);
    return regex;
}

ScRegex *sc_regex_new(const char *pattern, GError **error)
{
    return compile(pattern, 0, error);
}

ScRegex *sc_regex_new_whole(const char *pattern, GError **error)
{
    return compile(pattern, PCRE2_ANCHORED | PCRE2_ENDANCHORED, error);
}

void sc_regex_free(ScRegex *regex)
{
    if (!regex)
        return;
    pcre2_code_free(regex->code);
    g_free(regex->pattern);
    g_free(regex);
}

static int check_budget(pcre2_callout_block *block G_GNUC_UNUSED, void *user_data)
{
    Budget *budget = user_data;
    bool due = ++budget->steps % STEPS_BETWEEN_CLOCK_READS == 0;

    return due && sc_deadline_passed(budget->deadline) ? PCRE2_ERROR_CALLOUT : 0;
}

static bool fail_to_finish(const ScRegex *regex, GError **error)
{
    g_autofree char *shown = sc_text_shorten(regex->pattern, -1, SC_MAX_QUOTE_CHARACTERS);

    sc_fail(error, SC_ERROR_LIMIT, "the regex \"%s\" needs more than %d ms or %d MB on this text",
            shown, SC_MAX_REGEX_MS, MAX_BACKTRACKING_KIB / 1024);
    return sc_advise(error, "start the regex with literal text, and avoid nested repeats");
}

/* PCRE2 checks the UTF-8 of all the rest of the text before it searches, which would make a walk
 * from match to match quadratic. So such a walk shows it a window, which grows until a match
 * stands that no later text could change. */
static int match_from(const ScRegex *regex, const char *subject, size_t length, size_t offset,
                      pcre2_match_data *data, pcre2_match_context *settings)
{
    PCRE2_SPTR text = (PCRE2_SPTR)subject;

    for (size_t window = FIRST_WINDOW_BYTES; offset > 0 && window < length - offset;
         window *= WINDOW_GROWTH) {
        const char *last = g_utf8_find_prev_char(subject + offset, subject + offset + window);
        size_t end = last ? (size_t)(last - subject) : offset;
        int pairs = pcre2_match(regex->code, text, end, offset, PCRE2_PARTIAL_HARD, data, settings);

        if (pairs > 0 && pcre2_get_ovector_pointer(data)[1] < end)
            return pairs;
    }
    return pcre2_match(regex->code, text, length, offset, 0, data, settings);
}

bool sc_regex_search(const ScRegex *regex, const char *subject, size_t length, size_t offset,
                     ScRegexMatch *match, GError **error)
{
    g_autoptr(pcre2_match_context) settings = pcre2_match_context_create(NULL);
    g_autoptr(pcre2_match_data) data = pcre2_match_data_create_from_pattern(regex->code, NULL);
    Budget budget = {sc_deadline_after(SC_MAX_REGEX_MS), 0};

    *match = (ScRegexMatch){0};
    if (offset > length)
        return true;
    pcre2_set_callout(settings, check_budget, &budget);
    pcre2_set_match_limit(settings, UINT32_MAX);
    pcre2_set_depth_limit(settings, UINT32_MAX);
    pcre2_set_heap_limit(settings, MAX_BACKTRACKING_KIB);

    int pairs = match_from(regex, subject, length, offset, data, settings);

    if (pairs < 0)
        return pairs == PCRE2_ERROR_NOMATCH || fail_to_finish(regex, error);

    const PCRE2_SIZE *whole = pcre2_get_ovector_pointer(data);
    const PCRE2_SIZE *group = pairs > 1 && whole[2] != PCRE2_UNSET ? whole + 2 : whole;

    *match = (ScRegexMatch){true, whole[0], whole[1], group[0], group[1]};
    return true;
}

/* The library's callers may have threads of their own, so the cache has a lock. */
static const ScRegex *constant_regex(const char *pattern)
{
    static GMutex lock;
    static GHashTable *compiled;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);

    if (!compiled)
        compiled = g_hash_table_new(g_str_hash, g_str_equal);

    ScRegex *regex = g_hash_table_lookup(compiled, pattern);

    if (!regex) {
        g_autoptr(GError) error = NULL;

        regex = sc_regex_new(pattern, &error);
        if (!regex)
            g_error("%s", error->message);
        g_hash_table_insert(compiled, regex->pattern, regex);
    }
    return regex;
}

bool sc_regex_occurs(const char *pattern, const char *subject, gssize length)
{
    ScRegexMatch match;

    if (!subject)
        return false;
    return sc_regex_search(constant_regex(pattern), subject,
                           length < 0 ? strlen(subject) : (size_t)length, 0, &match, NULL) &&
           match.found;
}

char *sc_regex_quote(const char *text)
{
    return g_regex_escape_string(text, -1);
}
