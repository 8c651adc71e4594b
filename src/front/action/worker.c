#include "action/worker.h"

#include <errno.h>
#include <sys/socket.h>

bool sc_worker_send(int socket, const ScJson *message)
{
    g_autoptr(GString) line = g_string_new(NULL);

    sc_json_write(line, message);
    g_string_append_c(line, '\n');
    for (size_t sent = 0; sent < line->len;) {
        ssize_t count = send(socket, line->str + sent, line->len - sent, MSG_NOSIGNAL);

        if (count < 0 && errno != EINTR)
            return false;
        sent += MAX(count, 0);
    }
    return true;
}

ScJson *sc_worker_settings(const ScRuntime *runtime)
{
    ScJson *settings = sc_json_new_object();
    /* Paths are bytes, which JSON text would alter. */
    g_autofree char *home = runtime->home ? g_strescape(runtime->home, NULL) : NULL;
    g_autofree char *program = g_strescape(runtime->program, NULL);

    sc_json_set_string(settings, "home", home);
    sc_json_set_string(settings, "program", program);
    sc_json_set_integer(settings, "maxTier", runtime->max_tier);
    sc_json_set_integer(settings, "timeoutMs", runtime->timeout_ms);
    sc_json_set_boolean(settings, "noLog", runtime->no_log);
    sc_json_set_boolean(settings, "trace", runtime->context && runtime->context->trace);
    sc_json_set_boolean(settings, "forAgent", runtime->for_agent);
    sc_json_set_boolean(settings, "allowPrivate", runtime->allow_private);
    if (runtime->allow_sessions)
        sc_json_set_strv(settings, "allowSessions", (const char *const *)runtime->allow_sessions);
    if (runtime->teach_writes)
        sc_json_set_strv(settings, "teachWrites", (const char *const *)runtime->teach_writes);
    return settings;
}

ScRuntime *sc_worker_runtime(const ScJson *settings)
{
    const char *escaped_home = sc_json_get_string(settings, "home");
    g_autofree char *home = escaped_home ? g_strcompress(escaped_home) : NULL;
    ScRuntime *runtime = sc_runtime_new(home);

    runtime->program = g_strcompress(sc_json_get_string(settings, "program"));
    runtime->max_tier = (int)sc_json_get_integer(settings, "maxTier", runtime->max_tier);
    runtime->timeout_ms = sc_json_get_integer(settings, "timeoutMs", runtime->timeout_ms);
    runtime->no_log = sc_json_get_boolean(settings, "noLog");
    runtime->for_agent = sc_json_get_boolean(settings, "forAgent");
    runtime->allow_private = sc_json_get_boolean(settings, "allowPrivate");
    runtime->allow_sessions = sc_json_to_strv(sc_json_get(settings, "allowSessions"));
    runtime->teach_writes = sc_json_to_strv(sc_json_get(settings, "teachWrites"));
    return runtime;
}
