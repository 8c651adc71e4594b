/* Standard output and standard error, and the signals that end a run. */
#pragma once

#include <signal.h>

#include "base/error.h"

/* The signal that asked the program to stop, or 0. A second one ends it at once. */
extern volatile sig_atomic_t sc_console_signal;

/* Installs the handlers of SIGINT, SIGTERM and SIGHUP, and ignores SIGPIPE. */
void sc_console_open(void);

/* Returns the program's exit code: the command's own, or 1 if the output could not be written.
 * After a signal, or when the reader of the output has gone, it instead ends the process by that
 * signal, which is how a shell learns of it. */
int sc_console_close(int exit_code);

/* Whether standard output is a terminal. */
bool sc_console_is_terminal(void);

/* Returns the terminal's width in columns, or 0 if standard output is not a terminal. */
int sc_console_width(void);

/* Writes the bytes to standard output unchanged. Returns false once the output is closed or
 * full. */
bool sc_console_write(const char *text, size_t length);

/* Where standard output is a file, leaves out what is written from now on for as long as it equals
 * what the file has from `offset` on. */
void sc_console_pass_over(gint64 offset);

/* Drops whatever is written to standard output from now on. */
void sc_console_end_output(void);

/* Makes every later write fail, and the program exit with 1 and `reason`, a constant string. */
void sc_console_refuse_output(const char *reason);

/* Writes one message to standard error, as "label: text" if `label` is not NULL. Does nothing if
 * `text` is NULL. */
void sc_console_say(const char *label, const char *text);

/* Shows a line of progress, which the next output erases. Does nothing without a terminal. */
void sc_console_progress(const char *text);
