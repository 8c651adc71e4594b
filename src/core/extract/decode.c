#include "extract/decode.h"

#include <string.h>

#include "base/bytes.h"

#define MAX_JSONP_HEAD 256

static const char *const guard_prefixes[] = {
    ")]}',", ")]}'", "for (;;);", "for(;;);", "while(1);", "while (1);", "{}&&",
};

typedef struct {
    GBytes *bytes;
    const char *text;
    size_t length;
    size_t at;
} Scanner;

static void skip_any(Scanner *scanner, const char *characters)
{
    while (scanner->at < scanner->length && scanner->text[scanner->at] &&
           strchr(characters, scanner->text[scanner->at]))
        scanner->at++;
}

static void skip_space(Scanner *scanner)
{
    skip_any(scanner, " \t\r\n");
}

static bool skip_text(Scanner *scanner, const char *text)
{
    size_t length = strlen(text);

    if (length > scanner->length - scanner->at ||
        memcmp(scanner->text + scanner->at, text, length) != 0)
        return false;
    scanner->at += length;
    return true;
}

static void skip_guard(Scanner *scanner, const char *prefix)
{
    bool skipped = prefix && *prefix && skip_text(scanner, prefix);

    for (size_t i = 0; !skipped && i < G_N_ELEMENTS(guard_prefixes); i++)
        skipped = skip_text(scanner, guard_prefixes[i]);
    skip_space(scanner);
}

static ScJson *read_value(Scanner *scanner, GError **error)
{
    ScJson *value = sc_json_parse_at(scanner->bytes, scanner->at, error);
    size_t start;

    if (value)
        sc_json_span(value, &start, &scanner->at);
    skip_space(scanner);
    return value;
}

/* Whether the text may come before a callback's parenthesis, as in `typeof cb === 'function' &&
 * cb(`. */
static bool is_jsonp_head(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (!g_ascii_isalnum(text[i]) && !strchr("_$./*&='\"[] \r\n", text[i]))
            return false;
    }
    return length > 0 && (g_ascii_isalpha(text[0]) || strchr("_$/", text[0]));
}

static ScJson *read_jsonp(Scanner scanner)
{
    const char *head = scanner.text + scanner.at;
    const char *open = memchr(head, '(', MIN(scanner.length - scanner.at, MAX_JSONP_HEAD));

    if (!open || !is_jsonp_head(head, open - head))
        return NULL;
    scanner.at += open + 1 - head;

    g_autoptr(ScJson) value = read_value(&scanner, NULL);

    if (!sc_json_is_container(value) || !skip_text(&scanner, ")"))
        return NULL;
    skip_any(&scanner, "; \t\r\n");
    return scanner.at == scanner.length ? g_steal_pointer(&value) : NULL;
}

/* Reads a run of values, some of which may be lines that give the length of the next. Sites count
 * those lengths in units of their own, so they are skipped and not used. */
static ScJson *read_sequence(Scanner *scanner, const ScJson *first, const char *prefix,
                             GError **error)
{
    g_autoptr(ScJson) values = sc_json_new_array();
    g_autoptr(ScJson) value = sc_json_ref(first);

    while (value) {
        bool at_end = scanner->at == scanner->length;

        if (sc_json_is_container(value)) {
            sc_json_append(values, value);
        } else if (at_end || sc_json_integer(value, -1) < 0) {
            sc_fail(error, SC_ERROR_INPUT, "byte %zu: not one JSON value, nor a run of them",
                    scanner->at);
            return NULL;
        }
        if (at_end)
            return g_steal_pointer(&values);
        skip_guard(scanner, prefix);
        sc_json_unref(value);
        value = read_value(scanner, error);
    }
    return NULL;
}

ScJson *sc_decode_json(GBytes *text, const char *prefix, bool is_sequence, GError **error)
{
    Scanner scanner = {.bytes = text};

    scanner.text = sc_bytes_data(text, &scanner.length);
    skip_space(&scanner);
    skip_guard(&scanner, prefix);
    if (is_sequence && scanner.at == scanner.length)
        return sc_json_new_array();

    g_autoptr(ScJson) value = read_jsonp(scanner);

    if (value)
        return g_steal_pointer(&value);
    value = read_value(&scanner, error);
    if (!value || (scanner.at == scanner.length && !is_sequence))
        return g_steal_pointer(&value);
    return read_sequence(&scanner, value, prefix, error);
}

static void add_event(ScJson *events, const char *name, const char *id, const GString *data)
{
    ScJson *event = sc_json_append_object(events);
    size_t length = data->len - 1; /* without the last line's end */
    g_autoptr(ScJson) parsed = sc_json_parse(data->str, length, NULL);
    g_autoptr(ScJson) text = sc_json_new_string_with_length(data->str, length);

    sc_json_set_string(event, "event", name && *name ? name : "message");
    sc_json_set_string(event, "id", id);
    sc_json_set(event, "data", sc_json_is_container(parsed) ? parsed : text);
}

/* The line's value if it sets that field of an event, and otherwise NULL. */
static const char *event_field(const char *line, const char *field)
{
    if (!g_str_has_prefix(line, field))
        return NULL;
    line += strlen(field);
    if (*line != ':')
        return *line ? NULL : line;
    return line + (line[1] == ' ' ? 2 : 1);
}

/* As the HTML standard says, an event that no blank line ends was cut, and is dropped. */
ScJson *sc_decode_events(GBytes *text)
{
    size_t length;
    const char *bytes = sc_bytes_data(text, &length);
    g_autofree char *copy = g_utf8_make_valid(bytes, (gssize)length); /* without NULs */
    g_autoptr(GString) data = g_string_new(NULL);
    ScJson *events = sc_json_new_array();
    const char *name = NULL, *id = NULL, *value;

    for (char *line = copy, *end; (end = strpbrk(line, "\r\n"));) {
        char *next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);

        *end = '\0';
        if (!*line) {
            if (data->len)
                add_event(events, name, id, data);
            g_string_truncate(data, 0);
            name = id = NULL;
        } else if ((value = event_field(line, "data"))) {
            g_string_append_printf(data, "%s\n", value);
        } else if ((value = event_field(line, "event"))) {
            name = value;
        } else if ((value = event_field(line, "id"))) {
            id = value;
        }
        line = next;
    }
    return events;
}
