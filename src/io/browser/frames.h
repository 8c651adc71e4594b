/* Runs a page script in one frame, in a world of its own: there the page's scripts cannot have
 * replaced what it calls, and a frame's origin does not matter. */
#pragma once

#include "browser/tab.h"

typedef struct ScFrame ScFrame;

ScFrame *sc_frame_main(ScTab *tab);

/* Returns the frame whose element the latest script left in `seenFrames[index]`, or NULL if it has
 * gone. */
ScFrame *sc_frame_inner(const ScFrame *parent, size_t index);

void sc_frame_free(ScFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScFrame, sc_frame_free)

/* Calls a function of scripts.h. Returns NULL, with no error, if it threw. */
ScJson *sc_frame_call(ScFrame *frame, const char *script, const ScJson *argument, GError **error);
