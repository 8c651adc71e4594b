#include "heal/rescan.h"

#include "base/limits.h"
#include "infer/heal.h"
#include "template/match.h"
#include "template/trigger.h"
#include "transport/page.h"

#define MAX_SCRIPTS 100
#define MAX_SCRIPT_DEPTH 3 /* the page's scripts, their chunks, and those chunks' own */
#define MAX_SCRIPT_BYTES (128 * SC_MIB)

typedef struct {
    ScClient *client;
    const ScOperation *op;
    GPtrArray *sources; /* the responses for the page, then its scripts, level by level */
    GHashTable *asked;  /* a set of URLs */
    size_t bytes;
} Scan;

static void scan_clear(Scan *scan)
{
    g_ptr_array_unref(scan->sources);
    g_hash_table_unref(scan->asked);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scan, scan_clear)

/* Some writes are plain links, such as one that votes, and must not be fetched. */
static bool would_write(const ScOperation *op, const char *url)
{
    g_autoptr(ScRequest) request = sc_request_new("GET", url);

    return !op->read_only && sc_method_is_safe(op->request->method) &&
           sc_match_request(op->match, request);
}

static bool add_source(Scan *scan, const char *url, bool is_page, GError **error)
{
    if (would_write(scan->op, url))
        return true;

    g_autoptr(ScResponse) response = is_page ? sc_page_fetch(scan->client, url, error)
                                             : sc_page_fetch_script(scan->client, url, error);

    if (!response)
        return false;

    g_autoptr(ScAnswer) answer = sc_answer_new(response);

    if ((is_page || response->status >= 400) &&
        !sc_client_check_answer(scan->client, answer, url, error))
        return false;
    scan->bytes += g_bytes_get_size(response->body);
    if (response->status < 400)
        g_ptr_array_add(scan->sources, g_steal_pointer(&response));
    return true;
}

static bool has_room(const Scan *scan)
{
    return g_hash_table_size(scan->asked) < MAX_SCRIPTS && scan->bytes < MAX_SCRIPT_BYTES;
}

/* A script that cannot be had is often an advertiser's, and the rest may still hold the id. */
static bool add_scripts_of(Scan *scan, const ScResponse *source, GError **error)
{
    g_auto(GStrv) urls = sc_rescan_scripts(source);

    for (char **url = urls; *url && has_room(scan); url++) {
        g_autoptr(GError) failure = NULL;

        if (!g_hash_table_add(scan->asked, g_strdup(*url)) ||
            add_source(scan, *url, false, &failure))
            continue;
        if (sc_error_code(failure) == SC_ERROR_CANCELLED ||
            sc_error_code(failure) == SC_ERROR_RATE) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
    }
    return true;
}

bool sc_rescan_site(ScClient *client, const ScOperation *op, const ScJson *arguments,
                    ScOperation **found, GError **error)
{
    g_autoptr(ScTrigger) trigger = sc_template_fill_trigger(op->trigger, op, arguments, error);
    g_auto(Scan) scan = {
        .client = client,
        .op = op,
        .sources = g_ptr_array_new_with_free_func((GDestroyNotify)sc_response_free),
        .asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    guint followed = 0;

    if (!trigger || !add_source(&scan, trigger->url, true, error))
        return false;
    for (int depth = 0; depth < MAX_SCRIPT_DEPTH && !*found && followed < scan.sources->len;
         depth++) {
        for (guint level_end = scan.sources->len; followed < level_end; followed++) {
            if (!add_scripts_of(&scan, scan.sources->pdata[followed], error))
                return false;
        }
        *found = sc_rescan(op, scan.sources);
    }
    return true;
}
