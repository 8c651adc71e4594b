/* Private to this folder: runs gumbo so that no page can exhaust time, memory or the stack. */
#pragma once

#include <gumbo.h>

#include "base/error.h"

typedef struct ScGumboRun ScGumboRun;

/* Parses `html`, which must outlive the run because the output points into it. Fails with
 * SC_ERROR_LIMIT when that takes more time or memory than a page of `page_length` bytes may. */
ScGumboRun *sc_gumbo_run(const char *html, size_t length, size_t page_length, GError **error);
const GumboNode *sc_gumbo_run_root(const ScGumboRun *run);
void sc_gumbo_run_free(ScGumboRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScGumboRun, sc_gumbo_run_free)
