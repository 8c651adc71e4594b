#include "template/labels.h"

#include <string.h>

#include "base/bytes.h"
#include "base/text.h"

static char *marker_of(guint index)
{
    return g_strdup_printf("sitecallReference%uX", index);
}

char *sc_labels_add(GPtrArray *labels, const char *prefix, const char *name)
{
    g_autofree char *plain = g_strdelimit(g_strdup(name), "[]\"\\", '_');

    g_ptr_array_add(labels, g_strdup_printf("[%s%s]", prefix, plain));
    return marker_of(labels->len - 1);
}

static void show_in_text(char **text, const char *marker, const char *label)
{
    g_autofree char *earlier = *text;

    *text = sc_text_replace(earlier, marker, label);
}

static void show_in_body(ScRequest *request, const char *marker, const char *label)
{
    size_t length;
    const char *body = sc_bytes_data(request->body, &length);
    const char *at = sc_text_find(body, (gssize)length, marker);

    if (!at)
        return;

    GString *shown = g_string_new_len(body, (gssize)length);

    g_string_insert(g_string_erase(shown, at - body, (gssize)strlen(marker)), at - body, label);
    g_bytes_unref(request->body);
    request->body = g_string_free_to_bytes(shown);
}

void sc_labels_show(const GPtrArray *labels, ScRequest *request)
{
    for (guint i = 0; i < labels->len; i++) {
        g_autofree char *marker = marker_of(i);

        show_in_text(&request->url, marker, labels->pdata[i]);
        for (guint j = 0; j < request->headers->len; j++)
            show_in_text(&((ScHeader *)request->headers->pdata[j])->value, marker,
                         labels->pdata[i]);
        show_in_body(request, marker, labels->pdata[i]);
    }
}
