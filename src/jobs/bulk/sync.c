#include "bulk/sync.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "bulk/progress.h"
#include "call/files.h"
#include "dataset/identity.h"
#include "mirror/mirror.h"
#include "spec/params.h"
#include "store/kept.h"

#define KEY_SAMPLE_ROWS 2000

typedef struct {
    ScSpool *rows;
    ScJson *sample; /* of the rows' plain values, to find a key in */
} Reading;

static bool keep_row(const ScGathered *gathered, void *data, GError **error)
{
    Reading *reading = data;
    g_autoptr(ScJson) entry = sc_json_new_object();
    g_autoptr(ScJson) brief = sc_json_new_object();
    g_autofree char *digest = sc_row_digest(gathered->plain);

    sc_json_set(entry, "row", gathered->row);
    sc_json_set(entry, "plain", gathered->plain);
    sc_json_set_string(entry, "digest", digest);
    sc_json_set(entry, "unread", gathered->unread);
    for (size_t i = 0; sc_json_key_at(gathered->plain, i); i++) {
        if (sc_json_scalar_text(sc_json_at(gathered->plain, i)))
            sc_json_set(brief, sc_json_key_at(gathered->plain, i), sc_json_at(gathered->plain, i));
    }

    /* Where pages overlap, a row comes twice and would spoil every key. */
    g_autofree char *name = sc_row_digest(brief);

    if (sc_json_length(reading->sample) < KEY_SAMPLE_ROWS)
        sc_json_set(reading->sample, name, brief);
    return sc_spool_add(reading->rows, entry, error);
}

static bool check_key(const ScMirror *mirror, const ScSyncPlan *plan, GError **error)
{
    const ScJson *stored = sc_mirror_key(mirror);

    if (!plan->key || !stored || sc_json_equal(stored, plan->key))
        return true;

    g_autofree char *fields = sc_json_join(stored, ",");

    sc_fail(error, SC_ERROR_INPUT, "the table in %s has another key: %s", plan->into,
            *fields ? fields : "the whole row");
    return sc_advise(error, "leave --key out, or sync into a new file");
}

static ScJson *choose_key(const ScMirror *mirror, const ScGather *gather, const ScSyncPlan *plan,
                          const ScJson *sample)
{
    const ScJson *known = plan->key ? plan->key : sc_mirror_key(mirror);
    ScJson *key = known ? sc_json_ref(known) : sc_gather_key(gather);
    g_autoptr(ScJson) rows = sc_json_new_array();

    for (size_t i = 0; i < sc_json_length(sample); i++)
        sc_json_append(rows, sc_json_at(sample, i));
    return key ? key : sc_key_guess(rows);
}

/* The same call is the same text, however its arguments were spelled. */
static char *spell_arguments(const ScOperation *op, const ScJson *arguments, GError **error)
{
    g_autoptr(ScJson) bound = sc_params_bind(op->params, arguments, error);

    return bound ? sc_json_to_canonical(bound) : NULL;
}

/* Returns an errno. The command gets the signals that we ignore or hold back, as from a shell. */
static int start_shell(const char *command, int input, pid_t *pid)
{
    const char *const words[] = {"/bin/sh", "-c", command, NULL};
    g_auto(GStrv) environment = g_get_environ();
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t signals;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    int number = posix_spawn(pid, words[0], &actions, &attributes, (char **)words, environment);

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return number;
}

/* The command is the user's own. What a page said reaches it only on its standard input. */
static bool run_hook(const char *command, ScSpool *changes, GError **error)
{
    int input = sc_spool_descriptor(changes, error);
    int status = 0;
    pid_t pid = 0;

    if (input < 0)
        return false;

    int number = start_shell(command, input, &pid);

    if (number)
        return sc_fail(error, SC_ERROR_FAILED, "cannot run /bin/sh: %s", g_strerror(number));
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return true;
    sc_fail(error, SC_ERROR_FAILED, "the table is up to date, but the --on-change command %s %d",
            WIFEXITED(status) ? "exited with" : "died of signal",
            WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
    return sc_advise(error, "mend the command; the next sync gives it these changes again");
}

static bool hand_on(const ScContext *context, ScSpool *changes, ScJson *result, GError **error)
{
    static const char *const kinds[] = {"new", "changed", "removed", NULL};
    ScJson *all = sc_json_set_array(result, "changes");

    for (const char *const *kind = kinds; *kind; kind++)
        sc_json_set_integer(result, *kind, 0);
    for (;;) {
        g_autoptr(ScJson) change = sc_spool_next(changes);
        const char *kind = sc_json_get_string(change, "change");

        if (!kind)
            return sc_spool_check(changes, error);
        sc_json_set_integer(result, kind, sc_json_get_integer(result, kind, 0) + 1);
        if (!sc_row_hand_on(context, all, change, error))
            return false;
    }
}

static bool report(const ScRuntime *runtime, ScMirror *mirror, const char *command, ScJson *result,
                   GError **error)
{
    g_autoptr(ScSpool) changes = sc_mirror_changes(mirror, error);

    return changes && hand_on(runtime->context, changes, result, error) &&
           (!command || sc_spool_count(changes) == 0 || run_hook(command, changes, error)) &&
           sc_mirror_settle_changes(mirror, error);
}

ScJson *sc_sync(ScRuntime *runtime, ScGather *gather, const ScJson *arguments,
                const ScSyncPlan *plan, GError **error)
{
    const char *site = sc_gather_site(gather)->name;
    const ScOperation *op = sc_gather_operation(gather);
    g_autofree char *spelled =
        sc_files_check_local(runtime, "into", error) ? spell_arguments(op, arguments, error) : NULL;
    g_autoptr(ScMirror) mirror = spelled ? sc_mirror_open(plan->into, site, op->name, error) : NULL;

    if (!mirror || !check_key(mirror, plan, error))
        return NULL;

    g_autoptr(ScSpool) rows = sc_spool_new();
    g_autoptr(ScJson) sample = sc_json_new_object();
    ScGatherOutcome outcome;
    g_autoptr(ScJson) result =
        sc_gather_run(gather, arguments, keep_row, &(Reading){rows, sample}, &outcome);
    bool is_record =
        !outcome.is_list || (!plan->key && !sc_mirror_key(mirror) && sc_spool_count(rows) == 1 &&
                             sc_gather_gives_one_record(gather));
    g_autoptr(ScJson) key = !is_record ? choose_key(mirror, gather, plan, sample) : NULL;
    const ScMirrorUpdate update = {spelled,          key,           key && plan->key, rows,
                                   outcome.is_whole, sc_clock_now()};

    if (!sc_context_check(runtime->context, error))
        return NULL;
    if (!outcome.is_read && sc_spool_count(rows) == 0)
        return g_steal_pointer(&result);
    if (!sc_mirror_update(mirror, &update, error) ||
        !report(runtime, mirror, plan->on_change, result, error))
        return NULL;
    sc_kept_prune(runtime->store, site);
    sc_json_remove(result, "nextPage");
    if (!outcome.is_whole)
        sc_json_set_string(result, "next",
                           "no row was marked as removed; a sync of the whole list does that");
    return g_steal_pointer(&result);
}
