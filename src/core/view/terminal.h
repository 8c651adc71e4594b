/* Text from pages, made safe and measured for a terminal. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Text that a terminal shows and does not obey: control and direction characters become visible
 * stand-ins. Newlines and tabs stay. */
char *sc_terminal_text(const char *text);

/* The same, with newlines and tabs as spaces. */
char *sc_terminal_line(const char *text);

/* Appends what one of those two would return. */
void sc_terminal_append(GString *output, const char *text, bool on_one_line);
void sc_terminal_append_spaces(GString *output, int count);

/* The number of terminal cells that such a line takes. */
int sc_terminal_width(const char *line);

/* Appends such a line in exactly `width` cells, padded or cut with an ellipsis. */
void sc_terminal_append_fitted(GString *output, const char *line, int width, bool to_the_right);
