/* Decides when to stop listening to an event stream, which need never end by itself. */
#pragma once

#include "base/deadline.h"
#include "traffic/message.h"

/* Whether the Content-Type of a response, which may be NULL, is text/event-stream. */
bool sc_response_is_event_stream(const ScResponse *response);

/* Start with all zeros. A stream often opens with a comment long before its first event, so the
 * timer starts only when that event begins to arrive. */
typedef struct {
    bool has_event;
    ScDeadline quiet_at, cut_at;
} ScStreamTimer;

/* Call this each time `body`, the stream so far, has grown by `new_bytes`. Give NULL for a body
 * that is compressed: its events cannot be seen, so any bytes count as one. */
void sc_stream_timer_note(ScStreamTimer *timer, const GString *body, size_t new_bytes);

/* Whether the stream has sent an event and then gone quiet, so that it counts as whole. */
bool sc_stream_timer_is_quiet(const ScStreamTimer *timer);

/* Whether the stream is quiet, or has been sending for so long that it should be cut. */
bool sc_stream_timer_is_over(const ScStreamTimer *timer);
