#include "serve/mcp.h"

#include "base/text.h"
#include "mcp/session.h"

#define SESSION_HEADER "Mcp-Session-Id"
#define EVENTS_TYPE "text/event-stream"

static void send_event(ScCaller *caller, const ScJson *message)
{
    g_autoptr(GString) event = g_string_new("event: message\ndata: ");

    if (!caller->sends_events)
        sc_web_begin_stream(caller->request, EVENTS_TYPE);
    caller->sends_events = true;
    sc_json_write(event, message);
    g_string_append(event, "\n\n");
    sc_web_write(caller->request, event->str, event->len);
}

static bool is_modern(const ScCaller *caller)
{
    ScRevision revision = SC_REVISION_2025_03_26;

    sc_revision_parse(sc_web_header(caller->request, "MCP-Protocol-Version"), &revision);
    return revision >= SC_REVISION_2026_07_28;
}

static int status_of(const ScCaller *caller, const ScJson *message)
{
    switch (sc_json_get_integer(sc_json_get(message, "error"), "code", 0)) {
    case SC_RPC_PARSE_ERROR:
    case SC_RPC_INVALID_REQUEST:
    case SC_RPC_HEADER_MISMATCH:
    case SC_RPC_UNSUPPORTED_REVISION:
        return 400;
    case SC_RPC_METHOD_NOT_FOUND:
        /* To the earlier revisions, 404 means that a session has ended. */
        return is_modern(caller) ? 404 : 200;
    default:
        return 200;
    }
}

/* An answer goes as plain JSON, unless a notification has had to go before it. */
static void send_message(const ScJson *message, void *data)
{
    ScCaller *caller = data;
    bool notifies = sc_json_get(message, "method") != NULL;

    if (caller->sends_events || (notifies && sc_caller_accepts(caller, EVENTS_TYPE)))
        send_event(caller, message);
    else if (!notifies)
        sc_web_answer_json(caller->request, status_of(caller, message), message);
}

static void settle(void *data)
{
    ScCaller *caller = data;

    if (caller->sends_events)
        sc_web_end_stream(caller->request, true);
    else if (!caller->request->status)
        sc_web_answer(caller->request, 202, NULL, g_string_new(NULL));
}

/* A proxy may route or permit by these headers, so they must say what the body does. */
static bool headers_fit(const ScCaller *caller, const ScJson *message)
{
    const ScJson *params = sc_json_get(message, "params");
    const char *method = sc_json_get_string(message, "method");
    const char *revision =
        sc_json_get_string(sc_json_get(params, "_meta"), "io.modelcontextprotocol/protocolVersion");
    const ScWebRequest *request = caller->request;

    if (!method || !sc_json_get(message, "id") || (!revision && !is_modern(caller)))
        return true;
    return sc_text_equal(revision, sc_web_header(request, "MCP-Protocol-Version")) &&
           sc_text_equal(method, sc_web_header(request, "Mcp-Method")) &&
           (!sc_text_equal(method, "tools/call") ||
            sc_text_equal(sc_json_get_string(params, "name"), sc_web_header(request, "Mcp-Name")));
}

/* A session's id serves only to tell whose request a cancellation names. */
static void identify_client(ScCaller *caller, const ScJson *message)
{
    const char *session = sc_web_header(caller->request, SESSION_HEADER);

    if (sc_text_equal(sc_json_get_string(message, "method"), "initialize")) {
        g_autofree char *id = g_uuid_string_random();

        sc_web_add_header(caller->request, SESSION_HEADER, id);
    } else if (session) {
        caller->client =
            g_strconcat(caller->grant.owner ? caller->grant.owner : "", " ", session, NULL);
    }
}

static void take_body(ScCaller *caller, ScMcpSession *session)
{
    const char *revision = sc_web_header(caller->request, "MCP-Protocol-Version");
    g_autoptr(GBytes) body = g_bytes_new(caller->request->body->str, caller->request->body->len);
    g_autoptr(GError) error = NULL;
    g_autoptr(ScJson) message = sc_json_parse_bytes(body, &error);

    identify_client(caller, message);
    caller->peer.client = caller->client;
    if (!message)
        sc_mcp_refuse(session, SC_RPC_PARSE_ERROR, error->message);
    else if (revision && !sc_revision_parse(revision, &session->agreed))
        sc_rpc_refuse_revision(sc_rpc_request_new(session->peer, message, session->agreed, NULL),
                               revision);
    else if (!headers_fit(caller, message))
        sc_rpc_refuse(sc_rpc_request_new(session->peer, message, session->agreed, NULL),
                      SC_RPC_HEADER_MISMATCH,
                      "MCP-Protocol-Version, Mcp-Method and Mcp-Name must match the body", NULL);
    else
        sc_mcp_take(session, body);
}

void sc_mcp_over_http(ScCaller *caller)
{
    const ScService *service = caller->service;
    g_autoptr(ScToolbox) toolbox =
        sc_toolbox_new(service->runtime, &(ScToolChoice){&caller->grant}, NULL);
    /* A client that names no revision speaks the first that had this transport. */
    ScMcpSession session = {&caller->peer, toolbox, service->jobs, SC_REVISION_2025_03_26};

    caller->peer = (ScPeer){send_message, settle, caller, &caller->grant};
    sc_peer_hold(&caller->peer);
    take_body(caller, &session);
    sc_peer_release(&caller->peer);
}
