/* A reply is the outcome of one try within a call: the answer if one came, and the verdict. */
#pragma once

#include "classify/classify.h"

/* How a request is sent. */
typedef struct {
    int tier;
    bool plain; /* at tier 1: without the headers that claim to be a browser */
} ScRoute;

typedef struct {
    ScVerdict *verdict; /* never NULL; if no answer came, it holds the error */
    ScAnswer *answer;   /* NULL if none came */
    ScAnswer *example;  /* the answer to the example's arguments, if they had to be tried */
    ScRoute route;
    bool sent;
    bool is_unverified;   /* it has rows that a second look did not confirm */
    bool is_peculiar;     /* it failed though the example answers, so a heal would find nothing */
    bool may_repeat_page; /* its rows are those of another page */
} ScReply;

/* These make a reply with no answer. The first is ok, and the second takes over the error. */
ScReply *sc_reply_new_blank(void);
ScReply *sc_reply_new_failure(GError *error);
void sc_reply_free(ScReply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScReply, sc_reply_free)

ScClass sc_reply_class(const ScReply *reply);

/* Returns the data of an ok reply, borrowed, or NULL. */
const ScJson *sc_reply_data(const ScReply *reply);

/* Returns whether the reply is ok, with data other than an empty list. */
bool sc_reply_has_rows(const ScReply *reply);

/* Returns whether the reply is ok and the site's own list, before any filter of ours, is empty. */
bool sc_reply_is_empty(const ScReply *reply);

/* Makes the reply a failure, whatever it was, and takes over the error. */
void sc_reply_fail(ScReply *reply, GError *error);

/* The same with a new error. Returns false. */
bool sc_reply_reject(ScReply *reply, ScErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds to the reply's reason, whether it is ok or not. */
void sc_reply_explain(ScReply *reply, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Frees *reply and puts `replacement` there. */
void sc_reply_replace(ScReply **reply, ScReply *replacement);

/* Returns whether the request may be sent again. For a write that has left, that takes a vendor's
 * challenge. */
bool sc_reply_allows_resend(const ScReply *reply, const ScOperation *op);

/* Returns whether a new login, a higher tier or a heal may help, if only the next call. */
bool sc_reply_invites_repair(const ScReply *reply, const ScOperation *op);
