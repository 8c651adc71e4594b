/* For GraphQL and RPC, where one address serves many operations: which one a request names, and
 * whether that only reads. */
#pragma once

#include "traffic/message.h"

/* Returns the GraphQL operation or the RPC method that the request names, or NULL. */
char *sc_request_operation_name(const ScRequest *request);

typedef enum {
    SC_INTENT_UNKNOWN, /* nothing but the HTTP method to go by */
    SC_INTENT_QUERY,   /* GraphQL queries, each with its document: reads by that language's rules */
    SC_INTENT_READ,    /* RPC calls whose methods are all named as reads, such as torrent-get */
    SC_INTENT_WRITE,   /* a GraphQL mutation, or an RPC method named as a change */
} ScIntent;

ScIntent sc_request_intent(const ScRequest *request);

/* Returns true for a safe method that names no write, and for a POST that is a recognised read. */
bool sc_request_is_read(const ScRequest *request);
