/* Finds the earlier answers that supplied a request's values: lookups and handshakes.
 *
 * Every way of reading the value from an earlier answer is an option. The best one that gives
 * the value in both runs is taken, and its request is explained in turn, as a draft of its own. */
#include <string.h>

#include "base/limits.h"
#include "base/names.h"
#include "base/regex.h"
#include "base/shell.h"
#include "base/text.h"
#include "extract/read.h"
#include "infer/counterpart.h"
#include "infer/reads.h"
#include "infer/steps.h"
#include "policy/names.h"
#include "policy/tokens.h"
#include "template/holes.h"
#include "template/match.h"
#include "template/rpc.h"
#include "template/session.h"
#include "template/transform.h"

#define MIN_HANDSHAKE_LENGTH 8
#define MIN_UNNAMED_LENGTH 4 /* a shorter value in a page's text needs a fitting name beside it */
#define LIKE_NAME_BONUS 3    /* in steps of ScWay */
#define KNOWN_SOURCE_BONUS 1

/* The parts of a cell that are searched for, in the order in which they are tried. */
typedef enum {
    WHOLE,
    WIDE_CORE,
    NARROW_CORE,
} Cut;

/* One way to get a value: an earlier exchange, and where its answer has it. */
typedef struct {
    const ScExchange *first_hop;
    ScFoundRead *found; /* borrowed from the search */
    int score;
} Option;

typedef struct {
    ScStudy *study;
    const ScDraft *draft;
    const ScCell *cell;
    const char *values[SC_MAX_RUNS];
    ScSeek seek;
    const ScLookupOrder *order;
    GArray *options;
    GPtrArray *lists; /* own the reads */
} Search;

static void search_clear(Search *search)
{
    g_array_unref(search->options);
    g_ptr_array_unref(search->lists);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static bool names_alike(const char *name, const char *key)
{
    g_autofree char *one = sc_letters_and_digits(name);
    g_autofree char *other = sc_letters_and_digits(key);

    if ((!*name || sc_name_is_identifier(name)) && sc_name_is_identifier(key))
        return true;
    if (sc_name_is_revision(name) && sc_name_is_revision(key))
        return true;
    return *one && *other && (g_str_has_suffix(one, other) || g_str_has_suffix(other, one));
}

/* Returns whether the read is good enough for the reason that the value is sought. */
static bool suits(const Search *search, const ScExchange *source, const ScFoundRead *found)
{
    bool alike = names_alike(search->cell->name, found->key);
    bool is_loose = found->way <= SC_WAY_HEADER && found->read.kind != SC_READ_JSON;

    if (is_loose && !alike && strlen(search->values[0]) < MIN_UNNAMED_LENGTH)
        return false;

    switch (search->seek) {
    case SC_SEEK_CHANGED:
    case SC_SEEK_ORDERED:
        return true;
    case SC_SEEK_WHOLE:
    case SC_SEEK_TOKEN:
        return found->way != SC_WAY_POSITION && source->kind != SC_RESOURCE_SCRIPT;
    case SC_SEEK_FIELD:
        return found->read.copies ||
               (found->way == SC_WAY_FIELD && sc_text_equal(found->key, search->cell->name));
    case SC_SEEK_NAMED:
        return alike && found->way != SC_WAY_POSITION && source->kind != SC_RESOURCE_SCRIPT;
    }
    return false;
}

/* Returns whether the user or the old template names this request as the source. */
static bool is_pinned(const Search *search, const ScExchange *first_hop)
{
    const ScLookup *old = search->order ? search->order->old : NULL;
    g_autoptr(ScMatch) known = old ? sc_match_from_request(old->request, old->slots) : NULL;

    if (known)
        return sc_match_request(known, first_hop->request);

    const char *source = search->order ? search->order->source : NULL;
    g_autofree char *id = g_strdup_printf("%d", first_hop->id);
    g_autoptr(ScUrl) url = source ? sc_url_parse(first_hop->request->url, NULL) : NULL;

    return url && (sc_text_equal(source, id) || sc_text_equal(source, url->path));
}

static bool is_success(const ScExchange *exchange)
{
    return exchange->response && exchange->response->status < SC_FIRST_ERROR_STATUS;
}

static bool could_supply(const Search *search, const ScExchange *source,
                         const ScExchange *first_hop)
{
    if (source->id >= search->draft->exchanges[0]->id || !is_success(source) ||
        source->kind > SC_RESOURCE_SCRIPT)
        return false;
    return !search->order || !search->order->source || is_pinned(search, first_hop);
}

static int compare_best_first(const void *one, const void *other)
{
    return ((const Option *)other)->score - ((const Option *)one)->score;
}

/* Lists the options, best first. Among equals the earliest comes first, because it needs the
 * fewest lookups of its own. */
static void gather_options(Search *search)
{
    const ScCapture *capture = search->study->captures[0];
    const ScRead *given = search->order ? search->order->read : NULL;

    search->options = g_array_new(FALSE, FALSE, sizeof(Option));
    search->lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *source = capture->exchanges->pdata[i];
        const ScExchange *first_hop = sc_capture_first_hop(capture, source);

        if (!could_supply(search, source, first_hop))
            continue;

        GPtrArray *reads = given ? sc_reads_of(given)
                                 : sc_reads_find(sc_study_answer(search->study, source),
                                                 search->values[0], search->study->examples);

        g_ptr_array_add(search->lists, reads);
        for (guint j = 0; j < reads->len; j++) {
            Option option = {first_hop, reads->pdata[j]};

            option.score = (int)option.found->way;
            option.score +=
                names_alike(search->cell->name, option.found->key) ? LIKE_NAME_BONUS : 0;
            option.score +=
                g_hash_table_lookup(search->study->sources, first_hop) ? KNOWN_SOURCE_BONUS : 0;
            if (suits(search, source, option.found))
                g_array_append_val(search->options, option);
        }
    }
    g_array_sort(search->options, compare_best_first);
}

static bool hop_gives(const Search *search, int run, const ScExchange *hop,
                      const ScFoundRead *found)
{
    ScAnswer *answer = sc_study_answer(search->study, hop);
    g_autoptr(ScJson) value =
        answer ? sc_read_value(&found->read, answer, search->study->arguments[run], NULL) : NULL;
    bool sends_nothing = found->read.kind == SC_READ_CSS && !sc_json_is(value, SC_JSON_STRING);
    g_autofree char *plain = sends_nothing ? g_strdup("") : sc_json_to_text(value);
    g_autofree char *text = value ? sc_transform_apply(plain, found->transform) : NULL;

    return text && sc_text_is_value(search->values[run], text);
}

/* Returns whether the read gives the run's value. A cookie may be set by any hop of a redirect,
 * and is not set again in the second run if the browser still has it. */
static bool gives(const Search *search, int run, const ScExchange *first_hop,
                  const ScFoundRead *found)
{
    const ScCapture *capture = search->study->captures[run];

    if (found->read.kind != SC_READ_COOKIE)
        return hop_gives(search, run, sc_capture_last_hop(capture, first_hop), found);
    if (run > 0 && sc_text_equal(search->values[0], search->values[1]))
        return true;

    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *hop = capture->exchanges->pdata[i];

        if (sc_capture_first_hop(capture, hop) == first_hop && hop_gives(search, run, hop, found))
            return true;
    }
    return false;
}

/* No guard watched the requests of a HAR file, so of its POSTs only a GraphQL query is known to
 * be harmless. The user vouches for what a step that `opens` sends. */
bool sc_study_may_repeat(const ScStudy *study, const ScExchange *exchange)
{
    const ScRequest *request = exchange->request;
    const ScTrigger *trigger = study->triggers[0];

    if (study->captures[0]->source == SC_CAPTURE_HAR && !sc_method_is_safe(request->method))
        return sc_request_intent(request) == SC_INTENT_QUERY;
    for (int i = trigger ? MIN(exchange->step, (int)trigger->steps->len - 1) : -1; i >= 0; i--) {
        const ScStep *step = trigger->steps->pdata[i];

        if (step->action != SC_STEP_WAIT)
            return step->opens || sc_request_is_read(request);
    }
    return sc_request_is_read(request);
}

/* Returns the explained draft of a lookup's request, or NULL if it cannot serve as one. */
static const ScDraft *source_draft(const Search *search, const ScExchange *first_hop,
                                   const ScExchange *other)
{
    ScStudy *study = search->study;

    if (!g_hash_table_contains(study->sources, first_hop)) {
        g_autoptr(ScDraft) draft = sc_draft_new(study, first_hop, other, search->draft->depth + 1);
        const ScLookup *old = search->order ? search->order->old : NULL;

        draft->old_request = old ? old->request : NULL;
        draft->old_slots = old ? old->slots : NULL;

        bool explained = sc_explain(study, draft, NULL);

        g_hash_table_insert(study->sources, (void *)first_hop,
                            explained ? g_steal_pointer(&draft) : NULL);
    }

    const ScDraft *draft = g_hash_table_lookup(study->sources, first_hop);

    /* No probe will show whether a write's lookup still works with a stale value in it. */
    if (!draft || search->draft->depth + draft->height >= SC_MAX_LOOKUP_DEPTH ||
        (study->lesson->write && draft->nonces->len))
        return NULL;
    return draft;
}

static void suggest_pinning(ScDraft *draft, const ScCell *cell, const ScExchange *source)
{
    g_autoptr(ScUrl) url = sc_url_parse(source->request->url, NULL);
    g_autofree char *flag = g_strdup_printf("%s=lookup:%s", cell->place, url->path);
    g_autofree char *word = sc_shell_word(flag);
    g_autofree char *warning = g_strdup_printf(
        "%s comes from the answer to %s %s, which may change something; if it only reads, "
        "add --slot %s to send it before each call",
        cell->place, source->request->method, url->path, word);

    sc_names_add(draft->warnings, warning);
}

/* Returns the draft of the option's request if that gives the value in each run and may be
 * repeated, or else NULL. */
static const ScDraft *try_option(const Search *search, ScDraft *draft, const Option *option)
{
    const ScStudy *study = search->study;
    const ScExchange *other = NULL;

    if (!gives(search, 0, option->first_hop, option->found))
        return NULL;
    if (draft->exchanges[1]) {
        other = sc_counterpart(study->captures[1], option->first_hop, study->examples);
        if (other ? !gives(search, 1, other, option->found)
                  : !sc_text_equal(search->values[0], search->values[1]))
            return NULL;
    }
    if (!sc_study_may_repeat(study, option->first_hop) && !is_pinned(search, option->first_hop)) {
        suggest_pinning(draft, search->cell, option->first_hop);
        return NULL;
    }
    return source_draft(search, option->first_hop, other);
}

static ScSlot *lookup_slot(const ScDraft *source)
{
    ScSlot *slot = sc_slot_new();

    slot->source = SC_SLOT_LOOKUP;
    slot->lookup = sc_lookup_new();
    slot->lookup->request = sc_request_copy(source->requests[0]);
    for (guint i = 0; i < source->slots->len; i++)
        g_ptr_array_add(slot->lookup->slots, sc_slot_copy(source->slots->pdata[i]));
    return slot;
}

ScSlot *sc_draft_add_lookup(ScStudy *study, ScDraft *draft, const ScExchange *source,
                            const ScExchange *other)
{
    ScLookupOrder order = {0};

    for (guint i = 0; draft->old_slots && i < draft->old_slots->len; i++) {
        const ScSlot *old = draft->old_slots->pdata[i];

        order.old = old->form || old->merges ? old->lookup : order.old;
    }

    const Search search = {study, draft, .order = &order};
    bool may_repeat = draft->depth < SC_MAX_LOOKUP_DEPTH && sc_study_may_repeat(study, source);
    const ScDraft *explained = may_repeat ? source_draft(&search, source, other) : NULL;

    if (!explained)
        return NULL;
    sc_draft_absorb(draft, explained, false);
    g_ptr_array_add(draft->slots, lookup_slot(explained));
    return draft->slots->pdata[draft->slots->len - 1];
}

/* Returns whether the value may be what tells one record from another. A page may gain forms, each
 * with its own token or `action`, and a record may gain revisions, without any doubt arising. */
static bool may_name_record(const Search *search, bool is_token)
{
    const char *name = search->cell->name;
    const ScJson *const *arguments = search->study->arguments;
    bool is_constant = search->draft->exchanges[1] && !sc_json_equal(arguments[0], arguments[1]) &&
                       sc_text_equal(search->values[0], search->values[1]);

    if (sc_name_is_revision(name) || (is_token && !sc_regex_occurs("(?i)key$", name, -1)))
        return false;
    return !is_constant || sc_name_is_identifier(name);
}

/* Returns whether the option's read had no choice to make in any run. */
static bool saw_one_value(const Search *search, const Option *option)
{
    ScStudy *study = search->study;
    const ScExchange *hops[SC_MAX_RUNS] = {option->first_hop};

    if (search->draft->exchanges[1])
        hops[1] = sc_counterpart(study->captures[1], option->first_hop, study->examples);
    for (int run = 0; run < SC_MAX_RUNS && hops[run]; run++) {
        const ScExchange *last = sc_capture_last_hop(study->captures[run], hops[run]);
        ScAnswer *answer = sc_study_answer(study, last);

        if (!answer || sc_read_is_ambiguous(&option->found->read, answer))
            return false;
    }
    return true;
}

/* A write that was learned on a search's only result must not act on the first of several. */
static bool needs_single_value(const Search *search, const Option *option, bool is_token)
{
    const ScRead *read = &option->found->read;
    bool can_match_several = read->kind == SC_READ_JSON
                                 ? !read->rows && strstr(read->expression, "[0]")
                                 : read->kind == SC_READ_CSS || read->kind == SC_READ_REGEX;

    return search->study->lesson->write && can_match_several && !read->copies &&
           may_name_record(search, is_token) && saw_one_value(search, option);
}

static bool claim_piece(Search *search, ScDraft *draft, ScCell *cell, ScPiece *piece)
{
    for (guint i = 0; i < search->options->len; i++) {
        const Option *option = &g_array_index(search->options, Option, i);
        const ScDraft *source = try_option(search, draft, option);

        if (!source)
            continue;

        g_autoptr(ScUrl) url = sc_url_parse(source->requests[0]->url, NULL);
        bool is_token = sc_secret_is_token(cell->at, search->values[0]) ||
                        sc_redactor_find(search->study->redactor, search->values[0], -1);
        ScSlot *slot = lookup_slot(source);

        slot->transform = option->found->transform;
        sc_read_copy(&slot->read, &option->found->read);
        slot->read.single = needs_single_value(search, option, is_token);
        sc_draft_absorb(draft, source, is_token || search->seek == SC_SEEK_FIELD);
        if (option->found->param)
            sc_names_add(draft->placed, option->found->param);
        if (search->seek != SC_SEEK_ORDERED)
            sc_draft_guess(draft, cell, "is read before each call from %s %s, at %s",
                           source->requests[0]->method, url->path, option->found->read.expression);
        piece->hole = g_strdup(SC_OWN_HOLE);
        piece->is_secret = is_token || sc_looks_random(search->values[0]) ||
                           sc_text_has_token(search->values[0]) ||
                           sc_is_short_token(search->values[0]);
        sc_draft_claim(draft, cell, sc_piece_steal(piece), slot);
        return true;
    }
    return false;
}

bool sc_claim_lookup(ScStudy *study, ScDraft *draft, ScCell *cell, ScSeek seek,
                     const ScLookupOrder *order)
{
    bool copies = order && order->read && order->read->copies;
    bool may_be_cut =
        !copies && seek != SC_SEEK_WHOLE && !cell->inner_count && cell->type == SC_JSON_STRING;
    size_t tried_length = G_MAXSIZE;

    if (cell->slot || draft->depth >= SC_MAX_LOOKUP_DEPTH)
        return false;

    for (Cut cut = cell->pieces->len ? WIDE_CORE : WHOLE; cut <= (may_be_cut ? NARROW_CORE : WHOLE);
         cut++) {
        g_auto(ScPiece) piece = sc_cell_whole(cell);

        if ((cut != WHOLE && !sc_cell_core(cell, cut == WIDE_CORE, &piece)) ||
            piece.end - piece.start == tried_length)
            continue;

        g_autofree char *value = sc_cell_piece_text(cell, &piece);
        g_auto(Search) search = {study, draft, cell, {value, piece.other}, seek, order};

        tried_length = strlen(value);
        gather_options(&search);
        if (claim_piece(&search, draft, cell, &piece))
            return true;
    }
    return false;
}

const ScExchange *sc_suspect_lookup(ScStudy *study, const ScDraft *draft, const ScCell *cell)
{
    g_auto(Search) search = {study, draft, cell, {cell->texts[0], cell->texts[0]}, SC_SEEK_NAMED};

    gather_options(&search);
    for (guint i = 0; i < search.options->len; i++) {
        const Option *option = &g_array_index(search.options, Option, i);

        if (option->found->read.kind != SC_READ_JSON)
            continue;

        g_autoptr(ScDraft) source = sc_draft_new(study, option->first_hop, NULL, draft->depth + 1);

        if (option->found->param ||
            (sc_place_arguments(study, source, NULL) && source->placed->len))
            return option->first_hop;
    }
    return NULL;
}

bool sc_claim_handshake(const ScStudy *study, ScDraft *draft, ScCell *cell)
{
    const GPtrArray *exchanges = study->captures[0]->exchanges;

    if (cell->pieces->len || cell->echoes || strlen(cell->texts[0]) < MIN_HANDSHAKE_LENGTH)
        return false;

    for (guint i = 0; i < exchanges->len; i++) {
        const ScExchange *refused = exchanges->pdata[i];
        const ScResponse *response = refused->response;

        if (refused->id >= draft->exchanges[0]->id || !response || is_success(refused) ||
            !sc_url_same_origin(refused->request->url, draft->requests[0]->url))
            continue;

        for (guint j = 0; j < response->headers->len; j++) {
            const ScHeader *header = response->headers->pdata[j];

            if (!sc_text_equal(header->value, cell->texts[0]) ||
                sc_regex_occurs("^(content-|access-control-|server$|vary$)", header->name, -1))
                continue;

            ScSlot *slot = sc_draft_claim_whole(draft, cell, SC_SLOT_HANDSHAKE, NULL);

            slot->status = response->status;
            slot->read = (ScRead){SC_READ_HEADER, g_strdup(header->name)};
            sc_draft_guess(draft, cell, "is taken from the site's %d answer", response->status);
            return true;
        }
    }
    return false;
}
