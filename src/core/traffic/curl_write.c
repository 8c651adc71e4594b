/* Writes cURL commands. */
#include <string.h>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/shell.h"
#include "base/text.h"
#include "traffic/curl.h"

#define REFERENCE "\\[((?:cookie|session|lookup):[^\\[\\]]*)\\]"
#define NEXT_LINE " \\\n  "

/* Appends one byte inside $'...'. */
static void append_escaped(GString *command, guchar byte)
{
    if (byte == '\'' || byte == '\\')
        g_string_append_printf(command, "\\%c", byte);
    else if (byte == '\r')
        g_string_append(command, "\\r");
    else if (byte == '\n')
        g_string_append(command, "\\n");
    else
        g_string_append_printf(command, g_ascii_isprint(byte) ? "%c" : "\\x%02x", byte);
}

/* Control characters are spelled out: a terminal would act on them, and copying would lose them. */
static void append_quoted(GString *command, const char *text, size_t length)
{
    bool has_controls = sc_regex_occurs("[\\x00-\\x1f\\x7f-\\x9f]", text, (gssize)length);

    g_string_append(command, has_controls ? "$'" : "'");
    for (size_t i = 0; i < length; i++) {
        if (has_controls)
            append_escaped(command, (guchar)text[i]);
        else if (text[i] == '\'')
            g_string_append(command, "'\\''");
        else
            g_string_append_c(command, text[i]);
    }
    g_string_append_c(command, '\'');
}

static void append_word(GString *command, const char *text, size_t length)
{
    g_autoptr(ScRegex) regex = sc_regex_new(REFERENCE, NULL);
    ScRegexMatch match;
    size_t done = 0;

    while (sc_regex_search(regex, text, length, done, &match, NULL) && match.found) {
        g_autofree char *name =
            g_ascii_strup(text + match.group_start, (gssize)(match.group_end - match.group_start));

        if (match.start > done)
            append_quoted(command, text + done, match.start - done);
        g_string_append_printf(command, "\"$%s\"",
                               g_strcanon(name, G_CSET_A_2_Z G_CSET_DIGITS, '_'));
        done = match.end;
    }
    if (done < length || !length)
        append_quoted(command, text + done, length - done);
}

static void append_header(GString *command, const char *name, const char *separator,
                          const char *value)
{
    g_autofree char *line = g_strconcat(name, separator, value, NULL);

    g_string_append(command, NEXT_LINE "-H ");
    append_word(command, line, strlen(line));
}

char *sc_curl_write(const ScRequest *request)
{
    GString *command = g_string_new("curl ");
    g_autofree char *method = sc_shell_word(request->method);
    size_t length;
    const char *body = sc_bytes_data(request->body, &length);

    append_word(command, request->url, strlen(request->url));
    g_string_append(command, " --globoff --compressed");
    if (sc_text_equal(request->method, "GET"))
        g_string_append(command, " --location");
    else if (sc_text_equal(request->method, "HEAD"))
        g_string_append(command, " --head");
    else
        g_string_append_printf(command, " -X %s", method);

    for (guint i = 0; i < request->headers->len; i++) {
        const ScHeader *header = request->headers->pdata[i];

        append_header(command, header->name, *header->value ? ": " : ";", header->value);
    }
    if (request->body) {
        if (!sc_headers_get(request->headers, "content-type"))
            append_header(command, "content-type", ":", "");
        g_string_append(command, NEXT_LINE "--data-raw ");
        append_word(command, body, length);
    }
    return g_string_free(command, FALSE);
}
