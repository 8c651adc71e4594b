/* Tells a page that was cut short from a whole one, by scanning its tags. The parser cannot,
 * because it closes whatever is left open. */
#include <string.h>

#include "base/bytes.h"
#include "html/document.h"
#include "html/tag_scanner.h"

/* These elements hold rows, and HTML does not let a page leave out their end tags. */
#define CONTAINERS "article div dl feed form main ol rss section select table ul"

/* These return the end of what starts at `at`, or NULL if the text ends first. */

static const char *end_of_raw_text(const char *at)
{
    while ((at = strstr(at + 1, "</")) && !sc_scan_name_in(at + strlen("</"), "script style"))
        continue;
    return at;
}

static const char *end_of_tag(const char *at)
{
    sc_scan_tag(&at);
    return *at ? at : NULL;
}

bool sc_html_looks_cut(GBytes *bytes)
{
    size_t length;
    const char *data = sc_bytes_data(bytes, &length);
    g_autofree char *text = g_utf8_make_valid(data, (gssize)length);
    int open = 0;

    for (const char *at = text; (at = strchr(at, '<')); at++) {
        bool closes = at[1] == '/';
        const char *name = at + 1 + closes;

        if (closes && sc_scan_name_in(name, "body html"))
            return false;
        if (sc_scan_name_in(name, CONTAINERS))
            open += closes ? -1 : 1;

        if (strncmp(name, "!--", strlen("!--")) == 0)
            at = strstr(name, "-->");
        else if (!closes && sc_scan_name_in(name, "script style"))
            at = end_of_raw_text(name);
        else if (g_ascii_isalpha(*name) || !*name)
            at = end_of_tag(name);
        if (!at)
            return true;
    }
    return open > 0;
}
