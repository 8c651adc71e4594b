#include "browser/events.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "browser/download.h"
#include "browser/identity.h"
#include "browser/intercept.h"
#include "browser/proxy.h"
#include "browser/scripts.h"

#define MAX_DIALOGS 50

static void add_member(ScTab *tab, const char *id)
{
    g_hash_table_add(tab->members, g_strdup(id));
    if (tab->frame_id && !sc_text_equal(id, tab->frame_id))
        tab->has_other_targets = true;
}

static void prepare_page(ScTab *tab, const char *session)
{
    g_autofree char *timers = g_strdup_printf("(%s)()", sc_script_timers);

    sc_devtools_post(tab->devtools, session, "Page.enable", "{}");
    sc_devtools_post(tab->devtools, session, "Network.setBypassServiceWorker", "{'bypass':true}");
    if (tab->options.has_user)
        return;
    sc_devtools_post(tab->devtools, session, "Page.addScriptToEvaluateOnNewDocument",
                     "{'source':%s}", timers);
    sc_devtools_post(tab->devtools, session, "Emulation.setFocusEmulationEnabled",
                     "{'enabled':true}");
}

static void remove_unseen_channels(ScTab *tab, const char *session, bool is_page)
{
    g_autofree char *script = g_strdup_printf("(%s)()", sc_script_unseen);

    if (is_page)
        sc_devtools_post(tab->devtools, session, "Page.addScriptToEvaluateOnNewDocument",
                         "{'source':%s,'runImmediately':true}", script);
    else
        sc_devtools_post(tab->devtools, session, "Runtime.evaluate", "{'expression':%s}", script);
}

static void prepare_target(ScTab *tab, const char *session, const char *type)
{
    bool is_page = sc_text_equal(type, "page") || sc_text_equal(type, "iframe");

    /* With durable messages, the browser keeps a body's exact bytes, even after a navigation.
     * Network.configureDurableMessages is meant to replace this flag, but with it the first events
     * of a stream are lost. */
    sc_devtools_post(tab->devtools, session, "Network.enable",
                     "{'enableDurableMessages':true,'maxTotalBufferSize':%d,"
                     "'maxResourceBufferSize':%d}",
                     (int)SC_MAX_RECORDED_BYTES, (int)SC_MAX_ANSWER_BYTES);
    if (!tab->options.has_user)
        sc_identity_apply(tab, session, is_page);
    if (is_page)
        prepare_page(tab, session);
    if (tab->options.refuses_sockets)
        remove_unseen_channels(tab, session, is_page);
    sc_devtools_post(tab->devtools, session, "Target.setAutoAttach",
                     "{'autoAttach':true,'waitForDebuggerOnStart':true,'flatten':true,"
                     "'filter':[{'type':'service_worker','exclude':true},{}]}");
}

/* Every new page, frame and worker starts paused, so that it is prepared before its scripts run. */
static bool on_attached(ScTab *tab, const ScEvent *event, G_GNUC_UNUSED GError **error)
{
    const ScJson *target = sc_json_get(event->params, "targetInfo");
    const char *session = sc_json_get_string(event->params, "sessionId");
    const char *id = sc_json_get_string(target, "targetId");
    const char *type = sc_json_get_string(target, "type");
    const char *context = sc_json_get_string(target, "browserContextId");
    ScTab *spare = tab->browser->spare;

    if (spare && sc_text_equal(context, spare->context_id))
        tab = spare;
    if (sc_text_equal(context, tab->context_id) && !sc_text_equal(type, "browser_ui")) {
        if (!tab->session && sc_text_equal(type, "page")) {
            tab->session = g_strdup(session);
            tab->frame_id = g_strdup(id);
        }
        if (sc_text_equal(type, "iframe"))
            g_hash_table_insert(tab->frame_sessions, g_strdup(id), g_strdup(session));
        add_member(tab, id);
        prepare_target(tab, session, type);
    }
    sc_devtools_post(tab->devtools, session, "Runtime.runIfWaitingForDebugger", "{}");
    return true;
}

static bool on_detached(ScTab *tab, const ScEvent *event, G_GNUC_UNUSED GError **error)
{
    const char *target = sc_json_get_string(event->params, "targetId");

    if (sc_text_equal(sc_json_get_string(event->params, "sessionId"), tab->session))
        tab->gone = true;
    if (target)
        g_hash_table_remove(tab->frame_sessions, target);
    return true;
}

static bool on_frame(ScTab *tab, const ScEvent *event, G_GNUC_UNUSED GError **error)
{
    add_member(tab, sc_json_get_string(event->params, "frameId"));
    return true;
}

static void show_address(ScTab *tab, const char *url)
{
    g_autofree char *origin = sc_url_origin(url);

    g_free(tab->url);
    tab->url = g_strdup(url);
    if (origin && !tab->sealed)
        sc_capture_add_page_url(tab->capture, url);
}

static bool on_navigated(ScTab *tab, const ScEvent *event, G_GNUC_UNUSED GError **error)
{
    const ScJson *frame = sc_json_get(event->params, "frame");

    if (!sc_text_equal(sc_json_get_string(frame, "id"), tab->frame_id))
        return true;

    g_autofree char *url = g_strconcat(sc_json_get_string(frame, "url"),
                                       sc_json_get_string(frame, "urlFragment"), NULL);

    tab->documents++;
    tab->parsed = false;
    tab->changes = 0;
    sc_patience_forget(tab->patience, false);
    show_address(tab, url);
    sc_recorder_leave_page(tab->recorder, sc_json_get_string(frame, "loaderId"));
    return true;
}

static bool on_message(ScTab *tab, const ScEvent *event, G_GNUC_UNUSED GError **error)
{
    const char *socket = sc_json_get_string(event->params, "requestId");
    const char *text = sc_json_get_string(sc_json_get(event->params, "response"), "payloadData");
    bool carries_argument = false;

    if (!socket || !text)
        return true;
    for (size_t i = 0; i < sc_json_length(tab->options.arguments); i++) {
        const char *value = sc_json_scalar_text(sc_json_at(tab->options.arguments, i));

        carries_argument |= value && *value && strstr(text, value);
    }
    sc_patience_add_message(tab->patience, socket, text, carries_argument);
    return true;
}

static bool on_routed(ScTab *tab, const ScEvent *event, G_GNUC_UNUSED GError **error)
{
    if (sc_text_equal(sc_json_get_string(event->params, "frameId"), tab->frame_id))
        show_address(tab, sc_json_get_string(event->params, "url"));
    return true;
}

static bool on_leaving(ScTab *tab, const ScEvent *event, G_GNUC_UNUSED GError **error)
{
    if (sc_text_equal(sc_json_get_string(event->params, "frameId"), tab->frame_id))
        sc_recorder_restart_quiet_time(tab->recorder);
    return true;
}

static bool on_parsed(ScTab *tab, const ScEvent *event, G_GNUC_UNUSED GError **error)
{
    if (sc_text_equal(event->session, tab->session))
        tab->parsed = true;
    return true;
}

/* A document whose loading is broken off never fires DOMContentLoaded. */
static bool on_stopped(ScTab *tab, const ScEvent *event, G_GNUC_UNUSED GError **error)
{
    if (sc_text_equal(sc_json_get_string(event->params, "frameId"), tab->frame_id))
        tab->parsed = true;
    return true;
}

static bool on_dialog(ScTab *tab, const ScEvent *event, G_GNUC_UNUSED GError **error)
{
    const char *type = sc_json_get_string(event->params, "type");
    const char *message = sc_json_get_string(event->params, "message");
    const ScTabOptions *options = &tab->options;
    bool accepted = sc_text_equal(type, "beforeunload");

    if (options->has_user && !tab->sealed)
        return true;
    if (sc_text_equal(type, "confirm") && options->accepts_confirm && !tab->sealed)
        accepted = options->accepts_confirm(message, sc_json_get_string(event->params, "url"),
                                            options->user_data);
    sc_devtools_post(tab->devtools, event->session, "Page.handleJavaScriptDialog",
                     accepted ? "{'accept':true}" : "{'accept':false}");
    if (tab->sealed || sc_json_length(tab->capture->dialogs) >= MAX_DIALOGS)
        return true;

    ScJson *dialog = sc_json_append_object(tab->capture->dialogs);

    sc_json_set_string(dialog, "type", type);
    sc_json_set_integer(dialog, "step", tab->step);
    sc_json_set_string(dialog, "message", message);
    sc_json_set_boolean(dialog, "accepted", accepted);
    return true;
}

static bool on_crash(ScTab *tab, const ScEvent *event, GError **error)
{
    if (tab->sealed || !sc_text_equal(event->session, tab->session))
        return true;
    return sc_fail(error, SC_ERROR_BROWSER, "the page crashed the browser's tab");
}

static bool on_request(ScTab *tab, const ScEvent *event, GError **error)
{
    return sc_intercept_request(tab, event->params, error);
}

/* Gives the proxy its password once for each request, since a second challenge means no. */
static bool answer_proxy(ScTab *tab, const char *id, const char *proxy)
{
    g_autoptr(ScJson) answer = sc_proxy_credentials(proxy);

    if (!answer || !g_hash_table_add(tab->proxy_answered, g_strdup(id)))
        return false;
    sc_devtools_post(tab->devtools, NULL, "Fetch.continueWithAuth",
                     "{'requestId':%s,'authChallengeResponse':%p}", id, (void *)answer);
    return true;
}

/* With nobody to type a password, the page gets the 401 itself. */
static bool on_password_prompt(ScTab *tab, const ScEvent *event, GError **error)
{
    const char *id = sc_json_get_string(event->params, "requestId");
    const ScJson *challenge = sc_json_get(event->params, "authChallenge");
    bool is_proxy = sc_text_equal(sc_json_get_string(challenge, "source"), "Proxy");
    bool is_page = sc_text_equal(sc_json_get_string(event->params, "frameId"), tab->frame_id) &&
                   sc_text_equal(sc_json_get_string(event->params, "resourceType"), "Document");

    if (is_proxy && answer_proxy(tab, id, sc_json_get_string(challenge, "origin")))
        return true;
    sc_devtools_post(tab->devtools, NULL, "Fetch.continueWithAuth",
                     "{'requestId':%s,'authChallengeResponse':{'response':%s}}", id,
                     tab->options.has_user ? "Default" : "CancelAuth");
    if (!is_proxy || !is_page || tab->options.has_user)
        return true;
    sc_fail(error, SC_ERROR_NETWORK, "the proxy wants a sign-in, or refused the one given");
    return sc_advise(error, "write it in the proxy variable, as USER:PASSWORD@HOST");
}

/* Shows the veto the IP address that an answer or a redirect came from. */
static bool on_answer(ScTab *tab, const ScEvent *event, GError **error)
{
    const ScVeto *veto = &tab->options.veto;
    const ScJson *redirect = sc_json_get(event->params, "redirectResponse");
    const ScJson *response = redirect ? redirect : sc_json_get(event->params, "response");
    const char *address = sc_json_get_string(response, "remoteIPAddress");

    if (tab->sealed || !veto->allows_address || !address || !*address)
        return true;

    g_autofree char *bare = g_strstrip(g_strdelimit(g_strdup(address), "[]", ' '));

    return veto->allows_address(sc_json_get_string(response, "url"), bare, veto->user_data, error);
}

static const struct {
    const char *method;
    bool (*handle)(ScTab *tab, const ScEvent *event, GError **error);
} handlers[] = {
    {"Browser.downloadProgress", sc_download_progresses},
    {"Browser.downloadWillBegin", sc_download_begins},
    {"Fetch.requestPaused", on_request},
    {"Fetch.authRequired", on_password_prompt},
    {"Inspector.targetCrashed", on_crash},
    {"Network.requestWillBeSent", on_answer},
    {"Network.responseReceived", on_answer},
    {"Network.webSocketFrameSent", on_message},
    {"Page.domContentEventFired", on_parsed},
    {"Page.frameAttached", on_frame},
    {"Page.frameNavigated", on_navigated},
    {"Page.frameRequestedNavigation", on_leaving},
    {"Page.frameStoppedLoading", on_stopped},
    {"Page.javascriptDialogOpening", on_dialog},
    {"Page.navigatedWithinDocument", on_routed},
    {"Target.attachedToTarget", on_attached},
    {"Target.detachedFromTarget", on_detached},
};

bool sc_events_handle(const ScEvent *event, void *user_data, GError **error)
{
    ScTab *tab = user_data;

    if (!tab->sealed)
        sc_recorder_handle(tab->recorder, event);
    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++) {
        if (sc_text_equal(event->method, handlers[i].method))
            return handlers[i].handle(tab, event, error);
    }
    return true;
}
