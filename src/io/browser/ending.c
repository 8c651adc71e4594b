#include "browser/ending.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "template/rpc.h"

#define MAX_NAMED 3

static void append_address(GString *text, const char *url)
{
    g_autofree char *shortened =
        sc_text_shorten(url, (gssize)strcspn(url, "?#"), SC_MAX_QUOTE_CHARACTERS);

    g_string_append(text, shortened);
}

static bool is_open(const ScTab *tab, const ScExchange *exchange)
{
    return !exchange->response && !sc_recorder_is_complete(tab->recorder, exchange);
}

static bool is_stopped(G_GNUC_UNUSED const ScTab *tab, const ScExchange *exchange)
{
    return exchange->stopped && exchange->kind != SC_RESOURCE_ASSET;
}

static bool has_left_unsafe(const ScTab *tab, const ScExchange *exchange)
{
    return tab->options.refuses_sockets && !exchange->stopped &&
           !sc_request_is_read(exchange->request);
}

static bool has_failed(G_GNUC_UNUSED const ScTab *tab, const ScExchange *exchange)
{
    return exchange->failure && !exchange->stopped && exchange->kind == SC_RESOURCE_FETCH;
}

static void append_requests(GString *text, const ScTab *tab, const char *label,
                            bool (*belongs)(const ScTab *tab, const ScExchange *exchange))
{
    int count = 0;

    for (guint i = 0; i < tab->capture->exchanges->len; i++) {
        const ScExchange *exchange = tab->capture->exchanges->pdata[i];

        if (!belongs(tab, exchange) || ++count > MAX_NAMED)
            continue;
        g_string_append_printf(text, "%s%s ", count == 1 ? label : ", ", exchange->request->method);
        append_address(text, exchange->request->url);
    }
    if (count > MAX_NAMED)
        g_string_append_printf(text, " and %d more", count - MAX_NAMED);
}

static void append_dialogs(GString *text, const ScJson *dialogs)
{
    for (size_t i = 0; i < MIN(sc_json_length(dialogs), MAX_NAMED); i++) {
        const ScJson *dialog = sc_json_at(dialogs, i);
        g_autofree char *line = sc_text_collapse(sc_json_get_string(dialog, "message"), -1);
        g_autofree char *quote = sc_text_shorten(line, -1, SC_MAX_QUOTE_CHARACTERS);

        g_string_append_printf(text, "; the %s dialog \"%s\" was %s",
                               sc_json_get_string(dialog, "type"), quote,
                               sc_json_get_boolean(dialog, "accepted") ? "accepted" : "dismissed");
    }
}

char *sc_ending_describe(const ScTab *tab, bool time_ran_out)
{
    GString *text = g_string_new(time_ran_out ? "the time ran out at " : "the page went quiet at ");

    append_address(text, tab->capture->page_urls->len ? tab->url : tab->capture->url);
    if (tab->page && tab->page->response)
        g_string_append_printf(text, " (HTTP %d)", tab->page->response->status);
    append_requests(text, tab, "; still open: ", is_open);
    append_requests(text, tab, "; failed: ", has_failed);
    append_requests(text, tab, "; stopped before sending: ", is_stopped);
    append_requests(text, tab, "; really sent: ", has_left_unsafe);
    append_dialogs(text, tab->capture->dialogs);
    return g_string_free(text, FALSE);
}
