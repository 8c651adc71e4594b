/* A tape holds an operation's exchanges, so that its cases can be run again with no network.
 *
 * An exchange is {args, request: {method, url, body?}, response: {status, url, headers, body}}. Its
 * request is filled from the arguments alone, so it holds no credential and is the same every day.
 */
#pragma once

#include "transport/client.h"

/* Adds the response to the runtime's tape, without the client's secrets or any cookie. */
void sc_tape_record(const ScClient *client, const ScOperation *op, const ScJson *arguments,
                    const ScResponse *response);

/* Returns the first response for these arguments that has not been played, or else the last. Fails
 * with SC_ERROR_DRIFT if the operation now makes another request than was recorded. */
ScResponse *sc_tape_play(const ScClient *client, const ScOperation *op, const ScJson *arguments,
                         GError **error);

/* Replaces whatever could be a token in the responses, unless it occurs in `harmless`. A page holds
 * tokens that no client ever sent, and so cannot know. */
void sc_tape_remove_tokens(ScTape *tape, const char *harmless);
