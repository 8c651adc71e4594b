/* Spaces, line breaks and opening marks wait until some text follows them, so empty elements leave
 * nothing behind and no mark is parted from its words. */
#include "article/text_writer.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "selector/element.h"

#define MAX_INDENT_BYTES 40
#define MAX_TABLE_SCAN_NODES 2000

static const char paragraph_tags[] = SC_HEADING_TAGS " blockquote dl figure hr p pre table";

static const struct {
    const char *tags, *mark;
} inline_marks[] = {{"b strong", "**"}, {"em i", "*"}, {"del s", "~~"}};

typedef enum {
    NO_GAP,
    SPACE,
    LINE,
    PARAGRAPH,
} Gap;

/* An open element, and what to undo at its end. */
typedef struct {
    const ScNode *node;
    char *closing;
    size_t indent_length;
    size_t waiting_length;
    size_t written_length;
    bool is_one_line;
    bool is_grid;  /* a table that Markdown can draw, or a part of one */
    guint counter; /* of a list's items or a table's rows */
} Frame;

typedef struct {
    const ScTextStyle *style;
    GString *output;
    GString *indent;
    GString *waiting;   /* opening marks */
    size_t bullet_size; /* the end of the indent that a waiting bullet stands in for */
    Gap gap;
    GArray *frames;
    size_t characters;
} Writer;

/* Returns the innermost open element for a `height` of 0, its parent for 1, and so on. */
static Frame *frame_at(const Writer *writer, guint height)
{
    return &g_array_index(writer->frames, Frame,
                          writer->frames->len - 1 - MIN(height, writer->frames->len - 1));
}

/* Asks for at least that gap before the next text. Inside a heading or a cell, a space is the
 * most. */
static void ask_for(Writer *writer, Gap gap, const Frame *within)
{
    writer->gap = MAX(writer->gap, within->is_one_line ? MIN(gap, SPACE) : gap);
}

/* Writes the gap, the indent and the marks that are waiting, and then the text. */
static void write_raw(Writer *writer, const char *text, size_t length)
{
    GString *output = writer->output;
    size_t indent = writer->indent->len - MIN(writer->bullet_size, writer->indent->len);

    if (output->len && writer->gap == PARAGRAPH)
        g_string_append_c(output, '\n');
    if (output->len && writer->gap != NO_GAP)
        g_string_append_c(output, writer->gap == SPACE ? ' ' : '\n');
    if (!output->len || writer->gap >= LINE)
        g_string_append_len(output, writer->indent->str, (gssize)indent);
    g_string_append(output, writer->waiting->str);
    g_string_append_len(output, text, (gssize)length);
    g_string_truncate(writer->waiting, 0);
    writer->bullet_size = 0;
    writer->gap = NO_GAP;
}

/* Escapes the page's text, so that nothing in it can become a link, a heading or HTML. */
static GString *escaped(const char *text, size_t length, bool starts_line)
{
    GString *safe = g_string_sized_new(length);
    size_t digits = strspn(text, G_CSET_DIGITS);

    for (size_t i = 0; i < length; i++) {
        bool is_in_word = i && g_ascii_isalnum(text[i - 1]) && g_ascii_isalnum(text[i + 1]);
        bool is_marker = starts_line && i == digits && strchr(i ? ".)" : "#>+-=", text[i]) &&
                         (!i || text[i + 1] == ' ');

        if (is_marker || strchr("\\`*[]<|~", text[i]) || (text[i] == '_' && !is_in_word))
            g_string_append_c(safe, '\\');
        g_string_append_c(safe, text[i]);
    }
    return safe;
}

static void write_words(Writer *writer, const ScNode *node)
{
    const char *text = sc_node_text_data(node);
    bool starts_line = !writer->output->len || writer->gap >= LINE;

    if (!node->text_length || (node->text_start && text[-1] == ' '))
        ask_for(writer, SPACE, frame_at(writer, 0));
    if (!node->text_length)
        return;

    g_autoptr(GString) safe =
        writer->style->markdown ? escaped(text, node->text_length, starts_line) : NULL;

    write_raw(writer, safe ? safe->str : text, safe ? safe->len : node->text_length);
    writer->characters += (size_t)g_utf8_strlen(text, node->text_length);
}

/* Returns a fence of one backtick more than the longest run in the code, and at least `least`. */
static char *fence_for(const char *code, size_t least)
{
    for (const char *at = code; (at = strchr(at, '`')); at += strspn(at, "`"))
        least = MAX(least, strspn(at, "`") + 1);
    return g_strnfill(least, '`');
}

static void write_inline_code(Writer *writer, const ScNode *node)
{
    g_autofree char *code = sc_node_text(node);
    g_autofree char *fence = fence_for(code, 1);
    const char *padding = fence[1] ? " " : "";
    g_autofree char *span = g_strconcat(fence, padding, code, padding, fence, NULL);

    if (node->text_start && sc_node_text_data(node)[-1] == ' ')
        ask_for(writer, SPACE, frame_at(writer, 0));
    write_raw(writer, span, strlen(span));
    writer->characters += (size_t)g_utf8_strlen(code, -1);
}

static void write_preformatted(Writer *writer, const ScNode *node)
{
    g_autoptr(GString) code = g_string_new("");

    for (const ScNode *inner = node; inner < sc_node_end(node); inner++) {
        if (inner->kind == SC_NODE_TEXT || sc_node_is(inner, "br"))
            g_string_append(code, inner->kind == SC_NODE_TEXT ? inner->data : "\n");
    }
    writer->characters += (size_t)g_utf8_strlen(g_strchomp(code->str), -1);

    g_autofree char *fence = fence_for(code->str, 3);
    g_autofree char *block = writer->style->markdown
                                 ? g_strjoin("\n", fence, code->str, fence, NULL)
                                 : g_strdup(code->str);
    g_autofree char *line_break = g_strconcat("\n", writer->indent->str, NULL);
    g_autofree char *indented = sc_text_replace(block, "\n", line_break);

    ask_for(writer, PARAGRAPH, frame_at(writer, 0));
    write_raw(writer, indented, strlen(indented));
    ask_for(writer, PARAGRAPH, frame_at(writer, 0));
}

/* Returns "](address)", or NULL for an address that is neither the web's nor mail, or is a
 * fragment. */
static char *link_closing(const ScNode *node, const char *attribute)
{
    const char *written = sc_node_attribute(node, attribute);
    g_autofree char *link = written && *written != '#' ? sc_node_link(node, attribute) : NULL;
    g_autofree char *origin = link ? sc_url_origin(link) : NULL;

    if (!origin && !(link && g_str_has_prefix(link, "mailto:")))
        return NULL;

    g_autofree char *safe = g_uri_escape_string(link, "%:/?#[]@!$&'*+,;=", TRUE);

    return g_strconcat("](", safe, ")", NULL);
}

static void write_image(Writer *writer, const ScNode *node)
{
    const char *alt = sc_node_attribute(node, "alt");
    g_autofree char *words = sc_text_collapse(alt ? alt : "", -1);
    g_autofree char *closing = *words ? link_closing(node, "src") : NULL;

    if (!closing)
        return;

    g_autoptr(GString) image = escaped(words, strlen(words), false);

    g_string_append(g_string_prepend(image, "!["), closing);
    ask_for(writer, writer->waiting->len ? NO_GAP : SPACE, frame_at(writer, 0));
    write_raw(writer, image->str, image->len);
}

static void open_item(Writer *writer, Frame *item)
{
    Frame *list = frame_at(writer, 1);
    const char *start = sc_node_attribute(list->node, "start");
    gint64 number =
        (start ? CLAMP(g_ascii_strtoll(start, NULL, 10), 0, G_MAXINT32) : 1) + list->counter++;
    g_autofree char *bullet = sc_node_is(list->node, "ol")
                                  ? g_strdup_printf("%" G_GINT64_FORMAT ". ", number)
                                  : g_strdup("- ");

    if (item->is_one_line || writer->indent->len > MAX_INDENT_BYTES)
        return;
    g_string_append(writer->waiting, bullet);
    g_string_append_printf(writer->indent, "%*s", (int)strlen(bullet), "");
    writer->bullet_size += strlen(bullet);
}

/* Whether a table holds data: it has header cells and no table inside it. Others are for layout. */
static bool is_grid(const ScNode *table)
{
    bool has_header = false;

    for (guint32 i = 1; i < MIN(table->size, MAX_TABLE_SCAN_NODES); i++) {
        if (sc_node_is(&table[i], "table"))
            return false;
        has_header |= sc_node_is(&table[i], "th");
    }
    return has_header;
}

static void open_table_part(Writer *writer, Frame *frame)
{
    const ScNode *node = frame->node;
    bool markdown = writer->style->markdown;

    frame->is_grid = sc_node_is(node, "table") ? !frame->is_one_line && is_grid(node)
                                               : frame_at(writer, 1)->is_grid;
    if (!frame->is_grid || !sc_tag_in(node, "td th"))
        return;
    frame->is_one_line = true;
    if (node->position > 1)
        writer->gap = markdown ? SPACE : NO_GAP;
    if (markdown || node->position > 1)
        write_raw(writer, markdown ? "|" : " |", markdown ? 1 : 2);
    writer->gap = MAX(writer->gap, SPACE);
}

static void close_grid_row(Writer *writer, const Frame *row)
{
    Frame *table = frame_at(writer, 2);

    writer->gap = SPACE;
    write_raw(writer, "|", 1);
    if (table->counter++)
        return;
    writer->gap = LINE;
    write_raw(writer, "|", 1);
    for (guint32 i = 0; i < row->node->child_count; i++)
        g_string_append(writer->output, " --- |");
}

static void open_marks(Writer *writer, Frame *frame)
{
    const ScNode *node = frame->node;

    if (sc_node_is(node, "blockquote") && !frame->is_one_line &&
        writer->indent->len <= MAX_INDENT_BYTES) {
        g_string_append(writer->indent, "> ");
    } else if (sc_tag_in(node, SC_HEADING_TAGS) && !frame->is_one_line) {
        g_string_append_printf(writer->waiting, "%.*s ", node->name[1] - '0', "######");
        frame->is_one_line = true;
    } else if (sc_node_is(node, "a") && (frame->closing = link_closing(node, "href"))) {
        ask_for(writer,
                sc_node_first_child(node) && sc_node_first_child(node)->is_block ? LINE : NO_GAP,
                frame);
        g_string_append_c(writer->waiting, '[');
        frame->is_one_line = true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(inline_marks); i++) {
        if (sc_tag_in(node, inline_marks[i].tags) && !node->child_count) {
            frame->closing = g_strdup(inline_marks[i].mark);
            g_string_append(writer->waiting, frame->closing);
        }
    }
}

static Gap gap_around(const ScNode *node)
{
    bool is_outer_list = sc_tag_in(node, "ol ul") && !sc_node_is(node->parent, "li");

    if (!node->is_block)
        return NO_GAP;
    if (sc_tag_in(node, "button input select td th"))
        return SPACE;
    if (sc_node_is(node->parent, "li") && node->position == 1)
        return LINE;
    return is_outer_list || sc_tag_in(node, paragraph_tags) ? PARAGRAPH : LINE;
}

static void open_element(Writer *writer, const ScNode *node)
{
    const Frame *above = frame_at(writer, 0);
    Frame opened = {node,
                    NULL,
                    writer->indent->len,
                    writer->waiting->len,
                    writer->output->len,
                    above->is_one_line};

    ask_for(writer, gap_around(node), above);
    g_array_append_val(writer->frames, opened);

    Frame *frame = frame_at(writer, 0);

    if (sc_node_is(node, "li"))
        open_item(writer, frame);
    else if (sc_tag_in(node, "table tbody td tfoot th thead tr"))
        open_table_part(writer, frame);
    else if (writer->style->markdown)
        open_marks(writer, frame);
}

static void close_element(Writer *writer)
{
    Frame *frame = frame_at(writer, 0);
    g_autofree char *closing = frame->closing;
    const ScNode *node = frame->node;

    if (writer->output->len == frame->written_length) {
        g_string_truncate(writer->waiting, frame->waiting_length);
        writer->bullet_size -= MIN(writer->bullet_size, writer->indent->len - frame->indent_length);
    } else if (closing) {
        g_string_append(writer->output, closing);
    } else if (frame->is_grid && sc_node_is(node, "tr") && writer->style->markdown) {
        close_grid_row(writer, frame);
    }
    g_string_truncate(writer->indent, frame->indent_length);
    g_array_set_size(writer->frames, writer->frames->len - 1);
    ask_for(writer, gap_around(node), frame_at(writer, 0));
}

/* Returns the node to go on with. */
static const ScNode *write_node(Writer *writer, const ScNode *node)
{
    const ScTextStyle *style = writer->style;
    bool is_code = style->markdown && sc_tag_in(node, "code kbd pre samp") && node->text_length;

    if (node->kind == SC_NODE_TEXT)
        write_words(writer, node);
    else if (style->leaves_out(node, style->data))
        ask_for(writer, gap_around(node), frame_at(writer, 0));
    else if (sc_node_is(node, "pre") && node->text_length && !frame_at(writer, 0)->is_one_line)
        write_preformatted(writer, node);
    else if (is_code)
        write_inline_code(writer, node);
    else if (style->markdown && sc_node_is(node, "img"))
        write_image(writer, node);
    else
        open_element(writer, node);
    return frame_at(writer, 0)->node == node ? node + 1 : sc_node_end(node);
}

char *sc_write_text(const ScNode *top, const ScTextStyle *style, size_t *characters)
{
    g_autoptr(GString) indent = g_string_new("");
    g_autoptr(GString) waiting = g_string_new("");
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    Writer writer = {style, g_string_new(""), indent, waiting, .frames = frames};
    Frame outermost = {top};

    g_array_append_val(frames, outermost);
    for (const ScNode *node = top + 1; node < sc_node_end(top); node = write_node(&writer, node)) {
        while (frame_at(&writer, 0)->node != node->parent)
            close_element(&writer);
    }
    while (frames->len > 1)
        close_element(&writer);
    *characters = writer.characters;
    return g_string_free(writer.output, FALSE);
}
