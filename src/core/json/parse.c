/* Validates text by the grammar of RFC 8259. Only large containers are given their children here,
 * since a path would otherwise scan them again at each of its steps. Everything else is left to be
 * read on demand (node.c).
 *
 * Each scan_ function takes the position where its token starts. It returns the position after the
 * token, or NULL once it has recorded a fault. */
#include <string.h>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/text.h"
#include "json/node.h"

#define FAULT_CUT "the JSON ends too early"
#define FAULT_DEPTH "nested more than " G_STRINGIFY(SC_MAX_JSON_DEPTH) " deep"

/* A container is large if it takes a quarter of its text, within these bounds. */
#define LARGE_SHARE 4
#define MIN_LARGE_BYTES SC_KIB
#define MAX_LARGE_BYTES (16 * SC_KIB)

/* The scanner's steps are many and tiny, and a call for each would double the time of a parse. */
#define STEP static inline __attribute__((always_inline))

typedef struct {
    GBytes *source;
    const char *end;
    size_t large_bytes;
    int depth;
    const char *fault;
    const char *fault_at;
    const char *last_space; /* between tokens; NULL while there has been none */
    ScJson *built;          /* the container just scanned, if it is a large one */
    ScJson *unclosed;       /* holds the children of all the containers that are still open */
} Scanner;

static const char *scan_container(Scanner *scanner, const char *start);

static __attribute__((cold)) const char *reject(Scanner *scanner, const char *at, const char *fault)
{
    scanner->fault = at < scanner->end ? fault : FAULT_CUT;
    scanner->fault_at = at;
    return NULL;
}

STEP char peek(const Scanner *scanner, const char *at)
{
    return G_LIKELY(at < scanner->end) ? *at : '\0';
}

STEP const char *skip_spaces(Scanner *scanner, const char *at)
{
    if (G_LIKELY(!sc_json_is_space(peek(scanner, at))))
        return at;
    scanner->last_space = at;
    while (sc_json_is_space(peek(scanner, at)))
        at++;
    return at;
}

/* `at` is just after the backslash. */
static const char *scan_escape(Scanner *scanner, const char *at)
{
    switch (peek(scanner, at)) {
    case '"':
    case '\\':
    case '/':
    case 'b':
    case 'f':
    case 'n':
    case 'r':
    case 't':
        return at + 1;
    case 'u':
        for (int i = 1; i <= SC_JSON_HEX_DIGITS; i++) {
            if (!g_ascii_isxdigit(peek(scanner, at + i)))
                return reject(scanner, at + i, "\\u needs four hexadecimal digits");
        }
        return at + 1 + SC_JSON_HEX_DIGITS;
    default:
        return reject(scanner, at, "unknown escape in a string; a backslash is written \\\\");
    }
}

STEP const char *scan_string(Scanner *scanner, const char *at)
{
    for (at++; at; at = scan_escape(scanner, at + 1)) {
        at = sc_json_skip_plain_text(at, scanner->end);
        if (G_LIKELY(peek(scanner, at) == '"'))
            return at + 1;
        if (peek(scanner, at) != '\\')
            return reject(scanner, at, "a line break or control character inside a string");
    }
    return NULL;
}

STEP bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

STEP const char *scan_digits(Scanner *scanner, const char *at)
{
    if (!is_digit(peek(scanner, at)))
        return reject(scanner, at, "expected a digit");
    while (is_digit(peek(scanner, ++at)))
        continue;
    return at;
}

STEP const char *scan_number(Scanner *scanner, const char *at)
{
    at += *at == '-';
    at = peek(scanner, at) == '0' ? at + 1 : scan_digits(scanner, at);
    if (at && peek(scanner, at) == '.')
        at = scan_digits(scanner, at + 1);
    if (!at || (peek(scanner, at) != 'e' && peek(scanner, at) != 'E'))
        return at;
    at++;
    at += peek(scanner, at) == '+' || peek(scanner, at) == '-';
    return scan_digits(scanner, at);
}

STEP const char *scan_word(Scanner *scanner, const char *at, const char *word)
{
    size_t length = strlen(word);

    if ((size_t)(scanner->end - at) < length || memcmp(at, word, length) != 0)
        return reject(scanner, at, "expected a value");
    return at + length;
}

STEP const char *scan_value(Scanner *scanner, const char *at)
{
    char first = peek(scanner, at);

    if (first == '"')
        return scan_string(scanner, at);
    if (first == '-' || is_digit(first))
        return scan_number(scanner, at);
    if (first == '{' || first == '[')
        return scan_container(scanner, at);
    if (first == 't')
        return scan_word(scanner, at, "true");
    return first == 'f' ? scan_word(scanner, at, "false") : scan_word(scanner, at, "null");
}

/* Takes `value`, which is NULL unless the child was built. */
STEP void note_child(Scanner *scanner, const char *container, const char *start, const char *end,
                     ScJson *value)
{
    sc_json_node_add_child(scanner->unclosed, (ScJsonChild){(guint32)(start - container),
                                                            (guint32)(end - start), value});
}

/* Scans a key and its colon. */
STEP const char *scan_key(Scanner *scanner, const char *container, const char *start)
{
    if (peek(scanner, start) != '"')
        return reject(scanner, start, "expected a key in double quotes");

    const char *at = scan_string(scanner, start);

    if (!at)
        return NULL;
    note_child(scanner, container, start, at, NULL);
    if (G_UNLIKELY(peek(scanner, at) != ':') && peek(scanner, at = skip_spaces(scanner, at)) != ':')
        return reject(scanner, at, "expected \":\"");
    return skip_spaces(scanner, at + 1);
}

/* Scans items or members for as long as commas separate them. */
STEP const char *scan_children(Scanner *scanner, const char *container, const char *at)
{
    for (bool is_object = *container == '{';; at = skip_spaces(scanner, at + 1)) {
        const char *start = is_object ? scan_key(scanner, container, at) : at;

        if (!start || !(at = scan_value(scanner, start)))
            return NULL;
        note_child(scanner, container, start, at, g_steal_pointer(&scanner->built));
        if (peek(scanner, at) != ',' && peek(scanner, at = skip_spaces(scanner, at)) != ',')
            return at;
    }
}

/* Makes the value that has just been scanned. */
static ScJson *make_value(const Scanner *scanner, const char *start, const char *end)
{
    return sc_json_node_over(scanner->source, start, end,
                             !scanner->last_space || scanner->last_space < start);
}

/* Hands the children from `first` on to the container that has just ended, if that is large. The
 * children of a small one are small too, so none was built and they can just be dropped. */
STEP void close_container(Scanner *scanner, const char *start, const char *end, guint32 first)
{
    ScJson *unclosed = scanner->unclosed;
    guint32 count = unclosed->child_count - first;

    unclosed->child_count = first;
    if ((size_t)(end - start) < scanner->large_bytes || count == 0)
        return;
    scanner->built = make_value(scanner, start, end);
    scanner->built->child_count = scanner->built->child_room = count;
    if (count <= first) {
        scanner->built->children =
            g_memdup2(unclosed->children + first, count * sizeof(ScJsonChild));
        return;
    }

    /* The smaller part is the one that is copied, so a long list is never held twice. */
    ScJsonChild *all = unclosed->children;

    unclosed->children = g_memdup2(all, first * sizeof *all);
    unclosed->child_room = first;
    memmove(all, all + first, count * sizeof *all);
    scanner->built->children = g_renew(ScJsonChild, all, count);
}

static const char *scan_container(Scanner *scanner, const char *start)
{
    bool is_object = *start == '{';
    char closer = is_object ? '}' : ']';
    guint32 first = scanner->unclosed->child_count;
    const char *at = skip_spaces(scanner, start + 1);

    if (++scanner->depth > SC_MAX_JSON_DEPTH)
        return reject(scanner, start, FAULT_DEPTH);
    if (peek(scanner, at) != closer && !(at = scan_children(scanner, start, at)))
        return NULL;
    if (peek(scanner, at) != closer)
        return reject(scanner, at,
                      is_object ? "expected \",\" or \"}\"" : "expected \",\" or \"]\"");
    scanner->depth--;
    close_container(scanner, start, at + 1, first);
    return at + 1;
}

static void report(const Scanner *scanner, const char *text, GError **error)
{
    size_t line = 1;
    size_t column = 1;

    /* Callers that only try their luck at many offsets should not pay for counting lines. */
    if (!error)
        return;
    for (const char *at = text; at < scanner->fault_at; at++) {
        bool continues_character = ((guchar)*at & 0xc0) == 0x80;

        line += *at == '\n';
        column = *at == '\n' ? 1 : column + !continues_character;
    }
    sc_fail(error, SC_ERROR_INPUT, "line %zu, column %zu: %s", line, column, scanner->fault);
}

/* With `whole`, nothing but white space may follow the value. */
static ScJson *parse(GBytes *source, size_t offset, bool whole, GError **error)
{
    size_t length = 0;
    const char *text = sc_bytes_data(source, &length);
    g_autoptr(ScJson) unclosed = sc_json_node_new(SC_JSON_ARRAY);
    Scanner scanner = {.source = source,
                       .end = text + length,
                       .large_bytes = CLAMP(length / LARGE_SHARE, MIN_LARGE_BYTES, MAX_LARGE_BYTES),
                       .unclosed = unclosed};

    /* Children are located by 32-bit offsets; every source has a far lower limit of its own. */
    g_assert(length <= G_MAXUINT32);

    const char *start = skip_spaces(&scanner, text + MIN(offset, length));
    const char *end = scan_value(&scanner, start);
    g_autoptr(ScJson) value =
        scanner.built || !end ? scanner.built : make_value(&scanner, start, end);

    if (end && whole && skip_spaces(&scanner, end) < scanner.end)
        end = reject(&scanner, skip_spaces(&scanner, end), "more text after the JSON value");
    if (end)
        return g_steal_pointer(&value);
    report(&scanner, whole ? text + offset : text, error);
    return NULL;
}

ScJson *sc_json_parse_bytes(GBytes *source, GError **error)
{
    size_t length = 0;
    const char *text = sc_bytes_data(source, &length);

    return parse(source, sc_text_bom_length(text, length), true, error);
}

ScJson *sc_json_parse(const char *text, gssize length, GError **error)
{
    g_autoptr(GBytes) source = g_bytes_new(text, length < 0 ? strlen(text) : (gsize)length);

    return sc_json_parse_bytes(source, error);
}

ScJson *sc_json_parse_at(GBytes *source, size_t offset, GError **error)
{
    return parse(source, offset, false, error);
}

bool sc_json_error_is_cut(const GError *error)
{
    return g_str_has_suffix(error->message, FAULT_CUT);
}

bool sc_json_error_is_depth(const GError *error)
{
    return g_str_has_suffix(error->message, FAULT_DEPTH);
}

bool sc_json_span(const ScJson *json, size_t *start, size_t *end)
{
    if (!json || !json->spelling)
        return false;
    *start = (size_t)(json->spelling - sc_bytes_data(json->source, NULL));
    *end = *start + json->spelling_length;
    return true;
}
