/* Turns the browser's network events into the exchanges of a capture, and knows what is still on
 * its way. */
#pragma once

#include "base/limits.h"
#include "browser/devtools.h"
#include "traffic/capture.h"

/* All the bodies of one page load. At the peak, we and the browser each need twice this much. */
#define SC_MAX_RECORDED_BYTES (256 * SC_MIB)

typedef struct ScRecorder ScRecorder;

/* Returns a recorder that adds to `capture`. Both arguments must outlive it. */
ScRecorder *sc_recorder_new(ScDevtools *devtools, ScCapture *capture);
void sc_recorder_free(ScRecorder *recorder);

/* Adds the exchange for the parameters of a Fetch.requestPaused event, and returns it borrowed. */
ScExchange *sc_recorder_add(ScRecorder *recorder, const ScJson *paused, int step);

/* Takes in any event of the Network domain. */
void sc_recorder_handle(ScRecorder *recorder, const ScEvent *event);

/* Keeps the page from counting as quiet while this exchange is open, for up to `patience_ms`. */
void sc_recorder_await(ScRecorder *recorder, const ScExchange *exchange, gint64 patience_ms);

/* The same for the WebSocket with this network id, until its next message comes. */
void sc_recorder_await_message(ScRecorder *recorder, const char *id, gint64 patience_ms);

/* Cuts the wait for every socket to this. */
void sc_recorder_hurry_sockets(ScRecorder *recorder, gint64 patience_ms);

/* Marks the exchange as ended, with no answer to come. */
void sc_recorder_abandon(ScRecorder *recorder, const ScExchange *exchange);

/* Mark the start and the end of an answer that is downloaded. A NULL body means that it could not
 * be had. */
void sc_recorder_begin_download(ScRecorder *recorder, const ScExchange *exchange,
                                gint64 patience_ms);
void sc_recorder_end_download(ScRecorder *recorder, const ScExchange *exchange, GBytes *body);

/* Stops waiting for the requests of the page that `loader_id`'s document has replaced. */
void sc_recorder_leave_page(ScRecorder *recorder, const char *loader_id);

/* Restarts the quiet time. */
void sc_recorder_restart_quiet_time(ScRecorder *recorder);

/* Returns how long no awaited request has been open, which is 0 while one is. */
gint64 sc_recorder_quiet_ms(const ScRecorder *recorder);

/* Whether nothing at all is open, streams and sockets included. */
bool sc_recorder_is_idle(const ScRecorder *recorder);

/* Whether an event stream or a WebSocket is open. */
bool sc_recorder_has_stream(const ScRecorder *recorder);

/* Whether the exchange is still on its way, for the page that is showing. */
bool sc_recorder_is_open(const ScRecorder *recorder, const ScExchange *exchange);

/* Whether the exchange is for a picture, a font, a beacon or the like, which is never awaited. */
bool sc_recorder_is_aside(const ScRecorder *recorder, const ScExchange *exchange);

/* Returns the first hop of a request that has been answered or has ended since it was last
 * returned, or NULL. */
const ScExchange *sc_recorder_take_news(ScRecorder *recorder);

/* Returns the latest hop of the exchange's request. */
const ScExchange *sc_recorder_last_hop(const ScRecorder *recorder, const ScExchange *exchange);

/* Returns how long a successful answer took to begin, or -1 if there is none. */
gint64 sc_recorder_answer_ms(const ScRecorder *recorder, const ScExchange *exchange);

/* Whether the exchange has ended, and its body is in the capture if it ever will be. */
bool sc_recorder_is_complete(const ScRecorder *recorder, const ScExchange *exchange);

/* Whether the exchange is an event stream that has been listened to for long enough. */
bool sc_recorder_stream_is_over(const ScRecorder *recorder, const ScExchange *exchange);

/* Whether all of the request's body was recorded. The browser does not hand over a file or a
 * stream. */
bool sc_recorder_has_whole_request(const ScRecorder *recorder, const ScExchange *exchange);

/* Waits a little for the bodies still being fetched, and closes the streams. */
bool sc_recorder_finish(ScRecorder *recorder, GError **error);
