/* The registry's HTTP server: libmicrohttpd, driven from one thread. */
#pragma once

#include <signal.h>

#include "registry/registry.h"

typedef struct ScServer ScServer;

/* Listens on the host and the port; port 0 takes a free one.
 * `client_header`, if not NULL, is where a trusted proxy in front puts the client's address. */
ScServer *sc_server_new(ScRegistry *registry, const char *host, int port, const char *client_header,
                        GError **error);
void sc_server_free(ScServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScServer, sc_server_free)

int sc_server_port(const ScServer *server);

/* Serves until *stop is set. */
void sc_server_run(ScServer *server, const volatile sig_atomic_t *stop);
