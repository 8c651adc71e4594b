/* Looks at a live page: its overview, or all its repeated structures. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

typedef struct {
    guint depth;        /* how many structures to list; 0 for the page's overview */
    bool has_selectors; /* for the overview's lists */
    GBytes **served;    /* if not NULL, gets the page as the server sent it */
} ScSurvey;

/* Returns what sc_overview() does or, with a depth, {url, candidates: [{items, count, sample,
 * fields}], next}. The page is read as a browser draws it or, where the runtime allows none, as the
 * server sends it. It is loaded with the session of the site called `site` or, for NULL, of
 * whichever site has one for the address. */
ScJson *sc_survey_page(ScRuntime *runtime, const char *site, const char *url,
                       const ScSurvey *wanted, GError **error);

/* Returns a survey as text for a terminal, with flags to copy into `save`. */
char *sc_survey_describe(const ScJson *survey);
