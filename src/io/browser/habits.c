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

/* A parameter that is only a number is left out whole, since a poll may add its cursor later. */
static char *take_apart(const ScRequest *request, GPtrArray *numbers)
{
    GString *key = address_key(request);
    const char *query = strchr(request->url, '?');
    g_auto(GStrv) parameters = g_strsplit(query ? query + 1 : "", "&", -1);
    size_t length;
    const char *body = sc_bytes_data(request->body, &length);

    for (char **parameter = parameters; *parameter; parameter++) {
        size_t start = key->len;

        append_wording(key, *parameter, strlen(*parameter), numbers);
        if (key->str[key->len - 1] == '=')
            g_string_truncate(key, start);
    }
    append_wording(key, body, length, numbers);
    return g_string_free(key, FALSE);
}

char *sc_request_endpoint(const ScRequest *request)
{
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);

    return take_apart(request, numbers);
}

/* Returns the address with the names in the body, but for those of numbers, and no values. */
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
        if (sc_json_type(sc_json_at(json, i)) != SC_JSON_NUMBER)
            g_string_append_printf(key, "%s,", sc_json_key_at(json, i));
    }
    return g_string_free(key, FALSE);
}

static Routine *note(ScHabits *habits, const ScRequest *request)
{
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *endpoint = take_apart(request, numbers);
    Routine *routine = g_hash_table_lookup(habits->routines, endpoint);

    if (!routine) {
        routine = g_new0(Routine, 1);
        routine->numbers = g_ptr_array_ref(numbers);
        g_hash_table_insert(habits->routines, g_steal_pointer(&endpoint), routine);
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

/* Adds to the count of the request's endpoint, and returns the sum. */
static int tally(GHashTable *counts, const ScRequest *request, int amount)
{
    char *endpoint = sc_request_endpoint(request);
    int sum = GPOINTER_TO_INT(g_hash_table_lookup(counts, endpoint)) + amount;

    g_hash_table_insert(counts, endpoint, GINT_TO_POINTER(sum));
    return sum;
}

void sc_habits_watch(ScHabits *habits, const ScCapture *capture)
{
    g_autoptr(GHashTable) counts = new_table(NULL);

    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];

        if (!can_be_routine(exchange))
            continue;
        note(habits, exchange->request)->repeats |= tally(counts, exchange->request, 1) > 1;
        if (exchange->kind == SC_RESOURCE_FETCH)
            g_hash_table_insert(habits->outlines, outline_of(exchange->request),
                                GINT_TO_POINTER(!exchange->response && !exchange->failure));
    }
}

void sc_habits_compare(ScHabits *habits, const ScCapture *stepless, const ScCapture *stepped)
{
    g_autoptr(GHashTable) counts = new_table(NULL);

    for (guint i = 0; i < stepped->exchanges->len; i++) {
        const ScExchange *exchange = stepped->exchanges->pdata[i];

        if (exchange->step < 0 && can_be_routine(exchange))
            tally(counts, exchange->request, -1);
    }
    for (guint i = 0; i < stepless->exchanges->len; i++) {
        const ScExchange *exchange = stepless->exchanges->pdata[i];

        if (can_be_routine(exchange))
            note(habits, exchange->request)->repeats |= tally(counts, exchange->request, 1) > 0;
    }
    habits->seen_stepless = true;
}

bool sc_habits_explain(const ScHabits *habits, const ScRequest *request)
{
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *endpoint = take_apart(request, numbers);
    const Routine *routine = g_hash_table_lookup(habits->routines, endpoint);

    if (!routine || !routine->repeats || routine->numbers->len != numbers->len)
        return false;
    for (guint i = 0; i < numbers->len; i++) {
        const char *kept = routine->numbers->pdata[i];

        if (kept && !sc_text_equal(kept, numbers->pdata[i]))
            return false;
    }
    return true;
}

bool sc_habits_resumed(const ScHabits *habits, const ScRequest *request, bool has_fetched)
{
    g_autofree char *outline = outline_of(request);
    void *stayed_open;

    return g_hash_table_lookup_extended(habits->outlines, outline, NULL, &stayed_open) &&
           (stayed_open || has_fetched);
}
