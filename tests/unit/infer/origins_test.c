/* A value that could be a token is settled by where it came from, whatever its name or place. */
#include "infer/runs.h"

#define Q "{'q':'$1'}"
#define TOKEN "b7e1c9d24f6a48e3a5d0917c3e82f4ab"
#define STEADY                         \
    {                                  \
        "heron|" TOKEN, "otter|" TOKEN \
    }
#define SHORT                                  \
    {                                          \
        "heron|k7Qx2mPz9a", "otter|k7Qx2mPz9a" \
    }
#define SIGNED_IN "{'cookie':'sid=9f8e7d6c'}, "
#define PAGE "{'page':'/','answer':'<script>set({k:`$2`})</script>'}, "
#define SCRIPT(headers) "{'script':'/app.js','gives':{" headers "},'answer':'k=`$2`'}, "
#define FILE_HEADERS "'last-modified':'Mon, 21 Sep 2026 10:00:00 GMT'"
#define IN_PATH "{'fetch':'/f/$2/find?q=$1','answer':[1]}]"
#define REFERENCE "GET /f/_/find[path:1=session:op.value, query:q=q]"
#define LISTED "GET /f/" TOKEN "/find[query:q=q] volatile find public path:1"

static const TestLesson lessons[] = {
    {"path-from-own-page", "[" SIGNED_IN PAGE IN_PATH, STEADY, Q,
     "GET /f/_/find[path:1=GET /[] regex, query:q=q]"},
    {"path-from-guests-page", "[" PAGE IN_PATH, STEADY, Q, LISTED},
    {"path-from-a-file", "[" SIGNED_IN SCRIPT(FILE_HEADERS) IN_PATH, STEADY, Q, LISTED},
    {"path-from-own-script", "[" SIGNED_IN SCRIPT("") IN_PATH, STEADY, Q, REFERENCE},
    {"path-worked-out", "[" SIGNED_IN "{'page':'/','answer':'<p>'}, " IN_PATH, STEADY, Q,
     REFERENCE},
    {"path-from-a-sign-in",
     "[{'fetch':'POST /enter','body':'pin=1234','answer':{'k':'$2'}}, " IN_PATH, STEADY, Q,
     REFERENCE},
    {"path-from-an-import", "[" PAGE IN_PATH, STEADY, Q,
     "GET /f/_/find[path:1=GET /[] regex, query:q=q]", .source = SC_CAPTURE_HAR},
    {"build-id",
     "[" SIGNED_IN PAGE
     "{'script':'/$2/m.js','gives':{'cache-control':'immutable'},'answer':''}," IN_PATH,
     STEADY, Q, LISTED},
    {"part-of-a-segment", "[" SIGNED_IN PAGE "{'fetch':'/f/$2.json?q=$1','answer':[1]}]", STEADY, Q,
     "GET /f/.json[path:1=session:op.value <{session:op.value}.json>, query:q=q]"},
    {"beside-an-argument", "[" SIGNED_IN PAGE "{'fetch':'/s?v=$2:$1','answer':[1]}]", STEADY, Q,
     "GET /s[query:v=session:op.v <{session:op.v}:{q}>]"},
    {"inside-xml",
     "[" SIGNED_IN PAGE "{'fetch':'POST /s','body':'<f><q>$1</q><z>$2</z></f>','answer':[1]}]",
     STEADY, Q, "POST /s[body=session:op.value <<f><q>{q}</q><z>{session:op.value}</z></f>>]"},
    {"in-the-referer",
     "[" SIGNED_IN PAGE "{'fetch':'/s?q=$1','headers':{'referer':'" TEST_SITE "/u/$2/'},"
     "'answer':[1]}]",
     STEADY, Q,
     "GET /s[query:q=q, header:referer=session:op.referer <" TEST_SITE
     "/u/{session:op.referer}/>]"},
    {"named-like-a-digest", "[" SIGNED_IN PAGE "{'fetch':'/s?q=$1&hash=$2','answer':[1]}]", STEADY,
     Q, "GET /s[query:q=q, query:hash=GET /[] regex]"},
    {"persisted-query",
     "[" SIGNED_IN "{'page':'/','answer':'<p>'}, {'fetch':'/s?q=$1&sha256Hash=$2','answer':[1]}]",
     STEADY, Q, "GET /s[query:q=q] volatile sha256Hash public query:sha256Hash"},
    {"typed-by-the-user", "[" SIGNED_IN "{'page':'/c/$2?q=$1','answer':'<p>$2</p>'}, " IN_PATH,
     STEADY, Q, "GET /f/" TOKEN "/find[query:q=q] volatile find", .trigger = "/c/" TOKEN "?q={q}"},
    {"typed-and-sent-in-a-query",
     "[" SIGNED_IN "{'page':'/c/$2?q=$1','answer':'$2'}, {'fetch':'/s?q=$1&v=$2','answer':[1]}]",
     STEADY, Q, "GET /s[query:q=q] volatile v", .trigger = "/c/" TOKEN "?q={q}"},
    {"commit-as-an-example",
     "[" SIGNED_IN "{'page':'/','answer':'$1'}, {'fetch':'/c/$1','answer':[1]}]",
     {TOKEN, "0c5d1e7f92a34b68c1d0e9f8a7b6c5d4"},
     Q,
     "GET /c/" TOKEN "[path:1=q]"},
    {"short-from-own-page", "[" SIGNED_IN PAGE "{'fetch':'/s?q=$1&z=$2','answer':[1]}]", SHORT, Q,
     "GET /s[query:q=q, query:z=GET /[] regex]"},
    {"short-hex-in-a-path",
     "[" SIGNED_IN PAGE IN_PATH,
     {"heron|0c5d1e7f92", "otter|0c5d1e7f92"},
     Q,
     "GET /f/_/find[path:1=GET /[] regex, query:q=q]"},
    {"short-from-own-script", "[" SIGNED_IN SCRIPT("") IN_PATH, SHORT, Q, REFERENCE},
    {"short-beside-an-argument", "[" SIGNED_IN PAGE "{'fetch':'/s?v=$2:$1','answer':[1]}]", SHORT,
     Q, "GET /s[query:v=session:op.v <{session:op.v}:{q}>]"},
    {"short-from-guests-page", "[" PAGE IN_PATH, SHORT, Q, "GET /f/k7Qx2mPz9a/find[query:q=q]"},
    {"short-from-nowhere", "[" SIGNED_IN "{'page':'/','answer':'<p>'}, " IN_PATH, SHORT, Q,
     "GET /f/k7Qx2mPz9a/find[query:q=q]"},
    {"a-word-from-own-page",
     "[" SIGNED_IN PAGE IN_PATH,
     {"heron|projects2", "otter|projects2"},
     Q,
     "GET /f/projects2/find[query:q=q]"},
    {"called-a-constant", "[" SIGNED_IN PAGE IN_PATH, STEADY, Q,
     "GET /f/" TOKEN "/find[query:q=q] public path:1", .override = "path:1=constant"},
};

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add_lessons("origins", lessons, G_N_ELEMENTS(lessons));
    return g_test_run();
}
