#include "view/terminal.h"

#define DELETE 0x7f
#define MAX_CHARACTER 0x10ffff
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
    if (character == DELETE)
        return DELETE_PICTURE;
    return g_unichar_iscntrl(character) || changes_direction(character) ? REPLACEMENT_CHARACTER
                                                                        : character;
}

static bool is_printable_ascii(char character)
{
    return character >= ' ' && character < DELETE;
}

/* Appends what stands for the character at `at`, and returns the position after it. */
static const char *append_character(GString *output, const char *at, bool on_one_line)
{
    gunichar character = g_utf8_get_char_validated(at, -1);

    if (character > MAX_CHARACTER) {
        g_string_append_unichar(output, REPLACEMENT_CHARACTER);
        return at + 1;
    }
    if (*at == '\n' || *at == '\t')
        g_string_append_c(output, on_one_line ? ' ' : *at);
    else if (*at != '\r' || at[1] != '\n')
        g_string_append_unichar(output, stand_in(character));
    return g_utf8_next_char(at);
}

void sc_terminal_append(GString *output, const char *text, bool on_one_line)
{
    while (*text) {
        const char *start = text;

        while (is_printable_ascii(*text))
            text++;
        if (text > start)
            g_string_append_len(output, start, text - start);
        if (*text)
            text = append_character(output, text, on_one_line);
    }
}

static char *neutralise(const char *text, bool on_one_line)
{
    GString *shown = g_string_new(NULL);

    sc_terminal_append(shown, text, on_one_line);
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
    if (is_printable_ascii(*at))
        return 1;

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

void sc_terminal_append_spaces(GString *output, int count)
{
    for (int i = 0; i < count; i++)
        g_string_append_c(output, ' ');
}

void sc_terminal_append_fitted(GString *output, const char *line, int width, bool to_the_right)
{
    int used = sc_terminal_width(line);

    if (used <= width) {
        sc_terminal_append_spaces(output, to_the_right ? width - used : 0);
        g_string_append(output, line);
        sc_terminal_append_spaces(output, to_the_right ? 0 : width - used);
        return;
    }

    const char *end = line;

    for (used = 0; used + character_width(end) < width; end = g_utf8_next_char(end))
        used += character_width(end);
    g_string_append(g_string_append_len(output, line, end - line), "…");
    sc_terminal_append_spaces(output, width - used - 1);
}
