/* Some servers sign or cache a request by its bytes, and some tell a plain comma from an escaped
 * one. So only the part of a value that changes is encoded anew, and it is spelled as the page
 * spelled the old one. */
#include "template/encoding.h"

#include <string.h>

#include "base/url.h"
#include "template/holes.h"

#define UNICODE_ESCAPE_LENGTH 6 /* \u0041 */
#define ASCII_COUNT 128
#define ALWAYS_ESCAPED "%&=#+\\"
#define NEVER_ESCAPED "-_."
#define PLAIN_IN_A_VALUE "!~*'()" /* as encodeURIComponent leaves them */
#define PLAIN_IN_A_HOLE "~"
#define BASE64_GROUP 4

/* Returns the length of the character or escape at `at`, and sets the length of what it decodes
 * to. */
typedef size_t (*UnitReader)(ScSlice encoded, size_t at, size_t *decoded_length);

/* The part of an old value that is replaced, and the part of the new one that goes there. */
typedef struct {
    size_t start, end;
    ScSlice middle;
} Edit;

/* Finds the smallest edit that turns `old`, which decodes to `old_text`, into `value`. The edit
 * never cuts an escape in two. */
static Edit find_edit(ScSlice value, ScSlice old, ScSlice old_text, UnitReader read_unit)
{
    size_t shortest = MIN(value.length, old_text.length);
    size_t prefix = 0, suffix = 0, decoded = 0, step;
    Edit edit = {0};

    while (prefix < shortest && value.data[prefix] == old_text.data[prefix])
        prefix++;
    while (suffix < shortest - prefix &&
           value.data[value.length - 1 - suffix] == old_text.data[old_text.length - 1 - suffix])
        suffix++;

    while (edit.start < old.length) {
        size_t length = read_unit(old, edit.start, &step);

        if (decoded + step > prefix)
            break;
        edit.start += length;
        decoded += step;
    }
    edit.middle.data = value.data + decoded;
    edit.middle.length = value.length - decoded;

    for (edit.end = edit.start; decoded < old_text.length - suffix; decoded += step)
        edit.end += read_unit(old, edit.end, &step);
    edit.middle.length -= old_text.length - decoded;
    return edit;
}

static int escaped_byte(ScSlice text, size_t at)
{
    return sc_percent_escape_byte(text.data + at, (gssize)(text.length - at));
}

static size_t read_percent_unit(ScSlice encoded, size_t at, size_t *decoded_length)
{
    *decoded_length = 1;
    return escaped_byte(encoded, at) >= 0 ? SC_PERCENT_ESCAPE_LENGTH : 1;
}

/* A stray % just before the edit would join the new text into an escape. */
static void include_stray_percent(Edit *edit, ScSlice old)
{
    for (size_t back = 1; back < SC_PERCENT_ESCAPE_LENGTH && back <= edit->start; back++) {
        char byte = old.data[edit->start - back];

        if (byte == '%') {
            edit->start -= back;
            edit->middle.data -= back;
            edit->middle.length += back;
            back = 0;
        } else if (!g_ascii_isxdigit(byte)) {
            break;
        }
    }
}

/* How a page percent-encodes. */
typedef struct {
    ScPercentStyle style;
    const char *plain; /* the marks that stay plain where no spelling is known */
    bool space_as_plus;
    ScSlice spellings[ASCII_COUNT];
} Manner;

static Manner manner_of(ScSlice model, ScPercentStyle style, const char *plain)
{
    return (Manner){style, plain,
                    style == SC_PERCENT_FORM && memchr(model.data, '+', model.length)};
}

/* Notes, for each ASCII character, its spelling in `model` nearest to the edit. */
static void find_spellings(ScSlice model, Edit edit, ScSlice spellings[ASCII_COUNT])
{
    size_t distances[ASCII_COUNT] = {0};

    for (size_t at = 0, length; at < model.length; at += length) {
        const char *unit = model.data + at;
        size_t distance = at < edit.start ? edit.start - at : at - MIN(at, edit.end);
        int escaped = escaped_byte(model, at);
        int byte = escaped >= 0 ? escaped : (guchar)*unit;

        length = escaped >= 0 ? SC_PERCENT_ESCAPE_LENGTH : 1;
        if (byte < ASCII_COUNT && (!spellings[byte].data || distance < distances[byte])) {
            spellings[byte] = (ScSlice){unit, length};
            distances[byte] = distance;
        }
    }
}

static void append_percent(GString *output, ScSlice text, const Manner *manner)
{
    for (size_t i = 0; i < text.length; i++) {
        guchar byte = (guchar)text.data[i];
        bool is_mark = g_ascii_ispunct(byte) && !strchr(ALWAYS_ESCAPED, byte);
        bool never_escaped = g_ascii_isalnum(byte) || (is_mark && strchr(NEVER_ESCAPED, byte)) ||
                             (byte == '/' && manner->style == SC_PERCENT_SPAN);
        const ScSlice *spelling = is_mark && !never_escaped ? &manner->spellings[byte] : NULL;

        if (byte == ' ' && manner->space_as_plus)
            g_string_append_c(output, '+');
        else if (spelling && spelling->data)
            g_string_append_len(output, spelling->data, (gssize)spelling->length);
        else if (never_escaped || (is_mark && strchr(manner->plain, byte)))
            g_string_append_c(output, (char)byte);
        else
            g_string_append_printf(output, "%%%02X", byte);
    }
}

static GString *decode_percent(ScSlice text, ScPercentStyle style)
{
    return style == SC_PERCENT_FORM ? sc_form_decode(text.data, (gssize)text.length)
                                    : sc_percent_decode(text.data, (gssize)text.length);
}

GString *sc_encode_percent_like(ScSlice value, ScSlice old, ScSlice model, ScPercentStyle style)
{
    g_autoptr(GString) old_text = decode_percent(old, style);
    Edit edit = find_edit(value, old, sc_slice_of(old_text), read_percent_unit);
    Manner manner = manner_of(old.length ? old : model, style, PLAIN_IN_A_VALUE);

    include_stray_percent(&edit, old);
    find_spellings(old.length ? old : model, edit, manner.spellings);

    GString *output = g_string_new_len(old.data, (gssize)edit.start);

    append_percent(output, edit.middle, &manner);
    return g_string_append_len(output, old.data + edit.end, (gssize)(old.length - edit.end));
}

/* Cuts off the start of the encoded text that decodes to `count` bytes, and returns it. */
static ScSlice take_encoded(ScSlice *rest, size_t count)
{
    ScSlice taken = {rest->data, 0};

    for (size_t step; count > 0; count--)
        taken.length += read_percent_unit(*rest, taken.length, &step);
    *rest = (ScSlice){rest->data + taken.length, rest->length - taken.length};
    return taken;
}

/* A stray % is escaped, because it could join the value after it into an escape. */
static void append_unchanged(GString *output, ScSlice encoded)
{
    for (size_t i = 0; i < encoded.length; i++) {
        g_string_append_c(output, encoded.data[i]);
        if (encoded.data[i] == '%' && escaped_byte(encoded, i) < 0)
            g_string_append(output, "25");
    }
}

/* For a stored text that does not fit the template, as in a spec that was written by hand. */
static GString *encode_literals(char *const *parts, ScSlice old, ScSlice model,
                                ScPercentStyle style)
{
    g_autoptr(GString) literals = g_string_new(parts[0]);

    for (size_t i = 1; parts[i]; i += 2)
        g_string_append(literals, parts[i + 1]);
    return sc_encode_percent_like(sc_slice_of(literals), old, model, style);
}

GString *sc_encode_percent_parts(char *const *parts, ScSlice old, ScSlice model,
                                 ScPercentStyle style)
{
    g_autoptr(GString) old_text = decode_percent(old, style);
    g_autofree size_t *starts = sc_holes_locate(parts, old_text->str);

    if (!starts) {
        g_autoptr(GString) fitting = encode_literals(parts, old, model, style);

        return sc_encode_percent_parts(parts, sc_slice_of(fitting), model, style);
    }

    const Manner usual = manner_of(old.length ? old : model, style, PLAIN_IN_A_HOLE);
    GString *output = g_string_new(NULL);

    for (size_t i = 0; parts[i]; i++) {
        ScSlice part = {parts[i], strlen(parts[i])};
        size_t old_length = starts[i + 1] - starts[i];
        ScSlice encoded = take_encoded(&old, old_length);

        if (part.length == old_length &&
            !strncmp(part.data, old_text->str + starts[i], old_length)) {
            append_unchanged(output, encoded);
            continue;
        }

        Manner manner = usual;

        find_spellings(encoded, (Edit){0}, manner.spellings);
        append_percent(output, part, &manner);
    }
    return output;
}

/* Returns the code unit of a \uXXXX escape at `at`, or 0. */
static gunichar escaped_code(ScSlice encoded, size_t at)
{
    gunichar code = 0;

    if (at + UNICODE_ESCAPE_LENGTH > encoded.length || memcmp(encoded.data + at, "\\u", 2) != 0)
        return 0;
    for (size_t i = 2; i < UNICODE_ESCAPE_LENGTH; i++)
        code = code << 4 | (gunichar)g_ascii_xdigit_value(encoded.data[at + i]);
    return code;
}

static size_t read_json_unit(ScSlice encoded, size_t at, size_t *decoded_length)
{
    enum {
        SURROGATE_MASK = 0xfc00,
        HIGH = 0xd800,
        LOW = 0xdc00,
        PAIR_UTF8_LENGTH = 4
    };
    const char *unit = encoded.data + at;

    if (*unit != '\\')
        return *decoded_length = (size_t)(g_utf8_next_char(unit) - unit);
    if (unit[1] != 'u') {
        *decoded_length = 1;
        return 2;
    }

    gunichar code = escaped_code(encoded, at);

    if ((code & SURROGATE_MASK) == HIGH &&
        (escaped_code(encoded, at + UNICODE_ESCAPE_LENGTH) & SURROGATE_MASK) == LOW) {
        *decoded_length = PAIR_UTF8_LENGTH;
        return 2 * UNICODE_ESCAPE_LENGTH;
    }
    *decoded_length = (size_t)g_unichar_to_utf8(code, NULL);
    return UNICODE_ESCAPE_LENGTH;
}

GString *sc_encode_json_like(ScSlice value, ScSlice old, ScSlice old_text)
{
    Edit edit = {0, old.length, value};

    if (g_utf8_validate_len(old.data, old.length, NULL))
        edit = find_edit(value, old, old_text, read_json_unit);

    GString *output = g_string_new_len(old.data, (gssize)edit.start);

    sc_json_write_escaped(output, edit.middle.data, (gssize)edit.middle.length);
    return g_string_append_len(output, old.data + edit.end, (gssize)(old.length - edit.end));
}

/* Most texts show neither alphabet. An encoder that drops the padding uses the URL-safe one. */
static bool is_url_safe(ScSlice base64)
{
    if (memchr(base64.data, '+', base64.length) || memchr(base64.data, '/', base64.length))
        return false;
    return memchr(base64.data, '-', base64.length) || memchr(base64.data, '_', base64.length) ||
           base64.length % BASE64_GROUP != 0;
}

GString *sc_encode_base64_like(ScSlice value, ScSlice old, bool padded)
{
    g_autofree char *text = g_base64_encode((const guchar *)value.data, value.length);

    if (is_url_safe(old))
        g_strdelimit(g_strdelimit(text, "+", '-'), "/", '_');
    if (!padded && !memchr(old.data, '=', old.length))
        text[strcspn(text, "=")] = '\0';
    return g_string_new(text);
}
