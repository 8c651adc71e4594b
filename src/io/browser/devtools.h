/* The DevTools protocol: NUL-terminated JSON messages over one socket.
 *
 * A command's parameters are written as JSON with ' for ", in which %s is a string that gets quoted
 * and escaped, %p an ScJson, %d an int and %f a double. A NULL `session` is the browser itself. */
#pragma once

#include "base/context.h"
#include "base/deadline.h"
#include "json/json.h"

typedef struct ScDevtools ScDevtools;

typedef struct {
    const char *method;
    const char *session;
    const ScJson *params;
} ScEvent;

/* A handler may post and ask, but must never call or pump. If it returns false, the wait that is
 * running fails with its error. */
typedef bool (*ScEventHandler)(const ScEvent *event, void *user_data, GError **error);

/* `result` is NULL if the browser refused the command. */
typedef void (*ScReplyHandler)(const ScJson *result, void *user_data);

/* Becomes the owner of the socket. */
ScDevtools *sc_devtools_new(int socket, const ScContext *context);
void sc_devtools_free(ScDevtools *devtools);

/* Sets the handler of all events, and drops the replies that sc_devtools_ask() still awaits. */
void sc_devtools_listen(ScDevtools *devtools, ScEventHandler handler, void *user_data);

/* Sends a command whose reply does not matter. */
void sc_devtools_post(ScDevtools *devtools, const char *session, const char *method,
                      const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Sends a command whose reply is handled during some later wait. */
void sc_devtools_ask(ScDevtools *devtools, const char *session, ScReplyHandler handler,
                     void *user_data, const char *method, const char *format, ...)
    G_GNUC_PRINTF(6, 7);

/* Sends a command and handles events until its result comes. A command that the browser refuses is
 * SC_ERROR_FAILED, and a browser that is gone SC_ERROR_BROWSER. */
ScJson *sc_devtools_call(ScDevtools *devtools, const char *session, ScDeadline deadline,
                         GError **error, const char *method, const char *format, ...)
    G_GNUC_PRINTF(6, 7);

/* The same for a command whose result does not matter. Returns whether it was done. */
bool sc_devtools_do(ScDevtools *devtools, const char *session, ScDeadline deadline, GError **error,
                    const char *method, const char *format, ...) G_GNUC_PRINTF(6, 7);

/* Handles the messages that have arrived, waiting a few milliseconds if there are none. Fails if
 * the browser is gone, the work was cancelled, or the event handler failed. */
bool sc_devtools_pump(ScDevtools *devtools, GError **error);
