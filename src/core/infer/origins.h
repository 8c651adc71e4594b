/* Where a token in a request came from, which decides whether it is a secret. */
#pragma once

#include "traffic/capture.h"

typedef enum {
    SC_ORIGIN_UNKNOWN,
    SC_ORIGIN_USER,           /* it is in the address or the steps that the user gave */
    SC_ORIGIN_PUBLIC,         /* an answer that anybody gets has it */
    SC_ORIGIN_PRIVATE_ANSWER, /* only pages or data that were sent to this user have it */
    SC_ORIGIN_PRIVATE_SCRIPT, /* only a script that was sent to this user has it */
    SC_ORIGIN_WORKED_OUT,     /* no answer has it, and the page knew its user */
} ScOrigin;

/* `exchange` is the one in the capture whose request holds the token. */
ScOrigin sc_token_origin(const ScCapture *capture, const ScExchange *exchange, const char *token);

/* Returns whether the site was seen to give the token to this user alone. */
bool sc_origin_is_private(ScOrigin origin);

/* Returns whether the exchange loaded a script that is the same for every visitor. */
bool sc_is_public_script(const ScCapture *capture, const ScExchange *exchange);
