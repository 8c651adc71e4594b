/* Gumbo allocates from an arena. That is faster than malloc, avoids its recursive destructor, and
 * gives us a place from which to leave a parse that has become quadratic. */
#include "html/gumbo_run.h"

#include <setjmp.h>
#include <time.h>

#include "base/limits.h"
#include "base/platform.h"

/* A parse may take this much time and memory. Ordinary pages need a tenth of the time and a quarter
 * of the memory. */
#define BASE_SECONDS 1.0
#define SECONDS_PER_MIB 1.0
/* What gumbo has asked for measures its progress. A parse that turns quadratic is slow for that
 * measure, and so is stopped long before the time that a large page may take. */
#define SECONDS_PER_MIB_ALLOCATED 0.25
#define BASE_BYTES (64 * SC_MIB)
#define BYTES_PER_BYTE 56

#define SMALL_BLOCK_BYTES (64 * SC_KIB)
#define LARGE_BLOCK_BYTES (2 * SC_MIB)
#define LARGE_BLOCKS_FROM (64 * SC_KIB) /* of markup, which becomes some fifteen times as much */
#define ALLOCATIONS_PER_CLOCK_CHECK 4096
#define ALIGNMENT sizeof(void *)

struct ScGumboRun {
    const GumboOutput *output;
    GPtrArray *blocks;
    char *free_start, *free_end;
    char *latest; /* the last allocation, which alone can be given back */
    size_t block_bytes, bytes_left;
    guint allocations;
    guint64 bytes_allocated; /* also those given back since */
    double start_time, most_seconds;
    const char *exhausted; /* "time" or "memory", once the parse is given up */
    jmp_buf escape;
};

/* Counts processor time, so that a busy machine does not turn a good page into a refused one. */
static double thread_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

G_GNUC_NORETURN static void give_up(ScGumboRun *run, const char *exhausted)
{
    run->exhausted = exhausted;
    longjmp(run->escape, 1);
}

static bool is_too_slow(const ScGumboRun *run)
{
    double earned = SECONDS_PER_MIB_ALLOCATED * (double)run->bytes_allocated / SC_MIB;

    return thread_seconds() - run->start_time > MIN(BASE_SECONDS + earned, run->most_seconds);
}

static char *add_block(ScGumboRun *run, size_t size)
{
    if (size > run->bytes_left)
        give_up(run, "memory");

    char *block = sc_platform_allocate_to_fill(size);

    run->bytes_left -= size;
    g_ptr_array_add(run->blocks, block);
    return block;
}

static void *allocate(void *user_data, size_t size)
{
    ScGumboRun *run = user_data;

    run->bytes_allocated += size;
    if (++run->allocations % ALLOCATIONS_PER_CLOCK_CHECK == 0 && is_too_slow(run))
        give_up(run, "time");
    size = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > run->block_bytes / 8)
        return add_block(run, size);
    if (!run->free_start || size > (size_t)(run->free_end - run->free_start)) {
        run->free_start = add_block(run, run->block_bytes);
        run->free_end = run->free_start + run->block_bytes;
    }
    run->latest = run->free_start;
    run->free_start += size;
    return run->latest;
}

static void release(void *user_data, void *pointer)
{
    ScGumboRun *run = user_data;

    if (pointer && pointer == run->latest)
        run->free_start = g_steal_pointer(&run->latest);
}

static void parse(ScGumboRun *run, const char *html, size_t length)
{
    GumboOptions options = kGumboDefaultOptions;

    options.allocator = allocate;
    options.deallocator = release;
    options.userdata = run;
    options.max_errors = 0; /* each error would keep a copy of the stack of open elements */
    if (setjmp(run->escape) == 0)
        run->output = gumbo_parse_with_options(&options, html, length);
}

ScGumboRun *sc_gumbo_run(const char *html, size_t length, size_t page_length, GError **error)
{
    g_autoptr(ScGumboRun) run = g_new0(ScGumboRun, 1);

    run->blocks = g_ptr_array_new_with_free_func(g_free);
    run->block_bytes = length < LARGE_BLOCKS_FROM ? SMALL_BLOCK_BYTES : LARGE_BLOCK_BYTES;
    run->bytes_left = BASE_BYTES + BYTES_PER_BYTE * page_length;
    run->start_time = thread_seconds();
    run->most_seconds = BASE_SECONDS + SECONDS_PER_MIB * (double)page_length / SC_MIB;
    parse(run, html, length);
    if (run->output)
        return g_steal_pointer(&run);

    sc_fail(error, SC_ERROR_LIMIT,
            "the page's markup is nested or misnested so deeply that its %zu bytes take too much "
            "%s to parse",
            page_length, run->exhausted);
    sc_advise(error, "use another page of the site, or a request that answers with JSON");
    return NULL;
}

const GumboNode *sc_gumbo_run_root(const ScGumboRun *run)
{
    return run->output->root;
}

void sc_gumbo_run_free(ScGumboRun *run)
{
    if (!run)
        return;
    g_ptr_array_unref(run->blocks);
    g_free(run);
}
