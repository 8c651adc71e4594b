#include "html/selector_scanner.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "html/selector.h"

#define MAX_ESCAPE_DIGITS 6

bool sc_scanner_fail(ScScanner *scanner, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    g_autofree char *shown = sc_text_shorten(scanner->text, -1, SC_MAX_QUOTE_CHARACTERS);

    va_end(arguments);
    sc_fail(scanner->error, SC_ERROR_INPUT, "bad selector \"%s\" at position %ld: %s", shown,
            g_utf8_pointer_to_offset(scanner->text, scanner->at) + 1, cause);
    return sc_advise(scanner->error,
                     "correct the CSS selector; `sitecall inspect URL` suggests some for a page");
}

bool sc_scanner_expected(ScScanner *scanner, const char *what)
{
    const char *at = scanner->at;

    if (!*at)
        return sc_scanner_fail(scanner, "expected %s, but the selector ends", what);
    return sc_scanner_fail(scanner, "expected %s, found \"%.*s\"", what,
                           (int)(g_utf8_next_char(at) - at), at);
}

bool sc_scanner_skip_space(ScScanner *scanner)
{
    bool skipped = false;

    for (;;) {
        const char *comment_end =
            strncmp(scanner->at, "/*", 2) == 0 ? strstr(scanner->at + 2, "*/") : NULL;

        if (comment_end) {
            scanner->at = comment_end + 2;
        } else if (g_ascii_isspace(*scanner->at)) {
            scanner->at++;
            skipped = true;
        } else {
            return skipped;
        }
    }
}

bool sc_scanner_take(ScScanner *scanner, const char *word)
{
    if (g_ascii_strncasecmp(scanner->at, word, strlen(word)) != 0)
        return false;
    scanner->at += strlen(word);
    return true;
}

static bool is_name_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '-' || character & 0x80;
}

static bool is_escape(const char *at)
{
    return at[0] == '\\' && at[1] && at[1] != '\n';
}

bool sc_scanner_at_name(const ScScanner *scanner)
{
    const char *at = scanner->at + (*scanner->at == '-');

    return is_escape(at) || (is_name_character(*at) && !g_ascii_isdigit(*at));
}

/* Appends one byte, or what the escape there stands for. */
static void read_character(ScScanner *scanner, GString *output)
{
    bool escaped = is_escape(scanner->at);

    scanner->at += escaped;
    if (!escaped || !g_ascii_isxdigit(*scanner->at)) {
        g_string_append_c(output, *scanner->at++);
        return;
    }

    gunichar character = 0;

    for (int i = 0; i < MAX_ESCAPE_DIGITS && g_ascii_isxdigit(*scanner->at); i++)
        character = character * 16 + (gunichar)g_ascii_xdigit_value(*scanner->at++);
    scanner->at += g_ascii_isspace(*scanner->at);
    g_string_append_unichar(output,
                            character && g_unichar_validate(character) ? character : 0xFFFD);
}

static char *read_word(ScScanner *scanner)
{
    GString *word = g_string_new("");

    while (is_name_character(*scanner->at) || is_escape(scanner->at))
        read_character(scanner, word);
    return g_string_free(word, FALSE);
}

char *sc_scanner_name(ScScanner *scanner, const char *what)
{
    if (sc_scanner_at_name(scanner))
        return read_word(scanner);
    if (g_ascii_isdigit(*scanner->at))
        sc_scanner_fail(scanner, "%s cannot start with a digit; write \\3%c and a space for it",
                        what, *scanner->at);
    else
        sc_scanner_expected(scanner, what);
    return NULL;
}

char *sc_scanner_value(ScScanner *scanner)
{
    const char *start = scanner->at;

    /* Browsers refuse [data-id=5], but scraping libraries accept it, and its meaning is clear. */
    if (is_name_character(*start) || is_escape(start))
        return read_word(scanner);
    if (*start != '"' && *start != '\'') {
        sc_scanner_expected(scanner, "a value in quotes");
        return NULL;
    }

    g_autoptr(GString) value = g_string_new("");

    for (scanner->at++; *scanner->at && *scanner->at != *start;) {
        if (!sc_scanner_take(scanner, "\\\n"))
            read_character(scanner, value);
    }
    if (!*scanner->at) {
        scanner->at = start;
        sc_scanner_fail(scanner, "this quote is never closed");
        return NULL;
    }
    scanner->at++;
    return g_strdup(value->str);
}

/* Returns -1 for a minus, 1 for a plus, and 0 if no sign comes next. */
static int read_sign(ScScanner *scanner)
{
    if (sc_scanner_take(scanner, "-"))
        return -1;
    return sc_scanner_take(scanner, "+");
}

/* Returns the number that comes next, or -1 if no digit does. */
static gint64 read_digits(ScScanner *scanner)
{
    gint64 number = -1;

    for (; g_ascii_isdigit(*scanner->at); scanner->at++)
        number = MIN(MAX(number, 0) * 10 + g_ascii_digit_value(*scanner->at), G_MAXINT32);
    return number;
}

bool sc_scanner_series(ScScanner *scanner, gint64 *step, gint64 *offset)
{
    *step = 2;
    *offset = sc_scanner_take(scanner, "odd");
    if (*offset || sc_scanner_take(scanner, "even"))
        return true;

    int sign = read_sign(scanner) < 0 ? -1 : 1;
    gint64 number = read_digits(scanner);

    *step = 0;
    if (sc_scanner_take(scanner, "n")) {
        *step = sign * (number < 0 ? 1 : number);
        sc_scanner_skip_space(scanner);
        sign = read_sign(scanner);
        sc_scanner_skip_space(scanner);
        number = sign ? read_digits(scanner) : 0;
    }
    *offset = sign * number;
    return number >= 0 || sc_scanner_expected(scanner, "a number, An+B, odd or even");
}

void sc_selector_append_name(GString *selector, const char *name)
{
    for (const char *at = name; *at; at++) {
        bool leads = at == name || (at == name + 1 && *name == '-');

        /* An @ is escaped by its number so that a field spec does not end there. */
        if (g_ascii_iscntrl(*at) || *at == '@' || (leads && g_ascii_isdigit(*at)))
            g_string_append_printf(selector, "\\%x ", (guint)*at);
        else if (!is_name_character(*at) || g_str_equal(name, "-"))
            g_string_append_printf(selector, "\\%c", *at);
        else
            g_string_append_c(selector, *at);
    }
}

void sc_selector_append_string(GString *selector, const char *value)
{
    g_string_append_c(selector, '"');
    for (const char *at = value; *at; at++) {
        if (g_ascii_iscntrl(*at))
            g_string_append_printf(selector, "\\%x ", (guint)*at);
        else if (*at == '"' || *at == '\\')
            g_string_append_printf(selector, "\\%c", *at);
        else
            g_string_append_c(selector, *at);
    }
    g_string_append_c(selector, '"');
}
