/* A response, decoded and parsed at most once, and only when somebody asks. */
#pragma once

#include "spec/spec.h"
#include "traffic/message.h"
#include "json/json.h"

typedef struct ScAnswer ScAnswer;
typedef struct ScDocument ScDocument;

/* What the body is, going by its content first and its Content-Type second. */
typedef enum {
    SC_ANSWER_EMPTY,
    SC_ANSWER_JSON, /* also behind a guard prefix, in chunks, as JSONP or as an event stream */
    SC_ANSWER_HTML, /* or XML */
    SC_ANSWER_TEXT,
} ScAnswerKind;

/* Keeps its own copy of the response; the body is shared, not copied. */
ScAnswer *sc_answer_new(const ScResponse *response);

/* An answer made from the UTF-8 markup of a page as a browser drew it. */
ScAnswer *sc_answer_new_page(GBytes *html, const char *url);

void sc_answer_free(ScAnswer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScAnswer, sc_answer_free)

/* Everything below is borrowed from the answer, unless it is a `char *`. */

const ScResponse *sc_answer_response(const ScAnswer *answer);
ScAnswerKind sc_answer_kind(ScAnswer *answer);

/* Names the encoding of a body that declares none, and drops whatever was decoded otherwise, though
 * what was borrowed stays valid. NULL changes nothing. */
void sc_answer_assume_charset(ScAnswer *answer, const char *label);

/* The body as valid UTF-8. */
GBytes *sc_answer_text(ScAnswer *answer);

/* The body as JSON. Chunks and events become an array. JSON that is cut short is
 * SC_ERROR_SERVER, and JSON nested too deep SC_ERROR_LIMIT. Anything else is SC_ERROR_DRIFT. */
const ScJson *sc_answer_json(ScAnswer *answer, GError **error);

/* The body as data, if it is JSON, or is XML or CSV by its Content-Type, its name as a download or
 * an XML declaration; else NULL. Sets *format, unless `format` is NULL. */
const ScJson *sc_answer_data(ScAnswer *answer, ScFormat *format);

/* The body read as JSON, XML or CSV (see extract/xml.h and extract/csv.h). Fails as
 * sc_answer_json() does. */
const ScJson *sc_answer_data_as(ScAnswer *answer, ScFormat format, GError **error);

/* While XML or CSV is expected, a body that reads as such counts as JSON in sc_answer_kind() and
 * sc_answer_json(), so that one set of rules judges all data. SC_FORMAT_JSON ends that. */
void sc_answer_expect_format(ScAnswer *answer, ScFormat format);

/* Names a prefix, other than the well-known guards such as `for (;;);`, that may stand before the
 * JSON. NULL changes nothing. */
void sc_answer_expect_prefix(ScAnswer *answer, const char *prefix);

/* Whether the JSON that sc_answer_json() gave was made by following references, as in a flight
 * stream, and so may have been cut (see extract/graph.h). */
bool sc_answer_was_expanded(const ScAnswer *answer);

/* The body as HTML, whatever its kind. Fails only past a limit. */
const ScDocument *sc_answer_document(ScAnswer *answer, GError **error);

/* The same for a body that is a page and within the limits; NULL for any other. */
const ScDocument *sc_answer_if_page(ScAnswer *answer);

/* The HTML in the string, or the list of strings, at a path of the JSON body. If there is no such
 * thing, that is SC_ERROR_DRIFT. */
const ScDocument *sc_answer_document_within(ScAnswer *answer, const char *path, GError **error);

/* The text of that HTML. */
char *sc_answer_markup_within(ScAnswer *answer, const char *path, GError **error);

/* The page that an HTML recipe reads: the body or what is `within` it, without what is `hidden`.
 * `recipe` may be NULL. */
const ScDocument *sc_answer_page(ScAnswer *answer, const ScHtmlRecipe *recipe, GError **error);

/* The data in the page's scripts, as an object with a member for each format that is there (see
 * extract/embedded.h). A recipe's `embedded.source` names one of the members. Never NULL. */
const ScJson *sc_answer_embedded(ScAnswer *answer);

/* The start of what the answer says, on one line: a page's visible text, or any other body. */
char *sc_answer_excerpt(ScAnswer *answer, size_t max_bytes);

/* Such an excerpt, short enough for a message. It is not redacted. */
char *sc_answer_quote(ScAnswer *answer);
