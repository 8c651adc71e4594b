#include "html/skeleton.h"

#include <string.h>

#include "base/text.h"
#include "html/characters.h"
#include "html/masks.h"
#include "html/tag_scanner.h"

#define MAX_LIFTED_ATTRIBUTES 64 /* each is compared with all the others */

/* What stands in the skeleton for a piece of text. The tree depends on white space before the first
 * other character of a text, and on nothing after that character. */
#define FOR_SPACES ' '
#define FOR_WORDS 'x'
#define FOR_FIRST_LINE_BREAK '\n' /* which <pre> drops */

/* Pieces and tags both start with their offset in the skeleton, and are listed in its order. */
typedef struct {
    guint32 offset;
    guint32 length;
    const char *text;
} Piece;

typedef struct {
    guint32 offset;
    guint32 first_attribute;
    bool starts_raw_text;
} Tag;

typedef struct {
    GArray *items;
    guint next; /* the tree asks for them in order, unless it has moved or copied an element */
} List;

struct ScSkeleton {
    ScMarkup *markup;
    ScDecoder *decoder;
    GString *html;
    List pieces, tags;
    bool is_in_svg, drops_line_break;
    guint unconfirmed; /* the pieces of words and the raw texts that the tree has not shown yet */
    bool is_refuted;
};

typedef struct {
    char *start, *end; /* its "<", and the place after its ">" */
    size_t name_length;
    GumboTag name;
    bool closes_itself;
    guint count; /* of its attributes, also those that do not fit */
    ScWrittenAttribute attributes[MAX_LIFTED_ATTRIBUTES];
} StartTag;

static void add_piece(ScSkeleton *skeleton, char stand_in, const char *text, size_t length)
{
    if (!length)
        return;

    Piece piece = {skeleton->html->len, length, text};

    g_array_append_val(skeleton->pieces.items, piece);
    g_string_append_c(skeleton->html, stand_in);
    skeleton->unconfirmed += stand_in == FOR_WORDS;
}

static void add_text(ScSkeleton *skeleton, const char *start, const char *end, ScTextPlace place)
{
    if (start == end)
        return;

    const GString *decoded = sc_decoder_read(skeleton->decoder, start, end, place);

    if (decoded) {
        start = g_string_chunk_insert_len(skeleton->markup->strings, decoded->str, decoded->len);
        end = start + decoded->len;
    }
    if (skeleton->drops_line_break && *start == '\n')
        add_piece(skeleton, FOR_FIRST_LINE_BREAK, start++, 1);

    const char *words = start;

    while (words < end && sc_is_html_space(*words))
        words++;
    add_piece(skeleton, FOR_SPACES, start, (size_t)(words - start));
    add_piece(skeleton, FOR_WORDS, words, (size_t)(end - words));
}

/* Returns false if the page ends inside the tag. */
static bool read_start_tag(char *start, StartTag *tag)
{
    const char *at = sc_scan_name_end(start + 1), *last_end = at;
    ScWrittenAttribute attribute;

    tag->start = start;
    tag->name_length = (size_t)(at - start - 1);
    tag->name = gumbo_tagn_enum(start + 1, tag->name_length);
    for (tag->count = 0; sc_scan_attribute(&at, &attribute); last_end = at) {
        if (tag->count++ < MAX_LIFTED_ATTRIBUTES)
            tag->attributes[tag->count - 1] = attribute;
    }
    tag->closes_itself = at > last_end && at[-1] == '/';
    tag->end = (char *)at + 1;
    return *at;
}

/* Gumbo merges the attributes of the first two, and compares those of the formatting elements
 * (HTML, 13.2.4.3). <a> is one too, but each closes the one before, so no two are compared. */
static bool tree_reads_attributes(GumboTag name)
{
    switch (name) {
    case GUMBO_TAG_HTML:
    case GUMBO_TAG_BODY:
    case GUMBO_TAG_B:
    case GUMBO_TAG_BIG:
    case GUMBO_TAG_CODE:
    case GUMBO_TAG_EM:
    case GUMBO_TAG_FONT:
    case GUMBO_TAG_I:
    case GUMBO_TAG_NOBR:
    case GUMBO_TAG_S:
    case GUMBO_TAG_SMALL:
    case GUMBO_TAG_STRIKE:
    case GUMBO_TAG_STRONG:
    case GUMBO_TAG_TT:
    case GUMBO_TAG_U:
        return true;
    default:
        return false;
    }
}

/* Puts the name in lower case, and returns whether gumbo would do no more to it. */
static bool lower_name(const ScWrittenAttribute *attribute)
{
    char *name = (char *)attribute->name;

    for (char *at = name; at < name + attribute->name_length; at++) {
        if ((*at >= 'a' && *at <= 'z') || *at == '-')
            continue;
        if (!g_ascii_isgraph(*at) || *at == '<' || *at == '=')
            return false;
        *at = g_ascii_tolower(*at);
    }
    return *name != 'x' || strncmp(name, "xmlns:", strlen("xmlns:")) != 0;
}

static bool can_lift_attributes(const StartTag *tag)
{
    if (tag->count > MAX_LIFTED_ATTRIBUTES || tree_reads_attributes(tag->name))
        return false;
    for (const ScWrittenAttribute *one = tag->attributes; one < tag->attributes + tag->count;
         one++) {
        if (!lower_name(one))
            return false;
        for (const ScWrittenAttribute *other = tag->attributes; other < one; other++) {
            if (one->name_length == other->name_length &&
                memcmp(one->name, other->name, one->name_length) == 0)
                return false;
        }
    }
    return true;
}

static ScAttribute lift_attribute(ScSkeleton *skeleton, const ScWrittenAttribute *written)
{
    char *name = (char *)written->name, *value = (char *)written->value;
    size_t length = written->value_length;

    name[written->name_length] = '\0';
    if (!length)
        return (ScAttribute){name, ""};

    const GString *decoded = sc_decoder_read(skeleton->decoder, value, value + length, SC_IN_VALUE);

    if (!decoded)
        value[length] = '\0';
    else if (decoded->len <= length)
        memcpy(value, decoded->str, decoded->len + 1);
    else
        value = g_string_chunk_insert(skeleton->markup->strings, decoded->str);
    return (ScAttribute){name, sc_masks_remove(value)};
}

/* Writes the tag without its attributes, and returns where they start in the markup's. */
static guint32 add_bare_tag(ScSkeleton *skeleton, const StartTag *tag)
{
    ScAttribute lifted[MAX_LIFTED_ATTRIBUTES + 1];
    guint32 first = skeleton->markup->attributes->len;

    g_string_append_len(skeleton->html, tag->start, (gssize)tag->name_length + 1);
    for (guint i = 0; i < tag->count; i++) {
        lifted[i] = lift_attribute(skeleton, &tag->attributes[i]);
        /* Such an input may stay inside a table. */
        if (tag->name == GUMBO_TAG_INPUT && g_str_equal(lifted[i].name, "type") &&
            sc_text_equal_ascii_case(lifted[i].value, "hidden"))
            g_string_append(skeleton->html, " type='hidden'");
    }
    if (tag->closes_itself)
        g_string_append_c(skeleton->html, '/');
    g_string_append_c(skeleton->html, '>');
    lifted[tag->count] = (ScAttribute){0};
    g_array_append_vals(skeleton->markup->attributes, lifted, tag->count + 1);
    return first;
}

/* Masks have turned <noscript> into <noframes>. */
static bool holds_raw_text(GumboTag name)
{
    return name == GUMBO_TAG_SCRIPT || name == GUMBO_TAG_STYLE || name == GUMBO_TAG_NOFRAMES ||
           name == GUMBO_TAG_NOEMBED || name == GUMBO_TAG_IFRAME || name == GUMBO_TAG_XMP ||
           name == GUMBO_TAG_TITLE || name == GUMBO_TAG_TEXTAREA;
}

/* Finds the tag that starts with `opening`, such as "</", and goes on with that name. */
static char *find_tag(char *at, const char *opening, const char *name)
{
    size_t skipped = strlen(opening), length = strlen(name);

    for (; (at = strchr(at, '<')); at++) {
        if (strncmp(at, opening, skipped) == 0 &&
            g_ascii_strncasecmp(at + skipped, name, length) == 0 &&
            sc_scan_name_end(at + skipped + length) == at + skipped + length)
            return at;
    }
    return NULL;
}

/* A <script> in a comment that is still open hides the end tag after it (HTML, 4.12.1.3). */
static bool hides_end_tag(char *start, char *end)
{
    bool hides = false;

    *end = '\0';
    for (char *at = start; at && (at = strstr(at, "<!--"));) {
        char *comment_end = strstr(at + strlen("<!"), "-->");

        hides = !comment_end && find_tag(at, "<", "script");
        at = comment_end;
    }
    *end = '<';
    return hides;
}

/* These add what starts at their place. They return where it ends, or NULL to give up. */

static char *add_raw_text(ScSkeleton *skeleton, const StartTag *tag)
{
    char *end = find_tag(tag->end, "</", gumbo_normalized_tagname(tag->name));
    bool has_references = tag->name == GUMBO_TAG_TITLE || tag->name == GUMBO_TAG_TEXTAREA;

    if (!end || (tag->name == GUMBO_TAG_SCRIPT && hides_end_tag(tag->end, end)))
        return NULL;
    skeleton->unconfirmed++;
    add_text(skeleton, tag->end, end, has_references ? SC_IN_TEXT : SC_IN_RAW_TEXT);
    return end;
}

static char *add_start_tag(ScSkeleton *skeleton, char *start)
{
    StartTag tag;

    /* These three drop nodes, make up texts, and end all markup. */
    if (!read_start_tag(start, &tag) || tag.name == GUMBO_TAG_FRAMESET ||
        tag.name == GUMBO_TAG_ISINDEX || tag.name == GUMBO_TAG_PLAINTEXT)
        return NULL;

    Tag noted = {skeleton->html->len, 0, !skeleton->is_in_svg && holds_raw_text(tag.name)};

    if (tag.count && can_lift_attributes(&tag))
        noted.first_attribute = add_bare_tag(skeleton, &tag);
    else
        g_string_append_len(skeleton->html, start, tag.end - start);
    if (noted.first_attribute || noted.starts_raw_text)
        g_array_append_val(skeleton->tags.items, noted);
    skeleton->is_in_svg |= tag.name == GUMBO_TAG_SVG && !tag.closes_itself;
    skeleton->drops_line_break = tag.name == GUMBO_TAG_PRE || tag.name == GUMBO_TAG_LISTING ||
                                 tag.name == GUMBO_TAG_TEXTAREA;
    return noted.starts_raw_text ? add_raw_text(skeleton, &tag) : tag.end;
}

static char *add_end_tag(ScSkeleton *skeleton, char *start)
{
    const char *at = start + strlen("</");

    skeleton->is_in_svg = skeleton->is_in_svg && !sc_scan_name_in(at, "svg");
    sc_scan_tag(&at);
    if (!*at)
        return NULL;
    g_string_append_len(skeleton->html, start, ++at - start);
    return (char *)at;
}

/* HTML, 13.2.5.43 to 13.2.5.52. */
static bool ends_comment(const char *start, const char *bracket)
{
    return strncmp(start, "<!--", strlen("<!--")) != 0 ||
           strncmp(bracket - strlen("--"), "--", strlen("--")) == 0 ||
           (bracket >= start + strlen("<!----!") &&
            strncmp(bracket - strlen("--!"), "--!", strlen("--!")) == 0);
}

/* Whatever else starts like a tag is a comment too. An empty one still parts two texts. */
static char *add_comment_or_doctype(ScSkeleton *skeleton, char *start)
{
    char *end = strchr(start, '>');

    while (end && !ends_comment(start, end))
        end = strchr(end + 1, '>');
    /* Gumbo counts an empty end tag as part of whatever follows it. */
    if (!end || strncmp(start, "</>", strlen("</>")) == 0)
        return NULL;
    if (g_ascii_strncasecmp(start, "<!doctype", strlen("<!doctype")) == 0)
        g_string_append_len(skeleton->html, start, end + 1 - start);
    else
        g_string_append(skeleton->html, "<!>");
    return end + 1;
}

static char *find_markup(char *at)
{
    while ((at = strchr(at, '<')) && !g_ascii_isalpha(at[1]) && at[1] != '/' && at[1] != '!' &&
           at[1] != '?')
        at++;
    return at;
}

static bool add_page(ScSkeleton *skeleton, GString *page)
{
    char *at = page->str;

    for (char *markup; (markup = find_markup(at));) {
        add_text(skeleton, at, markup, SC_IN_TEXT);
        if (g_ascii_isalpha(markup[1]))
            at = add_start_tag(skeleton, markup);
        else if (markup[1] == '/' && g_ascii_isalpha(markup[2]))
            at = add_end_tag(skeleton, markup);
        else
            at = add_comment_or_doctype(skeleton, markup);
        if (!at)
            return false;
    }
    add_text(skeleton, at, page->str + page->len, SC_IN_TEXT);
    return !sc_decoder_has_failed(skeleton->decoder);
}

ScSkeleton *sc_skeleton_new(GString *page, ScMarkup *markup)
{
    if (strlen(page->str) < page->len)
        return NULL;

    g_autoptr(ScSkeleton) skeleton = g_new0(ScSkeleton, 1);

    skeleton->markup = markup;
    skeleton->decoder = sc_decoder_new(page);
    skeleton->html = g_string_new(NULL);
    skeleton->pieces.items = g_array_new(FALSE, FALSE, sizeof(Piece));
    skeleton->tags.items = g_array_new(FALSE, FALSE, sizeof(Tag));
    return add_page(skeleton, page) ? g_steal_pointer(&skeleton) : NULL;
}

void sc_skeleton_free(ScSkeleton *skeleton)
{
    if (!skeleton)
        return;
    sc_decoder_free(skeleton->decoder);
    g_string_free(skeleton->html, TRUE);
    g_array_unref(skeleton->pieces.items);
    g_array_unref(skeleton->tags.items);
    g_free(skeleton);
}

const GString *sc_skeleton_html(const ScSkeleton *skeleton)
{
    return skeleton->html;
}

static int compare_offsets(const void *one, const void *other)
{
    return (int)(*(const guint32 *)one - *(const guint32 *)other);
}

/* Returns the list's item at that place of the skeleton, or NULL. Its items have that size. */
static const void *take(const ScSkeleton *skeleton, List *list, size_t size, const char *place)
{
    guint32 offset = place - skeleton->html->str;
    const char *items = list->items->data;
    guint count = list->items->len;

    if (list->next < count && compare_offsets(&offset, items + list->next * size) == 0)
        return items + list->next++ * size;
    if (list->next && list->next < count &&
        compare_offsets(&offset, items + list->next * size) < 0 &&
        compare_offsets(&offset, items + (list->next - 1) * size) > 0)
        return NULL;

    const char *found = count ? bsearch(&offset, items, count, size, compare_offsets) : NULL;

    if (found)
        list->next = (size_t)(found - items) / size + 1;
    return found;
}

guint32 sc_skeleton_attributes(ScSkeleton *skeleton, const GumboElement *element)
{
    const char *place = element->original_tag.data;
    const Tag *tag =
        element->original_tag.length ? take(skeleton, &skeleton->tags, sizeof *tag, place) : NULL;
    bool is_raw = element->tag_namespace == GUMBO_NAMESPACE_HTML && holds_raw_text(element->tag);

    skeleton->is_refuted |= is_raw != (tag && tag->starts_raw_text);
    skeleton->unconfirmed -= is_raw;
    return tag ? tag->first_attribute : 0;
}

/* Returns whether the stand-ins are those of the pieces from `first` on, and counts them as met. */
static bool confirm_pieces(ScSkeleton *skeleton, const Piece *first, const char *stand_ins)
{
    const GArray *pieces = skeleton->pieces.items;
    const Piece *end = &g_array_index(pieces, Piece, pieces->len);

    for (const Piece *piece = first; *stand_ins; piece++, stand_ins++) {
        if (piece == end || skeleton->html->str[piece->offset] != *stand_ins)
            return false;
        skeleton->unconfirmed -= *stand_ins == FOR_WORDS;
    }
    return true;
}

char *sc_skeleton_text(ScSkeleton *skeleton, const GumboText *text)
{
    const Piece *first = take(skeleton, &skeleton->pieces, sizeof *first, text->original_text.data);
    GStringChunk *strings = skeleton->markup->strings;

    if (!first || !confirm_pieces(skeleton, first, text->text)) {
        skeleton->is_refuted = true;
        return g_string_chunk_insert(strings, "");
    }

    size_t count = strlen(text->text), length = 0, adjoining = 0;

    skeleton->pieces.next += count - 1;
    while (adjoining < count && first[adjoining].text == first->text + length)
        length += first[adjoining++].length;
    if (adjoining == count)
        return g_string_chunk_insert_len(strings, first->text, (gssize)length);

    /* Gumbo has ignored a tag between two texts. */
    g_autoptr(GString) joined = g_string_new(NULL);

    for (const Piece *piece = first; piece < first + count; piece++)
        g_string_append_len(joined, piece->text, piece->length);
    return g_string_chunk_insert(strings, joined->str);
}

bool sc_skeleton_is_confirmed(const ScSkeleton *skeleton)
{
    return !skeleton->is_refuted && skeleton->unconfirmed == 0;
}
