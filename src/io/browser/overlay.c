#include "browser/overlay.h"

#include "base/text.h"
#include "browser/events.h"
#include "browser/scripts.h"

#define WORLD "sitecall"
#define BINDING "report"
#define SOURCE                                                        \
    "if (window === top) {"                                           \
    "const send = (message) => " BINDING "(JSON.stringify(message));" \
    "globalThis.overlay = (%s)(send);"                                \
    "(%s)({describe: (%s), send, overlay});"                          \
    "send({type: 'ready'});}"

struct ScOverlay {
    ScTab *tab;
    GQueue messages;
    int world;        /* the overlay's context in the document showing, or 0 */
    bool page_leaves; /* the page itself asked for the navigation that is under way */
    ScJson *shown;
};

static void take_report(ScOverlay *overlay, const ScJson *params)
{
    g_autoptr(ScJson) message = sc_json_parse(sc_json_get_string(params, "payload"), -1, NULL);

    if (sc_text_equal(sc_json_get_string(message, "type"), "ready")) {
        overlay->world = (int)sc_json_get_integer(params, "executionContextId", 0);
        g_clear_pointer(&overlay->shown, sc_json_unref);
    }
    if (message)
        g_queue_push_tail(&overlay->messages, g_steal_pointer(&message));
}

static void note_arrival(ScOverlay *overlay)
{
    if (!overlay->page_leaves) {
        ScJson *message = sc_json_new_object();

        sc_json_set_string(message, "type", "return");
        sc_json_set_string(message, "url", overlay->tab->url);
        g_queue_push_tail(&overlay->messages, message);
    }
    overlay->page_leaves = false;
}

static bool handle_event(const ScEvent *event, void *user_data, GError **error)
{
    ScOverlay *overlay = user_data;
    ScTab *tab = overlay->tab;
    int documents = tab->documents;

    if (!sc_events_handle(event, tab, error))
        return false;
    if (tab->documents != documents)
        note_arrival(overlay);
    else if (sc_text_equal(event->method, "Runtime.bindingCalled"))
        take_report(overlay, event->params);
    else if (sc_text_equal(event->method, "Page.frameRequestedNavigation"))
        overlay->page_leaves |=
            sc_text_equal(sc_json_get_string(event->params, "frameId"), tab->frame_id);
    return true;
}

ScOverlay *sc_overlay_new(ScTab *tab, GError **error)
{
    g_autofree char *source =
        g_strdup_printf(SOURCE, sc_script_overlay, sc_script_watch, sc_script_controls);

    sc_devtools_post(tab->devtools, tab->session, "Runtime.enable", "{}");
    sc_devtools_post(tab->devtools, tab->session, "Runtime.addBinding",
                     "{'name':%s,'executionContextName':%s}", BINDING, WORLD);
    if (!sc_devtools_do(tab->devtools, tab->session, sc_tab_deadline(tab), error,
                        "Page.addScriptToEvaluateOnNewDocument", "{'source':%s,'worldName':%s}",
                        source, WORLD))
        return NULL;

    ScOverlay *overlay = g_new0(ScOverlay, 1);

    overlay->tab = tab;
    sc_devtools_listen(tab->devtools, handle_event, overlay);
    return overlay;
}

void sc_overlay_free(ScOverlay *overlay)
{
    if (!overlay)
        return;
    sc_devtools_listen(overlay->tab->devtools, sc_events_handle, overlay->tab);
    g_queue_clear_full(&overlay->messages, (GDestroyNotify)sc_json_unref);
    sc_json_unref(overlay->shown);
    g_free(overlay);
}

ScJson *sc_overlay_next(ScOverlay *overlay)
{
    return g_queue_pop_head(&overlay->messages);
}

void sc_overlay_show(ScOverlay *overlay, const ScJson *view)
{
    if (!overlay->world || (overlay->shown && sc_json_equal(view, overlay->shown)))
        return;
    sc_json_unref(overlay->shown);
    overlay->shown = sc_json_copy(view);
    sc_devtools_post(
        overlay->tab->devtools, overlay->tab->session, "Runtime.callFunctionOn",
        "{'functionDeclaration':%s,'executionContextId':%d,'arguments':[{'value':%p}]}",
        "(view) => overlay.show(view)", overlay->world, (void *)view);
}
