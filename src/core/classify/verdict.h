/* What an answer means, and how the verdict on the example settles a doubt about it. */
#pragma once

#include "extract/extract.h"

/* What one answer alone cannot decide about a read. The verdict then holds the first class named
 * below. To decide, send the example's arguments, classify that answer, and give both verdicts to
 * sc_verdict_settle(). */
typedef enum {
    SC_DOUBT_NONE,
    SC_DOUBT_MISSING,    /* drift, or input; worth sending once more first */
    SC_DOUBT_EMPTY,      /* drift, or no results */
    SC_DOUBT_LOST_FIELD, /* drift, or rows that happen to lack a field */
    SC_DOUBT_ARGUMENT,   /* input, or drift if the example is refused as well */
    SC_DOUBT_FORBIDDEN,  /* a bare 403: blocked, or input */
} ScDoubt;

/* What the answer to a write says became of it. */
typedef enum {
    SC_EFFECT_NONE, /* a read */
    SC_EFFECT_NOT_APPLIED,
    SC_EFFECT_MAY_HAVE_APPLIED,
    SC_EFFECT_ACCEPTED,
} ScEffect;

typedef struct {
    GError *error; /* NULL when ok. It has the class, the reason (not redacted) and any advice */
    ScDoubt doubt;
    ScExtraction *extraction; /* never NULL when sc_classify() says ok; else may be */
    char *note;               /* the `reason` of an ok result, or NULL */
    gint64 retry_after_ms;    /* the wait that the site asked for, at most a day; 0 if none */
    bool legally_blocked;     /* a 451: blocked at every tier */
    bool needs_person;        /* the site redirected to a page that the user must finish */
    bool consent;             /* that page asks for consent to cookies */
    ScEffect effect;
    bool turned_away; /* a write's own answer was a 400, 401, 403 or 404 */
    bool challenged;  /* that answer is a vendor's challenge, so the site never saw the write */
    bool shows_write; /* an accepted write's answer would not be the same had it been dropped */
} ScVerdict;

/* Decides a doubt by the verdict on the example's answer. Pass NULL when there is no example, or
 * the call's own arguments are the example: the cautious class then stands. */
void sc_verdict_settle(ScVerdict *verdict, const ScVerdict *example);

ScClass sc_verdict_class(const ScVerdict *verdict);

/* Returns whether the verdict is a failure other than drift or input: a wall, a limit, a sign-in or
 * an outage, which says nothing about the operation or its arguments. */
bool sc_verdict_is_obstacle(const ScVerdict *verdict);

/* Replaces the verdict by the obstacle that a further request has met. */
void sc_verdict_take_obstacle(ScVerdict *verdict, const ScVerdict *obstacle);

/* Returns true if the verdict is ok, and otherwise fails with a copy of its error. */
bool sc_verdict_check(const ScVerdict *verdict, GError **error);

void sc_verdict_free(ScVerdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScVerdict, sc_verdict_free)
