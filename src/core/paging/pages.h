/* Finds two pages of one list in a capture, as when a step clicks "Show more". */
#pragma once

#include "spec/spec.h"
#include "traffic/capture.h"

/* The keys under which requests send a page's number, and a number of rows to skip. */
#define SC_PAGE_KEY                                                                  \
    "(?i)^_?(p|pg|pn|paged?|pagina|seite|(current_?)?page_?(no|num|number|index)?)$" \
    "|\\[(page|number)\\]$"
#define SC_OFFSET_KEY "(?i)^[_$]?(offset|start(_?(at|index|row))?|skip|from)$|\\[offset\\]$"

typedef struct {
    const ScExchange *first;
    const ScExchange *second;
    ScPaging *paging; /* its param is named after the place that changed */
    char *value;      /* what the second request sent for the param */
    char *flag;       /* the same paging as the value of --paging */
} ScPagePair;

/* Returns an ScPagePair for each list of which the capture has two pages. */
GPtrArray *sc_learn_page_pairs(const ScCapture *capture);
