/* Reads and writes the values of a request through their layers of encoding. */
#pragma once

#include "template/place.h"
#include "traffic/message.h"
#include "json/json.h"

typedef struct {
    char **at;
    char *text;      /* decoded through every layer; a JSON number or literal as spelled */
    ScJsonType type; /* SC_JSON_STRING outside JSON */
    bool encloses;   /* the text is JSON or base64, and the leaves inside it follow */
    bool repeated;   /* its JSON key occurs twice, so no place can name it for certain */
} ScLeaf;

/* Returns an ScLeaf for every value of the request, each before those inside it. JSON arrays and
 * objects are listed too, as compact JSON. Values that are not UTF-8 text are left out. */
GPtrArray *sc_layers_leaves(const ScRequest *request);

/* Returns the value at a place, or NULL if it is absent. It is a string, except that a json step
 * may lead to a value of any type. */
ScJson *sc_layers_read(const ScRequest *request, char *const *at);

/* Returns the same value as text. */
char *sc_layers_read_text(const ScRequest *request, char *const *at);

/* Writes a value, encoded for each layer in the manner of the value it replaces. No other byte
 * changes, except a multipart boundary that the value holds. In JSON the value keeps its type, but
 * a number or boolean that replaces a string is a string. A missing query key, form key, part or
 * header is added. A missing place, or a value that would not stay data, is SC_ERROR_INPUT. */
bool sc_layers_replace(ScRequest *request, char *const *at, const ScJson *value, GError **error);
bool sc_layers_replace_text(ScRequest *request, char *const *at, const char *text, GError **error);

/* Writes a filled template, given as the parts of sc_holes_split(). Where the place is
 * percent-encoded, the literal parts keep their bytes and the marks of the values are escaped. */
bool sc_layers_replace_parts(ScRequest *request, char *const *at, char *const *parts,
                             GError **error);

/* Takes out the pair or part that the place starts in, if there is one. */
void sc_layers_remove(ScRequest *request, char *const *at);
