#include "mcp/request.h"

#include "base/text.h"

static const char *const revision_names[] = {
    [SC_REVISION_2024_11_05] = "2024-11-05", [SC_REVISION_2025_03_26] = "2025-03-26",
    [SC_REVISION_2025_06_18] = "2025-06-18", [SC_REVISION_2025_11_25] = "2025-11-25",
    [SC_REVISION_2026_07_28] = "2026-07-28",
};

struct ScRpcBatch {
    ScPeer *peer;
    ScJson *answers;
};

bool sc_revision_parse(const char *name, ScRevision *revision)
{
    for (size_t i = 0; i < G_N_ELEMENTS(revision_names); i++) {
        if (sc_text_equal(name, revision_names[i])) {
            *revision = (ScRevision)i;
            return true;
        }
    }
    return false;
}

const char *sc_revision_name(ScRevision revision)
{
    return revision_names[revision];
}

ScJson *sc_revision_names(void)
{
    ScJson *names = sc_json_new_array();

    for (size_t i = G_N_ELEMENTS(revision_names); i-- > 0;)
        sc_json_append_string(names, revision_names[i]);
    return names;
}

void sc_peer_hold(ScPeer *peer)
{
    peer->owed++;
}

void sc_peer_release(ScPeer *peer)
{
    if (--peer->owed == 0 && peer->settled)
        peer->settled(peer->data);
}

static void send_message(const ScPeer *peer, const ScJson *message)
{
    peer->send(message, peer->data);
}

ScRpcBatch *sc_rpc_batch_new(ScPeer *peer)
{
    ScRpcBatch *batch = g_rc_box_new(ScRpcBatch);

    *batch = (ScRpcBatch){peer, sc_json_new_array()};
    sc_peer_hold(peer);
    return batch;
}

/* Each request of a batch holds a reference to it, so this runs once the last has ended. */
static void send_batch(void *data)
{
    ScRpcBatch *batch = data;

    if (sc_json_length(batch->answers) > 0)
        send_message(batch->peer, batch->answers);
    sc_json_unref(batch->answers);
    sc_peer_release(batch->peer);
}

void sc_rpc_batch_release(ScRpcBatch *batch)
{
    g_rc_box_release_full(batch, send_batch);
}

static ScJson *copy_identifier(const ScJson *value)
{
    bool fits = sc_json_is(value, SC_JSON_STRING) || sc_json_is(value, SC_JSON_NUMBER);

    return fits ? sc_json_copy(value) : NULL;
}

ScRpcRequest *sc_rpc_request_new(ScPeer *peer, const ScJson *message, ScRevision revision,
                                 ScRpcBatch *batch)
{
    const ScJson *meta = sc_json_get(sc_json_get(message, "params"), "_meta");
    ScRpcRequest *request = g_new(ScRpcRequest, 1);

    *request = (ScRpcRequest){
        .peer = peer,
        .revision = revision,
        .id = copy_identifier(sc_json_get(message, "id")),
        .progress_token = copy_identifier(sc_json_get(meta, "progressToken")),
        .batch = batch ? g_rc_box_acquire(batch) : NULL,
    };
    sc_peer_hold(peer);
    return request;
}

void sc_rpc_drop(ScRpcRequest *request)
{
    g_clear_pointer(&request->id, sc_json_unref);
    g_clear_pointer(&request->progress_token, sc_json_unref);
    g_clear_pointer(&request->batch, sc_rpc_batch_release);
    sc_peer_release(request->peer);
    g_free(request);
}

static ScJson *message_new(void)
{
    ScJson *message = sc_json_new_object();

    sc_json_set_string(message, "jsonrpc", "2.0");
    return message;
}

static void respond(ScRpcRequest *request, const char *key, const ScJson *value)
{
    g_autoptr(ScJson) message = message_new();

    if (request->id)
        sc_json_set(message, "id", request->id);
    else if (request->revision < SC_REVISION_2025_11_25)
        sc_json_set_null(message, "id");
    sc_json_set(message, key, value);
    if (request->batch)
        sc_json_append(request->batch->answers, message);
    else
        send_message(request->peer, message);
    sc_rpc_drop(request);
}

void sc_rpc_set_server_info(ScJson *object, const char *key)
{
    ScJson *info = sc_json_set_object(object, key);

    sc_json_set_string(info, "name", "sitecall");
    sc_json_set_string(info, "version", SC_VERSION);
}

void sc_rpc_answer(ScRpcRequest *request, ScJson *result)
{
    if (request->revision >= SC_REVISION_2026_07_28) {
        sc_json_set_string(result, "resultType", "complete");
        sc_rpc_set_server_info(sc_json_set_object(result, "_meta"),
                               "io.modelcontextprotocol/serverInfo");
    }
    respond(request, "result", result);
}

void sc_rpc_refuse(ScRpcRequest *request, ScRpcError code, const char *text, const ScJson *data)
{
    g_autoptr(ScJson) error = sc_json_new_object();

    sc_json_set_integer(error, "code", code);
    sc_json_set_string(error, "message", text);
    sc_json_set(error, "data", data);
    respond(request, "error", error);
}

void sc_rpc_refuse_revision(ScRpcRequest *request, const char *name)
{
    g_autoptr(ScJson) data = sc_json_new_object();
    g_autoptr(ScJson) revisions = sc_revision_names();

    sc_json_set(data, "supported", revisions);
    sc_json_set_string(data, "requested", name);
    sc_rpc_refuse(request, SC_RPC_UNSUPPORTED_REVISION, "unsupported protocol version", data);
}

void sc_rpc_progress(ScRpcRequest *request, const char *text)
{
    if (!request->progress_token)
        return;

    g_autoptr(ScJson) message = message_new();

    sc_json_set_string(message, "method", "notifications/progress");

    ScJson *params = sc_json_set_object(message, "params");

    sc_json_set(params, "progressToken", request->progress_token);
    sc_json_set_integer(params, "progress", ++request->progress_count);
    if (request->revision >= SC_REVISION_2025_03_26)
        sc_json_set_string(params, "message", text);
    send_message(request->peer, message);
}
