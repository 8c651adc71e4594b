#include "view/terminal.h"

#define CONTROL_PICTURES 0x2400
#define DELETE_PICTURE 0x2421
#define REPLACEMENT_CHARACTER 0xfffd

/* Overrides and isolates reorder the text around them, which can make one row read as another. */
static bool changes_direction(gunichar character)
{
    return (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

static gunichar stand_in(gunichar character)
{
    if (character < ' ')
        return CONTROL_PICTURES + character;
    if (character == 0x7f)
        return DELETE_PICTURE;
    return g_unichar_iscntrl(character) || changes_direction(character) ? REPLACEMENT_CHARACTER
                                                                        : character;
}

static char *neutralise(const char *text, bool on_one_line)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_new(NULL);

    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        if (*at == '\r' && at[1] == '\n')
            continue;
        if (*at == '\n' || *at == '\t')
            g_string_append_c(shown, on_one_line ? ' ' : *at);
        else
            g_string_append_unichar(shown, stand_in(g_utf8_get_char(at)));
    }
    return g_string_free(shown, FALSE);
}

char *sc_terminal_text(const char *text)
{
    return neutralise(text, false);
}

char *sc_terminal_line(const char *text)
{
    return neutralise(text, true);
}

static int character_width(const char *at)
{
    gunichar character = g_utf8_get_char(at);

    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

int sc_terminal_width(const char *line)
{
    int width = 0;

    for (const char *at = line; *at; at = g_utf8_next_char(at))
        width += character_width(at);
    return width;
}

void sc_terminal_append_fitted(GString *output, const char *line, int width, bool to_the_right)
{
    int used = sc_terminal_width(line);

    if (used <= width) {
        g_string_append_printf(output, "%*s%s%*s", to_the_right ? width - used : 0, "", line,
                               to_the_right ? 0 : width - used, "");
        return;
    }

    const char *end = line;

    for (used = 0; used + character_width(end) < width; end = g_utf8_next_char(end))
        used += character_width(end);
    g_string_append_printf(output, "%.*s…%*s", (int)(end - line), line, width - used - 1, "");
}
