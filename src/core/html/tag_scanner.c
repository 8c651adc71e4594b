#include "html/tag_scanner.h"

#include <string.h>

#include "html/tree.h"

#define MAX_LISTED_NAME_BYTES 16

bool sc_scan_attribute(const char **cursor, ScWrittenAttribute *attribute)
{
    const char *at = *cursor + strspn(*cursor, SC_HTML_SPACES "/");

    *cursor = at;
    if (!*at || *at == '>')
        return false;

    *attribute = (ScWrittenAttribute){at, "", 1 + strcspn(at + 1, SC_TAG_NAME_ENDS "=")};
    at += attribute->name_length;
    *cursor = at += strspn(at, SC_HTML_SPACES);
    if (*at != '=')
        return true;
    at += 1 + strspn(at + 1, SC_HTML_SPACES);

    bool quoted = *at == '"' || *at == '\'';
    const char quote[] = {*at, '\0'};

    attribute->value = at += quoted;
    attribute->value_length = strcspn(at, quoted ? quote : SC_HTML_SPACES ">");
    at += attribute->value_length;
    *cursor = at + (quoted && *at);
    return true;
}

bool sc_scan_name_in(const char *at, const char *list)
{
    char name[MAX_LISTED_NAME_BYTES + 1] = "";

    for (size_t i = 0; i < MAX_LISTED_NAME_BYTES && !strchr(SC_TAG_NAME_ENDS, at[i]); i++)
        name[i] = at[i];
    return sc_html_list_has(list, name, true);
}
