/* Reads lines of bounded length from a descriptor, as they arrive. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct ScLines ScLines;

/* The caller keeps the descriptor, and closes it. */
ScLines *sc_lines_new(int descriptor, size_t max_bytes);
void sc_lines_free(ScLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScLines, sc_lines_free)

/* Calls read() once. Returns false at the end of the input, where a last line with no newline
 * counts as whole. */
bool sc_lines_fill(ScLines *lines);

/* Gives the caller the next whole line, without its newline, or returns false if none has been
 * read. *line is NULL for a line longer than the limit, which is dropped as it arrives. */
bool sc_lines_next(ScLines *lines, GBytes **line);
