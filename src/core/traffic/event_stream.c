#include "traffic/event_stream.h"

#include <string.h>

#include "base/text.h"

#define QUIET_MS 3000
#define LONGEST_MS 10000
#define DATA_FIELD "data:"

bool sc_response_is_event_stream(const ScResponse *response)
{
    g_autofree char *type =
        sc_media_type(response ? sc_headers_get(response->headers, "content-type") : NULL);

    return sc_text_equal(type, "text/event-stream");
}

static bool gained_data_field(const GString *body, size_t new_bytes)
{
    size_t searched = MIN(body->len, new_bytes + strlen(DATA_FIELD));

    return sc_text_find(body->str + body->len - searched, (gssize)searched, DATA_FIELD) != NULL;
}

void sc_stream_timer_note(ScStreamTimer *timer, const GString *body, size_t new_bytes)
{
    if (!timer->has_event) {
        timer->has_event = !body || gained_data_field(body, new_bytes);
        timer->cut_at = sc_deadline_after(LONGEST_MS);
    }
    timer->quiet_at = sc_deadline_after(QUIET_MS);
}

bool sc_stream_timer_is_quiet(const ScStreamTimer *timer)
{
    return timer->has_event && sc_deadline_passed(timer->quiet_at);
}

bool sc_stream_timer_is_over(const ScStreamTimer *timer)
{
    return timer->has_event &&
           sc_deadline_passed(sc_deadline_earlier(timer->quiet_at, timer->cut_at));
}
