#include "browser/guard.h"

#include <string.h>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/text.h"
#include "template/layers.h"
#include "template/match.h"
#include "template/rpc.h"

/* The address of a static file, with no query except one that defeats caches. */
#define STATIC_FILE                                                   \
    "(?i)^[^?]*\\.(css|m?js|woff2?|ttf|otf|eot|mp3|mp4|ogg|wav|webm)" \
    "(\\?((v|ver|version|h|hash)=)?[\\w.~-]*)?$"

#define MIN_TIME_DIGITS 9 /* of a clock, or of a random number that defeats caches */

int sc_steps_last_action(const GPtrArray *steps)
{
    int index = (int)steps->len - 1;

    while (index >= 0 && ((const ScStep *)steps->pdata[index])->action == SC_STEP_WAIT)
        index--;
    return index;
}

static char *without_times(const char *text, size_t length)
{
    GString *rest = g_string_new(NULL);

    for (size_t at = 0, digits; at < length; at += MAX(digits, 1)) {
        for (digits = 0; at + digits < length && g_ascii_isdigit(text[at + digits]);)
            digits++;
        if (digits < MIN_TIME_DIGITS)
            g_string_append_len(rest, text + at, (gssize)MAX(digits, 1));
    }
    return g_string_free(rest, FALSE);
}

bool sc_request_repeats(const ScRequest *request, const ScRequest *earlier)
{
    size_t path_length = strcspn(request->url, "?");

    if (!sc_text_equal(request->method, earlier->method) ||
        strncmp(request->url, earlier->url, path_length + 1) != 0)
        return false;

    g_autofree char *url = without_times(request->url, strlen(request->url));
    g_autofree char *earlier_url = without_times(earlier->url, strlen(earlier->url));

    return sc_text_equal(url, earlier_url) &&
           (request->body && earlier->body ? g_bytes_equal(request->body, earlier->body)
                                           : request->body == earlier->body);
}

static bool has_like_pair(char *const *pairs, const char *pair)
{
    size_t key_length = strcspn(pair, "=") + 1;

    for (; *pairs; pairs++) {
        if (sc_text_equal(*pairs, pair) || (sc_text_is_digits(*pairs) && sc_text_is_digits(pair)) ||
            (strchr(pair, '=') && strncmp(*pairs, pair, key_length) == 0 &&
             sc_text_equal(pair + key_length, "0") && sc_text_is_digits(*pairs + key_length)))
            return true;
    }
    return false;
}

bool sc_request_reads_again(const ScRequest *request, const ScRequest *earlier)
{
    g_autoptr(ScUrl) url = sc_url_parse(request->url, NULL);
    g_autoptr(ScUrl) known = sc_url_parse(earlier->url, NULL);

    if (!url || !known || !sc_text_equal(request->method, "GET") ||
        !sc_text_equal(earlier->method, "GET") || !sc_text_equal(url->origin, known->origin) ||
        !sc_text_equal(url->path, known->path))
        return false;

    g_auto(GStrv) pairs = g_strsplit(url->query ? url->query : "", "&", -1);
    g_auto(GStrv) known_pairs = g_strsplit(known->query ? known->query : "", "&", -1);

    for (char **pair = pairs; *pair; pair++) {
        if (!has_like_pair(known_pairs, *pair))
            return false;
    }
    return true;
}

bool sc_run_reads(const ScRun *run)
{
    return run->mode == SC_RUN_READ || run->mode == SC_RUN_LEARN_READ;
}

bool sc_run_guards_writes(const ScRun *run)
{
    return run->mode == SC_RUN_LEARN_WRITE || run->mode == SC_RUN_BUILD_WRITE ||
           run->mode == SC_RUN_PASS_WALL;
}

static bool fits_match(const ScRun *run, const ScRequest *request)
{
    return run->match && sc_match_request(run->match, request);
}

/* A match may also fit the pages and reads that share the write's address. A read counts as the
 * write only if the match names its method or its RPC operation, or the write is itself a GET. */
static bool can_be_the_write(const ScRun *run, const ScRequest *request)
{
    if (!sc_request_is_read(request))
        return true;
    if (!sc_method_is_safe(request->method))
        return run->match->operation_name != NULL;
    return run->match->method ||
           (run->operation && sc_method_is_safe(run->operation->request->method));
}

bool sc_run_targets(const ScRun *run, const ScRequest *request, ScResourceKind kind)
{
    if (kind == SC_RESOURCE_PREFLIGHT || !fits_match(run, request))
        return false;
    if (sc_run_guards_writes(run) && !can_be_the_write(run, request))
        return false;
    return !run->is_target || run->is_target(request, run->user_data);
}

static bool holds_decoded(const char *text, gssize length, const char *value)
{
    g_autoptr(GString) decoded = sc_form_decode(text, length);

    return sc_text_find_ascii_case(text, length, value) ||
           sc_text_find_ascii_case(decoded->str, (gssize)decoded->len, value);
}

bool sc_request_holds_argument(const ScRequest *request, const ScJson *arguments)
{
    g_autoptr(ScUrl) url = sc_url_parse(request->url, NULL);
    size_t length;
    const char *body = sc_bytes_data(request->body, &length);

    for (size_t i = 0; url && i < sc_json_length(arguments); i++) {
        const char *value = sc_json_scalar_text(sc_json_at(arguments, i));

        if (value && *value &&
            (holds_decoded(url->path, -1, value) || holds_decoded(body, (gssize)length, value) ||
             (url->query && holds_decoded(url->query, -1, value))))
            return true;
    }
    return false;
}

bool sc_request_sends_argument_whole(const ScRequest *request, const ScJson *arguments)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);

    for (guint i = 0; i < leaves->len; i++) {
        for (size_t j = 0; j < sc_json_length(arguments); j++) {
            const char *value = sc_json_scalar_text(sc_json_at(arguments, j));

            if (value && sc_text_equal(((const ScLeaf *)leaves->pdata[i])->text, value))
                return true;
        }
    }
    return false;
}

/* Does what sc_request_holds_argument() does through every layer of encoding, and for arguments of
 * every type. */
static bool carries_argument(const ScRequest *request, const ScJson *arguments)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);

    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        const ScJson *value = sc_json_at(arguments, i);
        const char *text = sc_json_scalar_text(value);

        for (guint j = 0; text && *text && j < leaves->len; j++) {
            const ScLeaf *leaf = leaves->pdata[j];

            if (!sc_place_starts_in(leaf->at, SC_LAYER_HEADER) &&
                sc_text_contains_folded(leaf->text, text))
                return true;
        }
        if (sc_json_is_container(value) && carries_argument(request, value))
            return true;
    }
    return sc_request_holds_argument(request, arguments);
}

static bool is_lookup(const GPtrArray *slots, const ScRequest *request)
{
    for (guint i = 0; i < slots->len; i++) {
        const ScLookup *lookup = ((const ScSlot *)slots->pdata[i])->lookup;
        g_autoptr(ScMatch) match =
            lookup ? sc_match_from_request(lookup->request, lookup->slots) : NULL;

        if (match && (sc_match_request(match, request) || is_lookup(lookup->slots, request)))
            return true;
    }
    return false;
}

/* Whether a request that looks unsafe is one that the user or the spec has declared a read: the
 * operation's own, or one of its lookups. */
static bool is_pinned_read(const ScRun *run, const ScRequest *request)
{
    const ScOperation *operation = run->operation;

    if (sc_request_intent(request) == SC_INTENT_WRITE &&
        !(run->match && run->match->operation_name))
        return false;
    if (operation && is_lookup(operation->slots, request))
        return true;
    if (operation && !sc_text_equal_ascii_case(operation->request->method, request->method))
        return false;
    return fits_match(run, request);
}

static bool is_companion(const ScRun *run, const ScRequest *request)
{
    const GPtrArray *companions = run->trigger->companions;

    if (run->mode != SC_RUN_BUILD_WRITE || fits_match(run, request))
        return false;
    for (guint i = 0; i < companions->len; i++) {
        if (sc_match_request(companions->pdata[i], request))
            return true;
    }
    return false;
}

/* A stylesheet or a script can be an endpoint in disguise, such as /vote.js?id=7. */
static bool is_static_file(const ScRun *run, const ScRequest *request, ScResourceKind kind)
{
    return (kind == SC_RESOURCE_ASSET || kind == SC_RESOURCE_SCRIPT) &&
           sc_regex_occurs(STATIC_FILE, request->url, -1) &&
           !sc_request_holds_argument(request, run->arguments);
}

/* With no action among the steps, the load itself is the write. */
static bool allows_unasked(const ScRun *run, const ScRequest *request)
{
    bool load_is_the_write = sc_steps_last_action(run->trigger->steps) < 0;

    if (!sc_request_is_read(request))
        return !load_is_the_write && !fits_match(run, request) &&
               !carries_argument(request, run->arguments);
    return !load_is_the_write || sc_request_intent(request) != SC_INTENT_UNKNOWN ||
           !carries_argument(request, run->arguments);
}

/* Typing takes the focus from the field before, which the page may then save by a GET. That holds
 * its value, and not the text for which suggestions are wanted. */
static bool may_ask_for_suggestions(const ScGuard *guard, const ScRequest *request,
                                    ScResourceKind kind)
{
    if (!guard->typed || kind == SC_RESOURCE_DOCUMENT)
        return false;

    g_autoptr(ScJson) typed = sc_json_new_array();

    sc_json_append_string(typed, guard->typed);
    return carries_argument(request, typed) ||
           !sc_request_sends_argument_whole(request, guard->run->arguments);
}

static bool allows_beside_write(const ScGuard *guard, const ScRequest *request, ScResourceKind kind)
{
    const ScRun *run = guard->run;

    if (sc_run_targets(run, request, kind))
        return false;
    if (is_companion(run, request) ||
        (guard->opening && (!guard->writing || sc_request_is_read(request))) ||
        (guard->challenged && !guard->acting && !fits_match(run, request)))
        return true;
    /* A 307 can carry the body of a read to an address that acts. */
    if (guard->redirected && !sc_method_is_safe(request->method))
        return false;
    if ((guard->going || may_ask_for_suggestions(guard, request, kind)) &&
        sc_request_is_read(request))
        return true;
    if (!guard->acting || guard->unasked)
        return allows_unasked(run, request);

    /* What a step sends may be the write even as a GET, so only the plainly harmless goes. */
    bool is_recognised_read = !guard->redirected && sc_request_intent(request) != SC_INTENT_UNKNOWN;

    return sc_request_is_read(request) &&
           (is_recognised_read || is_static_file(run, request, kind));
}

bool sc_guard_allows(const ScGuard *guard, const ScRequest *request, ScResourceKind kind)
{
    const ScRun *run = guard->run;

    if (run->mode == SC_RUN_SIGN_IN || kind == SC_RESOURCE_PREFLIGHT)
        return true;
    if (sc_run_guards_writes(run))
        return allows_beside_write(guard, request, kind);
    return !guard->acting || guard->challenged || sc_request_is_read(request) ||
           is_pinned_read(run, request);
}

/* Returns the index of the action that was the latest when the exchange began, or -1. */
static int action_behind(const GPtrArray *steps, const ScExchange *exchange)
{
    int index = MIN(exchange->step, (int)steps->len - 1);

    while (index >= 0 && ((const ScStep *)steps->pdata[index])->action == SC_STEP_WAIT)
        index--;
    return index;
}

void sc_advise_on_held(const ScCapture *capture, const GPtrArray *steps, int failed_step,
                       GError **error)
{
    for (guint i = capture->exchanges->len; i-- > 0;) {
        const ScExchange *held = capture->exchanges->pdata[i];
        int action = action_behind(steps, held);
        bool is_last = action == sc_steps_last_action(steps);
        g_autofree char *line =
            g_strdup_printf("%s %.*s", held->request->method, (int)strcspn(held->request->url, "?"),
                            held->request->url);

        if (!held->stopped || held->background || held->kind > SC_RESOURCE_SCRIPT ||
            action >= failed_step)
            continue;
        if (is_last && !sc_request_is_read(held->request))
            return;
        if (action < 0 && is_last)
            return;
        if (action < 0)
            sc_advise(error,
                      "the page's own %s was held, since it carries an example; if the page needs "
                      "it, give a harmless page as the trigger, and reach this one by a first step "
                      "of `goto` with \"opens\":true",
                      line);
        else if (is_last)
            sc_advise(error,
                      "step %d's %s was held, since a GET can act; if it only comes before the "
                      "write, add \"opens\":true to that step and name the write's method, as in "
                      "--match method=POST",
                      action + 1, line);
        else
            sc_advise(error,
                      "step %d's %s was held, since it could be the write; if that step only opens "
                      "the form or a preview, add \"opens\":true to it, which sends it for real",
                      action + 1, line);
        return;
    }
}

/* Returns the length of the longest argument that stands at `at` as a whole word, or 0. */
static size_t argument_length_at(const char *start, const char *at, const ScJson *arguments)
{
    size_t longest = 0;

    if (at > start && g_ascii_isalnum(at[-1]))
        return 0;
    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        g_autofree char *text = sc_json_to_text(sc_json_at(arguments, i));
        g_autofree char *value = sc_text_collapse(text, -1);
        size_t length = strlen(value);

        if (strncmp(at, value, length) == 0 && !g_ascii_isalnum(at[length]))
            longest = MAX(longest, length);
    }
    return longest;
}

char *sc_confirm_digest(const char *url, int step, const char *question, const ScJson *arguments)
{
    g_autofree char *origin = sc_url_origin(url);
    g_autofree char *text = sc_text_collapse(question, -1);
    g_autoptr(GString) subject = g_string_new(NULL);

    g_string_printf(subject, "%s\n%d\n", origin ? origin : "", step);
    for (const char *at = text; *at;) {
        size_t length = argument_length_at(text, at, arguments);

        if (length == 0) {
            g_string_append_c(subject, *at++);
        } else {
            g_string_append(subject, "\n{}");
            at += length;
        }
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, subject->str, -1);
}
