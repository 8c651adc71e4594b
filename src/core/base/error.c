#include "base/error.h"

typedef struct {
    char *advice;
    char *choices;
} ScErrorPrivate;

static void sc_error_private_init(ScErrorPrivate *details)
{
    *details = (ScErrorPrivate){0};
}

static void sc_error_private_copy(const ScErrorPrivate *source, ScErrorPrivate *copy)
{
    copy->advice = g_strdup(source->advice);
    copy->choices = g_strdup(source->choices);
}

static void sc_error_private_clear(ScErrorPrivate *details)
{
    g_free(details->advice);
    g_free(details->choices);
}

G_DEFINE_EXTENDED_ERROR(ScError, sc_error)

bool sc_fail(GError **error, ScErrorCode code, const char *format, ...)
{
    va_list arguments;

    if (!error)
        return false;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(SC_ERROR, code, format, arguments));
    va_end(arguments);
    return false;
}

bool sc_advise(GError **error, const char *format, ...)
{
    va_list arguments;

    if (!error || !*error || (*error)->domain != SC_ERROR)
        return false;

    ScErrorPrivate *details = sc_error_get_private(*error);
    g_autofree char *earlier = details->advice;

    va_start(arguments, format);
    details->advice = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return false;
}

const char *sc_error_advice(const GError *error)
{
    return error->domain == SC_ERROR ? sc_error_get_private(error)->advice : NULL;
}

void sc_error_offer_choices(GError **error, const char *choices)
{
    if (!error || !*error || (*error)->domain != SC_ERROR)
        return;
    g_free(sc_error_get_private(*error)->choices);
    sc_error_get_private(*error)->choices = g_strdup(choices);
}

const char *sc_error_choices(const GError *error)
{
    return error->domain == SC_ERROR ? sc_error_get_private(error)->choices : NULL;
}

ScErrorCode sc_error_code(const GError *error)
{
    return error->domain == SC_ERROR ? (ScErrorCode)error->code : SC_ERROR_FAILED;
}

ScClass sc_error_class(const GError *error)
{
    switch (sc_error_code(error)) {
    case SC_ERROR_INPUT:
    case SC_ERROR_UNKNOWN:
    case SC_ERROR_NO_PAGE:
    case SC_ERROR_SAME_PAGE:
        return SC_CLASS_INPUT;
    case SC_ERROR_DRIFT:
        return SC_CLASS_DRIFT;
    case SC_ERROR_AUTH:
        return SC_CLASS_AUTH;
    case SC_ERROR_RATE:
        return SC_CLASS_RATE;
    case SC_ERROR_BLOCKED:
        return SC_CLASS_BLOCKED;
    case SC_ERROR_REFUSED:
    case SC_ERROR_FORBIDDEN:
    case SC_ERROR_ROBOTS:
        return SC_CLASS_REFUSED;
    case SC_ERROR_DUPLICATE:
        return SC_CLASS_DUPLICATE;
    default:
        return SC_CLASS_ERROR;
    }
}

const char *sc_class_name(ScClass class)
{
    static const char *const names[] = {
        [SC_CLASS_OK] = "ok",
        [SC_CLASS_DRIFT] = "drift",
        [SC_CLASS_AUTH] = "auth",
        [SC_CLASS_RATE] = "rate",
        [SC_CLASS_BLOCKED] = "blocked",
        [SC_CLASS_INPUT] = "input",
        [SC_CLASS_ERROR] = "error",
        [SC_CLASS_REFUSED] = "refused",
        [SC_CLASS_DUPLICATE] = "duplicate",
    };

    return names[class];
}
