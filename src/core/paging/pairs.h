/* Finds two pages of one list in a capture, as when a step clicks "Show more". Nothing is sent, so
 * these are suggestions. */
#pragma once

#include "spec/spec.h"
#include "traffic/capture.h"

typedef struct {
    const ScExchange *first;
    const ScExchange *second;
    ScPaging *paging; /* its param is named after the place that changed */
    char *value;      /* what the second request sent for the param */
    char *flag;       /* the same paging as the value of --paging */
} ScPagePair;

/* Returns an ScPagePair for each list of which the capture has two pages. */
GPtrArray *sc_learn_page_pairs(const ScCapture *capture);
