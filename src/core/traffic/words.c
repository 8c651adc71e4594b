#include "traffic/words.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"

/* The text is for cmd if a caret quotes something or ends a line before any single quote, or if
 * it runs curl.exe and has no single quotes. */
#define CMD_QUOTING "^[^']*(\\s\\^\"|\\^ *\\n)|^\\s*curl\\.exe\\s[^']*$"

typedef struct {
    const char *text, *at;
    GArray *commands;
    ScCommand command;
    GString *word;       /* NULL between words */
    const char *counted; /* the position whose line number `line` holds */
    int line;
    GError **error;
} Splitter;

static void word_free(void *word)
{
    g_string_free(word, TRUE);
}

static void command_clear(void *command)
{
    g_clear_pointer(&((ScCommand *)command)->words, g_ptr_array_unref);
}

static int line_of(Splitter *splitter, const char *at)
{
    for (; splitter->counted < at; splitter->counted++)
        splitter->line += *splitter->counted == '\n';
    return splitter->line;
}

static bool refuse(Splitter *splitter, const char *at, const char *cause)
{
    const char *line_start = at;

    while (line_start > splitter->text && line_start[-1] != '\n')
        line_start--;
    return sc_fail(splitter->error, SC_ERROR_INPUT, "line %d, column %ld: %s",
                   line_of(splitter, at), g_utf8_strlen(line_start, at - line_start) + 1, cause);
}

/* Returns the word being read, starting a new one, and a new command, if there is none. */
static GString *word(Splitter *splitter)
{
    if (!splitter->command.words)
        splitter->command =
            (ScCommand){g_ptr_array_new_with_free_func(word_free), line_of(splitter, splitter->at)};
    if (!splitter->word)
        g_ptr_array_add(splitter->command.words, splitter->word = g_string_new(NULL));
    return splitter->word;
}

static void end_command(Splitter *splitter)
{
    if (splitter->command.words)
        g_array_append_val(splitter->commands, splitter->command);
    splitter->command.words = NULL;
    splitter->word = NULL;
}

/* Passes over the line break after a continuation mark, with the blanks that editors leave. */
static bool skip_continuation(Splitter *splitter)
{
    const char *after = splitter->at + 1 + strspn(splitter->at + 1, " \t");

    if (*after == '\n' || !*after)
        splitter->at = after + (*after == '\n');
    return splitter->at >= after;
}

/* Blank lines, which some ways of pasting add, do not end a command that goes on with an option. */
static void end_line(Splitter *splitter)
{
    splitter->word = NULL;
    splitter->at += strspn(splitter->at, " \t\n");
    if (*splitter->at != '-')
        end_command(splitter);
}

static bool is_expansion(const char *at)
{
    return *at == '`' ||
           (*at == '$' && (g_ascii_isalpha(at[1]) || (at[1] && strchr("_({", at[1]))));
}

static bool refuse_expansion(Splitter *splitter)
{
    refuse(splitter, splitter->at, "a variable or substitution, which only a shell could fill");
    return sc_advise(splitter->error, "write its value in its place, in single quotes");
}

static gunichar read_digits(const char **at, int base, int most)
{
    gunichar value = 0;

    for (int digit; most-- > 0 && (digit = g_ascii_xdigit_value(**at)) >= 0 && digit < base;
         (*at)++)
        value = value * (gunichar)base + (gunichar)digit;
    return value;
}

/* Browsers write characters outside the basic plane as two \u escapes. */
static void read_unicode_escape(const char **at, int most, GString *text)
{
    gunichar code = read_digits(at, 16, most);
    const char *next = *at + (g_str_has_prefix(*at, "\\u") ? strlen("\\u") : 0);
    gunichar2 pair[] = {(gunichar2)code, next > *at ? (gunichar2)read_digits(&next, 16, 4) : 0};
    bool is_half = g_unichar_type(code) == G_UNICODE_SURROGATE;
    g_autofree char *joined = is_half ? g_utf16_to_utf8(pair, 2, NULL, NULL, NULL) : NULL;

    if (joined) {
        g_string_append(text, joined);
        *at = next;
    } else {
        g_string_append_unichar(text, g_unichar_validate(code) ? code : 0xfffd);
    }
}

/* Reads one escape of a $'...' string. `*at` is just past the backslash. */
static void read_c_escape(const char **at, GString *text)
{
    static const char names[] = "abefnrtv\\'\"?", values[] = "\a\b\033\f\n\r\t\v\\'\"?";
    char kind = *(*at)++;

    if (strchr(names, kind)) {
        g_string_append_c(text, values[strchr(names, kind) - names]);
    } else if (kind == 'u' || kind == 'U') {
        read_unicode_escape(at, kind == 'u' ? 4 : 8, text);
    } else if (kind == 'x' || (kind >= '0' && kind <= '7')) {
        *at -= kind != 'x';

        gunichar byte = kind == 'x' ? read_digits(at, 16, 2) : read_digits(at, 8, 3);

        g_string_append_c(text, (char)byte);
    } else {
        g_string_append_printf(text, "\\%c", kind);
    }
}

/* Reads a string in '...', "..." or $'...' into the current word. */
static bool read_quoted(Splitter *splitter)
{
    const char *opening = splitter->at;
    bool has_c_escapes = *opening == '$';
    char quote = opening[has_c_escapes];
    GString *text = word(splitter);

    for (splitter->at += 1 + has_c_escapes; *splitter->at != quote;) {
        const char *at = splitter->at;

        if (!*at)
            return refuse(splitter, opening, "this quote is never closed; the command may be cut");
        if (quote == '"' && is_expansion(at))
            return refuse_expansion(splitter);

        splitter->at++;
        if (has_c_escapes && *at == '\\' && at[1])
            read_c_escape(&splitter->at, text);
        else if (quote != '"' || *at != '\\' || !at[1] || !strchr("$`\"\\\n", at[1]))
            g_string_append_c(text, *at);
        else if (*splitter->at++ != '\n')
            g_string_append_c(text, at[1]);
    }
    splitter->at++;
    return true;
}

/* An & inside a word is taken as part of an address that nobody quoted. */
static bool ends_command(const Splitter *splitter)
{
    return strchr(";|", *splitter->at) ||
           (*splitter->at == '&' && (!splitter->word || !g_ascii_isalnum(splitter->at[1])));
}

static bool read_bash(Splitter *splitter)
{
    const char *at = splitter->at;

    if (*at == '\'' || *at == '"' || g_str_has_prefix(at, "$'"))
        return read_quoted(splitter);
    if (is_expansion(at))
        return refuse_expansion(splitter);
    if (!splitter->word && sc_regex_occurs("^[‘’“”]", at, g_utf8_next_char(at) - at))
        return refuse(splitter, at, "a typographic quote, where a shell needs ' or \"");

    if (*at == '\\' && skip_continuation(splitter))
        return true;
    if (*at == '\n') {
        end_line(splitter);
    } else if (*at == '#' && !splitter->word) {
        splitter->at += strcspn(at, "\n");
    } else if (ends_command(splitter)) {
        end_command(splitter);
        splitter->at++;
    } else if (g_unichar_isspace(g_utf8_get_char(at))) {
        splitter->word = NULL;
        splitter->at = g_utf8_next_char(at);
    } else {
        at += *at == '\\';
        g_string_append_len(word(splitter), at, g_utf8_next_char(at) - at);
        splitter->at = g_utf8_next_char(at);
    }
    return true;
}

/* Does what cmd does before it runs a program: finds the end of one command, and removes the
 * carets from it. */
static char *read_cmd_line(Splitter *splitter)
{
    GString *line = g_string_new(NULL);

    for (bool quoted = false; *splitter->at; splitter->at++) {
        if (!quoted && strchr("&|\n", *splitter->at))
            break;
        if (!quoted && *splitter->at == '^') {
            if (!skip_continuation(splitter))
                splitter->at++;
            if (!*splitter->at)
                break;
        } else if (*splitter->at == '"') {
            quoted = !quoted;
        }
        g_string_append_c(line, *splitter->at);
    }
    return g_string_free(line, FALSE);
}

/* Reads one command for cmd, and splits it into words as a Windows program does. Browsers double
 * every backslash, not only those before a quote, so every pair is read as one. */
static bool read_cmd(Splitter *splitter)
{
    const char *start = splitter->at + strspn(splitter->at, " \t\n");
    g_autofree char *line = read_cmd_line(splitter);
    const char *end = splitter->at;
    bool quoted = false;

    splitter->at = start;
    for (const char *at = line; *at; at++) {
        bool escapes =
            *at == '\\' ? at[1] == '\\' || at[1] == '"' : quoted && g_str_has_prefix(at, "\"\"");

        if (!quoted && g_ascii_isspace(*at)) {
            splitter->word = NULL;
            continue;
        }

        GString *text = word(splitter);

        at += escapes;
        if (*at == '"' && !escapes)
            quoted = !quoted;
        else
            g_string_append_c(text, *at);
    }
    if (quoted)
        return refuse(splitter, end, "a quote is never closed; the command may be cut");

    splitter->at = end;
    if (*end == '\n') {
        end_line(splitter);
    } else {
        end_command(splitter);
        splitter->at += *end != '\0';
    }
    return true;
}

GArray *sc_commands_split(const char *text, GError **error)
{
    g_autofree char *unix_text = g_strdelimit(sc_text_replace(text, "\r\n", "\n"), "\r", '\n');
    g_autoptr(GArray) commands = g_array_new(FALSE, FALSE, sizeof(ScCommand));
    Splitter splitter = {unix_text, unix_text,     commands, .counted = unix_text,
                         .line = 1, .error = error};
    bool (*read)(Splitter *) = sc_regex_occurs(CMD_QUOTING, unix_text, -1) ? read_cmd : read_bash;
    bool good = true;

    g_array_set_clear_func(commands, command_clear);
    while (good && *splitter.at)
        good = read(&splitter);
    end_command(&splitter);
    return good ? g_steal_pointer(&commands) : NULL;
}
