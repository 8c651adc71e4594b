/* Lists the repeated structures of a live page, for someone about to choose selectors. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

/* Returns {url, candidates: [{items, count, sample, fields}], next}, with at most `limit`
 * candidates. The page is read as a browser draws it or, where the runtime allows none, as the
 * server sends it. It is loaded with the session of the site called `site` or, for NULL, of
 * whichever site has one for the address. */
ScJson *sc_survey_page(ScRuntime *runtime, const char *site, const char *url, guint limit,
                       GError **error);

/* Returns a survey as text for a terminal, with flags to copy into `save`. */
char *sc_survey_describe(const ScJson *survey);
