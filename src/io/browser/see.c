#include "browser/see.h"

#include "base/limits.h"
#include "base/text.h"
#include "browser/frames.h"
#include "browser/gather.h"
#include "browser/scripts.h"

#define MAX_FRAMES 30

/* Returns what see.js says of the frame. `place` is where it lies, or NULL for the page itself. */
static ScJson *look_at(ScFrame *frame, ScJudge *judge, const ScJson *place, GError **error)
{
    g_autoptr(ScJson) options = sc_json_new_object();

    sc_json_set_integer(options, "limit", SC_MAX_PAGE_BYTES);
    sc_json_set_boolean(options, "isFrame", place != NULL);
    sc_json_set_double(options, "x", sc_json_double(sc_json_get(place, "x"), 0));
    sc_json_set_double(options, "y", sc_json_double(sc_json_get(place, "y"), 0));

    g_autoptr(ScJson) sight = sc_frame_call(frame, sc_script_see, options, error);
    bool has_gathered = false;

    if (judge && sc_json_get_boolean(sight, "hasRoom") &&
        !sc_gather_rows(frame, judge, &has_gathered, error))
        return NULL;
    return has_gathered ? sc_frame_call(frame, sc_script_see, options, error)
                        : g_steal_pointer(&sight);
}

static void append_part(GString *html, const ScJson *sight, const char *part)
{
    size_t length;
    const char *text = sc_json_string_with_length(sc_json_get(sight, part), &length);

    if (text)
        g_string_append_len(html, text, (gssize)length);
}

static void append_frames(GString *html, const ScFrame *parent, ScJudge *judge, const ScJson *sight,
                          int *count)
{
    const ScJson *places = sc_json_get(sight, "frames");

    for (size_t i = 0; i < sc_json_length(places) && html->len <= SC_MAX_PAGE_BYTES; i++) {
        if (++*count > MAX_FRAMES)
            return;

        g_autoptr(ScFrame) frame = sc_frame_inner(parent, i);
        g_autoptr(ScJson) inner = frame ? look_at(frame, judge, sc_json_at(places, i), NULL) : NULL;

        append_part(html, inner, "start");
        append_frames(html, frame, judge, inner, count);
    }
}

bool sc_see(ScTab *tab, ScJudge *judge, GError **error)
{
    g_autofree char *origin = tab->url ? sc_url_origin(tab->url) : NULL;
    g_autoptr(GError) failure = NULL;
    g_autoptr(ScFrame) page = sc_frame_main(tab);
    g_autoptr(ScJson) sight = origin ? look_at(page, judge, NULL, &failure) : NULL;
    int frames = 0;

    /* The browser refuses to look at a document that has just gone away. */
    if (failure && sc_error_code(failure) != SC_ERROR_FAILED) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    tab->capture->charset = g_strdup(sc_json_get_string(sight, "charset"));
    if (!sc_json_get(sight, "start"))
        return true;

    GString *html = g_string_new(NULL);

    append_part(html, sight, "start");
    append_frames(html, page, judge, sight, &frames);
    append_part(html, sight, "end");
    tab->capture->rendered_html = g_string_free_to_bytes(html);
    return true;
}
