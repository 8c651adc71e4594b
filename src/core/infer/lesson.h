/* What an operation is learned from. */
#pragma once

#include "spec/spec.h"
#include "traffic/capture.h"

#define SC_MAX_RUNS 2

typedef struct {
    const ScCapture *capture; /* NULL for a second run that was not made */
    const ScJson *examples;   /* an object; may be empty */
    int picked;               /* the id of the request to learn, or 0 to choose */
} ScLessonRun;

/* Everything is borrowed. Only `name` and the first run are required. */
typedef struct {
    const char *name;
    ScLessonRun runs[SC_MAX_RUNS];
    const ScTrigger *trigger; /* with its holes; NULL to derive one from the first run's address */
    const ScMatch *match;     /* --match: pins the request, and is stored */
    const ScRecipe *recipe;   /* helps to choose the request, and is stored */
    const ScPaging *paging;   /* a cursor param becomes optional, and its example is dropped */
    bool write;
    const char *const *overrides; /* --slot PLACE=SOURCE, each in place of a guess */
    const ScOperation *previous;  /* the operation as it was: its limits, checks and links stay */
    bool heals; /* the slots of `previous` stay too, as one run cannot show them */
    gint64 now;
} ScLesson;
