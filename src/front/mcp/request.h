/* A JSON-RPC request that is owed an answer, and the revisions of MCP in which it may be made. */
#pragma once

#include "mcp/grant.h"

/* Oldest first, so that `>=` asks whether a revision has a feature. */
typedef enum {
    SC_REVISION_2024_11_05,
    SC_REVISION_2025_03_26, /* annotations, progress messages */
    SC_REVISION_2025_06_18, /* structuredContent */
    SC_REVISION_2025_11_25, /* the last with a handshake; an unknown id is left out, not null */
    SC_REVISION_2026_07_28, /* each request names its revision; results have a resultType */
} ScRevision;

/* Returns false if the server does not speak that revision. */
bool sc_revision_parse(const char *name, ScRevision *revision);
const char *sc_revision_name(ScRevision revision);

/* Returns the names of all revisions as an array, newest first. */
ScJson *sc_revision_names(void);

typedef enum {
    SC_RPC_PARSE_ERROR = -32700,
    SC_RPC_INVALID_REQUEST = -32600,
    SC_RPC_METHOD_NOT_FOUND = -32601,
    SC_RPC_INVALID_PARAMS = -32602,
    SC_RPC_HEADER_MISMATCH = -32020,
    SC_RPC_UNSUPPORTED_REVISION = -32022,
} ScRpcError;

/* The client, to which messages are written. */
typedef struct {
    void (*send)(const ScJson *message, void *data);
    void (*settled)(void *data); /* called when nothing more is owed; may be NULL */
    void *data;
    const ScGrant *grant;
    const char *client; /* equal for the peers that are one client; NULL if it stands alone */
    guint owed;
} ScPeer;

/* Each request and batch holds its peer. `settled` is called when the last hold is released. */
void sc_peer_hold(ScPeer *peer);
void sc_peer_release(ScPeer *peer);

/* The answers to the requests of one JSON-RPC batch, sent together once the last is in. */
typedef struct ScRpcBatch ScRpcBatch;

ScRpcBatch *sc_rpc_batch_new(ScPeer *peer);
void sc_rpc_batch_release(ScRpcBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRpcBatch, sc_rpc_batch_release)

typedef struct {
    ScPeer *peer;
    ScRevision revision;
    ScJson *id;             /* NULL if it could not be read */
    ScJson *progress_token; /* NULL if no progress is wanted */
    gint64 progress_count;
    ScRpcBatch *batch; /* NULL for a request that came alone */
} ScRpcRequest;

/* Starts a request from a message. To report a bad message, `message` may be any value or NULL. */
ScRpcRequest *sc_rpc_request_new(ScPeer *peer, const ScJson *message, ScRevision revision,
                                 ScRpcBatch *batch);

/* Each of these three ends the request and frees it. The result gains what its revision asks of
 * every result; `data` may be NULL; a request that is dropped gets no answer. */
void sc_rpc_answer(ScRpcRequest *request, ScJson *result);
void sc_rpc_refuse(ScRpcRequest *request, ScRpcError code, const char *text, const ScJson *data);
void sc_rpc_drop(ScRpcRequest *request);

/* Refuses the request because this server does not speak the revision of that name. */
void sc_rpc_refuse_revision(ScRpcRequest *request, const char *name);

/* Sends a progress notification, if the request asked for them. */
void sc_rpc_progress(ScRpcRequest *request, const char *text);

/* Sets `key` to this server's {name, version}. */
void sc_rpc_set_server_info(ScJson *object, const char *key);
