/* see.js runs once in each frame, in a world of its own: there the page's scripts cannot have
 * replaced what it calls, and a frame's origin does not matter. */
#include "browser/see.h"

#include "base/limits.h"
#include "base/text.h"
#include "browser/scripts.h"

#define MAX_FRAMES 30
#define FRAME_MS 2000 /* a frame that is too busy to answer in this time is left out */

typedef struct {
    ScTab *tab;
    const char *session;
    const char *id;
    ScDeadline deadline;
    int world;
} Frame;

/* Returns what see.js says of the frame. `place` is where it lies, or NULL for the page itself. */
static ScJson *look_at(Frame *frame, const ScJson *place, GError **error)
{
    ScDevtools *devtools = frame->tab->devtools;
    g_autoptr(ScJson) world =
        sc_devtools_call(devtools, frame->session, frame->deadline, error,
                         "Page.createIsolatedWorld", "{'frameId':%s}", frame->id);

    if (!world)
        return NULL;
    frame->world = (int)sc_json_get_integer(world, "executionContextId", 0);

    g_autoptr(ScJson) outcome = sc_devtools_call(
        devtools, frame->session, frame->deadline, error, "Runtime.callFunctionOn",
        "{'functionDeclaration':%s,'executionContextId':%d,'returnByValue':true,"
        "'arguments':[{'value':{'limit':%d,'isFrame':%d,'x':%f,'y':%f}}]}",
        sc_script_see, frame->world, (int)SC_MAX_PAGE_BYTES, place != NULL,
        sc_json_double(sc_json_get(place, "x"), 0), sc_json_double(sc_json_get(place, "y"), 0));
    const ScJson *value = sc_json_get(sc_json_get(outcome, "result"), "value");

    return value ? sc_json_ref(value) : NULL;
}

/* Returns the id of one of the frames that see.js found in `parent`, or NULL if it has gone. */
static char *inner_frame_id(const Frame *parent, size_t index, ScDeadline deadline)
{
    ScDevtools *devtools = parent->tab->devtools;
    g_autoptr(ScJson) element = sc_devtools_call(
        devtools, parent->session, deadline, NULL, "Runtime.evaluate",
        "{'expression':'seenFrames[%d]','contextId':%d}", (int)index, parent->world);
    const char *object = sc_json_get_string(sc_json_get(element, "result"), "objectId");
    g_autoptr(ScJson) described =
        object ? sc_devtools_call(devtools, parent->session, deadline, NULL, "DOM.describeNode",
                                  "{'objectId':%s}", object)
               : NULL;

    return g_strdup(sc_json_get_string(sc_json_get(described, "node"), "frameId"));
}

static void append_part(GString *html, const ScJson *sight, const char *part)
{
    size_t length;
    const char *text = sc_json_string_with_length(sc_json_get(sight, part), &length);

    if (text)
        g_string_append_len(html, text, (gssize)length);
}

static void append_frames(GString *html, const Frame *parent, const ScJson *sight, int *count)
{
    const ScJson *places = sc_json_get(sight, "frames");

    for (size_t i = 0; i < sc_json_length(places) && html->len <= SC_MAX_PAGE_BYTES; i++) {
        if (++*count > MAX_FRAMES)
            return;

        ScDeadline deadline = sc_deadline_after(FRAME_MS);
        g_autofree char *id = inner_frame_id(parent, i, deadline);
        const char *own = id ? g_hash_table_lookup(parent->tab->frame_sessions, id) : NULL;
        g_autofree char *session = g_strdup(own ? own : parent->session);
        Frame frame = {parent->tab, session, id, deadline};
        g_autoptr(ScJson) inner = id ? look_at(&frame, sc_json_at(places, i), NULL) : NULL;

        append_part(html, inner, "start");
        append_frames(html, &frame, inner, count);
    }
}

bool sc_see(ScTab *tab, GError **error)
{
    g_autofree char *origin = tab->url ? sc_url_origin(tab->url) : NULL;
    g_autoptr(GError) failure = NULL;
    Frame page = {tab, tab->session, tab->frame_id, sc_tab_deadline(tab)};
    g_autoptr(ScJson) sight = origin ? look_at(&page, NULL, &failure) : NULL;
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
    append_frames(html, &page, sight, &frames);
    append_part(html, sight, "end");
    tab->capture->rendered_html = g_string_free_to_bytes(html);
    return true;
}
