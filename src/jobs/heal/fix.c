/* Each `by_` function is one way to mend an operation. It builds candidates and gives them to
 * try_candidate(), which proves them on the site. The search is over as soon as it has a reply:
 * that of a proved candidate, or an obstacle. */
#include "heal/fix.h"

#include "base/clock.h"
#include "contract/contract.h"
#include "heal/contrast.h"
#include "heal/data_source.h"
#include "heal/proof.h"
#include "heal/rescan.h"
#include "learn/captured.h"
#include "learn/recapture.h"
#include "paging/cursor.h"
#include "repair/repair.h"
#include "share/upstream.h"
#include "spec/site.h"
#include "template/layers.h"
#include "template/sent.h"
#include "template/slots.h"
#include "transport/attempt.h"

typedef struct {
    ScCall *call;
    const ScJson *arguments;
    const ScReply *drifted;
    ScJson *examples;      /* the examples, or the call's arguments if there are none */
    const ScJson *profile; /* as recorded at learning, or NULL */
    bool is_recaptured;    /* the candidates now come from one run of the page */
    ScFix *fix;
} Search;

static void search_clear(Search *search)
{
    sc_json_unref(search->examples);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

void sc_fix_free(ScFix *fix)
{
    if (!fix)
        return;
    sc_operation_free(fix->op);
    sc_json_unref(fix->changes);
    sc_json_unref(fix->profile);
    sc_reply_free(fix->reply);
    g_free(fix->finding);
    sc_recipe_free(fix->candidate);
    g_free(fix);
}

static bool is_over(const Search *search)
{
    return search->fix->reply;
}

static void note_finding(Search *search, const char *what, const char *why)
{
    g_free(search->fix->finding);
    search->fix->finding = g_strconcat(what, why ? ": " : "", why, NULL);
}

/* Takes the error. One that is an obstacle ends the search, and any other is only noted. */
static void note_failure(Search *search, const char *what, GError *error)
{
    g_autoptr(ScReply) failure = sc_reply_new_failure(error);

    if (sc_verdict_is_obstacle(failure->verdict))
        search->fix->reply = g_steal_pointer(&failure);
    else
        note_finding(search, what, error->message);
}

static void append_all(ScJson *array, char **texts)
{
    for (; texts && *texts; texts++)
        sc_json_append_string(array, *texts);
}

/* Returns whether the page signs its requests, which shows when its request for other arguments
 * differs by more than the slots. A candidate with one signature frozen into it would work only for
 * the example. */
static bool is_signed(Search *search, const ScOperation *candidate, const ScJson *others)
{
    g_autoptr(ScRecapture) again = sc_recapture(search->call->client, candidate, others, NULL);
    g_auto(GStrv) changes = again ? sc_learn_changes(candidate, again->learned->operation) : NULL;

    if (!changes || !changes[0])
        return false;
    note_finding(search, "the page computes a value for each request", changes[0]);
    return true;
}

/* The contract's params stay as they were, and its rows are now the proved ones. */
static void renew_contract(const Search *search, ScOperation *op, const ScReply *reply)
{
    g_autoptr(ScJson) earlier =
        op->contract ? op->contract : sc_json_ref(search->call->op->contract);
    ScSample sample = {search->arguments, reply->answer, sc_reply_data(reply)};

    op->contract = !earlier || sc_contract_describes(earlier, op->recipe)
                       ? sc_json_copy(earlier)
                       : sc_contract_renew(earlier, op->recipe, &sample);
}

static void accept_fix(Search *search, const char *strategy, const ScOperation *candidate,
                       const ScJson *recipe_changes, ScProof *proof)
{
    ScFix *fix = search->fix;
    g_auto(GStrv) request_changes = sc_learn_changes(search->call->op, candidate);

    fix->strategy = strategy;
    fix->op = sc_operation_copy(candidate);
    fix->profile = sc_json_ref(proof->profile);
    renew_contract(search, fix->op, proof->reply);
    if (!sc_json_get(fix->op->contract, "looks"))
        sc_profile_share(fix->profile, search->examples, fix->op->contract);
    fix->reply = g_steal_pointer(&proof->reply);
    fix->changes = sc_json_new_array();
    append_all(fix->changes, request_changes);
    for (size_t i = 0; i < sc_json_length(recipe_changes); i++)
        sc_json_append(fix->changes, sc_json_at(recipe_changes, i));
}

static void try_candidate(Search *search, const char *strategy, const ScOperation *candidate,
                          const ScJson *recipe_changes)
{
    /* A write that has left cannot be proved by sending, so only the page's own request will do. */
    if (search->call->write_has_left) {
        if (search->is_recaptured)
            accept_fix(search, strategy, candidate, NULL,
                       &(ScProof){.reply = sc_reply_new_blank()});
        return;
    }

    g_autoptr(ScProof) proof = sc_proof_run(search->call, candidate, search->arguments);
    const ScVerdict *verdict = proof->reply->verdict;
    bool needs_second_look =
        search->is_recaptured && proof->rowless_arguments && candidate->min_tier < SC_TIER_TRIGGER;

    if (proof->proved) {
        if (!needs_second_look || !is_signed(search, candidate, proof->rowless_arguments))
            accept_fix(search, strategy, candidate, recipe_changes, proof);
    } else if (!sc_verdict_is_obstacle(verdict) &&
               sc_reply_allows_resend(proof->reply, candidate)) {
        note_finding(search, "the mended operation failed too", verdict->error->message);
    } else {
        search->fix->reply = g_steal_pointer(&proof->reply);
    }
}

/* Tries the registry's newer version. That may not be allowed the session that the old one had, so
 * it gets a client of its own. */
static void by_registry(Search *search)
{
    ScCall *call = search->call;
    g_autoptr(ScOperation) newer = sc_upstream_newer(call->runtime, call->site, call->op);
    GError *error = NULL;

    if (!newer)
        return;
    if (sc_call_connect(call, newer, &error)) {
        try_candidate(search, "registry", newer, NULL);
        if (is_over(search) || sc_call_connect(call, call->op, &error))
            return;
    }
    note_failure(search, "the session could not be read", error);
}

/* Tries the name under which the answer's own search form now sends the words. */
static void by_form(Search *search)
{
    ScAnswer *answer = search->drifted->answer;
    g_autoptr(ScOperation) renamed =
        answer && search->drifted->verdict->error ? sc_rescan_form(search->call->op, answer) : NULL;

    if (renamed)
        try_candidate(search, "rescan", renamed, NULL);
}

/* Tries the rotated ids that the site's scripts now hold. */
static void by_rescan(Search *search)
{
    const ScCall *call = search->call;
    g_autoptr(ScOperation) found = NULL;
    GError *error = NULL;

    /* A stranger's anchor could pull any text out of the user's signed-in pages. */
    if (call->op->volatiles->len == 0 || sc_operation_sharing(call->site, call->op))
        return;
    if (sc_rescan_site(call->client, call->op, search->examples, &found, &error)) {
        if (found)
            try_candidate(search, "rescan", found, NULL);
    } else if (sc_error_code(error) == SC_ERROR_BLOCKED) {
        g_error_free(error); /* the browser may yet be let in */
    } else {
        note_failure(search, "the page could not be scanned", error);
    }
}

static ScOperation *with_recipe(const ScOperation *base, const ScRecipe *recipe)
{
    ScOperation *op = sc_operation_copy(base);

    sc_recipe_free(op->recipe);
    op->recipe = sc_recipe_copy(recipe);
    op->recipe->rendered = base->recipe->rendered;
    return op;
}

/* Returns a repair only if it is sure. One that passed the checks but has a rival is kept, to be
 * suggested to the user. */
static ScRepair *find_repair(Search *search, const ScRecipe *recipe, const ScEvidence *evidence)
{
    ScFix *fix = search->fix;

    if (sc_answer_response(sc_visit_answer(&evidence->visits[0]))->status >= 300)
        return NULL;

    g_autoptr(ScJson) shared = sc_profile_from_contract(search->call->op->contract, recipe);
    g_autoptr(ScRepair) repair =
        sc_repair_by_contrast(search->profile ? search->profile : shared, recipe, evidence);

    if (repair->recipe && repair->sure)
        return g_steal_pointer(&repair);
    if (repair->recipe && !fix->candidate)
        fix->candidate = sc_recipe_copy(repair->recipe);
    return NULL;
}

static void repair_recipe(Search *search, const ScOperation *base, const ScJson *arguments,
                          ScAnswer *answer)
{
    bool is_known = search->profile || sc_json_get(base->contract, "looks");
    g_autoptr(ScRepairEvidence) contrast = sc_repair_evidence_new(arguments, answer);

    if (is_known && base->recipe->html && sc_answer_response(answer)->status < 300)
        sc_repair_evidence_widen(contrast, search->call, base, search->arguments, search->drifted);

    g_autoptr(ScRepair) repair = find_repair(search, base->recipe, &contrast->evidence);

    if (!repair)
        return;

    g_autoptr(ScOperation) candidate = with_recipe(base, repair->recipe);
    g_autoptr(ScJson) changes = sc_json_new_array();
    char *moved_cursor = sc_cursor_moved_path(base, repair->recipe, answer);

    append_all(changes, repair->changes);
    if (moved_cursor) {
        sc_json_append_printf(changes, "paging: %s -> %s", base->paging->next, moved_cursor);
        g_free(candidate->paging->next);
        candidate->paging->next = moved_cursor;
    }
    try_candidate(search, "recipe", candidate, changes);
}

/* Tries to find the rows again in the answer that has drifted, or better in the example's. */
static void by_recipe(Search *search)
{
    const ScReply *drifted = search->drifted;
    ScAnswer *answer = drifted->example ? drifted->example : drifted->answer;

    if (answer && drifted->verdict->error)
        repair_recipe(search, search->call->op,
                      drifted->example ? search->examples : search->arguments, answer);
}

static bool reads_its_rows(const Search *search, const ScOperation *op, ScAnswer *answer)
{
    g_autoptr(ScVerdict) verdict = sc_classify(op, answer, search->examples, sc_clock_now());
    ScSample sample = {search->examples, answer, verdict->error ? NULL : verdict->extraction->data};

    return !verdict->error &&
           sc_contract_judge(search->call->op->contract, op->recipe, &sample, NULL) == SC_FIT_WHOLE;
}

/* The data that the page draws its rows from needs no browser. If that cannot be had by itself, the
 * drawn page still serves, so a refusal here does not end the search. */
static void try_data_source(Search *search, const ScCapture *capture, const ScJson *rows)
{
    ScCall *call = search->call;
    g_autoptr(ScLearned) learned = sc_data_source_learn(call->op, capture, search->examples, rows);

    if (!learned)
        return;

    g_autofree char *flags = sc_recipe_to_flags(learned->operation->recipe);
    g_autoptr(ScJson) changes = sc_json_new_array();

    sc_json_append_printf(changes, "rows: in the server's HTML -> in the page's data, read by %s",
                          flags);
    sc_client_update_credentials(call->client, learned->credentials);
    try_candidate(search, "recipe", learned->operation, changes);
    if (!search->fix->op && is_over(search) && sc_reply_class(search->fix->reply) != SC_CLASS_RATE)
        g_clear_pointer(&search->fix->reply, sc_reply_free);
}

static void try_rendered_page(Search *search, const ScRecipe *recipe, char **recipe_changes)
{
    g_autoptr(ScOperation) candidate = with_recipe(search->call->op, recipe);
    g_autoptr(ScJson) changes = sc_json_new_array();

    candidate->recipe->rendered = true;
    candidate->min_tier = SC_TIER_TRIGGER;
    sc_json_append_string(changes,
                          "rows: in the server's HTML -> in the page as a browser draws it");
    append_all(changes, recipe_changes);
    try_candidate(search, "recipe", candidate, changes);
}

/* The rows may have left the server's HTML for a script that draws them. */
static void look_in_rendered_page(Search *search, const ScCapture *capture)
{
    const ScOperation *op = search->call->op;

    if (!op->read_only || !op->recipe->html || op->recipe->rendered || !capture->rendered_html)
        return;

    g_autoptr(ScAnswer) page = sc_answer_new_page(capture->rendered_html, capture->url);
    bool fits = reads_its_rows(search, op, page);
    g_autoptr(ScRepairEvidence) drawn = sc_repair_evidence_new(search->examples, page);
    ScRecipe rendered = *op->recipe;

    rendered.rendered = true;

    g_autoptr(ScRepair) repair = fits ? NULL : find_repair(search, &rendered, &drawn->evidence);
    const ScRecipe *recipe = repair ? repair->recipe : op->recipe;

    if (!fits && !repair)
        return;

    g_autoptr(ScJson) rows = sc_extract_data(recipe, page, NULL, NULL);

    try_data_source(search, capture, rows);
    if (!is_over(search))
        try_rendered_page(search, recipe, repair ? repair->changes : NULL);
}

/* A proof sends the request, so it must be safe to send. A read's is safe if the guard let the page
 * send it. A write's must still be the same action, since the button may now do another. */
static bool may_stand_in(const ScOperation *op, const ScLearned *learned)
{
    if (op->read_only)
        return learned->answers[0] && learned->answers[0]->response;
    return sc_request_is_same_write(learned->requests[0]->request, op);
}

/* Returns whether `found` has a field, a header or a slot that `old` lacks. */
static bool sends_more(const ScOperation *found, const ScOperation *old)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(found->request);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autoptr(ScJson) earlier = sc_layers_read(old->request, leaf->at);

        if (!earlier && !sc_place_is_browser_made(leaf->at))
            return true;
    }
    for (guint i = 0; i < found->slots->len; i++) {
        const ScSlot *slot = found->slots->pdata[i];
        const ScSlot *earlier = sc_slots_find_at(old->slots, slot->at);

        if (!earlier || earlier->source != slot->source)
            return true;
    }
    return false;
}

/* A write that has not drifted was refused, perhaps for want of a new token. A value that merely
 * differs in each run of the page is no reason to send it once more. */
static bool is_worth_sending(const Search *search, const ScOperation *found)
{
    return found->read_only || search->drifted->verdict->error ||
           sends_more(found, search->call->op);
}

static void try_recaptured(Search *search, const ScLearned *learned)
{
    const ScOperation *found = learned->operation;
    g_auto(GStrv) changes = sc_learn_changes(search->call->op, found);
    g_autoptr(ScAnswer) answer =
        found->read_only ? sc_answer_new(learned->answers[0]->response) : NULL;

    sc_client_update_credentials(search->call->client, learned->credentials);
    search->fix->page_drifted = answer && !reads_its_rows(search, found, answer);
    if (search->fix->page_drifted)
        note_finding(search, "the recipe does not fit the page's own answer either", NULL);
    else if (!changes[0])
        note_finding(search, "the page still sends the same request", NULL);

    if (changes[0] && search->fix->page_drifted)
        repair_recipe(search, found, search->examples, answer);
    else if (changes[0] && is_worth_sending(search, found))
        try_candidate(search, "recapture", found, NULL);
}

/* Runs the trigger in a browser, and tries the request that the page now makes. */
static void by_recapture(Search *search)
{
    const ScCall *call = search->call;
    g_autoptr(ScRecapture) recapture = NULL;
    GError *error = NULL;

    /* An operation that reads the drawn page has no request of its own to learn again. */
    if (call->op->recipe->rendered) {
        search->fix->page_drifted = true;
        return;
    }
    recapture = sc_call_recapture(call, call->op, search->examples, &error);
    if (!recapture) {
        note_failure(search, "the page no longer shows the request", error);
        return;
    }
    if (!may_stand_in(call->op, recapture->learned)) {
        g_autofree char *line = sc_request_line(recapture->learned->requests[0]->request);

        note_finding(search, "the page now makes another request, which was not sent", line);
        return;
    }
    search->is_recaptured = true;
    try_recaptured(search, recapture->learned);
    if (!is_over(search) && search->fix->page_drifted)
        look_in_rendered_page(search, recapture->capture);
}

ScFix *sc_fix_find(ScCall *call, const ScJson *arguments, const ScReply *drifted)
{
    static void (*const ways[])(Search *) = {by_registry, by_form, by_recipe, by_rescan,
                                             by_recapture};
    g_auto(Search) search = {.call = call,
                             .arguments = arguments,
                             .drifted = drifted,
                             .examples = sc_call_examples(call->op),
                             .profile = sc_call_profile(call),
                             .fix = g_new0(ScFix, 1)};

    if (!search.examples)
        search.examples = sc_json_ref(arguments);
    for (size_t i = 0; i < G_N_ELEMENTS(ways) && !is_over(&search); i++)
        ways[i](&search);
    return search.fix;
}
