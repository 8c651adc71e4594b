/* The protocol between a pool (pool.c) and its worker processes (cli/work.c).
 *
 * They exchange one JSON object per line on a socket. The pool sends the runtime's settings once,
 * and the worker says {ready}. Then the pool sends one {action, arguments, caller?, sites?,
 * stream?} at a time, and the worker answers with any number of {progress}, {trace}, {columns} and
 * {rows}, then one {result}.
 *
 * The pool also holds one end of a pipe, the lifeline, and never writes to it. That end closes when
 * the pool cancels the task, or when its process is killed. The worker then stops its work,
 * reports, and exits, so a cancellation can never hit a later task. */
#pragma once

#include "action/action.h"

/* The program runs as a worker when this is its only argument, with the two descriptors below. */
#define SC_WORKER_ARGUMENT "--worker"
#define SC_WORKER_SOCKET 3
#define SC_WORKER_LIFELINE 4

/* Sends one message. Returns false, without raising SIGPIPE, if the other side has gone. */
bool sc_worker_send(int socket, const ScJson *message);

/* The first makes the pool's opening message from its runtime, and the second makes the worker's
 * runtime from that message. */
ScJson *sc_worker_settings(const ScRuntime *runtime);
ScRuntime *sc_worker_runtime(const ScJson *settings);
