/* An action is a command or an MCP tool: its name, typed arguments, help and handler. Flags, help,
 * the manual page, completions and MCP schemas are all derived from this one declaration. The
 * commands are declared in commands/, and listed in cli/commands.c. */
#pragma once

#include "transport/runtime.h"
#include "view/rows.h"
#include "json/json.h"

typedef enum {
    SC_ARGUMENT_TEXT,
    SC_ARGUMENT_INTEGER,
    SC_ARGUMENT_FLAG,    /* a boolean; on the command line, with no value */
    SC_ARGUMENT_JSON,    /* any value; on the command line, JSON text or - for standard input */
    SC_ARGUMENT_LIST,    /* an array of text; on the command line, repeated */
    SC_ARGUMENT_PAIRS,   /* an object; on the command line, repeated name=value, each value text */
    SC_ARGUMENT_RECORDS, /* an array of objects, each left to the handler to check */
} ScArgumentType;

/* What kind of thing a value names, which decides what tab completion offers for it. */
typedef enum {
    SC_NAMES_NOTHING,
    SC_NAMES_SITE,
    SC_NAMES_OPERATION, /* an operation of the site in the argument `site` */
    SC_NAMES_TASK,      /* site/operation */
    SC_NAMES_PARAM,     /* a param of the operation in `site` and `op` */
    SC_NAMES_PAGE,      /* an address */
    SC_NAMES_FILE,
    SC_NAMES_ACTION,
} ScArgumentNames;

/* A list of texts that ends with NULL, for `choices` and `examples`. */
#define SC_TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The maximum of an integer that has no natural one. Help and schemas do not mention it. */
#define SC_NO_MAXIMUM G_MAXINT32

typedef struct ScArgument ScArgument;

struct ScArgument {
    const char *name; /* the JSON key, in camelCase; pickRequest is the flag --pick-request */
    ScArgumentType type;
    const char *placeholder; /* what help calls the value, such as URL */
    const char *help;        /* a lower-case phrase with no full stop */
    bool positional;         /* given with no flag; a list or pairs take all other words */
    bool required;
    bool or_address;            /* an address may stand for the site that it names */
    bool greedy;                /* its flag takes several pairs: --field a=b c=d */
    char letter;                /* the o of a short flag such as -o */
    gint64 minimum, maximum;    /* the bounds, which every integer must have */
    const char *const *choices; /* the texts allowed; ends with NULL */
    ScArgumentNames names;
    const ScArgument *members; /* the keys of the object or of each record, if fixed */
    const ScArgument *group;   /* set alone, it stands for a shared list of arguments */
};

/* Does an action's work. `arguments` is an object that has been checked against the declaration;
 * what the user did not give is absent.
 *
 * Returns the result, an object, to which `ok: true` is added if it has no `ok`. Warnings go in
 * `warnings`, an array of text. To fail, return NULL with an error or, to say more than an error
 * can, an object made with view/failure.h. */
typedef ScJson *(*ScHandler)(ScRuntime *runtime, const ScJson *arguments, GError **error);

typedef struct {
    const char *name;
    const char *summary;         /* one line, capitalised, with no full stop */
    const char *description;     /* paragraphs for --help; may be NULL */
    const ScArgument *arguments; /* ends with {0}; may be NULL */
    const char *const *examples; /* whole command lines; ends with NULL */
    ScHandler handler;

    /* The rest is optional. */

    /* The member of the result that holds its rows, which jsonl, csv, tsv and table print. For the
     * first three, the handler may instead give rows to the runtime's context as they come. */
    const char *rows_key;
    /* The member that holds a file's content. A result that has it prints only that, indented. */
    const char *document_key;
    /* Returns the result as text for a person. It also gets failures that have rows. Without it, or
     * if it returns NULL, the rows are shown as a table and anything else as an outline. */
    char *(*describe)(const ScJson *result);
    /* Returns lines for standard error, such as statistics, or NULL. The JSON form omits them. */
    char *(*remark)(const ScJson *result);
    /* The output form when the user asks for none. By default it is JSON into a pipe, and
     * SC_OUTPUT_TABLE, the form for a person, on a terminal. */
    ScOutput default_output;
    /* Returns the form that the action's own flags (such as --card) ask for, or
     * SC_OUTPUT_DEFAULT. */
    ScOutput (*choose_output)(const ScJson *arguments);
    /* Returns NULL, or else CSV, TSV and tables show nested rows flat: with a line for each record
     * in the members that it names (see view/flat.h). */
    char **(*flattens)(const ScJson *arguments);
    /* Failures also have `error: {code, message}`, shown as "CODE: message" on standard error. */
    bool coded_errors;
    /* Each run goes into the log that `logs` sums up. */
    bool logged;
    /* The rows are results themselves, so the JSON form too is one line for each. */
    bool line_per_row;
    /* The action takes --fields and --max-chars, which are applied to its rows: see view.h. */
    bool viewed;
} ScAction;
