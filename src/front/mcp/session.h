/* The methods of MCP, whatever carries its messages. */
#pragma once

#include "mcp/jobs.h"
#include "mcp/toolbox.h"

/* Everything is borrowed. The peer must last until it is owed nothing. */
typedef struct {
    ScPeer *peer;
    const ScToolbox *toolbox;
    ScJobs *jobs;
    ScRevision agreed; /* the revision of requests that name none */
} ScMcpSession;

/* Takes the text of one message or batch. Its answers go to the peer, now or later. */
void sc_mcp_take(ScMcpSession *session, GBytes *text);

/* Answers a message that could not be read. */
void sc_mcp_refuse(ScMcpSession *session, ScRpcError code, const char *text);

/* Drops the requests of a peer that has gone. What only reads is stopped; a change is finished. */
void sc_mcp_abandon(ScJobs *jobs, const ScPeer *peer);
