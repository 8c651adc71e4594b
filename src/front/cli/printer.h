/* Prints a command's rows and result in one output form. What is not the answer itself, such as
 * warnings, repairs and next steps, goes to standard error. */
#pragma once

#include "action/action.h"

typedef struct ScPrinter ScPrinter;

/* `action` is NULL when no command was named. */
ScPrinter *sc_printer_new(const ScAction *action, ScOutput output);
void sc_printer_free(ScPrinter *printer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScPrinter, sc_printer_free)

/* Whether this form can print rows before the result is known. */
bool sc_printer_streams(const ScPrinter *printer);

/* Makes CSV, TSV and tables flat, as view/flat.h says for these lists, which it takes. NULL changes
 * nothing. Such rows are printed at the end, when all of their columns are known. */
void sc_printer_flatten(ScPrinter *printer, char **lists);

/* Names the columns, before any row is printed. */
void sc_printer_columns(ScPrinter *printer, const char *const *names);

/* Prints rows as they come. Returns false once the output takes no more. */
bool sc_printer_rows(ScPrinter *printer, const ScJson *rows);

/* Prints the command's result, with any rows that it still holds. */
void sc_printer_result(ScPrinter *printer, const ScJson *result);

/* Prints the result that the action would give for this error. */
void sc_printer_failure(ScPrinter *printer, const GError *error);
