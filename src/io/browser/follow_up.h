/* Some lists come in two parts: a search, and then a POST that asks about the rows found. The page
 * shows nothing until both are answered. */
#pragma once

#include "traffic/message.h"
#include "json/json.h"

/* Whether `request` is `earlier`, a POST that the page sent as it loaded, but for the lists in its
 * JSON, which hold only what `earlier` or the search's `answer` held. It then says nothing that the
 * page does not say by itself. */
bool sc_request_follows_up(const ScRequest *request, const ScRequest *earlier,
                           const ScJson *answer);
