#include "html/masks.h"

#include <string.h>

#include "base/text.h"
#include "html/tag_scanner.h"

/* Gumbo aborts when it takes an SVG or MathML element with one of these names for the HTML one. */
#define CONFUSED_TAGS "caption colgroup frameset html select tbody td template tfoot th thead tr"

typedef struct {
    const char *real, *mask;
    bool spares_plain_svg; /* a plain image is safe, and is left as it is */
} Mask;

static const Mask masks[] = {
    /* Gumbo aborts on some CDATA sections too. In another case they are comments. */
    {"<![CDATA[", "<![cDaTa["},
    /* Gumbo parses as if scripts were off. With them on, <noscript> is raw text as <noframes> is,
     * and nothing in it can leak into the page or swallow it. */
    {"<noscript", "<nOfRaMeS"},
    {"</noscript", "</nOfRaMeS"},
    /* Masked as ordinary inline elements, these have no children that gumbo could confuse. */
    {"<math", "<sAmP"},
    {"</math", "</sAmP"},
    {"<svg", "<vAr", true},
    {"</svg", "</vAr", true},
};

static bool starts_with_real(const char *at, const Mask *mask)
{
    /* This test only saves time. */
    if ((at[1] | ' ') != mask->real[1] || (at[2] | ' ') != (mask->real[2] | ' '))
        return false;

    size_t length = strlen(mask->real);

    return g_ascii_strncasecmp(at, mask->real, length) == 0 &&
           (at[1] == '!' || strchr(SC_TAG_NAME_ENDS, at[length]));
}

/* Moves the cursor from a "<" inside an <svg> to the end of its tag. Returns false if gumbo could
 * confuse the tag or what it holds with HTML, or if it is unclear where the tag ends. */
static bool pass_plain_tag(const char **cursor)
{
    const char *name = *cursor + 1 + ((*cursor)[1] == '/');

    if (strncmp(name, "!--", strlen("!--")) == 0) {
        *cursor = name + strcspn(name, ">");
        return strncmp(*cursor - strlen("--"), "-->", strlen("-->")) == 0;
    }
    if (!g_ascii_isalpha(*name)) {
        *cursor = name + strcspn(name, "<>");
        return **cursor == '>';
    }
    *cursor = name;

    bool closes_itself = sc_scan_tag(cursor);

    if (name[-1] == '/')
        return true;

    /* What these hold is HTML, which could keep the image open past its end tag. */
    if (sc_scan_name_in(name, "desc title") && !closes_itself) {
        const char *next = strchr(*cursor, '<');

        return next && next[1] == '/' && sc_scan_name_in(next + 2, "desc title");
    }
    return !sc_scan_name_in(name, "foreignobject svg " CONFUSED_TAGS);
}

/* Returns whether the <svg> at `start` holds only plain tags. Sets `*stop` to its end tag, or to
 * the first tag that is not plain. */
static bool is_plain_svg(const char *start, const char **stop)
{
    *stop = start + 1;
    if (sc_scan_tag(stop))
        return true;
    for (const char *at = *stop; (at = strchr(at, '<'));) {
        *stop = at;
        if (at[1] == '/' && sc_scan_name_in(at + 2, "svg")) {
            ++*stop;
            return true;
        }
        if (!pass_plain_tag(&at))
            break;
    }
    return false;
}

/* The part of the page that is_plain_svg() examined last. An <svg> that starts inside it is masked
 * without being examined, which keeps the work linear. */
typedef struct {
    const char *end;
    bool is_plain;
} Stretch;

static bool belongs_to_plain_svg(const char *tag, Stretch *stretch)
{
    if (tag[1] == '/')
        return stretch->is_plain && tag < stretch->end;
    if (tag < stretch->end)
        return false;
    stretch->is_plain = is_plain_svg(tag, &stretch->end);
    return stretch->is_plain;
}

void sc_masks_apply(GString *html)
{
    char *end = html->str + html->len;
    Stretch stretch = {html->str};

    for (char *at = html->str; (at = memchr(at, '<', (size_t)(end - at))); at++) {
        for (const Mask *mask = masks; mask < masks + G_N_ELEMENTS(masks); mask++) {
            if (starts_with_real(at, mask) &&
                !(mask->spares_plain_svg && belongs_to_plain_svg(at, &stretch)))
                memcpy(at, mask->mask, strlen(mask->mask));
        }
    }
}

void sc_masks_close_empty_elements(GString *markup)
{
    if (!g_str_has_prefix(markup->str, "<?xml") ||
        sc_text_find_ascii_case(markup->str, -1, "<html"))
        return;

    g_autofree char *source = g_strdup(markup->str);
    const char *copied = source;

    g_string_truncate(markup, 0);
    for (const char *at = source; (at = strchr(at, '<'));) {
        const char *name = ++at;
        bool closes_itself = false;

        if (g_ascii_isalpha(*name))
            closes_itself = sc_scan_tag(&at);
        if (closes_itself && *at) {
            g_string_append_len(markup, copied, at - copied);
            g_string_append_printf(markup, "></%.*s", (int)strcspn(name, SC_TAG_NAME_ENDS), name);
            copied = at;
        }
    }
    g_string_append(markup, copied);
}

static const Mask *mask_at(const char *at)
{
    for (const Mask *mask = masks; mask < masks + G_N_ELEMENTS(masks); mask++) {
        if (at[1] == mask->mask[1] && strncmp(at, mask->mask, strlen(mask->mask)) == 0)
            return mask;
    }
    return NULL;
}

char *sc_masks_remove(char *text)
{
    for (char *at = text; (at = strchr(at, '<')); at++) {
        const Mask *mask = mask_at(at);

        if (mask)
            memcpy(at, mask->real, strlen(mask->real));
    }
    return text;
}

const char *sc_masked_tag_name(const char *source)
{
    const Mask *mask = mask_at(source);

    return mask ? mask->real + 1 : NULL;
}
