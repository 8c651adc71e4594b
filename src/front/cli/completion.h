/* Tab completion. Each shell's script only asks the program, so all three offer the same words. */
#pragma once

/* With this argument and a command line after it, the program prints sc_completion_offers(). */
#define SC_COMPLETE_ARGUMENT "--complete"

/* Returns what could complete the last word of a command line, as "word<TAB>meaning" lines. The
 * single line ":files" asks the shell to complete a file name. */
char *sc_completion_offers(const char *line);
