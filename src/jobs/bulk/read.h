/* Private to this folder: one call, whose rows go to a function with what their markup adds. */
#pragma once

#include "reply/options.h"
#include "value/typing.h"

typedef struct {
    ScCallOptions options;
    ScTyping *typing;   /* learns the locale, and says which fields want markup; may be NULL */
    const char *prefix; /* what the typing calls these rows */
    bool is_quiet;      /* its pages are not worth a line of progress */
    bool (*take)(const ScJson *row, void *user_data, GError **error);
    void *user_data;

    /* What came of it. */
    bool is_list;
    bool is_whole; /* nothing says that there are more rows */
} ScRowRead;

/* Returns the call's result, without `data`. */
ScJson *sc_read_rows(ScRuntime *runtime, const char *site, const char *operation,
                     const ScJson *arguments, ScRowRead *read);
