#include "browser/frames.h"

#define FRAME_MS 2000 /* a frame that is too busy to answer in this time is left out */

struct ScFrame {
    ScTab *tab;
    char *session;
    char *id;
    bool is_inner;
    int world; /* 0 until the first call */
};

static ScFrame *frame_new(ScTab *tab, const char *session, const char *id, bool is_inner)
{
    ScFrame *frame = g_new0(ScFrame, 1);

    *frame = (ScFrame){tab, g_strdup(session), g_strdup(id), is_inner};
    return frame;
}

ScFrame *sc_frame_main(ScTab *tab)
{
    return frame_new(tab, tab->session, tab->frame_id, false);
}

ScFrame *sc_frame_inner(const ScFrame *parent, size_t index)
{
    ScDevtools *devtools = parent->tab->devtools;
    ScDeadline deadline = sc_deadline_after(FRAME_MS);
    g_autoptr(ScJson) element = sc_devtools_call(
        devtools, parent->session, deadline, NULL, "Runtime.evaluate",
        "{'expression':'seenFrames[%d]','contextId':%d}", (int)index, parent->world);
    const char *object = sc_json_get_string(sc_json_get(element, "result"), "objectId");
    g_autoptr(ScJson) described =
        object ? sc_devtools_call(devtools, parent->session, deadline, NULL, "DOM.describeNode",
                                  "{'objectId':%s}", object)
               : NULL;
    const char *id = sc_json_get_string(sc_json_get(described, "node"), "frameId");
    const char *own = id ? g_hash_table_lookup(parent->tab->frame_sessions, id) : NULL;

    return id ? frame_new(parent->tab, own ? own : parent->session, id, true) : NULL;
}

void sc_frame_free(ScFrame *frame)
{
    if (!frame)
        return;
    g_free(frame->session);
    g_free(frame->id);
    g_free(frame);
}

static bool enter_world(ScFrame *frame, ScDeadline deadline, GError **error)
{
    g_autoptr(ScJson) world =
        sc_devtools_call(frame->tab->devtools, frame->session, deadline, error,
                         "Page.createIsolatedWorld", "{'frameId':%s}", frame->id);

    frame->world = (int)sc_json_get_integer(world, "executionContextId", 0);
    return world != NULL;
}

ScJson *sc_frame_call(ScFrame *frame, const char *script, const ScJson *argument, GError **error)
{
    ScDeadline deadline =
        frame->is_inner ? sc_deadline_after(FRAME_MS) : sc_tab_deadline(frame->tab);

    if (!frame->world && !enter_world(frame, deadline, error))
        return NULL;

    g_autoptr(ScJson) outcome = sc_devtools_call(frame->tab->devtools, frame->session, deadline,
                                                 error, "Runtime.callFunctionOn",
                                                 "{'functionDeclaration':%s,'executionContextId':%"
                                                 "d,'returnByValue':true,'awaitPromise':true,"
                                                 "'arguments':[{'value':%p}]}",
                                                 script, frame->world, (void *)argument);
    const ScJson *value = sc_json_get(sc_json_get(outcome, "result"), "value");

    return value ? sc_json_ref(value) : NULL;
}
