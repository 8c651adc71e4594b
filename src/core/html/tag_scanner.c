#include "html/tag_scanner.h"

#include <string.h>

#define MAX_LISTED_NAME_BYTES 16

/* Names and the gaps between them are too short for strspn() to earn the cost of its start. */
enum {
    SPACE = 1,
    ENDS_VALUE = 2,
    ENDS_TAG_NAME = 4,
    ENDS_NAME = 8
};

#define ENDS_ALL (ENDS_VALUE | ENDS_TAG_NAME | ENDS_NAME)

static const guint8 classes[G_MAXUINT8 + 1] = {
    [' '] = SPACE | ENDS_ALL,  ['\t'] = SPACE | ENDS_ALL, ['\n'] = SPACE | ENDS_ALL,
    ['\f'] = SPACE | ENDS_ALL, ['\r'] = SPACE | ENDS_ALL, ['\0'] = ENDS_ALL,
    ['>'] = ENDS_ALL,          ['='] = ENDS_NAME,         ['/'] = ENDS_TAG_NAME | ENDS_NAME,
};

static const char *find_class(const char *at, guint8 class)
{
    while (!(classes[(guchar)*at] & class))
        at++;
    return at;
}

static const char *skip_spaces(const char *at)
{
    while (classes[(guchar)*at] & SPACE)
        at++;
    return at;
}

const char *sc_scan_name_end(const char *at)
{
    return find_class(at, ENDS_TAG_NAME);
}

bool sc_scan_attribute(const char **cursor, ScWrittenAttribute *attribute)
{
    const char *name = skip_spaces(*cursor);

    while (*name == '/')
        name = skip_spaces(name + 1);
    *cursor = name;
    if (!*name || *name == '>')
        return false;

    const char *at = find_class(name + 1, ENDS_NAME);

    *attribute = (ScWrittenAttribute){name, "", (size_t)(at - name)};
    *cursor = at = skip_spaces(at);
    if (*at != '=')
        return true;
    at = skip_spaces(at + 1);

    bool quoted = *at == '"' || *at == '\'';
    const char *end = quoted ? strchr(at + 1, *at) : find_class(at, ENDS_VALUE);

    if (!end)
        end = at + strlen(at);
    attribute->value = at + quoted;
    attribute->value_length = (size_t)(end - attribute->value);
    *cursor = end + (quoted && *end);
    return true;
}

bool sc_scan_tag(const char **cursor)
{
    const char *last_end = *cursor = sc_scan_name_end(*cursor);
    ScWrittenAttribute attribute;

    while (sc_scan_attribute(cursor, &attribute))
        last_end = *cursor;
    return *cursor > last_end && (*cursor)[-1] == '/';
}

bool sc_scan_name_in(const char *at, const char *list)
{
    char name[MAX_LISTED_NAME_BYTES + 1] = "";

    for (size_t i = 0; i < MAX_LISTED_NAME_BYTES && !(classes[(guchar)at[i]] & ENDS_TAG_NAME); i++)
        name[i] = at[i];
    return sc_html_list_has(list, name, true);
}
