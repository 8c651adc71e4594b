#include "action/view.h"

#include "base/shell.h"
#include "base/spelling.h"
#include "base/text.h"
#include "extract/pick.h"
#include "store/results.h"
#include "view/cut.h"
#include "view/flat.h"
#include "json/rows.h"

const ScArgument sc_view_arguments[] = {
    {"fields", SC_ARGUMENT_LIST, "FIELDS",
     "keep only these fields of each row, such as id,title or name=author.name"},
    {"maxChars", SC_ARGUMENT_INTEGER, "N",
     "cut the data at this many characters of JSON, and keep the rest for `sitecall result`",
     .minimum = SC_MIN_VIEW_CHARACTERS, .maximum = SC_MAX_VIEW_CHARACTERS},
    {0},
};

typedef struct {
    char **fields;         /* NULL for all of them */
    GPtrArray *unseen;     /* the fields that no row has had */
    char **first_keys;     /* of the first row, to suggest in a warning; NULL until there is one */
    gint64 max_characters; /* 0 for no cut */
    bool is_job;
    const ScContext *outer; /* the front end's context, to which streamed rows go on */
} View;

static void view_clear(View *view)
{
    g_strfreev(view->fields);
    g_strfreev(view->first_keys);
    g_clear_pointer(&view->unseen, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(View, view_clear)

static bool view_read(View *view, const ScJson *arguments, GError **error)
{
    const ScJson *lists = sc_json_get(arguments, "fields");
    g_autofree char *joined = sc_json_join(lists, ",");

    view->max_characters = sc_json_get_integer(arguments, "maxChars", 0);
    view->fields = sc_json_length(lists) ? sc_pick_split(joined) : NULL;
    view->is_job = sc_json_get(arguments, "each") || sc_json_get(arguments, "follow");
    view->unseen = g_ptr_array_new();
    for (char **field = view->fields; field && *field; field++)
        g_ptr_array_add(view->unseen, *field);
    return sc_view_validate_fields((const char *const *)view->fields, error);
}

bool sc_view_check(const ScJson *arguments, GError **error)
{
    g_auto(View) view = {0};

    return view_read(&view, arguments, error);
}

static bool has_field(const ScJson *projected, const char *field)
{
    g_autofree char *name = sc_pick_entry_name(field);

    for (size_t i = 0; i < sc_rows_count(projected); i++) {
        if (sc_json_get(sc_rows_at(projected, i), name))
            return true;
    }
    return false;
}

/* Whatever the fields, a row still says what it was called with and why it failed. */
static ScJson *with_job_members(const ScJson *projected, const ScJson *row)
{
    if (!sc_json_get(row, SC_INPUT_MEMBER) && !sc_json_get(row, SC_ERROR_MEMBER))
        return sc_json_ref(projected);

    ScJson *kept = sc_json_new_object();

    sc_json_set(kept, SC_INPUT_MEMBER, sc_json_get(row, SC_INPUT_MEMBER));
    sc_json_merge(kept, projected);
    sc_json_set(kept, SC_ERROR_MEMBER, sc_json_get(row, SC_ERROR_MEMBER));
    return kept;
}

static ScJson *project_rows(const View *view, const ScJson *data)
{
    g_autoptr(ScJson) projected = sc_view_project(data, (const char *const *)view->fields, NULL);

    if (!view->fields || !view->is_job)
        return g_steal_pointer(&projected);
    if (!sc_json_is(projected, SC_JSON_ARRAY))
        return with_job_members(projected, data);

    ScJson *rows = sc_json_new_array();

    for (size_t i = 0; i < sc_json_length(projected); i++) {
        g_autoptr(ScJson) row = with_job_members(sc_json_at(projected, i), sc_json_at(data, i));

        sc_json_append(rows, row);
    }
    return rows;
}

/* Returns the data with only the view's fields, and notes which of those it has. */
static ScJson *project(View *view, const ScJson *data)
{
    ScJson *projected = project_rows(view, data);

    if (view->fields && !view->first_keys && sc_json_length(data) > 0)
        view->first_keys = sc_json_keys(sc_rows_at(data, 0));
    for (guint i = view->unseen->len; i-- > 0;) {
        if (has_field(projected, view->unseen->pdata[i]))
            g_ptr_array_remove_index(view->unseen, i);
    }
    return projected;
}

static void warn_of_unseen_fields(const View *view, ScJson *result)
{
    for (guint i = 0; view->first_keys && i < view->unseen->len; i++) {
        const char *field = view->unseen->pdata[i];
        g_autofree char *hint = sc_did_you_mean(field, (const char *const *)view->first_keys);
        ScJson *warnings = sc_json_get(result, "warnings");

        sc_json_append_printf(warnings ? warnings : sc_json_set_array(result, "warnings"),
                              "no row has the field %s%s", field, hint);
    }
}

/* Tells the reader how to get the rest: as arguments in `more`, and as a command in `next`. */
static void set_continuation(ScJson *result, const View *view, const ScCut *cut, const char *id)
{
    g_autoptr(GString) command = g_string_new(NULL);

    sc_json_set_string(result, "resultId", id);

    ScJson *more = sc_json_set_object(result, "more");

    sc_json_set_string(more, "resultId", id);
    sc_json_set_integer(more, "offset", (gint64)cut->next_offset);
    g_string_printf(command, "sitecall result %s --offset %zu", id, cut->next_offset);
    if (view->fields) {
        g_autofree char *joined = g_strjoinv(",", view->fields);

        sc_json_set_strv(more, "fields", (const char *const *)view->fields);
        sc_shell_append(command, "--fields", joined);
    }
    sc_json_set_integer(more, "maxChars", view->max_characters);
    g_string_append_printf(command, " --max-chars %" G_GINT64_FORMAT, view->max_characters);
    if (cut->as_fragments) {
        sc_json_set_string(more, "format", "json");
        g_string_append(command, " --format json");
    }
    if (!sc_json_get(result, "next"))
        sc_json_set_printf(result, "next", "run `%s` for the rest", command->str);
}

/* The whole answer is kept, so that a later view can ask for other fields. */
static void keep(ScRuntime *runtime, const char *site, const ScJson *whole, const View *view,
                 const ScCut *cut, ScJson *result)
{
    g_autoptr(GError) error = NULL;
    ScStore *store = sc_runtime_store(runtime, &error);
    g_autofree char *id =
        store ? sc_results_keep(store, site, whole, sc_clock_now(), &error) : NULL;

    if (id) {
        sc_json_set_string(result, "truncated", cut->truncated);
        set_continuation(result, view, cut, id);
    } else {
        sc_json_set_printf(result, "truncated", "%s; the rest is unavailable: %s", cut->truncated,
                           error->message);
    }
}

static void apply(View *view, ScRuntime *runtime, const char *site, ScJson *result, const char *key)
{
    g_autoptr(ScJson) whole = sc_json_ref(sc_json_get(result, key));
    g_autoptr(ScJson) shown = project(view, whole);
    g_autoptr(ScCut) cut =
        view->max_characters ? sc_view_cut(shown, 0, view->max_characters, NULL) : NULL;

    sc_json_set(result, key, cut ? cut->data : shown);
    if (cut && cut->truncated)
        keep(runtime, site, whole, view, cut, result);
}

/* The changes have a cut and a continuation of their own, and keep all their fields. */
static void cut_changes(const View *view, ScRuntime *runtime, const char *site, ScJson *changes)
{
    g_auto(View) plain = {.unseen = g_ptr_array_new(), .max_characters = view->max_characters};

    apply(&plain, runtime, site, changes, "rows");
}

static void forward_progress(const char *text, void *data)
{
    sc_context_progress(((View *)data)->outer, "%s", text);
}

static void forward_trace(const char *text, void *data)
{
    sc_context_trace(((View *)data)->outer, "%s", text);
}

static bool forward_rows(const ScJson *rows, void *data)
{
    View *view = data;
    g_autoptr(ScJson) shown = project(view, rows);

    return view->outer->rows(shown, view->outer->user_data);
}

static void forward_columns(const char *const *names, void *data)
{
    const View *view = data;
    g_autoptr(GPtrArray) projected = g_ptr_array_new_with_free_func(g_free);

    for (char **field = view->fields; field && *field; field++)
        g_ptr_array_add(projected, sc_pick_entry_name(*field));
    g_ptr_array_add(projected, NULL);
    view->outer->columns(view->fields ? (const char *const *)projected->pdata : names,
                         view->outer->user_data);
}

/* Runs the handler with a context that projects streamed rows on their way to the front end. */
static ScJson *run_through(View *view, ScHandler handler, ScRuntime *runtime,
                           const ScJson *arguments, GError **error)
{
    const ScContext *outer = runtime->context;

    if (!outer || !outer->rows)
        return handler(runtime, arguments, error);

    /* A cut needs the whole answer, so with one nothing streams. */
    ScContext inner = {
        .cancel = outer->cancel,
        .progress = forward_progress,
        .trace = outer->trace ? forward_trace : NULL,
        .rows = view->max_characters ? NULL : forward_rows,
        .columns = outer->columns ? forward_columns : NULL,
        .user_data = view,
        .output = outer->output,
    };

    view->outer = outer;
    runtime->context = &inner;

    ScJson *result = handler(runtime, arguments, error);

    runtime->context = outer;
    return result;
}

ScJson *sc_view_run(const ScAction *action, ScRuntime *runtime, const ScJson *arguments,
                    GError **error)
{
    const char *site = sc_json_get_string(arguments, "site");
    g_auto(View) view = {0};

    if (!view_read(&view, arguments, error))
        return NULL;

    ScJson *result = run_through(&view, action->handler, runtime, arguments, error);
    ScStore *store = sc_json_get_boolean(result, "ok") ? sc_runtime_store(runtime, NULL) : NULL;

    if (store)
        sc_results_prune(store, sc_clock_now(), NULL);
    if (sc_json_get(result, action->rows_key))
        apply(&view, runtime, site ? site : "", result, action->rows_key);
    if (sc_json_get(result, "changes"))
        cut_changes(&view, runtime, site ? site : "", sc_json_get(result, "changes"));
    if (result)
        warn_of_unseen_fields(&view, result);
    return result;
}

void sc_view_cap_by_default(ScJson *arguments)
{
    if (!sc_json_get(arguments, "maxChars") && !sc_json_get_boolean(arguments, "all") &&
        !sc_json_get(arguments, "each"))
        sc_json_set_integer(arguments, "maxChars", SC_DEFAULT_VIEW_CHARACTERS);
}

ScJson *sc_view_continue(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    const char *id = sc_json_get_string(arguments, "resultId");
    size_t offset = sc_json_get_integer(arguments, "offset", 0);
    bool in_fragments = sc_text_equal(sc_json_get_string(arguments, "format"), "json");
    g_auto(View) view = {0};
    ScStore *store = view_read(&view, arguments, error) ? sc_runtime_store(runtime, error) : NULL;
    g_autoptr(ScJson) whole = store ? sc_results_get(store, id, sc_clock_now(), error) : NULL;

    if (!whole)
        return NULL;
    if (!view.max_characters)
        view.max_characters = SC_DEFAULT_VIEW_CHARACTERS;

    g_autoptr(ScJson) shown = project(&view, whole);
    g_autoptr(ScCut) cut = in_fragments
                               ? sc_view_fragment(shown, offset, view.max_characters, error)
                               : sc_view_cut(shown, offset, view.max_characters, error);

    if (!cut)
        return NULL;

    ScJson *result = sc_json_new_object();

    sc_json_set_boolean(result, "ok", true);
    sc_json_set_string(result, "class", sc_class_name(SC_CLASS_OK));
    sc_json_set_string(result, "resultId", id);
    sc_json_set_string(result, "encoding", in_fragments ? "json" : NULL);
    sc_json_set(result, "data", cut->data);
    sc_json_set_string(result, "truncated", cut->truncated);
    if (cut->truncated)
        set_continuation(result, &view, cut, id);
    warn_of_unseen_fields(&view, result);
    return result;
}
