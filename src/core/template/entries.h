/* The fields of a form, in a request's body or as a page holds them. */
#pragma once

#include "html/control.h"
#include "traffic/message.h"

/* The texts are in the form's own encoding. */
typedef struct {
    char *name;
    GString *value;
    bool is_file;
} ScEntry;

/* Returns an empty list of ScEntry. */
GPtrArray *sc_entries_new(void);
void sc_entries_add_copy(GPtrArray *entries, const ScEntry *entry);

/* Adds what the control sends when nobody has touched it. `charset` is NULL for UTF-8. */
void sc_entries_add_control(GPtrArray *entries, const ScNode *control, const char *charset);

/* Returns the first entry with that name and, unless it is NULL, that value; or NULL. How lines
 * end makes no difference. */
ScEntry *sc_entries_find(const GPtrArray *entries, const char *name, const char *value);

/* Returns the entries of the body, or NULL if it is labelled as no form or holds JSON. */
GPtrArray *sc_entries_read(const ScRequest *request);

/* Makes the entries the body of a request for which sc_entries_read() gives a list. */
void sc_entries_write(ScRequest *request, const GPtrArray *entries);

/* Returns the text as a form in that encoding sends it. */
char *sc_entries_encode(const char *text, const char *charset);
