/* Which encoding a page is in (HTML, 13.2.3). */
#include <string.h>

#include "base/bytes.h"
#include "base/charset.h"
#include "base/limits.h"
#include "base/text.h"
#include "html/document.h"
#include "html/tag_scanner.h"

/* The standard looks at 1,024 bytes, but has the parser start again at a later <meta>. */
#define MAX_PRESCAN_BYTES (128 * SC_KIB)

static char *known_label(const char *text, size_t length)
{
    g_autofree char *label = g_strstrip(g_strndup(text, length));

    return sc_charset_known(label) ? g_steal_pointer(&label) : NULL;
}

/* Returns the label in "text/html; charset=x", or NULL if there is none that we know. */
static char *charset_parameter(const char *content_type)
{
    const char *at = content_type;

    while (at && (at = sc_text_find_ascii_case(at, -1, "charset"))) {
        at += strlen("charset");
        at += strspn(at, SC_HTML_SPACES);
        if (*at == '=') {
            at += 1 + strspn(at + 1, SC_HTML_SPACES "\"'");
            return known_label(at, strcspn(at, SC_HTML_SPACES "\"';,"));
        }
    }
    return NULL;
}

/* Moves past a tag's attributes, and gives the encoding that they would name in a <meta>. */
static char *read_tag_charset(const char **cursor)
{
    g_autofree char *named = NULL;
    g_autofree char *in_content = NULL;
    bool is_content_type = false;

    for (ScWrittenAttribute attribute; sc_scan_attribute(cursor, &attribute);) {
        g_autofree char *name = g_ascii_strdown(attribute.name, (gssize)attribute.name_length);
        g_autofree char *value = g_strndup(attribute.value, attribute.value_length);

        if (!named && g_str_equal(name, "charset"))
            named = known_label(value, strlen(value));
        else if (!in_content && g_str_equal(name, "content"))
            in_content = charset_parameter(value);
        else if (g_str_equal(name, "http-equiv"))
            is_content_type = sc_text_equal_ascii_case(value, "content-type");
    }
    if (named)
        return g_steal_pointer(&named);
    return is_content_type ? g_steal_pointer(&in_content) : NULL;
}

static char *meta_charset(GBytes *bytes)
{
    size_t length;
    const char *data = sc_bytes_data(bytes, &length);
    g_autofree char *start = g_strndup(data, MIN(length, MAX_PRESCAN_BYTES));
    const char *at = start;

    while (at && (at = strchr(at, '<'))) {
        if (strncmp(++at, "!--", strlen("!--")) == 0) {
            at = strstr(at + 1, "-->");
        } else if (g_ascii_isalpha(*at)) {
            size_t name_length = strcspn(at, SC_TAG_NAME_ENDS);
            g_autofree char *tag = g_ascii_strdown(at, (gssize)name_length);

            at += name_length;

            g_autofree char *label = read_tag_charset(&at);

            /* A <meta> that could be read as ASCII is not in UTF-16. */
            if (label && g_str_equal(tag, "meta"))
                return sc_text_find_ascii_case(label, -1, "utf-16") ? NULL : g_strdup(label);
            if (g_str_equal(tag, "script"))
                at = sc_text_find_ascii_case(at, -1, "</script");
        }
    }
    return NULL;
}

char *sc_html_charset(GBytes *bytes, const char *content_type)
{
    char *label = charset_parameter(content_type);

    return label ? label : meta_charset(bytes);
}

GBytes *sc_html_decode(GBytes *bytes, const char *content_type)
{
    g_autofree char *label = sc_html_charset(bytes, content_type);

    return sc_charset_decode(bytes, label);
}
