#include "infer/rehearsal.h"

#include <string.h>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/text.h"
#include "extract/read.h"
#include "infer/storable.h"
#include "template/compare.h"
#include "template/fill.h"
#include "template/match.h"

#define MARKS_TEXT "Zë &+k<\"5%/ü'Q"
#define LETTERS_TEXT "Zë Kü Qßé Øa"
#define BARE_MARKS "(ë |%C3%AB%20)&"
#define WORDS "(*UTF)^\\p{L}+$|\\p{L}.* |^\\S+ .*\\p{L}"

typedef struct {
    const ScCapture *capture;
    ScValues values;
    GPtrArray *unknown; /* the ScSlot whose values the capture cannot give */
    GPtrArray *answers; /* own the pages in `values` */
} Rehearsal;

static void rehearsal_clear(Rehearsal *rehearsal)
{
    g_hash_table_unref(rehearsal->values.found);
    g_hash_table_unref(rehearsal->values.pages);
    g_ptr_array_unref(rehearsal->unknown);
    g_ptr_array_unref(rehearsal->answers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rehearsal, rehearsal_clear)

static char *difference(const Rehearsal *rehearsal, const ScRequest *built, const GPtrArray *slots,
                        const ScExchange *exchange)
{
    g_autoptr(ScRequest) made = sc_request_storable(exchange->request);
    g_autoptr(GPtrArray) unknown = g_ptr_array_new();

    for (guint i = 0; i < slots->len; i++) {
        if (g_ptr_array_find(rehearsal->unknown, slots->pdata[i], NULL))
            g_ptr_array_add(unknown, slots->pdata[i]);
    }
    return sc_requests_differ_at(made, built, slots, unknown);
}

/* Returns the answer to the latest request like the lookup's, or NULL. */
static ScAnswer *find_answer(Rehearsal *rehearsal, const ScLookup *lookup, const ScRequest *built,
                             guint *before)
{
    const ScCapture *capture = rehearsal->capture;

    while ((*before)-- > 0) {
        const ScExchange *exchange = capture->exchanges->pdata[*before];
        const ScResponse *response = sc_capture_last_hop(capture, exchange)->response;

        if (!response || exchange->kind > SC_RESOURCE_SCRIPT)
            continue;

        g_autofree char *place = difference(rehearsal, built, lookup->slots, exchange);

        if (!place) {
            g_ptr_array_add(rehearsal->answers, sc_answer_new(response));
            return rehearsal->answers->pdata[rehearsal->answers->len - 1];
        }
    }
    return NULL;
}

static bool takes_an_argument(const ScLookup *lookup)
{
    for (guint i = 0; i < lookup->slots->len; i++) {
        if (((const ScSlot *)lookup->slots->pdata[i])->source == SC_SLOT_PARAM)
            return true;
    }
    return false;
}

static bool read_slot(Rehearsal *rehearsal, const ScSlot *slot, ScAnswer *answer, GError **error)
{
    if (slot->form) {
        const ScDocument *page = sc_answer_document(answer, error);

        g_hash_table_insert(rehearsal->values.pages, (void *)slot, (void *)page);
        return page;
    }

    ScJson *value = sc_read_value(&slot->read, answer, rehearsal->values.arguments, error);

    if (value)
        g_hash_table_insert(rehearsal->values.found, (void *)slot, value);
    return value;
}

static bool find_values(Rehearsal *rehearsal, const GPtrArray *slots, guint before, GError **error);

static bool look_up(Rehearsal *rehearsal, const ScSlot *slot, guint before, GError **error)
{
    if (!find_values(rehearsal, slot->lookup->slots, before, error))
        return false;

    g_autoptr(ScFilled) filled = sc_template_fill_lookup(slot->lookup, &rehearsal->values, error);

    if (!filled)
        return false;

    ScAnswer *answer = find_answer(rehearsal, slot->lookup, filled->request, &before);
    bool gives_one_value = !slot->form && !slot->read.copies;

    if (!answer && (takes_an_argument(slot->lookup) || !gives_one_value))
        return sc_fail(error, SC_ERROR_INPUT, "the page did not make the lookup for %s",
                       slot->read.expression);

    /* A page may keep a token from an earlier visit, or ask for one several times. */
    if (gives_one_value && !takes_an_argument(slot->lookup) && !slot->read.where &&
        (!answer || find_answer(rehearsal, slot->lookup, filled->request, &before))) {
        g_ptr_array_add(rehearsal->unknown, (void *)slot);
        return true;
    }
    return read_slot(rehearsal, slot, answer, error);
}

static bool find_values(Rehearsal *rehearsal, const GPtrArray *slots, guint before, GError **error)
{
    for (guint i = 0; i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];
        bool is_looked_up = slot->source == SC_SLOT_LOOKUP && slot->read.kind != SC_READ_COOKIE;
        bool has_reference =
            slot->template && sc_regex_occurs("\\{(cookie|session):", slot->template, -1);

        if (has_reference || (!is_looked_up && slot->source != SC_SLOT_PARAM))
            g_ptr_array_add(rehearsal->unknown, (void *)slot);
        else if (is_looked_up && !look_up(rehearsal, slot, before, error))
            return false;
    }
    return true;
}

static bool compare(const ScOperation *write, const ScCapture *capture, const ScJson *arguments,
                    guint index, GError **error)
{
    g_auto(Rehearsal) rehearsal = {
        capture,
        {.arguments = arguments,
         .found = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)sc_json_unref),
         .pages = g_hash_table_new(NULL, NULL),
         .now = capture->started_at},
        g_ptr_array_new(),
        g_ptr_array_new_with_free_func((GDestroyNotify)sc_answer_free)};
    g_autoptr(ScFilled) filled = find_values(&rehearsal, write->slots, index, error)
                                     ? sc_template_fill(write, &rehearsal.values, error)
                                     : NULL;
    g_autofree char *place = filled ? difference(&rehearsal, filled->request, write->slots,
                                                 capture->exchanges->pdata[index])
                                    : NULL;

    if (place)
        sc_fail(error, SC_ERROR_INPUT, "the page's request and the template's differ at %s", place);
    return filled && !place;
}

bool sc_rehearse(const ScOperation *write, const ScCapture *capture, const ScJson *arguments,
                 GError **error)
{
    g_autoptr(GError) failure = NULL;

    for (guint i = capture->exchanges->len; i-- > 0;) {
        const ScExchange *exchange = capture->exchanges->pdata[i];
        const ScRequest *request = exchange->request;

        if (exchange->stopped && sc_text_equal(request->method, write->request->method) &&
            sc_url_same_origin(request->url, write->request->url) &&
            compare(write, capture, arguments, i,
                    failure || !sc_match_request(write->match, request) ? NULL : &failure))
            return true;
    }
    return sc_fail(error, SC_ERROR_INPUT, "%s",
                   failure ? failure->message : "the page sent the write to another address");
}

/* Changes the last letter or digit to its neighbour, so that a date or an address stays one. */
static char *nudged(const char *text)
{
    char *copy = g_strdup(text);
    const char *at_sign = strchr(text, '@');

    for (size_t i = at_sign ? (size_t)(at_sign - text) : strlen(text); i-- > 0;) {
        if (g_ascii_isalnum(copy[i])) {
            copy[i] = (char)(strchr("01aA", copy[i]) ? copy[i] + 1 : copy[i] - 1);
            break;
        }
    }
    return copy;
}

static bool is_only_typed(const ScTrigger *trigger, const char *param)
{
    g_autofree char *hole = g_strdup_printf("{%s}", param);
    bool is_typed = false;

    for (guint i = 0; i < trigger->steps->len; i++) {
        const ScStep *step = trigger->steps->pdata[i];
        bool has_hole = step->value && strstr(step->value, hole);
        bool picks = step->action != SC_STEP_WAIT && step->selector && strstr(step->selector, hole);

        if (picks || (has_hole && step->action != SC_STEP_FILL))
            return false;
        is_typed |= has_hole;
    }
    return is_typed && !strstr(trigger->url, hole);
}

ScJson *sc_held_out_arguments(const ScTrigger *trigger, const ScJson *examples, ScHeldOutText kind)
{
    const char *words = kind == SC_HELD_OUT_MARKS ? MARKS_TEXT : LETTERS_TEXT;
    ScJson *arguments = sc_json_copy(examples);

    for (size_t i = 0, made = 0; i < sc_json_length(examples); i++) {
        const char *name = sc_json_key_at(examples, i);
        const char *text = sc_json_string(sc_json_at(examples, i));
        g_autofree char *value = NULL;

        if (!text || !is_only_typed(trigger, name))
            continue;
        if (kind != SC_HELD_OUT_ALIKE && sc_regex_occurs(WORDS, text, -1)) {
            glong length = MIN(g_utf8_strlen(text, -1), g_utf8_strlen(words, -1));

            value = g_strchomp(g_utf8_substring(words, 0, length));
            *value = (char)('Z' - made++ % ('Z' - 'A'));
        } else {
            value = nudged(text);
        }
        sc_json_set_string(arguments, name, value);
    }
    return arguments;
}

bool sc_page_left_marks_bare(const ScCapture *capture)
{
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];
        size_t length;
        const char *body = sc_bytes_data(exchange->request->body, &length);
        bool is_pairs = length && !strchr("{[<-", *body) && memchr(body, '=', length);

        if (exchange->stopped && (sc_regex_occurs(BARE_MARKS, exchange->request->url, -1) ||
                                  (is_pairs && sc_regex_occurs(BARE_MARKS, body, (gssize)length))))
            return true;
    }
    return false;
}
