#include "base/bytes.h"

#include <string.h>

GBytes *sc_base64_decode(const char *text, gssize length)
{
    size_t size = length < 0 ? strlen(text) : (size_t)length;
    size_t digits = size;

    while (digits > 0 && size - digits < 2 && text[digits - 1] == '=')
        digits--;
    if (digits % 4 == 1 || (digits < size && size % 4 != 0))
        return NULL;
    for (size_t i = 0; i < digits; i++) {
        if (!g_ascii_isalnum(text[i]) && (!text[i] || !strchr("+/-_", text[i])))
            return NULL;
    }
    if (digits == 0)
        return sc_bytes_from_text("");

    GString *standard = g_string_new_len(text, (gssize)digits);
    gsize decoded_size = 0;

    g_strdelimit(g_strdelimit(standard->str, "-", '+'), "_", '/');
    while (standard->len % 4 != 0)
        g_string_append_c(standard, '=');

    guchar *decoded = g_base64_decode_inplace(g_string_free(standard, FALSE), &decoded_size);

    return g_bytes_new_take(decoded, decoded_size);
}

GBytes *sc_bytes_from_text(const char *text)
{
    return g_bytes_new(text, strlen(text));
}

const char *sc_bytes_data(GBytes *bytes, size_t *length)
{
    gsize size = 0;
    const char *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;

    if (length)
        *length = size;
    return data && size > 0 ? data : "";
}

char *sc_base64_text(const char *encoded)
{
    g_autoptr(GBytes) bytes = encoded ? sc_base64_decode(encoded, -1) : NULL;
    size_t length = 0;
    const char *text = bytes ? sc_bytes_data(bytes, &length) : NULL;

    return text && g_utf8_validate_len(text, length, NULL) ? g_strndup(text, length) : NULL;
}
