#include "browser/consent.h"

#include "browser/frames.h"
#include "browser/scripts.h"

#define MAX_FRAMES_ASKED 3

static ScJson *ask(ScTab *tab, ScFrame *frame, bool declines, bool is_inner, int known)
{
    g_autoptr(ScJson) options = sc_json_new_object();
    g_auto(GStrv) values = sc_json_texts(tab->options.arguments);

    sc_json_set_boolean(options, "declines", declines);
    sc_json_set_boolean(options, "strict", tab->step >= 0);
    sc_json_set_boolean(options, "isFrame", is_inner);
    sc_json_set_strv(options, "values", (const char *const *)values);
    sc_json_set_integer(options, "known", known);
    return frame ? sc_frame_call(frame, sc_script_consent, options, NULL) : NULL;
}

static bool clear(ScTab *tab, bool declines)
{
    ScDeadline deadline = sc_tab_deadline(tab);
    g_autoptr(ScFrame) page = sc_frame_main(tab);
    g_autoptr(ScJson) answer = tab->gone ? NULL : ask(tab, page, declines, false, -1);
    int frames = (int)MIN(sc_json_get_integer(answer, "frames", 0), MAX_FRAMES_ASKED);
    int known = -1;

    /* The failure is left to the next question, which must not wait as long again. */
    tab->is_hung = !answer && sc_deadline_passed(deadline);
    for (int i = 0; i < frames && known < 0; i++) {
        g_autoptr(ScFrame) frame = sc_frame_inner(page, (size_t)i);
        g_autoptr(ScJson) inner = ask(tab, frame, declines, true, -1);

        if (sc_json_get_boolean(inner, "declined"))
            return true;
        if (sc_json_get_boolean(inner, "isBanner"))
            known = i;
    }
    if (frames)
        sc_json_unref(ask(tab, page, false, false, known));
    return sc_json_get_boolean(answer, "declined");
}

bool sc_consent_decline(ScTab *tab)
{
    return clear(tab, true);
}

void sc_consent_hide(ScTab *tab)
{
    clear(tab, false);
}
