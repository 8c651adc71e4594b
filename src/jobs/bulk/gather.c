#include "bulk/gather.h"

#include "base/clock.h"
#include "base/text.h"
#include "bulk/progress.h"
#include "bulk/read.h"
#include "bulk/route.h"
#include "contract/column.h"
#include "contract/contract.h"
#include "spec/params.h"
#include "spec/site.h"
#include "store/sessions.h"
#include "store/spool.h"
#include "view/failure.h"
#include "view/flat.h"
#include "json/rows.h"

#define SAMPLE_ROWS 200
/* Rows are typed this many at a time, so that a detail's first value does not decide its kind. */
#define ROWS_TYPED_TOGETHER 20
#define MAX_REMEMBERED_DETAILS 64
/* After this many rows in a row, the fault is the site's, and no more time goes into retries. */
#define MAX_PATIENT_FAILURES 3

typedef struct {
    const ScOperation *op;
    ScRoutePlan *route; /* NULL until there are rows */
    ScJson *remembered; /* recent data by its arguments, as many rows share an author */
    int failures_in_a_row;
} Follow;

struct ScGather {
    ScRuntime *runtime;
    const ScGatherPlan *plan;
    ScSite *site;
    const ScOperation *op;
    GArray *follows;
    ScTyping *typing; /* NULL if nothing is typed */
};

/* One run. */
typedef struct {
    ScGather *gather;
    const ScJson *arguments;
    ScGatheredHandler handle;
    void *user_data;
    ScSpool *rows;
    ScJson *waiting; /* {row, unread} of those that are followed and not yet typed */
    ScProgress progress;
} Run;

static void follow_clear(void *data)
{
    Follow *follow = data;

    sc_route_plan_free(follow->route);
    sc_json_unref(follow->remembered);
}

static void run_clear(Run *run)
{
    sc_spool_free(run->rows);
    sc_json_unref(run->waiting);
    sc_progress_clear(&run->progress);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static const ScOperation *find_read(const ScSite *site, const char *name, GError **error)
{
    const ScOperation *op = sc_site_find_operation(site, name, error);

    if (!op || op->read_only)
        return op;
    sc_fail(error, SC_ERROR_INPUT, "%s is a write, and this is only for reads", name);
    sc_advise(error, "make each write in a plain call of its own");
    return NULL;
}

static bool is_followed(const ScGather *gather, const char *name)
{
    for (guint i = 0; i < gather->follows->len; i++) {
        if (sc_text_equal(g_array_index(gather->follows, Follow, i).op->name, name))
            return true;
    }
    return false;
}

static void recall_kinds(const ScGather *gather)
{
    sc_typing_recall(gather->typing, gather->op, "");
    for (guint i = 0; i < gather->follows->len; i++) {
        const ScOperation *op = g_array_index(gather->follows, Follow, i).op;
        g_autofree char *prefix = g_strconcat(op->name, ".", NULL);

        sc_typing_recall(gather->typing, op, prefix);
    }
}

static bool prepare_typing(ScGather *gather, GError **error)
{
    const ScGatherPlan *plan = gather->plan;

    if (!plan->typed && !sc_json_length(plan->types))
        return true;
    gather->typing = sc_typing_new(plan->typed);
    recall_kinds(gather);
    for (size_t i = 0; i < sc_json_length(plan->types); i++) {
        g_autofree char *name = sc_json_to_text(sc_json_at(plan->types, i));
        ScValueKind kind;

        if (!sc_value_kind_parse(name, &kind, error))
            return false;
        sc_typing_set_kind(gather->typing, sc_json_key_at(plan->types, i), kind);
    }

    g_autoptr(ScLocale) locale = sc_locale_new(plan->locale);

    if (plan->locale && !sc_locale_is_known(locale) && sc_locale_check(locale, error)) {
        sc_fail(error, SC_ERROR_INPUT, "\"%s\" is no known locale", plan->locale);
        return sc_advise(error, "give a language tag, such as de or en-GB");
    }
    sc_typing_set_locale(gather->typing, plan->locale);
    return sc_locale_check(locale, NULL);
}

ScGather *sc_gather_new(ScRuntime *runtime, const char *site, const char *operation,
                        const ScGatherPlan *plan, GError **error)
{
    g_autoptr(ScGather) gather = g_new(ScGather, 1);

    *gather = (ScGather){runtime, plan, sc_runtime_load_site(runtime, site, error),
                         .follows = g_array_new(FALSE, FALSE, sizeof(Follow))};
    g_array_set_clear_func(gather->follows, follow_clear);
    if (!gather->site || !(gather->op = find_read(gather->site, operation, error)))
        return NULL;
    for (size_t i = 0; i < sc_json_length(plan->follow); i++) {
        Follow follow = {
            find_read(gather->site, sc_json_string(sc_json_at(plan->follow, i)), error)};

        if (!follow.op)
            return NULL;
        if (!is_followed(gather, follow.op->name))
            g_array_append_val(gather->follows, follow);
    }
    return prepare_typing(gather, error) ? g_steal_pointer(&gather) : NULL;
}

void sc_gather_free(ScGather *gather)
{
    if (!gather)
        return;
    g_array_unref(gather->follows);
    sc_typing_free(gather->typing);
    sc_site_free(gather->site);
    g_free(gather);
}

const ScSite *sc_gather_site(const ScGather *gather)
{
    return gather->site;
}

const ScOperation *sc_gather_operation(const ScGather *gather)
{
    return gather->op;
}

char *sc_gather_viewpoint(const ScGather *gather, GError **error)
{
    ScRuntime *runtime = gather->runtime;
    ScStore *store = sc_runtime_store(runtime, error);
    g_autoptr(ScStoredSession) session =
        store ? sc_sessions_load(store, gather->site->name, gather->site->base_url, error) : NULL;

    if (!session)
        return NULL;

    g_autofree char *account = sc_session_account(session);
    g_autofree char *lent =
        runtime->allow_sessions ? g_strjoinv(",", runtime->allow_sessions) : g_strdup("");

    return g_strdup_printf("%s\n%d%d %s\n", account, runtime->for_agent, runtime->allow_private,
                           lent);
}

/* The recipe of a page gives a list even of one record. */
static bool gives_one_record(const ScOperation *op)
{
    return op->recipe->html && !op->paging && op->contract && !sc_contract_is_list(op->contract);
}

bool sc_gather_gives_one_record(const ScGather *gather)
{
    return gives_one_record(gather->op);
}

ScJson *sc_gather_key(const ScGather *gather)
{
    const ScOperation *op = gather->op;
    const char *field = op->recipe->key ? op->recipe->key : sc_contract_key(op->contract);
    ScJson *key = field ? sc_json_new_array() : NULL;

    if (key)
        sc_json_append_string(key, field);
    return key;
}

/* A field that has the name of a followed operation, such as a count of comments, makes way. */
static ScJson *with_room_for_details(const ScGather *gather, const ScJson *row)
{
    if (gather->follows->len == 0)
        return sc_json_ref(row);

    ScJson *own = sc_json_new_object();

    if (!sc_json_is(row, SC_JSON_OBJECT))
        sc_json_set(own, "value", row);
    for (size_t i = 0; sc_json_is(row, SC_JSON_OBJECT) && i < sc_json_length(row); i++) {
        const char *key = sc_json_key_at(row, i);
        g_autofree char *moved =
            is_followed(gather, key) ? g_strconcat(gather->op->name, "_", key, NULL) : NULL;

        sc_json_set(own, moved ? moved : key, sc_json_at(row, i));
    }
    return own;
}

static bool take_list_row(const ScJson *row, void *data, GError **error)
{
    Run *run = data;
    g_autoptr(ScJson) own = with_room_for_details(run->gather, row);

    if (run->gather->typing)
        sc_typing_study(run->gather->typing, own);
    return sc_spool_add(run->rows, row, error);
}

static bool take_detail_row(const ScJson *row, void *rows, G_GNUC_UNUSED GError **error)
{
    sc_json_append(rows, row);
    return true;
}

static ScJson *failure_of(const GError *error)
{
    g_autoptr(ScJson) result = sc_failure_new(error, NULL);

    return sc_row_failure(result);
}

/* Returns the detail's data, or sets *failure. */
static ScJson *read_detail(ScGather *gather, Follow *follow, const ScJson *arguments,
                           ScJson **failure)
{
    const ScCallOptions *given = &gather->plan->call;
    g_autoptr(ScJson) rows = sc_json_new_array();
    g_autofree char *prefix = g_strconcat(follow->op->name, ".", NULL);
    ScRowRead read = {
        .options = {.force = given->force,
                    .no_heal = given->no_heal,
                    .all = follow->op->paging != NULL,
                    .patient = follow->failures_in_a_row < MAX_PATIENT_FAILURES,
                    .revalidates = given->revalidates,
                    .out = follow->op->recipe->format == SC_FORMAT_FILE ? given->out : NULL},
        .typing = gather->typing,
        .prefix = prefix,
        .is_quiet = true,
        .take = take_detail_row,
        .user_data = rows,
    };
    g_autoptr(ScJson) result =
        sc_read_rows(gather->runtime, gather->site->name, follow->op->name, arguments, &read);
    bool is_whole = sc_json_get_boolean(result, "ok") && read.is_whole;

    if (is_whole || sc_text_equal(sc_json_get_string(result, "class"), "input"))
        follow->failures_in_a_row = 0;
    else
        follow->failures_in_a_row++;
    if (is_whole && (!read.is_list || (sc_json_length(rows) == 1 && gives_one_record(follow->op))))
        return sc_json_ref(sc_json_at(rows, 0));
    if (is_whole)
        return g_steal_pointer(&rows);
    *failure = sc_row_failure(result);
    if (sc_json_get_boolean(result, "ok"))
        sc_json_set_string(*failure, "class", sc_class_name(SC_CLASS_ERROR));
    return NULL;
}

static ScJson *find_detail(Run *run, Follow *follow, const ScJson *row, ScJson **failure)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScJson) arguments =
        sc_route_plan_arguments(follow->route, row, run->arguments, &error);
    g_autofree char *name = sc_json_to_canonical(arguments);

    if (error)
        *failure = failure_of(error);
    if (!arguments || sc_json_get(follow->remembered, name))
        return sc_json_ref(sc_json_get(follow->remembered, name));

    ScJson *detail = read_detail(run->gather, follow, arguments, failure);

    if (!follow->remembered || sc_json_length(follow->remembered) == MAX_REMEMBERED_DETAILS) {
        sc_json_unref(follow->remembered);
        follow->remembered = sc_json_new_object();
    }
    sc_json_set(follow->remembered, name, detail);
    return detail;
}

static void follow_row(Run *run, const ScJson *row)
{
    ScGather *gather = run->gather;
    g_autoptr(ScJson) own = with_room_for_details(gather, row);
    g_autoptr(ScJson) details = sc_json_new_object();
    g_autoptr(ScJson) first_failure = NULL;
    ScJson *entry = sc_json_append_object(run->waiting);
    ScJson *unread = sc_json_set_array(entry, "unread");

    for (guint i = 0; i < gather->follows->len; i++) {
        Follow *follow = &g_array_index(gather->follows, Follow, i);
        g_autoptr(ScJson) failure = NULL;
        g_autoptr(ScJson) detail = find_detail(run, follow, row, &failure);

        sc_json_set_null(details, follow->op->name);
        sc_json_set(details, follow->op->name, detail);
        if (!failure)
            continue;
        sc_json_append_string(unread, follow->op->name);
        sc_json_set_string(failure, "op", follow->op->name);
        if (!first_failure)
            first_failure = g_steal_pointer(&failure);
    }
    sc_json_set(entry, "row", own);
    sc_json_set(entry, "failure", first_failure);
    if (gather->follows->len == 0)
        return;
    if (gather->typing)
        sc_typing_study(gather->typing, details);
    sc_json_merge(own, details);
    sc_progress_count(&run->progress, gather->runtime->context, first_failure);
}

static bool hand_on_waiting(Run *run, GError **error)
{
    ScTyping *typing = run->gather->typing;
    g_autoptr(ScJson) waiting = run->waiting;

    run->waiting = sc_json_new_array();
    for (size_t i = 0; i < sc_json_length(waiting); i++) {
        const ScJson *entry = sc_json_at(waiting, i);
        const ScJson *plain = sc_json_get(entry, "row");
        g_autoptr(ScJson) row =
            typing ? sc_typing_convert(typing, plain, error) : sc_json_ref(plain);

        if (row && sc_json_get(entry, "failure"))
            sc_json_set(row, SC_ERROR_MEMBER, sc_json_get(entry, "failure"));
        if (!row || !run->handle(&(ScGathered){row, plain, sc_json_get(entry, "unread")},
                                 run->user_data, error))
            return false;
    }
    return true;
}

static bool plan_routes(Run *run, GError **error)
{
    ScGather *gather = run->gather;
    g_autoptr(ScJson) sample = sc_json_new_array();

    for (size_t i = 0; gather->follows->len && i < MIN(SAMPLE_ROWS, sc_spool_count(run->rows));
         i++) {
        g_autoptr(ScJson) row = sc_spool_next(run->rows);

        if (row)
            sc_json_append(sample, row);
    }
    sc_spool_rewind(run->rows);
    for (guint i = 0; sc_json_length(sample) && i < gather->follows->len; i++) {
        Follow *follow = &g_array_index(gather->follows, Follow, i);

        if (!follow->route)
            follow->route = sc_route_plan_new(gather->site, gather->op, follow->op, sample, error);
        if (!follow->route)
            return false;
    }
    return true;
}

static bool finish_rows(Run *run, GError **error)
{
    const ScContext *context = run->gather->runtime->context;
    size_t together = run->gather->typing ? ROWS_TYPED_TOGETHER : 1;

    run->progress.total = sc_spool_count(run->rows);
    if (!sc_context_check(context, error) || !plan_routes(run, error))
        return false;
    for (;;) {
        g_autoptr(ScJson) row = sc_spool_next(run->rows);

        if (!row)
            return sc_spool_check(run->rows, error) && hand_on_waiting(run, error);
        follow_row(run, row);
        if (!sc_context_check(context, error) ||
            (sc_json_length(run->waiting) == together && !hand_on_waiting(run, error)))
            return false;
    }
}

static void warn_of_unseen_types(const ScGather *gather, ScJson *result)
{
    for (size_t i = 0; i < sc_json_length(gather->plan->types); i++) {
        const char *field = sc_json_key_at(gather->plan->types, i);
        ScJson *warnings = sc_json_get(result, "warnings");

        if (!sc_typing_has_seen(gather->typing, field))
            sc_json_append_printf(warnings ? warnings : sc_json_set_array(result, "warnings"),
                                  "no row has the field %s, which was given a type", field);
    }
}

static bool follows_a_file(const ScGather *gather)
{
    for (guint i = 0; i < gather->follows->len; i++) {
        if (g_array_index(gather->follows, Follow, i).op->recipe->format == SC_FORMAT_FILE)
            return true;
    }
    return false;
}

ScJson *sc_gather_run(ScGather *gather, const ScJson *arguments, ScGatheredHandler handle,
                      void *user_data, ScGatherOutcome *outcome)
{
    gint64 started_at = sc_clock_now();
    g_autoptr(ScJson) bound = sc_params_bind(gather->op->params, arguments, NULL);
    g_auto(Run) run = {gather, bound, handle, user_data, sc_spool_new(), sc_json_new_array()};
    ScRowRead read = {gather->plan->call, gather->typing, "", .take = take_list_row,
                      .user_data = &run};
    g_autoptr(GError) error = NULL;

    if (follows_a_file(gather))
        read.options.out = NULL;

    ScJson *result =
        sc_read_rows(gather->runtime, gather->site->name, gather->op->name, arguments, &read);
    bool is_read = sc_json_get_boolean(result, "ok");

    if (!finish_rows(&run, &error) && is_read) {
        is_read = false;
        sc_json_remove(result, "complete");
        sc_failure_fill(result, error, NULL);
    }
    if (is_read && sc_spool_count(run.rows) > 0)
        warn_of_unseen_types(gather, result);
    sc_progress_report(&run.progress, "rows", result);
    sc_json_set_integer(result, "ms", sc_clock_now() - started_at);
    *outcome = (ScGatherOutcome){is_read, is_read && read.is_whole, read.is_list};
    return result;
}

typedef struct {
    const ScContext *context; /* NULL to collect the rows */
    ScJson *rows;
} Collector;

static bool collect(const ScGathered *gathered, void *data, GError **error)
{
    const Collector *collector = data;

    return sc_row_hand_on(collector->context, collector->rows, gathered->row, error);
}

ScJson *sc_gather_call(ScGather *gather, const ScJson *arguments, bool may_stream,
                       ScGatherOutcome *outcome)
{
    const ScContext *context = gather->runtime->context;
    g_autoptr(ScJson) rows = sc_json_new_array();
    Collector collector = {may_stream && context && context->rows ? context : NULL, rows};
    ScGatherOutcome own;
    g_autoptr(ScJson) rest = sc_gather_run(gather, arguments, collect, &collector, &own);
    ScJson *result = sc_json_new_object();

    sc_json_merge_keys(result, rest, (const char *const[]){"ok", "class", "tier", NULL});
    if (own.is_read || sc_json_length(rows))
        sc_json_set(result, "data", own.is_list || collector.context ? rows : sc_json_at(rows, 0));
    sc_json_merge(result, rest);
    if (outcome)
        *outcome = own;
    return result;
}
