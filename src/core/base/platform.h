/* The few calls that differ between Linux and macOS. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool sc_platform_is_macos(void);

/* Makes a connected pair of local sockets that are closed on exec. A failure sets errno. */
bool sc_platform_socket_pair(int ends[2]);

/* The absolute path of the running program, for g_free(); NULL if the system will not say. */
char *sc_platform_program_path(void);

/* Like g_malloc(), for a block that is about to be filled. A large one is put in huge pages where
 * the system has them, which fill in a third of the time. */
void *sc_platform_allocate_to_fill(size_t size);

/* Gives the system back the whole pages within a part of an allocated block. Their bytes are lost.
 */
void sc_platform_discard(char *start, size_t size);

/* Returns how long the process has run or stood in line for a processor, or 0 where the system does
 * not tell. */
long long sc_platform_awake_microseconds(int process);
