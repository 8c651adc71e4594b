/* The one error type: a GError whose code gives the failure's class, with an optional next step. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The `class` of a result. */
typedef enum {
    SC_CLASS_OK,
    SC_CLASS_DRIFT,
    SC_CLASS_AUTH,
    SC_CLASS_RATE,
    SC_CLASS_BLOCKED,
    SC_CLASS_INPUT,
    SC_CLASS_ERROR,
    SC_CLASS_REFUSED,
    SC_CLASS_DUPLICATE,
} ScClass;

typedef enum {
    SC_ERROR_INPUT,      /* input: a wrong argument, flag, selector, regex, file or spec */
    SC_ERROR_UNKNOWN,    /* input: no such site, operation or capture */
    SC_ERROR_NO_PAGE,    /* input: the site answers the address with a 4xx status */
    SC_ERROR_SAME_PAGE,  /* input: the site answers a later page with its first */
    SC_ERROR_DRIFT,      /* drift: the site no longer fits the operation */
    SC_ERROR_AUTH,       /* auth */
    SC_ERROR_RATE,       /* rate */
    SC_ERROR_BLOCKED,    /* blocked */
    SC_ERROR_REFUSED,    /* refused: a write that was not allowed */
    SC_ERROR_FORBIDDEN,  /* refused: an address or a credential that policy keeps apart */
    SC_ERROR_ROBOTS,     /* refused: robots.txt disallows the address */
    SC_ERROR_DUPLICATE,  /* duplicate */
    SC_ERROR_SERVER,     /* error: the server failed or broke the protocol */
    SC_ERROR_NETWORK,    /* error: the server could not be reached, or hung up */
    SC_ERROR_TLS,        /* error: a bad certificate or handshake */
    SC_ERROR_TIMEOUT,    /* error */
    SC_ERROR_LIMIT,      /* error: a site's answer is past a named limit */
    SC_ERROR_NO_BROWSER, /* error: none is installed */
    SC_ERROR_TIER,       /* error: the work needs a browser and --max-tier forbids one */
    SC_ERROR_BROWSER,    /* error: the browser failed */
    SC_ERROR_STORE,      /* error: the home folder cannot be read or written */
    SC_ERROR_CANCELLED,  /* error */
    SC_ERROR_FAILED,     /* error: anything else */
} ScErrorCode;

#define SC_ERROR (sc_error_quark())
GQuark sc_error_quark(void);

/* Sets *error and returns false, so that `return sc_fail(...)` ends a function. The message is a
 * lower-case phrase with no full stop that names the cause and its place. */
bool sc_fail(GError **error, ScErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Says what the user should do about the error already in *error, replacing any earlier advice.
 * Returns false. Does nothing when the caller asked for no error. */
bool sc_advise(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The advice given with sc_advise(), or NULL. */
const char *sc_error_advice(const GError *error);

/* These set and get the `choices` of a failure that is a question: a JSON array as text, or NULL.
 */
void sc_error_offer_choices(GError **error, const char *choices);
const char *sc_error_choices(const GError *error);

/* Errors of other domains count as SC_ERROR_FAILED. */
ScErrorCode sc_error_code(const GError *error);
ScClass sc_error_class(const GError *error);

const char *sc_class_name(ScClass class);
