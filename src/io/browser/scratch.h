/* A private folder under the home for data that must not last, such as a browser's profile. It is
 * locked by its process, so the next one to come can tell a leftover and remove it. */
#pragma once

#include "base/error.h"

typedef struct {
    char *path;
    int lock;
} ScScratch;

/* Makes a new folder, after removing any leftovers. Fails with SC_ERROR_STORE. */
ScScratch *sc_scratch_new(const char *home, GError **error);

/* Removes the folder. */
void sc_scratch_free(ScScratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScScratch, sc_scratch_free)

/* Removes the folders under `home` that no live process holds. */
void sc_scratch_remove_leftovers(const char *home);
