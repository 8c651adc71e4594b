#include "cli/choices.h"

#include <stdio.h>
#include <unistd.h>

#include "cli/console.h"
#include "view/rows.h"

#define MAX_ANSWER_BYTES 256
#define USUAL_WIDTH 100

void sc_choices_show(const ScJson *choices)
{
    int width = sc_console_width() ? sc_console_width() : USUAL_WIDTH;

    for (size_t i = 0; i < sc_json_length(choices); i++) {
        const ScJson *choice = sc_json_at(choices, i);
        gint64 count = sc_json_get_integer(choice, "count", 0);
        g_autofree char *columns = sc_json_join(sc_json_get(choice, "columns"), ", ");
        g_autofree char *rows =
            sc_rows_to_text(sc_json_get(choice, "rows"), SC_OUTPUT_TABLE, width);
        g_autofree char *text =
            g_strdup_printf("\nChoice %zu: %" G_GINT64_FORMAT " row%s%s%s\n%s", i + 1, count,
                            count == 1 ? "" : "s", *columns ? " of " : "", columns, rows);

        sc_console_say(NULL, text);
    }
}

bool sc_choices_can_ask(const ScJson *result)
{
    return sc_json_length(sc_json_get(result, "choices")) && isatty(STDIN_FILENO) &&
           isatty(STDERR_FILENO);
}

gint64 sc_choices_ask(const ScJson *choices)
{
    gint64 count = (gint64)sc_json_length(choices), number = 0;
    char answer[MAX_ANSWER_BYTES];

    sc_choices_show(choices);
    do {
        fprintf(stderr,
                "\nWhich rows do you mean? 1 to %" G_GINT64_FORMAT ", or Enter for none: ", count);
        if (!fgets(answer, sizeof answer, stdin) || !*g_strstrip(answer))
            return 0;
    } while (!g_ascii_string_to_signed(answer, 10, 1, count, &number, NULL));
    return number;
}
