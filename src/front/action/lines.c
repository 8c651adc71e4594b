#include "action/lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/limits.h"

#define BLOCK_BYTES (64 * SC_KIB)

struct ScLines {
    int descriptor;
    size_t max_bytes;
    GQueue whole;     /* of GBytes, or NULL for a line past the limit */
    GString *partial; /* NULL while the rest of such a line is skipped */
};

ScLines *sc_lines_new(int descriptor, size_t max_bytes)
{
    ScLines *lines = g_new(ScLines, 1);

    *lines = (ScLines){descriptor, max_bytes, G_QUEUE_INIT, g_string_new(NULL)};
    return lines;
}

static void drop_partial(ScLines *lines)
{
    if (lines->partial)
        g_string_free(g_steal_pointer(&lines->partial), true);
}

void sc_lines_free(ScLines *lines)
{
    g_queue_clear_full(&lines->whole, (GDestroyNotify)g_bytes_unref);
    drop_partial(lines);
    g_free(lines);
}

static void extend_line(ScLines *lines, const char *text, size_t length)
{
    if (!lines->partial)
        return;
    if (lines->partial->len + length <= lines->max_bytes) {
        g_string_append_len(lines->partial, text, (gssize)length);
        return;
    }
    drop_partial(lines);
    g_queue_push_tail(&lines->whole, NULL);
}

static void end_line(ScLines *lines)
{
    if (lines->partial)
        g_queue_push_tail(&lines->whole, g_string_free_to_bytes(lines->partial));
    lines->partial = g_string_new(NULL);
}

bool sc_lines_fill(ScLines *lines)
{
    char block[BLOCK_BYTES];
    ssize_t count = read(lines->descriptor, block, sizeof block);

    if (count < 0 && (errno == EINTR || errno == EAGAIN))
        return true;
    if (count <= 0) {
        if (lines->partial && lines->partial->len > 0)
            end_line(lines);
        return false;
    }

    const char *start = block;
    const char *end = block + count;

    for (const char *newline; (newline = memchr(start, '\n', end - start)); start = newline + 1) {
        extend_line(lines, start, newline - start);
        end_line(lines);
    }
    extend_line(lines, start, end - start);
    return true;
}

bool sc_lines_next(ScLines *lines, GBytes **line)
{
    if (g_queue_is_empty(&lines->whole))
        return false;
    *line = g_queue_pop_head(&lines->whole);
    return true;
}
