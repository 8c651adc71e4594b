#include "base/charset.h"

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"

#define UTF_8 "UTF-8"
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"
#define CHUNK_BYTES 8192

/* iconv's name for each encoding of the WHATWG Encoding Standard, then its labels. Browsers read
 * several labels as a superset of what they name, and pages rely on it. */
static const struct {
    const char *encoding;
    const char *labels;
} encodings[] = {
    {UTF_8, "utf-8 utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8"},
    {"CP1252", "windows-1252 cp1252 x-cp1252 iso-8859-1 iso8859-1 iso88591 iso_8859-1 latin1 l1 "
               "iso_8859-1:1987 iso-ir-100 csisolatin1 cp819 ibm819 ascii us-ascii ansi_x3.4-1968"},
    {"CP1250", "windows-1250 cp1250 x-cp1250"},
    {"CP1251", "windows-1251 cp1251 x-cp1251"},
    {"CP1253", "windows-1253 cp1253 x-cp1253"},
    {"CP1254", "windows-1254 cp1254 x-cp1254 iso-8859-9 iso8859-9 iso88599 iso_8859-9 latin5 l5"},
    {"CP1255", "windows-1255 cp1255 x-cp1255"},
    {"CP1256", "windows-1256 cp1256 x-cp1256"},
    {"CP1257", "windows-1257 cp1257 x-cp1257"},
    {"CP1258", "windows-1258 cp1258 x-cp1258"},
    {"CP874", "windows-874 dos-874 tis-620 iso-8859-11 iso8859-11 iso885911"},
    {"CP866", "ibm866 866 cp866 csibm866"},
    {"ISO-8859-2", "iso-8859-2 iso8859-2 iso88592 iso_8859-2 latin2 l2 csisolatin2"},
    {"ISO-8859-3", "iso-8859-3 iso8859-3 iso88593 iso_8859-3 latin3 l3 csisolatin3"},
    {"ISO-8859-4", "iso-8859-4 iso8859-4 iso88594 iso_8859-4 latin4 l4 csisolatin4"},
    {"ISO-8859-5", "iso-8859-5 iso8859-5 iso88595 iso_8859-5 cyrillic csisolatincyrillic"},
    {"ISO-8859-6", "iso-8859-6 iso8859-6 iso88596 iso_8859-6 arabic asmo-708 ecma-114"},
    {"ISO-8859-7", "iso-8859-7 iso8859-7 iso88597 iso_8859-7 greek greek8 ecma-118 elot_928"},
    {"ISO-8859-8", "iso-8859-8 iso8859-8 iso88598 iso_8859-8 iso-8859-8-i hebrew visual logical"},
    {"ISO-8859-10", "iso-8859-10 iso8859-10 iso885910 latin6 l6 csisolatin6"},
    {"ISO-8859-13", "iso-8859-13 iso8859-13 iso885913"},
    {"ISO-8859-14", "iso-8859-14 iso8859-14 iso885914"},
    {"ISO-8859-15", "iso-8859-15 iso8859-15 iso885915 iso_8859-15 l9 csisolatin9"},
    {"ISO-8859-16", "iso-8859-16"},
    {"KOI8-R", "koi8-r koi8_r koi8 koi cskoi8r"},
    {"KOI8-U", "koi8-u koi8-ru"},
    {"MACINTOSH", "macintosh mac x-mac-roman csmacintosh"},
    {"MACCYRILLIC", "x-mac-cyrillic x-mac-ukrainian"},
    {"GB18030", "gb18030 gbk x-gbk gb2312 gb_2312 gb_2312-80 csgb2312 chinese iso-ir-58"},
    {"BIG5-HKSCS", "big5 big5-hkscs cn-big5 csbig5 x-x-big5"},
    {"EUC-JP", "euc-jp x-euc-jp cseucpkdfmtjapanese"},
    {"ISO-2022-JP", "iso-2022-jp csiso2022jp"},
    {"CP932", "shift_jis shift-jis sjis x-sjis ms932 ms_kanji windows-31j csshiftjis"},
    {"CP949", "euc-kr cseuckr windows-949 korean ks_c_5601-1987 ks_c_5601-1989 ksc5601 ksc_5601"},
    {"UTF-16LE", "utf-16le utf-16 unicode unicodefeff ucs-2 csunicode iso-10646-ucs-2"},
    {"UTF-16BE", "utf-16be unicodefffe"},
};

static const struct {
    const char *mark;
    const char *encoding;
} byte_order_marks[] = {
    {"\xef\xbb\xbf", UTF_8},
    {"\xff\xfe", "UTF-16LE"},
    {"\xfe\xff", "UTF-16BE"},
};

static const char *find_encoding(const char *label)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(label ? label : ""));

    for (size_t i = 0; *trimmed && i < G_N_ELEMENTS(encodings); i++) {
        g_auto(GStrv) labels = g_strsplit(encodings[i].labels, " ", -1);

        if (sc_text_listed(trimmed, (const char *const *)labels))
            return encodings[i].encoding;
    }
    return NULL;
}

bool sc_charset_known(const char *label)
{
    return find_encoding(label) != NULL;
}

/* GLib validates a byte at a time, and most answers are ASCII for long stretches. */
static const char *skip_ascii(const char *text, const char *end)
{
    for (guint64 words[4]; (size_t)(end - text) >= sizeof words; text += sizeof words) {
        memcpy(words, text, sizeof words);
        if ((words[0] | words[1] | words[2] | words[3]) & G_MAXUINT64 / 0xff * 0x80)
            break;
    }
    while (text < end && (guchar)*text < 0x80)
        text++;
    return text;
}

static bool is_utf8(const char *text, size_t length)
{
    const char *end = text + length;

    while ((text = skip_ascii(text, end)) < end) {
        const char *start = text;

        while (text < end && (guchar)*text >= 0x80)
            text++;
        if (!g_utf8_validate_len(start, (gsize)(text - start), NULL))
            return false;
    }
    return true;
}

/* Converts to UTF-8 with U+FFFD for each bad sequence, which g_convert() cannot do. Returns NULL if
 * this system's iconv lacks the encoding. */
static GBytes *convert(const char *text, size_t length, const char *encoding)
{
    GIConv converter = g_iconv_open(UTF_8, encoding);

    if (converter == (GIConv)-1)
        return NULL;

    GString *output = g_string_sized_new(length);
    size_t unit = g_str_has_prefix(encoding, "UTF-16") ? 2 : 1;
    char *input = (char *)text;
    gsize left = length;

    for (bool flushed = false; !flushed;) {
        char chunk[CHUNK_BYTES];
        char *cursor = chunk;
        gsize room = sizeof chunk;

        /* Encodings with combining marks hold their last character back until told to finish. */
        flushed = left == 0;

        bool stuck =
            g_iconv(converter, flushed ? NULL : &input, &left, &cursor, &room) == (gsize)-1 &&
            errno != E2BIG;

        g_string_append_len(output, chunk, cursor - chunk);
        if (stuck && left > 0) {
            g_string_append(output, REPLACEMENT_CHARACTER);
            input += MIN(unit, left);
            left -= MIN(unit, left);
        }
    }
    g_iconv_close(converter);
    return g_string_free_to_bytes(output);
}

/* The encoding that the text's byte order mark names, with the mark's size in *size; or NULL. */
static const char *marked_encoding(const char *text, size_t length, size_t *size)
{
    for (size_t i = 0; i < G_N_ELEMENTS(byte_order_marks); i++) {
        *size = strlen(byte_order_marks[i].mark);
        if (length >= *size && memcmp(text, byte_order_marks[i].mark, *size) == 0)
            return byte_order_marks[i].encoding;
    }
    *size = 0;
    return NULL;
}

bool sc_charset_check(GBytes *bytes, GError **error)
{
    size_t length = 0;
    const char *text = sc_bytes_data(bytes, &length);
    size_t start = 0;
    const char *marked = marked_encoding(text, length, &start);
    const char *end = NULL;
    size_t line = 1;

    if ((marked && !sc_text_equal(marked, UTF_8)) || g_utf8_validate_len(text, length, &end))
        return true;
    for (const char *at = text; at < end; at++)
        line += *at == '\n';
    sc_fail(error, SC_ERROR_INPUT, "line %zu is not UTF-8 text", line);
    return sc_advise(error, "save the file as UTF-8");
}

GBytes *sc_charset_decode(GBytes *bytes, const char *label)
{
    size_t length = 0;
    const char *text = sc_bytes_data(bytes, &length);
    size_t start = 0;
    const char *marked = marked_encoding(text, length, &start);
    const char *encoding = marked ? marked : find_encoding(label);

    if (length == start)
        return sc_bytes_from_text("");

    GBytes *converted = encoding && !sc_text_equal(encoding, UTF_8)
                            ? convert(text + start, length - start, encoding)
                            : NULL;

    if (converted)
        return converted;
    if (is_utf8(text + start, length - start))
        return g_bytes_new_from_bytes(bytes, start, length - start);

    char *valid = g_utf8_make_valid(text + start, (gssize)(length - start));

    return g_bytes_new_take(valid, strlen(valid));
}

bool sc_charset_is_legacy(const char *label)
{
    const char *encoding = find_encoding(label);

    return encoding && !g_str_has_prefix(encoding, "UTF-");
}

GString *sc_charset_encode(const char *text, const char *label)
{
    const char *encoding = sc_charset_is_legacy(label) ? find_encoding(label) : UTF_8;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *output = g_string_new(NULL);

    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        g_autofree char *bytes =
            g_convert(at, g_utf8_next_char(at) - at, encoding, UTF_8, NULL, NULL, NULL);

        if (bytes)
            g_string_append(output, bytes);
        else
            g_string_append_printf(output, "&#%u;", g_utf8_get_char(at));
    }
    return output;
}
