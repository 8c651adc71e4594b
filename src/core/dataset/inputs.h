/* The inputs of a bulk call, from CSV, TSV, JSON Lines or a JSON array, as people save them. */
#pragma once

#include "spec/spec.h"

typedef struct ScInputs ScInputs;

/* One row of the file. All is borrowed. */
typedef struct {
    const ScJson *row;       /* every column, with a param's under the param's own name */
    const ScJson *arguments; /* those that are params and are not empty */
    const GError *fault;     /* why the row cannot be sent, or NULL */
} ScInput;

typedef void (*ScInputHandler)(const ScInput *input, void *user_data);

/* `fixed` holds the arguments that all calls share. Both it and `params` must outlive the reader.
 */
ScInputs *sc_inputs_new(const GPtrArray *params, const ScJson *fixed, ScInputHandler on_input,
                        void *user_data);
void sc_inputs_free(ScInputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScInputs, sc_inputs_free)

/* Reads the next piece of the file, which may end anywhere. The first piece must hold the header.
 * A fault of the whole file is SC_ERROR_INPUT, and names its cause and its line. */
bool sc_inputs_feed(ScInputs *inputs, const char *bytes, size_t length, GError **error);
bool sc_inputs_finish(ScInputs *inputs, GError **error);

/* Whether a line among JSON Lines is blank, a comment or a code fence. */
bool sc_line_is_aside(const char *line, size_t length);
