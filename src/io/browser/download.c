#include "browser/download.h"

#include <glib/gstdio.h>
#include <string.h>

#include "base/text.h"

static char *folder_of(const ScTab *tab)
{
    g_autofree char *folder = g_build_filename(tab->browser->profile->path, "downloads", NULL);

    return g_canonicalize_filename(folder, NULL);
}

void sc_downloads_enable(ScTab *tab)
{
    g_autofree char *folder = folder_of(tab);

    sc_devtools_post(tab->devtools, NULL, "Browser.setDownloadBehavior",
                     "{'behavior':'allowAndName','downloadPath':%s,'eventsEnabled':true,"
                     "'browserContextId':%s}",
                     folder, tab->context_id);
}

static void cancel(ScTab *tab, const char *name)
{
    sc_devtools_post(tab->devtools, NULL, "Browser.cancelDownload",
                     "{'guid':%s,'browserContextId':%s}", name, tab->context_id);
}

/* The browser names a download by any one of its hops, and may keep the fragment. */
static const ScExchange *latest_request_for(const ScCapture *capture, const char *url)
{
    g_autofree char *address = g_strndup(url, strcspn(url, "#"));

    for (guint i = capture->exchanges->len; i-- > 0;) {
        const ScExchange *exchange = capture->exchanges->pdata[i];

        if (exchange->kind == SC_RESOURCE_DOCUMENT &&
            sc_text_equal(exchange->request->url, address))
            return sc_capture_last_hop(capture, exchange);
    }
    return NULL;
}

bool sc_download_begins(ScTab *tab, const ScEvent *event, G_GNUC_UNUSED GError **error)
{
    const char *name = sc_json_get_string(event->params, "guid");
    const ScExchange *exchange =
        tab->sealed ? NULL
                    : latest_request_for(tab->capture, sc_json_get_string(event->params, "url"));

    if (!exchange) {
        cancel(tab, name);
        return true;
    }
    g_hash_table_insert(tab->downloads, g_strdup(name), (void *)exchange);
    sc_recorder_begin_download(tab->recorder, exchange, tab->options.timeout_ms);
    return true;
}

static GBytes *take_file(const ScTab *tab, const char *name)
{
    g_autofree char *folder = folder_of(tab);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *data;
    gsize length;

    if (!g_file_get_contents(path, &data, &length, NULL))
        return NULL;
    g_unlink(path);
    return g_bytes_new_take(data, length);
}

bool sc_download_progresses(ScTab *tab, const ScEvent *event, G_GNUC_UNUSED GError **error)
{
    const char *name = sc_json_get_string(event->params, "guid");
    const char *state = sc_json_get_string(event->params, "state");
    const ScExchange *exchange = g_hash_table_lookup(tab->downloads, name);
    double size = MAX(sc_json_double(sc_json_get(event->params, "receivedBytes"), 0),
                      sc_json_double(sc_json_get(event->params, "totalBytes"), 0));
    bool fits = size <= SC_MAX_ANSWER_BYTES;

    if (!exchange || tab->sealed || (fits && sc_text_equal(state, "inProgress")))
        return true;

    g_autoptr(GBytes) body =
        fits && sc_text_equal(state, "completed") ? take_file(tab, name) : NULL;

    if (!body)
        cancel(tab, name);
    sc_recorder_end_download(tab->recorder, exchange, body);
    g_hash_table_remove(tab->downloads, name);
    return true;
}
