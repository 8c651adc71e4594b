/* Notices a write that sends back a document of the server's in a way that no lookup covers.
 * Replayed next week, such a body would undo everything that changed in between. */
#include <string.h>

#include "base/names.h"
#include "base/regex.h"
#include "base/text.h"
#include "html/document.h"
#include "html/selector.h"
#include "infer/steps.h"
#include "policy/names.h"
#include "template/place.h"
#include "template/slots.h"
#include "template/submit.h"

#define MIN_COPIED_FIELDS 3
#define MIN_COPIED_TEXT 40
#define MAX_DEPTH 8
#define MAX_ITEMS_COMPARED 200
#define MAX_OBJECTS_SENT 64
#define CLICK_COORDINATE "(^|\\.)[xy]$" /* of an image button */
#define TEXT_BOXES                                                                         \
    "textarea[name], input[name]:is(:not([type]), [type=text], [type=email], [type=url], " \
    "[type=tel], [type=number], [type=date])"

typedef struct {
    const ScStudy *study;
    GHashTable *sent_texts; /* of the request's cells */
} Comparison;

static bool is_argument(const ScStudy *study, const ScJson *value)
{
    for (guint i = 0; i < study->examples->len; i++) {
        if (sc_text_equal(sc_json_scalar_text(value),
                          ((ScExample *)study->examples->pdata[i])->texts[0]))
            return true;
    }
    return false;
}

static bool is_content(const ScStudy *study, const char *key, const ScJson *value)
{
    const char *text = sc_json_scalar_text(value);

    return text && *text && !is_argument(study, value) && !sc_name_is_identifier(key) &&
           !sc_name_is_revision(key) && !sc_name_suggests_secret(key);
}

/* Returns whether the sent list repeats an object, or several plain values, of the server's
 * list. */
static bool repeats_list(const ScStudy *study, const ScJson *sent, const ScJson *held)
{
    size_t repeated = 0;

    if (!sc_json_is(sent, SC_JSON_ARRAY) || !sc_json_is(held, SC_JSON_ARRAY))
        return false;

    for (size_t i = 0; i < MIN(sc_json_length(held), MAX_ITEMS_COMPARED); i++) {
        const ScJson *item = sc_json_at(held, i);

        for (size_t j = 0; j < MIN(sc_json_length(sent), MAX_ITEMS_COMPARED); j++) {
            if (!is_argument(study, item) && sc_json_equal(item, sc_json_at(sent, j))) {
                repeated += sc_json_length(item) > 1 ? 2 : 1;
                break;
            }
        }
    }
    return repeated > 1;
}

/* Returns how many fields of `sent` are as in `held`. A repeated list counts as enough by
 * itself. */
static size_t count_copied(const ScStudy *study, const ScJson *sent, const ScJson *held)
{
    size_t copied = repeats_list(study, sent, held) ? MIN_COPIED_FIELDS : 0;

    for (size_t i = 0; sc_json_is(sent, SC_JSON_OBJECT) && i < sc_json_length(sent); i++) {
        const char *key = sc_json_key_at(sent, i);
        const ScJson *value = sc_json_at(sent, i), *same = sc_json_get(held, key);

        if (same && sc_json_is_container(value))
            copied += count_copied(study, value, same);
        else if (same)
            copied += is_content(study, key, value) &&
                      sc_text_equal(sc_json_scalar_text(value), sc_json_scalar_text(same));
    }
    return copied;
}

/* A new item shares its defaults with the items already in a list, so a listed item counts only
 * when the request names it. */
static bool is_named_by_request(const Comparison *comparison, const ScJson *item)
{
    for (size_t i = 0; sc_json_is(item, SC_JSON_OBJECT) && i < sc_json_length(item); i++) {
        const char *key = sc_json_key_at(item, i), *text = sc_json_scalar_text(sc_json_at(item, i));

        if (text && (sc_text_equal_ascii_case(key, "id") || sc_text_equal(key, "_id")) &&
            g_hash_table_contains(comparison->sent_texts, text))
            return true;
    }
    return false;
}

static bool holds_original(const Comparison *comparison, const ScJson *sent, const ScJson *held,
                           bool eligible, int depth)
{
    bool is_list = sc_json_is(held, SC_JSON_ARRAY);

    if (eligible && count_copied(comparison->study, sent, held) >= MIN_COPIED_FIELDS)
        return true;

    for (size_t i = 0; depth < MAX_DEPTH && i < sc_json_length(held); i++) {
        const ScJson *inner = sc_json_at(held, i);

        if (sc_json_is_container(inner) &&
            holds_original(comparison, sent, inner,
                           is_list ? is_named_by_request(comparison, inner) : eligible, depth + 1))
            return true;
    }
    return false;
}

/* Returns an object with the text of each box of the page's forms, by name. */
static ScJson *prefilled_fields(ScAnswer *answer)
{
    const ScDocument *document = sc_answer_if_page(answer);
    g_autoptr(GPtrArray) boxes =
        document ? sc_select_all(sc_document_source(document), TEXT_BOXES) : NULL;
    ScJson *fields = sc_json_new_object();

    for (guint i = 0; boxes && i < boxes->len; i++) {
        const ScNode *box = boxes->pdata[i];
        g_autofree char *text = sc_node_is(box, "textarea")
                                    ? sc_node_raw_text(box)
                                    : g_strdup(sc_node_attribute(box, "value"));

        sc_json_set_string(fields, sc_node_attribute(box, "name"), text);
    }
    return fields;
}

/* Returns the earlier exchange whose answer `sent` is a copy of, or NULL. */
static const ScExchange *find_original(ScStudy *study, const Comparison *comparison,
                                       const ScDraft *draft, const ScJson *sent)
{
    const GPtrArray *exchanges = study->captures[0]->exchanges;

    for (guint i = 0; i < exchanges->len; i++) {
        const ScExchange *exchange = exchanges->pdata[i];
        ScAnswer *answer = sc_study_answer_before(study, draft->exchanges[0], exchange);

        if (!answer)
            continue;

        const ScJson *held = sc_answer_kind(answer) == SC_ANSWER_JSON ? sc_answer_json(answer, NULL)
                                                                      : sc_answer_embedded(answer);
        g_autoptr(ScJson) prefilled = prefilled_fields(answer);

        if (holds_original(comparison, sent, held, true, 0) ||
            holds_original(comparison, sent, prefilled, true, 0))
            return exchange;
    }
    return NULL;
}

/* Returns the earlier exchange that supplied the prose around the cell's arguments, or NULL.
 * That is a page's old text with the argument typed into it. */
static const ScExchange *find_original_text(const ScStudy *study, const ScDraft *draft,
                                            const ScCell *cell)
{
    for (guint i = 0, from = 0; cell->pieces->len && i <= cell->pieces->len; i++) {
        const ScPiece *piece =
            i < cell->pieces->len ? &g_array_index(cell->pieces, ScPiece, i) : NULL;
        g_autofree char *literal = g_strndup(
            cell->texts[0] + from, (piece ? piece->start : strlen(cell->texts[0])) - from);
        g_auto(GStrv) lines = g_strsplit_set(literal, "\r\n<>&\"'", -1);

        for (size_t j = 0; lines[j]; j++) {
            bool is_prose =
                strlen(g_strstrip(lines[j])) >= MIN_COPIED_TEXT && !strpbrk(lines[j], "{}");
            const ScExchange *supplier =
                is_prose ? sc_study_find_supplier(study, draft, lines[j]) : NULL;

            if (supplier && supplier->kind != SC_RESOURCE_SCRIPT && strchr(lines[j], ' '))
                return supplier;
        }
        from = piece ? (guint)piece->end : from;
    }
    return NULL;
}

/* Returns an object with the fields of the form that no argument fills. */
static ScJson *form_fields(const ScDraft *draft)
{
    ScJson *fields = sc_json_new_object();

    for (guint i = 0; i < draft->cells->len; i++) {
        const ScCell *cell = draft->cells->pdata[i];

        if (!cell->closed && sc_place_is_form_field(cell->at))
            sc_json_set_string(fields, cell->name, cell->texts[0]);
    }
    return fields;
}

static bool has_copy_inside(const ScDraft *draft, const ScCell *cell)
{
    for (guint i = 1; i <= cell->inner_count; i++) {
        const ScSlot *slot = ((const ScCell *)draft->cells->pdata[cell->index + i])->slot;

        if (slot && slot->read.copies)
            return true;
    }
    return false;
}

void sc_note_server_state(ScStudy *study, ScDraft *draft)
{
    g_autoptr(GHashTable) sent_texts = g_hash_table_new(g_str_hash, g_str_equal);
    Comparison comparison = {study, sent_texts};
    int objects = 0;

    for (guint i = 0; i < draft->cells->len; i++)
        g_hash_table_add(sent_texts, ((ScCell *)draft->cells->pdata[i])->texts[0]);

    for (guint i = 0; i < draft->cells->len; i++) {
        const ScCell *cell = draft->cells->pdata[i];

        if (cell->closed || sc_place_starts_in(cell->at, SC_LAYER_HEADER) ||
            has_copy_inside(draft, cell))
            continue;

        g_autoptr(ScJson) sent = cell->inner_count && objects++ < MAX_OBJECTS_SENT
                                     ? sc_json_parse(cell->texts[0], -1, NULL)
                                     : NULL;
        const ScExchange *original = sent ? find_original(study, &comparison, draft, sent)
                                          : find_original_text(study, draft, cell);

        if (original) {
            sc_names_add(draft->nonces, cell->place);
            return;
        }
    }

    g_autoptr(ScJson) fields = form_fields(draft);
    const ScExchange *original = sc_json_length(fields) >= MIN_COPIED_FIELDS
                                     ? find_original(study, &comparison, draft, fields)
                                     : NULL;

    if (original && !draft->form_page)
        sc_names_add(draft->nonces, "the form");
}

static bool may_be_the_records(const ScDraft *draft, const ScCell *cell)
{
    static const char *const blanks[] = {"", "null", "[]", "{}", NULL};
    static const char *const replacing[] = {"PUT", "PATCH", NULL};
    const ScSlot *form = sc_slots_find_form(draft->slots);
    bool is_blank = sc_text_listed(cell->texts[0], blanks);

    if (sc_place_is_form_field(cell->at) && form)
        return sc_submit_lists(form, "adds", cell->name) &&
               (is_blank || (sc_text_equal(cell->texts[0], "0") &&
                             !sc_regex_occurs(CLICK_COORDINATE, cell->name, -1)));
    return is_blank && sc_text_listed(draft->requests[0]->method, replacing) &&
           (sc_place_is_form_field(cell->at) ||
            (sc_place_starts_in(cell->at, SC_LAYER_BODY) && cell->at[1]));
}

void sc_note_unexplained_blanks(const ScStudy *study, ScDraft *draft)
{
    if (study->captures[0]->source != SC_CAPTURE_BROWSER || !sc_study_is_about_a_record(study))
        return;
    for (guint i = 0; i < draft->cells->len; i++) {
        const ScCell *cell = draft->cells->pdata[i];

        if (!cell->closed && !cell->fixed && !cell->pieces->len && may_be_the_records(draft, cell))
            sc_names_add(draft->nonces, cell->place);
    }
}
