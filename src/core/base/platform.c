#include "base/platform.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#define HUGE_PAGE_BYTES ((size_t)2 << 20)

bool sc_platform_is_macos(void)
{
#ifdef __APPLE__
    return true;
#else
    return false;
#endif
}

bool sc_platform_socket_pair(int ends[2])
{
#ifdef __linux__
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
#else
    return socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 &&
           fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#endif
}

char *sc_platform_program_path(void)
{
#ifdef __APPLE__
    char path[PATH_MAX];
    uint32_t size = sizeof path;

    return _NSGetExecutablePath(path, &size) == 0 ? g_canonicalize_filename(path, NULL) : NULL;
#else
    return g_file_read_link("/proc/self/exe", NULL);
#endif
}

void *sc_platform_allocate_to_fill(size_t size)
{
#ifdef MADV_HUGEPAGE
    void *block = NULL;

    /* A huge page is cheaper than the small ones for half of it. */
    size_t huge_bytes = (size + HUGE_PAGE_BYTES / 2) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;

    if (huge_bytes && posix_memalign(&block, HUGE_PAGE_BYTES, MAX(size, huge_bytes)) == 0) {
        madvise(block, huge_bytes, MADV_HUGEPAGE);
        return block;
    }
#endif
    return g_malloc(size);
}

void sc_platform_discard(char *start, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t skipped = (page - (guintptr)start % page) % page;

    if (size >= skipped + page)
        madvise(start + skipped, (size - skipped) / page * page, MADV_DONTNEED);
}

long long sc_platform_awake_microseconds(int process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/schedstat", process);
    g_autofree char *nanoseconds = NULL;
    char *rest = NULL;

    if (!g_file_get_contents(path, &nanoseconds, NULL, NULL))
        return 0;

    gint64 running = g_ascii_strtoll(nanoseconds, &rest, 10);

    return (running + g_ascii_strtoll(rest, NULL, 10)) / 1000;
}
