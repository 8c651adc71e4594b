/* The values are indexed by their first four bytes, and each position of the text is looked up in
 * that index. The text is then unescaped, and its base64 runs are decoded, and the results are
 * searched in turn, up to MAX_LAYERS deep. Decoding the text works better than encoding the values,
 * because encoders differ in what they escape and may be stacked in any order. */
#include "policy/needles.h"

#include <string.h>

#include "base/bytes.h"
#include "base/text.h"

#define MAX_LAYERS 3
#define MIN_BASE64_RUN 8
#define BASE64_GROUP 4
#define BASE64_GROUP_BYTES 3
#define MIN_CUT_LENGTH 8     /* of a value's start, to count at the very end of a text */
#define MAX_ESCAPE_LENGTH 10 /* &#x10ffff; */
#define ELLIPSIS "…"

typedef struct {
    char *label;
    GString *value;
} Needle;

struct ScNeedles {
    GHashTable *by_start; /* arrays of Needle, by their first bytes as a number */
};

/* A space and + count as the same byte, because forms encode the one as the other. */
static guchar fold(char byte)
{
    return byte == '+' ? ' ' : (guchar)byte;
}

static void *start_of(const char *text)
{
    guint start = 0;

    for (int i = 0; i < SC_MIN_NEEDLE_LENGTH; i++)
        start = start << CHAR_BIT | fold(text[i]);
    return GUINT_TO_POINTER(start);
}

/* Reads exactly `digits` digits, or up to a semicolon if that is 0. Returns the bytes used. */
static size_t read_code(const char *text, size_t length, int base, size_t digits, gunichar *code)
{
    size_t used = 0;

    for (*code = 0; used < MIN(length, digits ? digits : MAX_ESCAPE_LENGTH); used++) {
        int digit = g_ascii_xdigit_value(text[used]);

        if (digit < 0 || digit >= base)
            break;
        *code = *code * (gunichar)base + (gunichar)digit;
    }
    if (digits)
        return used == digits ? used : 0;
    return used > 0 && used < length && text[used] == ';' ? used + 1 : 0;
}

static const struct {
    const char *start;
    int base; /* 0 where `start` is the whole escape */
    size_t digits;
    char meaning;
} escapes[] = {
    {"%", 16, 2},
    {"\\x", 16, 2},
    {"\\u", 16, 4},
    {"&#x", 16},
    {"&#X", 16},
    {"&#", 10},
    {"\\\"", .meaning = '"'},
    {"\\\\", .meaning = '\\'},
    {"\\/", .meaning = '/'},
    {"\\'", .meaning = '\''},
    {"\\n", .meaning = '\n'},
    {"\\r", .meaning = '\r'},
    {"\\t", .meaning = '\t'},
    {"&amp;", .meaning = '&'},
    {"&lt;", .meaning = '<'},
    {"&gt;", .meaning = '>'},
    {"&quot;", .meaning = '"'},
    {"&apos;", .meaning = '\''},
};

static bool starts_escape(char byte)
{
    return byte == '%' || byte == '\\' || byte == '&';
}

/* JSON writes a character past U+FFFF as two escapes. If `code` is the first of such a pair and the
 * text starts with the second, makes `code` the whole character. Returns the bytes used. */
static size_t join_surrogates(const char *text, size_t length, gunichar *code)
{
    size_t start = strlen("\\u");
    gunichar low = 0;

    if (length < start || memcmp(text, "\\u", start) != 0 ||
        g_unichar_type(*code) != G_UNICODE_SURROGATE)
        return 0;

    size_t used = read_code(text + start, length - start, 16, 4, &low);
    g_autofree gunichar *joined = g_utf16_to_ucs4((gunichar2[]){*code, low}, 2, NULL, NULL, NULL);

    if (!used || !joined)
        return 0;
    *code = *joined;
    return start + used;
}

/* Appends what the text's first escape or byte stands for, and returns the bytes used. */
static size_t unescape_one(const char *text, size_t length, GString *output)
{
    for (size_t i = 0; starts_escape(*text) && i < G_N_ELEMENTS(escapes); i++) {
        size_t start = strlen(escapes[i].start);
        gunichar code = (guchar)escapes[i].meaning;

        if (start > length || memcmp(text, escapes[i].start, start) != 0)
            continue;

        size_t used = start;

        if (escapes[i].base)
            used +=
                read_code(text + start, length - start, escapes[i].base, escapes[i].digits, &code);
        if (escapes[i].base && used == start)
            continue;
        used += join_surrogates(text + used, length - used, &code);
        if (*text == '%')
            g_string_append_c(output, (char)code);
        else
            g_string_append_unichar(output, code);
        return used;
    }
    g_string_append_c(output, *text);
    return 1;
}

/* The text with one layer of percent, JSON and HTML escapes undone. If `origins` is not NULL, it
 * gets the offset (a size_t) that each byte came from, and then the text's length. */
static GString *unescape_all(const char *text, size_t length, GArray *origins)
{
    GString *output = g_string_sized_new(length);

    for (size_t at = 0; at < length;) {
        size_t used = unescape_one(text + at, length - at, output);

        while (origins && origins->len < output->len)
            g_array_append_val(origins, at);
        at += used;
    }
    if (origins)
        g_array_append_val(origins, length);
    return output;
}

static void needle_free(void *pointer)
{
    Needle *needle = pointer;

    g_free(needle->label);
    g_string_free(needle->value, TRUE);
    g_free(needle);
}

ScNeedles *sc_needles_new(void)
{
    ScNeedles *needles = g_new(ScNeedles, 1);

    needles->by_start = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    return needles;
}

void sc_needles_free(ScNeedles *needles)
{
    g_hash_table_unref(needles->by_start);
    g_free(needles);
}

/* Decoding the text also decodes escapes that are part of a value, so each value is sought in its
 * decoded forms too. */
static void add_forms(ScNeedles *needles, const char *label, const GString *value, int layers)
{
    if (value->len < SC_MIN_NEEDLE_LENGTH)
        return;

    GPtrArray *alike = g_hash_table_lookup(needles->by_start, start_of(value->str));

    if (!alike) {
        alike = g_ptr_array_new_with_free_func(needle_free);
        g_hash_table_insert(needles->by_start, start_of(value->str), alike);
    }
    for (guint i = 0; i < alike->len; i++) {
        if (g_string_equal(((Needle *)alike->pdata[i])->value, value))
            return;
    }

    Needle *needle = g_new(Needle, 1);
    g_autoptr(GString) decoded = unescape_all(value->str, value->len, NULL);

    *needle = (Needle){g_strdup(label), g_string_new_len(value->str, (gssize)value->len)};
    g_ptr_array_add(alike, needle);
    if (layers > 0)
        add_forms(needles, label, decoded, layers - 1);
}

void sc_needles_add(ScNeedles *needles, const char *label, const char *value)
{
    g_autoptr(GString) text = g_string_new(value);

    add_forms(needles, label, text, MAX_LAYERS);
}

/* Whether a quote was cut here: the rest starts with an ellipsis, perhaps after half an escape. */
static bool is_cut_here(const char *rest, size_t length)
{
    size_t reach = starts_escape(*rest) ? MAX_ESCAPE_LENGTH : 0;
    gssize window = (gssize)MIN(length, reach + strlen(ELLIPSIS));

    return sc_text_find(rest, window, ELLIPSIS) || sc_text_find(rest, window, "...");
}

static void match_at(const Needle *needle, const char *text, size_t length, size_t start,
                     GArray *hits)
{
    size_t same = 0;

    while (same < needle->value->len && start + same < length &&
           fold(text[start + same]) == fold(needle->value->str[same]))
        same++;

    ScNeedleHit hit = {start, start + same, needle->label, same == needle->value->len};
    bool ends_text = hit.end == length;
    bool is_cut =
        ends_text ? same >= MIN_CUT_LENGTH : is_cut_here(text + hit.end, length - hit.end);

    if (hit.whole || is_cut)
        g_array_append_val(hits, hit);
}

static void scan(const ScNeedles *needles, const char *text, size_t length, int layers,
                 GArray *hits);

static void scan_unescaped(const ScNeedles *needles, const char *text, size_t length, int layers,
                           GArray *hits)
{
    if (!memchr(text, '%', length) && !memchr(text, '\\', length) && !memchr(text, '&', length))
        return;

    g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GString) decoded = unescape_all(text, length, origins);
    guint first = hits->len;

    if (decoded->len != length)
        scan(needles, decoded->str, decoded->len, layers, hits);
    for (guint i = first; i < hits->len; i++) {
        ScNeedleHit *hit = &g_array_index(hits, ScNeedleHit, i);

        hit->start = g_array_index(origins, size_t, hit->start);
        hit->end = g_array_index(origins, size_t, hit->end);
    }
}

static void scan_base64(const ScNeedles *needles, const char *text, size_t start, size_t end,
                        int layers, GArray *hits)
{
    /* A single character after the last whole group encodes no byte. */
    size_t length = end - start - ((end - start) % BASE64_GROUP == 1);
    g_autoptr(GBytes) bytes = sc_base64_decode(text + start, (gssize)length);
    const char *decoded = sc_bytes_data(bytes, &length);
    guint first = hits->len;

    scan(needles, decoded, length, layers, hits);
    for (guint i = first; i < hits->len; i++) {
        ScNeedleHit *hit = &g_array_index(hits, ScNeedleHit, i);

        hit->start = start + hit->start * BASE64_GROUP / BASE64_GROUP_BYTES;
        hit->end = start + (hit->end * BASE64_GROUP + BASE64_GROUP_BYTES - 1) / BASE64_GROUP_BYTES;
    }
}

static bool is_base64(char byte)
{
    return g_ascii_isalnum(byte) || byte == '+' || byte == '/' || byte == '-' || byte == '_';
}

static void scan_base64_runs(const ScNeedles *needles, const char *text, size_t length, int layers,
                             GArray *hits)
{
    for (size_t start = 0, end = 0; start < length; start = ++end) {
        while (end < length && is_base64(text[end]))
            end++;
        /* The encoded part may start anywhere in the run. */
        for (size_t at = start; at < start + BASE64_GROUP && at + MIN_BASE64_RUN <= end; at++)
            scan_base64(needles, text, at, end, layers, hits);
    }
}

static void scan(const ScNeedles *needles, const char *text, size_t length, int layers,
                 GArray *hits)
{
    for (size_t at = 0; at + SC_MIN_NEEDLE_LENGTH <= length; at++) {
        const GPtrArray *alike = g_hash_table_lookup(needles->by_start, start_of(text + at));

        for (guint i = 0; alike && i < alike->len; i++)
            match_at(alike->pdata[i], text, length, at, hits);
    }
    if (layers > 0) {
        scan_unescaped(needles, text, length, layers - 1, hits);
        scan_base64_runs(needles, text, length, layers - 1, hits);
    }
}

/* Orders hits by their start, and the longer first where they start together. */
static int compare_hits(const void *one, const void *other)
{
    const ScNeedleHit *first = one;
    const ScNeedleHit *second = other;

    if (first->start != second->start)
        return first->start < second->start ? -1 : 1;
    return (first->end < second->end) - (first->end > second->end);
}

GArray *sc_needles_find(const ScNeedles *needles, const char *text, size_t length)
{
    GArray *hits = g_array_new(FALSE, FALSE, sizeof(ScNeedleHit));

    if (g_hash_table_size(needles->by_start) > 0)
        scan(needles, text, length, MAX_LAYERS, hits);
    g_array_sort(hits, compare_hits);
    return hits;
}
