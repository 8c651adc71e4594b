/* Every action, declared once. Flags, help, the manual page, completions and MCP schemas are all
 * derived from these declarations. Each action lives in commands/ and has a line in table.c. */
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

/* What a value names, which is what a shell offers for it. */
typedef enum {
    SC_NAMES_NOTHING,
    SC_NAMES_SITE,
    SC_NAMES_OPERATION, /* of the argument `site` */
    SC_NAMES_TASK,      /* site/operation */
    SC_NAMES_PARAM,     /* of the arguments `site` and `op` */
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
    bool positional;         /* text may also follow its flag; a list or pairs take the rest */
    bool required;
    bool greedy;                /* pairs whose flag takes several words: --field a=b c=d */
    char letter;                /* of a short flag */
    gint64 minimum, maximum;    /* every integer has both */
    const char *const *choices; /* the texts allowed; ends with NULL */
    ScArgumentNames names;
    const ScArgument *members; /* of pairs or of each record, where they are known */
    const ScArgument *group;   /* alone in an entry: a list that several actions share */
};

/* `arguments` is an object that has been checked against the declaration; what was not given is
 * absent. Returns an object, or NULL with an error, which becomes the failure envelope. `ok: true`
 * is added when the object has no `ok`. To fail with more than an error says, return an object
 * made with view/failure.h. Warnings go in `warnings`, an array of text. */
typedef ScJson *(*ScHandler)(ScRuntime *runtime, const ScJson *arguments, GError **error);

typedef struct {
    const char *name;
    const char *summary;         /* one line, capitalised, with no full stop */
    const char *description;     /* paragraphs for --help; may be NULL */
    const ScArgument *arguments; /* ends with {0}; may be NULL */
    const char *const *examples; /* whole command lines; ends with NULL */
    ScHandler handler;

    /* The rest is optional. */

    /* The member of a result that jsonl, csv, tsv and table print. In the first three forms the
     * runtime's context also takes rows as they come. */
    const char *rows_key;
    /* The member that, when a result has it, is printed alone and indented: a file's content. */
    const char *document_key;
    /* The result for a person; it is also given failures that hold the `rows_key`. Without it, or
     * if it returns NULL: a table of the rows, or else an outline. */
    char *(*describe)(const ScJson *result);
    /* Lines for standard error, such as statistics, in every form but JSON. May return NULL. */
    char *(*remark)(const ScJson *result);
    /* The form when nothing asks for another. Without it: JSON into a pipe, and on a terminal
     * SC_OUTPUT_TABLE, which is the form for a person. */
    ScOutput default_output;
    /* The form that flags such as --json, --format or --card ask for, or SC_OUTPUT_DEFAULT. */
    ScOutput (*choose_output)(const ScJson *arguments);
    /* Without it: 0 when `ok`, and otherwise 1. Not asked about a NULL from the handler. */
    int (*exit_code)(const ScJson *result);
    /* Errors also get `error: {code, message}`, which is "CODE: message" on standard error. */
    bool coded_errors;
    /* Each run goes into the log that `logs` sums up. */
    bool logged;
    /* The rows are results themselves, so the JSON form too is one line for each. */
    bool line_per_row;
    /* The action takes sc_view_arguments, and its rows are projected, cut and kept for it. */
    bool viewed;
} ScAction;

/* --fields and --max-chars. */
extern const ScArgument sc_view_arguments[];

/* Checks the arguments and runs the action. Always returns a result; a failure has `ok: false`. */
ScJson *sc_action_run(const ScAction *action, ScRuntime *runtime, const ScJson *arguments);

/* The result with which the action, which may be NULL, reports an error that kept it from running.
 */
ScJson *sc_action_failure(const ScAction *action, const GError *error);
