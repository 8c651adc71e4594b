/* Learns an edit that sends back a record which the page has just fetched as JSON. The members that
 * go back unchanged belong to the record: they are claimed before any argument is looked for, and
 * read afresh on each call, even where both examples had them empty. */
#include "base/names.h"
#include "base/text.h"
#include "extract/read.h"
#include "infer/counterpart.h"
#include "infer/reads.h"
#include "infer/steps.h"
#include "template/layers.h"
#include "json/path.h"

#define MAX_RECORD_DEPTH 4
#define MAX_MEMBERS_SEARCHED 2000
#define MAX_OBJECTS_SENT 16

/* An object of an earlier answer, and the object of the request that repeats it. */
typedef struct {
    const ScExchange *source;
    const ScJson *held;
    char *path, *rows, *where; /* as in an ScRead */
    bool is_embedded;          /* in a page's script, where no lookup can read it */
    char **at;
    size_t kept; /* how many members are the same in both */
} Record;

typedef struct {
    ScStudy *study;
    const ScJson *sent;
    Record here; /* borrows its texts */
    Record best;
} Search;

static void record_clear(Record *record)
{
    g_free(record->path);
    g_free(record->rows);
    g_free(record->where);
    g_strfreev(record->at);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Record, record_clear)

/* A form sends every value as text. */
static bool is_same(const ScJson *sent, const ScJson *held, bool as_text)
{
    const char *text = sc_json_scalar_text(held);

    if (as_text && text)
        return sc_text_is_value(sc_json_string(sent), text);
    return sent && held && sc_json_equal(sent, held);
}

static bool is_entered(const ScStudy *study, int run, const ScJson *value)
{
    return sc_json_scalar_text(value) && sc_study_enters(study, run, sc_json_scalar_text(value));
}

/* Returns how many members `sent` repeats, or 0 unless it also edits one, as its record would. */
static size_t count_kept(const Search *search, const ScJson *held)
{
    size_t kept = 0, edited = 0;

    for (size_t i = 0; i < sc_json_length(search->sent); i++) {
        const ScJson *value = sc_json_at(search->sent, i);
        const ScJson *old = sc_json_get(held, sc_json_key_at(search->sent, i));
        bool is_kept =
            old && is_same(value, old, !search->here.at[1]) && !is_entered(search->study, 0, value);

        kept += is_kept;
        edited += old && !is_kept;
    }
    return edited || (kept > 1 && kept == sc_json_length(held)) ? kept : 0;
}

static void consider(Search *search, const ScJson *held, const char *path)
{
    size_t kept = count_kept(search, held);
    const Record *here = &search->here;

    if (kept <= search->best.kept)
        return;
    record_clear(&search->best);
    search->best = (Record){here->source,          held,
                            g_strdup(path),        g_strdup(here->rows),
                            g_strdup(here->where), here->is_embedded,
                            g_strdupv(here->at),   kept};
}

/* Returns the filter by which an argument picks this item from its list, or NULL. A new item shares
 * its defaults with those that are listed already, so no other item counts. */
static char *filter_for(const ScStudy *study, const ScJson *item)
{
    for (size_t i = 0; sc_json_is(item, SC_JSON_OBJECT) && i < sc_json_length(item); i++) {
        for (guint j = 0; j < study->examples->len; j++) {
            const ScExample *example = study->examples->pdata[j];

            if (sc_text_equal(sc_json_scalar_text(sc_json_at(item, i)), example->texts[0]) &&
                !sc_study_enters(study, 0, example->texts[0]))
                return g_strdup_printf("%s={%s}", sc_json_key_at(item, i), example->name);
        }
    }
    return NULL;
}

static void search_answer(Search *search, const ScJson *json, GString *path, int depth);

static void search_item(Search *search, const ScJson *item, const GString *list_path, int depth)
{
    g_autofree char *where = search->here.rows ? NULL : filter_for(search->study, item);
    g_autoptr(GString) path = g_string_new(NULL);

    if (!where)
        return;
    search->here.rows = list_path->str;
    search->here.where = where;
    search_answer(search, item, path, depth);
    search->here.rows = search->here.where = NULL;
}

static void search_answer(Search *search, const ScJson *json, GString *path, int depth)
{
    size_t length = path->len;

    if (sc_json_is(json, SC_JSON_OBJECT))
        consider(search, json, path->str);
    for (size_t i = 0;
         depth < MAX_RECORD_DEPTH && i < MIN(sc_json_length(json), MAX_MEMBERS_SEARCHED); i++) {
        if (sc_json_is(json, SC_JSON_ARRAY)) {
            search_item(search, sc_json_at(json, i), path, depth + 1);
        } else {
            sc_path_append_key(path, sc_json_key_at(json, i));
            search_answer(search, sc_json_at(json, i), path, depth + 1);
        }
        g_string_truncate(path, length);
    }
}

static void search_answers(Search *search, const ScDraft *draft, const ScJson *sent, char **at)
{
    const ScCapture *capture = search->study->captures[0];

    search->sent = sent;
    for (guint i = capture->exchanges->len; i-- > 0;) {
        const ScExchange *source = capture->exchanges->pdata[i];
        ScAnswer *answer = sc_study_answer_before(search->study, draft->exchanges[0], source);
        bool is_json = answer && sc_answer_kind(answer) == SC_ANSWER_JSON;
        g_autoptr(GString) path = g_string_new(NULL);

        search->here =
            (Record){sc_capture_first_hop(capture, source), .is_embedded = !is_json, .at = at};
        if (answer)
            search_answer(search,
                          is_json ? sc_answer_json(answer, NULL) : sc_answer_embedded(answer), path,
                          0);
    }
}

/* Returns the place of the object that the cell is, or holds as its text; or NULL. */
static char **object_place(const ScCell *cell)
{
    bool is_text = cell->type == SC_JSON_STRING;
    guint length = g_strv_length(cell->at);

    if (cell->closed || !cell->inner_count || *cell->texts[0] != '{' ||
        sc_place_starts_in(cell->at, SC_LAYER_HEADER))
        return NULL;

    char **at = g_realloc_n(g_strdupv(cell->at), length + 2, sizeof *at);

    at[length] = is_text ? g_strdup("json:") : NULL;
    at[length + 1] = NULL;
    return at;
}

static Record find_record(ScStudy *study, const ScDraft *draft)
{
    g_autoptr(ScJson) fields = sc_json_new_object();
    g_auto(GStrv) body = g_strsplit("body", " ", -1);
    Search search = {study};

    for (guint i = 0, objects = 0; i < draft->cells->len && objects < MAX_OBJECTS_SENT; i++) {
        const ScCell *cell = draft->cells->pdata[i];
        g_auto(GStrv) at = object_place(cell);
        g_autoptr(ScJson) sent = at ? sc_layers_read(draft->requests[0], at) : NULL;

        if (sent)
            search_answers(&search, draft, sent, at);
        else if (sc_place_is_form_field(cell->at) && !draft->form_page)
            sc_json_set_string(fields, cell->name, cell->texts[0]);
        objects += sent != NULL;
    }
    if (sc_json_length(fields))
        search_answers(&search, draft, fields, body);
    return search.best;
}

/* The whole record goes back. */

static bool has_every_member(const ScJson *sent, const ScJson *held)
{
    for (size_t i = 0; i < sc_json_length(held); i++) {
        const ScJson *old = sc_json_at(held, i),
                     *value = sc_json_get(sent, sc_json_key_at(held, i));

        if (!value || (sc_json_is(old, SC_JSON_OBJECT) && sc_json_is(value, SC_JSON_OBJECT) &&
                       !has_every_member(value, old)))
            return false;
    }
    return true;
}

/* One run's object, and the record as it was. */
typedef struct {
    const ScJson *sent, *held;
} Edit;

static Edit member_of(Edit edit, const char *key)
{
    return (Edit){sc_json_get(edit.sent, key), sc_json_get(edit.held, key)};
}

/* Returns the members that the run sets. One that the `other` run changes counts even where this
 * run's record had the new value already. */
static ScJson *own_members(const ScStudy *study, int run, Edit edit, Edit other)
{
    ScJson *own = sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(edit.sent); i++) {
        const char *key = sc_json_key_at(edit.sent, i);
        Edit member = member_of(edit, key), same = member_of(other, key);
        bool other_sets = same.sent && (!is_same(same.sent, same.held, false) ||
                                        is_entered(study, !run, same.sent));

        if (sc_json_is(member.sent, SC_JSON_OBJECT) && sc_json_is(member.held, SC_JSON_OBJECT)) {
            g_autoptr(ScJson) inner = own_members(study, run, member, same);

            sc_json_set(own, key, sc_json_length(inner) ? inner : NULL);
        } else if (!is_same(member.sent, member.held, false) ||
                   (other_sets && !is_same(same.sent, same.held, false)) ||
                   (is_entered(study, run, member.sent) && (other_sets || !same.sent))) {
            sc_json_set(own, key, member.sent);
        }
    }
    return own;
}

static ScRead read_of(const Record *record, char *path)
{
    return (ScRead){SC_READ_JSON, path, record->rows, record->where, .copies = true};
}

static void note_filter(const ScStudy *study, ScDraft *draft, const Record *record)
{
    for (guint i = 0; record->where && i < study->examples->len; i++) {
        const char *name = ((const ScExample *)study->examples->pdata[i])->name;
        g_autofree char *ending = g_strdup_printf("={%s}", name);

        if (g_str_has_suffix(record->where, ending))
            sc_names_add(draft->placed, name);
    }
}

static bool claim_whole(ScStudy *study, ScDraft *draft, const Record *record, const Edit edits[],
                        const ScExchange *other_source)
{
    ScRead read = read_of(record, record->path);

    for (int run = 0; run < draft->run_count; run++) {
        if (!record->at[1] || !sc_json_is(edits[run].held, SC_JSON_OBJECT) ||
            !sc_json_is(edits[run].sent, SC_JSON_OBJECT) ||
            !has_every_member(edits[run].sent, edits[run].held))
            return false;
    }

    ScSlot *slot = sc_draft_add_lookup(study, draft, record->source, other_source);

    if (!slot)
        return false;
    sc_read_copy(&slot->read, &read);
    slot->at = g_strdupv(record->at);
    slot->merges = true;
    for (int run = 0; run < draft->run_count; run++) {
        g_autoptr(ScJson) own = own_members(study, run, edits[run], edits[!run]);

        sc_layers_replace(draft->requests[run], record->at, own, NULL);
    }
    sc_draft_make_cells(study, draft);
    return true;
}

/* Some of its members go back. */

/* One of them may be an object that goes back whole but for the edit, such as a map of settings. */
static void claim_whole_members(ScStudy *study, ScDraft *draft, const Record *record,
                                const Edit edits[], const ScExchange *other_source)
{
    for (size_t i = 0; record->at[1] && i < sc_json_length(edits[0].sent); i++) {
        const char *key = sc_json_key_at(edits[0].sent, i);
        const Edit members[SC_MAX_RUNS] = {member_of(edits[0], key), member_of(edits[1], key)};

        if (!sc_json_is(members[0].sent, SC_JSON_OBJECT) ||
            !sc_json_is(members[0].held, SC_JSON_OBJECT) ||
            is_same(members[0].sent, members[0].held, false))
            continue;

        guint last = g_strv_length(record->at) - 1;
        g_autoptr(GString) path = g_string_new(record->path);
        g_autoptr(GString) step = g_string_new(record->at[last]);
        g_autofree char **at = g_memdup2(record->at, (last + 2) * sizeof *at);
        Record member = *record;

        sc_path_append_key(path, key);
        sc_pointer_append_key(step, key);
        at[last] = step->str;
        member.at = at;
        member.path = path->str;
        if (!claim_whole(study, draft, &member, members, other_source))
            claim_whole_members(study, draft, &member, members, other_source);
    }
}

static bool is_member(const ScCell *cell, const char *parent, const char *key)
{
    g_autoptr(GString) place = g_string_new(parent);

    if (!parent)
        return sc_place_is_form_field(cell->at) && sc_text_equal(cell->name, key);
    sc_pointer_append_key(place, key);
    return sc_text_equal(cell->place, place->str);
}

static bool is_merged(const ScDraft *draft, const ScCell *cell)
{
    for (guint i = 0; i < draft->slots->len; i++) {
        const ScSlot *slot = draft->slots->pdata[i];

        if (slot->merges && sc_place_within(cell->at, slot->at))
            return true;
    }
    return false;
}

/* `parent` is the place of the object that repeats `held`, or NULL for the fields of a form. */
static void claim_members(ScStudy *study, ScDraft *draft, const Record *record, const ScJson *held,
                          const char *parent, GString *path)
{
    g_autofree char *source = g_strdup_printf("%d", record->source->id);
    size_t length = path->len;

    for (guint i = 0; i < draft->cells->len; i++) {
        ScCell *cell = draft->cells->pdata[i];
        const ScJson *old = sc_json_get(held, cell->name);

        if (!old || cell->closed || is_merged(draft, cell) ||
            !is_member(cell, parent, cell->name) || cell->fixed ||
            sc_cell_is_entered(study, cell) || sc_cell_is_credential(study, draft, cell))
            continue;
        sc_path_append_key(path, cell->name);

        ScRead read = read_of(record, path->str);

        if (!sc_claim_lookup(study, draft, cell, SC_SEEK_FIELD, &(ScLookupOrder){source, &read}) &&
            cell->type == SC_JSON_OBJECT)
            claim_members(study, draft, record, old, cell->place, path);
        g_string_truncate(path, length);
    }
}

/* Returns whether the edit adds to a list of the record, which takes the items that it has now. */
static bool extends_a_list(const ScJson *sent, const ScJson *held)
{
    if (sc_json_is(sent, SC_JSON_ARRAY) && sc_json_is(held, SC_JSON_ARRAY))
        return sc_json_length(sent) == sc_json_length(held) + 1;
    for (size_t i = 0; sc_json_is(sent, SC_JSON_OBJECT) && i < sc_json_length(sent); i++) {
        if (extends_a_list(sc_json_at(sent, i), sc_json_get(held, sc_json_key_at(sent, i))))
            return true;
    }
    return false;
}

void sc_claim_record(ScStudy *study, ScDraft *draft)
{
    g_auto(Record) record = find_record(study, draft);

    if (!record.kept)
        return;

    const ScCapture *second = draft->exchanges[1] ? study->captures[1] : NULL;
    const ScExchange *source =
        second ? sc_counterpart(second, record.source, study->examples) : NULL;
    ScAnswer *answer = source ? sc_study_answer(study, sc_capture_last_hop(second, source)) : NULL;
    ScRead read = read_of(&record, record.path);
    g_autoptr(ScJson) held =
        answer ? sc_read_value(&read, answer, study->arguments[1], NULL) : NULL;
    g_autoptr(ScJson) sent = sc_layers_read(draft->requests[0], record.at);
    g_autoptr(ScJson) other = second ? sc_layers_read(draft->requests[1], record.at) : NULL;
    const Edit edits[SC_MAX_RUNS] = {{sent, record.held}, {other, held}};
    g_autofree char *place = sc_place_describe(record.at);
    bool is_out_of_reach = record.is_embedded || !sc_study_may_repeat(study, record.source);

    note_filter(study, draft, &record);
    if (is_out_of_reach ||
        (extends_a_list(sent, record.held) && (!held || extends_a_list(other, held))))
        sc_names_add(draft->nonces, place);
    if (!is_out_of_reach && !claim_whole(study, draft, &record, edits, source))
        claim_whole_members(study, draft, &record, edits, source);
}

void sc_claim_members(ScStudy *study, ScDraft *draft)
{
    g_auto(Record) record = find_record(study, draft);
    g_autofree char *place = record.kept && record.at[1] ? sc_place_describe(record.at) : NULL;
    g_autoptr(GString) path = g_string_new(record.path);

    if (record.kept && !record.is_embedded && sc_study_may_repeat(study, record.source))
        claim_members(study, draft, &record, record.held, place, path);
}
