/* A request is taken apart into its endpoint and its numbers, which are the words that hold a
 * digit. A routine is an endpoint that a page asks again by itself. A request belongs to it only if
 * it differs in no number that the page kept the same, so a click for page 2 is not taken for the
 * poll of page 1. */
#include "browser/habits.h"

#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "template/rpc.h"

#define MAX_COMPARED_BYTES 4096
#define MAX_PARAMETERS 200
#define LONG_NUMBER 8 /* a time or a random id, which differs from load to load */

typedef struct {
    GPtrArray *numbers; /* NULL in the place of one that varies */
    bool repeats;
} Routine;

static void routine_free(void *pointer)
{
    Routine *routine = pointer;

    g_ptr_array_unref(routine->numbers);
    g_free(routine);
}

static GHashTable *new_table(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

ScHabits *sc_habits_new(void)
{
    ScHabits *habits = g_new0(ScHabits, 1);

    habits->unanswered = new_table(NULL);
    habits->hung_scripts = g_ptr_array_new_with_free_func(g_free);
    habits->routines = new_table(routine_free);
    habits->stems = new_table(NULL);
    habits->outlines = new_table(NULL);
    return habits;
}

void sc_habits_free(ScHabits *habits)
{
    if (!habits)
        return;
    g_hash_table_unref(habits->unanswered);
    g_ptr_array_unref(habits->hung_scripts);
    g_hash_table_unref(habits->routines);
    g_hash_table_unref(habits->stems);
    g_hash_table_unref(habits->outlines);
    g_free(habits);
}

static bool is_in_word(char character)
{
    return g_ascii_isalnum(character) || character == '.' || character == '-' || character == '_';
}

/* Appends the text without its numbers, which go to `numbers`. An escape such as %20 is none. */
static void append_wording(GString *key, const char *text, size_t length, GPtrArray *numbers)
{
    g_autoptr(GString) plain = sc_form_decode(text, (gssize)MIN(length, MAX_COMPARED_BYTES));

    for (size_t start = 0, end; start < plain->len; start = end) {
        bool has_digit = false;

        for (end = start; end < plain->len && is_in_word(plain->str[end]); end++)
            has_digit |= g_ascii_isdigit(plain->str[end]);
        end = MAX(end, start + 1);
        if (has_digit)
            g_ptr_array_add(numbers, g_strndup(plain->str + start, end - start));
        else if (plain->str[start])
            g_string_append_len(key, plain->str + start, (gssize)(end - start));
    }
}

static GString *address_key(const ScRequest *request)
{
    g_autofree char *operation = sc_request_operation_name(request);
    GString *key = g_string_new(NULL);

    g_string_printf(key, "%s %.*s %s ", request->method, (int)strcspn(request->url, "?"),
                    request->url, operation ? operation : "");
    return key;
}

static bool is_counter(const ScJson *value)
{
    return sc_json_is(value, SC_JSON_NUMBER) || sc_text_is_digits(sc_json_string(value));
}

/* Takes in `name=value` pairs. The names of the counters go to `names`, and the rest to `stem`. */
static void add_pairs(ScEndpoint *endpoint, const char *text, GString *stem, GString *names)
{
    g_auto(GStrv) pairs = g_strsplit(text, "&", MAX_PARAMETERS);

    for (char **pair = pairs; *pair; pair++) {
        size_t start = stem->len;

        append_wording(stem, *pair, strlen(*pair), endpoint->numbers);
        if (stem->str[stem->len - 1] != '=' || stem->len == start)
            continue;
        g_string_append(names, stem->str + start);
        g_string_truncate(stem, start);
        endpoint->counters++;
    }
}

static void add_members(ScEndpoint *endpoint, const ScJson *object, GString *stem, GString *names)
{
    for (size_t i = 0; i < MIN(sc_json_length(object), MAX_PARAMETERS); i++) {
        const ScJson *value = sc_json_at(object, i);
        g_autofree char *text = sc_json_to_text(value);
        g_autofree char *pair = g_strconcat(sc_json_key_at(object, i), "=", text, "&", NULL);

        append_wording(is_counter(value) ? names : stem, pair, strlen(pair), endpoint->numbers);
        endpoint->counters += is_counter(value);
    }
}

ScEndpoint *sc_endpoint_new(const ScRequest *request)
{
    ScEndpoint *endpoint = g_new0(ScEndpoint, 1);
    GString *stem = address_key(request);
    g_autoptr(GString) in_query = g_string_new(NULL);
    g_autoptr(GString) in_body = g_string_new(NULL);
    g_autoptr(ScJson) json = request->body ? sc_json_parse_bytes(request->body, NULL) : NULL;
    const char *query = strchr(request->url, '?');
    size_t length;
    const char *body = sc_bytes_data(request->body, &length);

    endpoint->numbers = g_ptr_array_new_with_free_func(g_free);
    add_pairs(endpoint, query ? query + 1 : "", stem, in_query);
    if (sc_json_is(json, SC_JSON_OBJECT)) {
        add_members(endpoint, json, stem, in_body);
    } else {
        g_autofree char *start = g_strndup(body, MIN(length, MAX_COMPARED_BYTES));

        if (start && strlen(start) == MIN(length, MAX_COMPARED_BYTES))
            add_pairs(endpoint, start, stem, in_body);
        else
            append_wording(stem, body, length, endpoint->numbers);
    }
    endpoint->stem = g_string_free(stem, FALSE);
    endpoint->key = g_strconcat(endpoint->stem, " ", in_body->str, NULL);
    endpoint->shape = g_strconcat(endpoint->key, " ", in_query->str, NULL);
    return endpoint;
}

void sc_endpoint_free(ScEndpoint *endpoint)
{
    g_free(endpoint->stem);
    g_free(endpoint->key);
    g_free(endpoint->shape);
    g_ptr_array_unref(endpoint->numbers);
    g_free(endpoint);
}

/* A shape may hold a token, and the silent ones are stored. */
static char *digest_of(const ScEndpoint *endpoint)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, endpoint->shape, -1);
}

ScSilence sc_habits_silence(const ScHabits *habits, const ScEndpoint *endpoint)
{
    g_autofree char *digest = digest_of(endpoint);

    return (ScSilence)GPOINTER_TO_INT(g_hash_table_lookup(habits->unanswered, digest));
}

void sc_habits_set_silent(ScHabits *habits, const ScEndpoint *endpoint, bool is_silent)
{
    g_autofree char *digest = digest_of(endpoint);

    if (is_silent)
        g_hash_table_insert(habits->unanswered, g_steal_pointer(&digest),
                            GINT_TO_POINTER(SC_SILENCE_JUST_NOW));
    else
        g_hash_table_remove(habits->unanswered, digest);
}

ScJson *sc_habits_save_silent(const ScHabits *habits)
{
    ScJson *digests = sc_json_new_array();
    GHashTableIter each;
    const char *digest;

    g_hash_table_iter_init(&each, habits->unanswered);
    while (g_hash_table_iter_next(&each, (void **)&digest, NULL))
        sc_json_append_string(digests, digest);
    return digests;
}

void sc_habits_recall_silent(ScHabits *habits, const ScJson *digests)
{
    g_auto(GStrv) texts = sc_json_to_strv(digests);

    for (char **digest = texts; *digest; digest++)
        g_hash_table_insert(habits->unanswered, g_strdup(*digest),
                            GINT_TO_POINTER(SC_SILENCE_AT_LEARNING));
}

/* Returns the address with the names in the body, but for those of counters, and no values. */
static char *outline_of(const ScRequest *request)
{
    GString *key = address_key(request);
    g_autoptr(ScJson) json = request->body ? sc_json_parse_bytes(request->body, NULL) : NULL;
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
    size_t length;
    const char *body = sc_bytes_data(request->body, &length);

    if (sc_json_type(json) != SC_JSON_OBJECT)
        append_wording(key, body, length, numbers);
    for (size_t i = 0; sc_json_type(json) == SC_JSON_OBJECT && i < sc_json_length(json); i++) {
        if (!is_counter(sc_json_at(json, i)))
            g_string_append_printf(key, "%s,", sc_json_key_at(json, i));
    }
    return g_string_free(key, FALSE);
}

static Routine *note(ScHabits *habits, const ScEndpoint *endpoint)
{
    const GPtrArray *numbers = endpoint->numbers;
    Routine *routine = g_hash_table_lookup(habits->routines, endpoint->shape);

    if (!routine) {
        routine = g_new0(Routine, 1);
        routine->numbers = g_ptr_array_ref(endpoint->numbers);
        g_hash_table_insert(habits->routines, g_strdup(endpoint->shape), routine);
    }
    for (guint i = 0; i < routine->numbers->len; i++) {
        const char *number = i < numbers->len ? numbers->pdata[i] : NULL;

        if (!number || strlen(number) >= LONG_NUMBER ||
            !sc_text_equal(number, routine->numbers->pdata[i]))
            g_clear_pointer(&routine->numbers->pdata[i], g_free);
    }
    return routine;
}

static bool can_be_routine(const ScExchange *exchange)
{
    return exchange->kind != SC_RESOURCE_DOCUMENT && !exchange->redirected_from;
}

/* Adds to the count of the endpoint, and returns the sum. */
static int tally(GHashTable *counts, const ScEndpoint *endpoint, int amount)
{
    int sum = GPOINTER_TO_INT(g_hash_table_lookup(counts, endpoint->shape)) + amount;

    g_hash_table_insert(counts, g_strdup(endpoint->shape), GINT_TO_POINTER(sum));
    return sum;
}

static void note_fetch(ScHabits *habits, const ScExchange *exchange, const ScEndpoint *endpoint)
{
    void *fewest;

    g_hash_table_insert(habits->outlines, outline_of(exchange->request),
                        GINT_TO_POINTER(!exchange->response && !exchange->failure));
    if (!g_hash_table_lookup_extended(habits->stems, endpoint->stem, NULL, &fewest) ||
        endpoint->counters < GPOINTER_TO_INT(fewest))
        g_hash_table_insert(habits->stems, g_strdup(endpoint->stem),
                            GINT_TO_POINTER(endpoint->counters));
}

/* Takes all the requests for the page's own. One repeats when its count passes `once`. */
static void note_all(ScHabits *habits, const ScCapture *capture, GHashTable *counts, int once)
{
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];

        if (!can_be_routine(exchange))
            continue;

        g_autoptr(ScEndpoint) endpoint = sc_endpoint_new(exchange->request);

        note(habits, endpoint)->repeats |= tally(counts, endpoint, 1) > once;
        if (exchange->kind == SC_RESOURCE_FETCH)
            note_fetch(habits, exchange, endpoint);
    }
}

void sc_habits_watch(ScHabits *habits, const ScCapture *capture)
{
    g_autoptr(GHashTable) counts = new_table(NULL);

    note_all(habits, capture, counts, 1);
}

void sc_habits_compare(ScHabits *habits, const ScCapture *stepless, const ScCapture *stepped)
{
    g_autoptr(GHashTable) counts = new_table(NULL);

    for (guint i = 0; i < stepped->exchanges->len; i++) {
        const ScExchange *exchange = stepped->exchanges->pdata[i];

        if (exchange->step >= 0 || !can_be_routine(exchange))
            continue;

        g_autoptr(ScEndpoint) endpoint = sc_endpoint_new(exchange->request);

        tally(counts, endpoint, -1);
    }
    note_all(habits, stepless, counts, 0);
    habits->seen_stepless = true;
}

bool sc_habits_explain(const ScHabits *habits, const ScRequest *request)
{
    g_autoptr(ScEndpoint) endpoint = sc_endpoint_new(request);
    const GPtrArray *numbers = endpoint->numbers;
    const Routine *routine = g_hash_table_lookup(habits->routines, endpoint->shape);

    if (!routine || !routine->repeats || routine->numbers->len != numbers->len)
        return false;
    for (guint i = 0; i < numbers->len; i++) {
        const char *kept = routine->numbers->pdata[i];

        if (kept && !sc_text_equal(kept, numbers->pdata[i]))
            return false;
    }
    return true;
}

bool sc_habits_continued(const ScHabits *habits, const ScRequest *request)
{
    g_autoptr(ScEndpoint) endpoint = sc_endpoint_new(request);
    void *fewest;

    return g_hash_table_lookup_extended(habits->stems, endpoint->stem, NULL, &fewest) &&
           endpoint->counters > GPOINTER_TO_INT(fewest);
}

bool sc_habits_resumed(const ScHabits *habits, const ScRequest *request, bool has_fetched)
{
    g_autofree char *outline = outline_of(request);
    void *stayed_open;

    return g_hash_table_lookup_extended(habits->outlines, outline, NULL, &stayed_open) &&
           (stayed_open || has_fetched);
}
