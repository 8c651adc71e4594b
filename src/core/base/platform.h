/* The few calls that differ between Linux and macOS. */
#pragma once

#include <stdbool.h>

bool sc_platform_is_macos(void);

/* Makes a connected pair of local sockets that are closed on exec. A failure sets errno. */
bool sc_platform_socket_pair(int ends[2]);

/* The absolute path of the running program, for g_free(); NULL if the system will not say. */
char *sc_platform_program_path(void);
