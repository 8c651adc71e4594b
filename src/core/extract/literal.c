#include "extract/literal.h"

#include <string.h>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/url.h"

#define MAX_LITERAL_DEPTH 128
#define MAX_NUMBER_CHARACTERS 64
/* A function's arguments are copied to wherever they are named. */
#define MAX_EXPANDED_BYTES (2 * SC_MAX_PAGE_BYTES)

/* Translates JavaScript into JSON text. */
typedef struct {
    const char *at, *end;
    GString *output;
    GHashTable *bound; /* a function's parameter -> its argument as JSON text; or NULL */
    int depth;
} Reader;

static const struct {
    const char *script, *json;
} constants[] = {
    {"true", "true"}, {"false", "false"}, {"null", "null"}, {"undefined", "null"},
    {"NaN", "null"},  {"void 0", "null"}, {"!0", "true"},   {"!1", "false"},
};

static bool read_value(Reader *reader);

static char peek(const Reader *reader, size_t ahead)
{
    return ahead < (size_t)(reader->end - reader->at) ? reader->at[ahead] : '\0';
}

static void skip_space(Reader *reader)
{
    for (;;) {
        while (g_ascii_isspace(peek(reader, 0)))
            reader->at++;
        if (peek(reader, 0) != '/' || (peek(reader, 1) != '/' && peek(reader, 1) != '*'))
            return;

        const char *closer = peek(reader, 1) == '/' ? "\n" : "*/";
        const char *close = sc_text_find(reader->at + 2, reader->end - reader->at - 2, closer);

        reader->at = close ? close + strlen(closer) : reader->end;
    }
}

static bool is_name_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$' ||
           (guchar)character >= 0x80;
}

/* Moves past the token if it comes next and is not merely the start of a longer name. */
static bool take(Reader *reader, const char *token)
{
    size_t length = strlen(token);

    skip_space(reader);
    if (length > (size_t)(reader->end - reader->at) || memcmp(reader->at, token, length) != 0 ||
        (is_name_character(token[length - 1]) && is_name_character(peek(reader, length))))
        return false;
    reader->at += length;
    return true;
}

static char *read_name(Reader *reader)
{
    skip_space(reader);

    const char *start = reader->at;

    while (is_name_character(peek(reader, 0)))
        reader->at++;
    return reader->at > start ? g_strndup(start, reader->at - start) : NULL;
}

static bool at_quote(Reader *reader)
{
    skip_space(reader);
    return peek(reader, 0) && strchr("\"'`", peek(reader, 0));
}

static bool has_hex_digits(const Reader *reader, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!g_ascii_isxdigit(peek(reader, strlen("\\u") + i)))
            return false;
    }
    return true;
}

/* An escape that means nothing stands for its letter, so one slip does not cost a page's data. */
static void translate_escape(Reader *reader)
{
    char escaped = peek(reader, 1);

    if (escaped == 'x' && has_hex_digits(reader, 2))
        g_string_append(reader->output, "\\u00");
    else if (strchr("\"\\bfnrt", escaped) || (escaped == 'u' && has_hex_digits(reader, 4)))
        g_string_append_len(reader->output, reader->at, 2);
    else if (escaped == 'v' || escaped == '0')
        g_string_append(reader->output, escaped == 'v' ? "\\u000b" : "\\u0000");
    else if (escaped != '\n')
        g_string_append_c(reader->output, escaped);
    reader->at += 2;
}

static bool read_string(Reader *reader)
{
    char quote = *reader->at++;

    g_string_append_c(reader->output, '"');
    for (char character; (character = peek(reader, 0)) != quote;) {
        if (!character ||
            (quote == '`' ? character == '$' && peek(reader, 1) == '{' : character == '\n'))
            return false;
        if (character == '\\' && peek(reader, 1))
            translate_escape(reader);
        else if (character == '"' || (guchar)character < ' ')
            sc_json_write_escaped(reader->output, reader->at++, 1);
        else
            g_string_append_c(reader->output, *reader->at++);
    }
    reader->at++;
    g_string_append_c(reader->output, '"');
    return true;
}

static bool read_number(Reader *reader)
{
    char digits[MAX_NUMBER_CHARACTERS + 1] = "";
    size_t length = 0;

    while (length < MAX_NUMBER_CHARACTERS && peek(reader, 0) &&
           strchr("0123456789.eE+-", peek(reader, 0)))
        digits[length++] = *reader->at++;

    g_autoptr(ScJson) number = sc_json_parse(digits, length, NULL);
    char *rest = digits + length;

    if (!number)
        number = sc_json_new_double(g_ascii_strtod(digits, &rest));
    sc_json_write(reader->output, number);
    return !*rest;
}

static bool read_key(Reader *reader)
{
    if (at_quote(reader))
        return read_string(reader);

    g_autofree char *name = read_name(reader);

    if (name)
        g_string_append_printf(reader->output, "\"%s\"", name);
    return name != NULL;
}

/* Reads up to the closing bracket, from just after the opening one. */
static bool read_container(Reader *reader, bool is_object)
{
    const char *closer = is_object ? "}" : "]";
    size_t start = g_string_append_c(reader->output, is_object ? '{' : '[')->len;

    for (bool separated = true; !take(reader, closer); separated = take(reader, ",")) {
        if (reader->output->len > start)
            g_string_append_c(reader->output, ',');
        if (!separated || (is_object && !(read_key(reader) && take(reader, ":"))))
            return false;
        if (is_object)
            g_string_append_c(reader->output, ':');
        if (!read_value(reader))
            return false;
    }
    g_string_append(reader->output, closer);
    return true;
}

/* The next value as JSON text of its own, or NULL. */
static char *copy_value(Reader *reader)
{
    size_t start = reader->output->len;
    char *text = read_value(reader) ? g_strdup(reader->output->str + start) : NULL;

    g_string_truncate(reader->output, start);
    return text;
}

static ScJson *read_string_argument(Reader *reader)
{
    g_autofree char *text = copy_value(reader);
    g_autoptr(ScJson) value = text ? sc_json_parse(text, -1, NULL) : NULL;

    return sc_json_string(value) && take(reader, ")") ? g_steal_pointer(&value) : NULL;
}

static bool read_parse_call(Reader *reader)
{
    g_autoptr(ScJson) argument = read_string_argument(reader);
    g_autoptr(ScJson) value = argument ? sc_json_parse(sc_json_string(argument), -1, NULL) : NULL;

    sc_json_write(reader->output, value);
    return value != NULL;
}

static bool read_decode_call(Reader *reader)
{
    g_autoptr(ScJson) argument = read_string_argument(reader);

    if (!argument)
        return false;

    g_autoptr(GString) decoded = sc_percent_decode(sc_json_string(argument), -1);
    g_autoptr(ScJson) value = sc_json_new_string_with_length(decoded->str, decoded->len);

    sc_json_write(reader->output, value);
    return true;
}

static bool bind_arguments(Reader *reader, const GPtrArray *parameters, GHashTable *bound)
{
    for (guint i = 0; !take(reader, ")"); i++) {
        g_autofree char *argument = i == 0 || take(reader, ",") ? copy_value(reader) : NULL;

        if (!argument)
            return false;
        if (i < parameters->len)
            g_hash_table_insert(bound, parameters->pdata[i], g_steal_pointer(&argument));
    }
    return true;
}

/* `(function(a,b){return {x:a}}(1,2))`, from just after `function`. The arguments come last, so the
 * returned literal is read twice: once to pass over it, and once with their values. */
static bool read_function_call(Reader *reader)
{
    g_autoptr(GPtrArray) parameters = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) bound = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);

    if (reader->bound || !take(reader, "("))
        return false;
    for (char *name; (name = read_name(reader)); take(reader, ",")) {
        g_ptr_array_add(parameters, name);
        g_hash_table_insert(bound, name, g_strdup("null"));
    }
    if (!take(reader, ")") || !take(reader, "{") || !take(reader, "return"))
        return false;

    Reader body = {reader->at, reader->end, reader->output, bound, reader->depth};
    Reader first_pass = body;
    g_autofree char *skipped = copy_value(&first_pass);

    reader->at = first_pass.at;
    take(reader, ";");
    if (!skipped || !take(reader, "}"))
        return false;

    bool closed = take(reader, ")");

    return take(reader, "(") && bind_arguments(reader, parameters, bound) &&
           (closed || take(reader, ")")) && read_value(&body);
}

static bool read_word(Reader *reader)
{
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++) {
        if (take(reader, constants[i].script))
            return g_string_append(reader->output, constants[i].json) != NULL;
    }
    if (take(reader, "JSON.parse("))
        return read_parse_call(reader);
    if (take(reader, "decodeURIComponent("))
        return read_decode_call(reader);
    if (take(reader, "new Date("))
        return read_value(reader) && take(reader, ")");

    g_autofree char *name = reader->bound ? read_name(reader) : NULL;
    const char *argument = name ? g_hash_table_lookup(reader->bound, name) : NULL;

    return argument && g_string_append(reader->output, argument)->len <= MAX_EXPANDED_BYTES;
}

static bool read_any(Reader *reader)
{
    if (at_quote(reader))
        return read_string(reader);
    if (peek(reader, 0) && strchr("0123456789.-", peek(reader, 0)))
        return read_number(reader);
    if (take(reader, "{") || take(reader, "["))
        return read_container(reader, reader->at[-1] == '{');
    if (!take(reader, "("))
        return read_word(reader);
    if (take(reader, "function"))
        return read_function_call(reader);
    return read_value(reader) && take(reader, ")");
}

static bool read_value(Reader *reader)
{
    bool read = ++reader->depth <= MAX_LITERAL_DEPTH && read_any(reader);

    reader->depth--;
    return read;
}

ScJson *sc_literal_read(GBytes *text, size_t offset, size_t *end)
{
    ScJson *strict = sc_json_parse_at(text, offset, NULL);
    size_t start, length;

    if (strict) {
        sc_json_span(strict, &start, end);
        return strict;
    }

    const char *data = sc_bytes_data(text, &length);
    g_autoptr(GString) output = g_string_new(NULL);
    Reader reader = {.at = data + offset, .end = data + length, .output = output};
    bool read = read_value(&reader);

    *end = reader.at - data;
    return read ? sc_json_parse(output->str, output->len, NULL) : NULL;
}
