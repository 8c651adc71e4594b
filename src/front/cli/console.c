#include "cli/console.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "view/readable.h"

#define FALLBACK_WIDTH 80
#define STALLED_READER_MS 500
#define ERASE_LINE "\r\033[K"
#define BOLD "\033[1m"
#define PLAIN "\033[0m"

volatile sig_atomic_t sc_console_signal;

static int write_errno;
static const char *refusal;
static FILE *written_before; /* see sc_console_pass_over() */
static bool output_ended;
static bool showing_progress;

static void on_signal(int number)
{
    sc_console_signal = number;
}

void sc_console_open(void)
{
    static const int stopping[] = {SIGINT, SIGTERM, SIGHUP};
    /* Without SA_RESTART, a signal also ends a wait for input. */
    struct sigaction handler = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND};

    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < G_N_ELEMENTS(stopping); i++) {
        struct sigaction inherited;

        /* A signal that nohup or the shell has set to be ignored stays ignored. */
        if (sigaction(stopping[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(stopping[i], &handler, NULL);
    }
}

/* Returns 0 or an errno. After a signal it writes only pieces that cannot block, and gives up on a
 * reader that has stalled. */
static int write_all(int descriptor, const char *text, size_t length)
{
    struct pollfd room = {.fd = descriptor, .events = POLLOUT};

    while (length > 0) {
        if (sc_console_signal && poll(&room, 1, STALLED_READER_MS) == 0)
            return EINTR;

        ssize_t count = write(descriptor, text, sc_console_signal ? MIN(length, PIPE_BUF) : length);

        if (count >= 0) {
            text += count;
            length -= count;
        } else if (errno == EAGAIN) {
            poll(&room, 1, -1);
        } else {
            return errno;
        }
    }
    return 0;
}

static void erase_progress(void)
{
    if (showing_progress)
        write_all(STDERR_FILENO, ERASE_LINE, strlen(ERASE_LINE));
    showing_progress = false;
}

int sc_console_close(int exit_code)
{
    int ending = write_errno == EPIPE ? SIGPIPE : sc_console_signal;

    erase_progress();
    if (ending) {
        signal(ending, SIG_DFL);
        raise(ending);
    }
    if (!write_errno)
        return exit_code;
    sc_console_say("cannot write the output", refusal ? refusal : g_strerror(write_errno));
    return EXIT_FAILURE;
}

bool sc_console_is_terminal(void)
{
    return isatty(STDOUT_FILENO);
}

static int width_of(int descriptor)
{
    struct winsize size;

    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : FALLBACK_WIDTH;
}

int sc_console_width(void)
{
    return sc_console_is_terminal() ? width_of(STDOUT_FILENO) : 0;
}

void sc_console_pass_over(gint64 offset)
{
    written_before = fopen("/dev/stdout", "re");
    if (written_before && fseeko(written_before, offset, SEEK_SET) != 0)
        fclose(g_steal_pointer(&written_before));
}

/* Returns how many of the bytes are there already. If the file goes on with something else, a line
 * that only began alike is written whole. */
static size_t count_written(const char *text, size_t length)
{
    size_t same = 0;
    int next = EOF;

    while (written_before && same < length && (next = getc(written_before)) == (guchar)text[same])
        same++;
    if (!written_before || same == length)
        return same;
    fclose(g_steal_pointer(&written_before));
    while (next != EOF && same > 0 && text[same - 1] != '\n')
        same--;
    return same;
}

static bool goes_to_a_file(void)
{
    struct stat status;

    return fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
}

bool sc_console_write(const char *text, size_t length)
{
    size_t same = count_written(text, length);

    /* What goes to a file never meets the line of progress, which may then stay. */
    if (showing_progress && !goes_to_a_file())
        erase_progress();
    if (!write_errno && !output_ended)
        write_errno = write_all(STDOUT_FILENO, text + same, length - same);
    return !write_errno;
}

void sc_console_refuse_output(const char *reason)
{
    write_errno = EFBIG;
    refusal = reason;
}

void sc_console_end_output(void)
{
    output_ended = true;
}

static bool obeys_escapes(void)
{
    return isatty(STDERR_FILENO) && !sc_text_equal(g_getenv("TERM"), "dumb");
}

void sc_console_say(const char *label, const char *text)
{
    /* Once the reader has gone, a Unix tool ends without a word. */
    if (!text || write_errno == EPIPE)
        return;

    const char *no_color = g_getenv("NO_COLOR");
    bool styled = obeys_escapes() && !(no_color && *no_color);
    g_autofree char *shown = sc_terminal_text(text);
    g_autoptr(GString) line = g_string_new(NULL);

    if (label)
        g_string_printf(line, "%s%s:%s ", styled ? BOLD : "", label, styled ? PLAIN : "");
    g_string_append_printf(line, "%s\n", g_strchomp(shown));
    erase_progress();
    write_all(STDERR_FILENO, line->str, line->len);
}

void sc_console_progress(const char *text)
{
    if (!obeys_escapes())
        return;

    /* A line that wraps cannot be erased, so it is cut to the terminal's width. */
    int room = MAX(width_of(STDERR_FILENO) - 1, 2);
    g_autofree char *whole = sc_terminal_line(text);
    bool has_wide = sc_terminal_width(whole) > g_utf8_strlen(whole, -1);
    g_autofree char *shown = sc_text_shorten(whole, -1, has_wide ? room / 2 : room);
    g_autofree char *line = g_strconcat(ERASE_LINE, shown, NULL);

    write_all(STDERR_FILENO, line, strlen(line));
    showing_progress = true;
}
