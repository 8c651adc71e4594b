/* Tries an operation once by one route, and asks the site further only to be sure of the class. */
#pragma once

#include "reply/state.h"

/* Checks the login, sends and classifies. For a read, it then tells drift from bad arguments, no
 * results and a lost login, and checks the rows. For a write, it tells drift from bad arguments
 * when a lookup finds nothing. */
ScReply *sc_call_judge(ScCall *call, const ScOperation *op, const ScJson *arguments, ScRoute route);
