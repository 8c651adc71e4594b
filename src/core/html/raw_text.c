#include "html/raw_text.h"

#include <string.h>

#include "html/tag_scanner.h"

#define MIN_CUT_BYTES 128
#define NO_BREAK_SPACE 0xa0 /* the first character after the control characters */
#define FIRST_NONCHARACTER 0xfdd0

/* What these hold is not HTML. Masks have turned <noscript> into <noframes>. */
static const struct {
    const char *name;
    bool is_cut;
} containers[] = {
    {"script", true}, {"style", true}, {"noframes"}, {"noembed"}, {"textarea"},
    {"title"},        {"iframe"},      {"xmp"},      {"svg"},
};

static bool is_named(const char *at, const char *name)
{
    /* The first test only saves time. */
    return (*at | ' ') == *name && g_ascii_strncasecmp(at, name, strlen(name)) == 0 &&
           at[strlen(name)] && strchr(SC_TAG_NAME_ENDS, at[strlen(name)]);
}

static const char *find_end_tag(const char *at, const char *name)
{
    while ((at = strstr(at, "</")) && !is_named(at + strlen("</"), name))
        at++;
    return at;
}

/* Gumbo changes carriage returns, control characters and noncharacters, and a comment in a script
 * can hide its end tag. */
static bool is_copied_as_written(const char *at, const char *end)
{
    if (memmem(at, (size_t)(end - at), "<!--", strlen("<!--")))
        return false;
    for (; at < end; at++) {
        if ((*at >= ' ' && *at <= '~') || *at == '\n' || *at == '\t')
            continue;

        gunichar character = g_utf8_get_char(at);

        if (character < NO_BREAK_SPACE ||
            (character >= FIRST_NONCHARACTER && !g_unichar_isprint(character)))
            return false;
        at = g_utf8_next_char(at) - 1;
    }
    return true;
}

/* Passes what starts at the "<", with all that it holds if that is not HTML. Returns where that
 * ends, or NULL if it never does. Sets `*body` if there is one to cut. */
static const char *pass_markup(const char *at, const char **body)
{
    if (*++at == '!' && strncmp(at, "!--", strlen("!--")) == 0)
        return strstr(at, "-->");
    for (size_t i = 0; i < G_N_ELEMENTS(containers); i++) {
        ScWrittenAttribute attribute;

        if (!is_named(at, containers[i].name))
            continue;
        at += strlen(containers[i].name);
        while (sc_scan_attribute(&at, &attribute))
            continue;

        const char *end = *at ? find_end_tag(++at, containers[i].name) : NULL;

        if (end && containers[i].is_cut && end - at >= MIN_CUT_BYTES &&
            is_copied_as_written(at, end))
            *body = at;
        return end;
    }
    return at;
}

GString *sc_raw_text_cut(const GString *html, GHashTable *bodies)
{
    GString *rest = g_string_new(NULL);
    const char *copied = html->str;

    for (const char *at = html->str; at && (at = strchr(at, '<'));) {
        const char *body = NULL;

        at = pass_markup(at, &body);
        if (!body)
            continue;
        g_string_append_len(rest, copied, body - copied);
        g_hash_table_insert(bodies, GSIZE_TO_POINTER(rest->len),
                            g_strndup(body, (size_t)(at - body)));
        copied = at;
    }
    return g_string_append_len(rest, copied, html->str + html->len - copied);
}
