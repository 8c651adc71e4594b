/* Where files that are being downloaded go. Each answer is written beside its destination under a
 * temporary name, and only the one that the caller accepts takes the real name. */
#pragma once

#include "traffic/message.h"

typedef struct ScSink ScSink;

/* `path` is a file, which will be replaced, or a folder, in which no file ever is. With NULL the
 * bytes are only measured. A path that cannot be written is SC_ERROR_INPUT. */
ScSink *sc_sink_new(const char *path, GError **error);

/* Deletes what was not kept. */
void sc_sink_free(ScSink *sink);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScSink, sc_sink_free)

/* These take one answer's body. The last says in `streamed` what became of it. */
bool sc_sink_begin(ScSink *sink, GError **error);
bool sc_sink_write(ScSink *sink, const char *bytes, size_t length, GError **error);
bool sc_sink_end(ScSink *sink, ScStreamed *streamed, GError **error);

/* Makes the response's body the file, whether it was streamed or not, and returns its path. `name`
 * is for a folder. */
char *sc_sink_keep(ScSink *sink, const ScResponse *response, const char *name, GError **error);
