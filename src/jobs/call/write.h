/* Makes a write: checks that it is allowed, enters it in the ledger, sends it and reads it back. */
#pragma once

#include "reply/state.h"

/* Returns the reply, and sets the call's `write` to what became of the write. */
ScReply *sc_write_send(ScCall *call, const ScJson *arguments);
