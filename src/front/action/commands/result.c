#include "action/commands/commands.h"
#include "action/view.h"

static const ScArgument result_arguments[] = {
    {"resultId", SC_ARGUMENT_TEXT, "ID", "the resultId that came with the cut answer",
     .positional = true, .required = true},
    {"offset", SC_ARGUMENT_INTEGER, "N",
     "where to start, in rows; with --format json, in characters", .minimum = 0,
     .maximum = SC_NO_MAXIMUM},
    {.group = sc_view_arguments},
    {"format", SC_ARGUMENT_TEXT, "FORMAT",
     "json gives pieces of the answer's JSON text, for when one row is too large",
     .choices = SC_TEXTS("items", "json")},
    {0},
};

const ScAction sc_action_result = {
    .name = "result",
    .summary = "Read more of an answer that was cut short",
    .description =
        "A long answer is cut for output, and kept whole for 15 minutes. This prints another part "
        "of that copy, or other fields of it, and sends nothing to the site.",
    .arguments = result_arguments,
    .examples = SC_TEXTS("sitecall result r1a2b3c4 --offset 40",
                         "sitecall result r1a2b3c4 --fields 'id,name=details.title'"),
    .handler = sc_view_continue,
    .rows_key = "data",
};
