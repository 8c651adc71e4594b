/* What the checks of an ok reply share. See row_checks.h. */
#pragma once

#include "contract/heeding.h"
#include "reply/state.h"

/* One ok reply that is being checked. A check that finds it wrong makes it a failure. */
typedef struct {
    ScCall *call;
    const ScOperation *op; /* the call's own, or a mended one that is being proved */
    const ScJson *arguments;
    const ScJson *profile;
    ScReply *reply;
} ScInquiry;

/* Sends the request again with one argument changed. Returns NULL if it has that value already. */
ScReply *sc_inquiry_ask_with(const ScInquiry *inquiry, const ScParam *param, const ScJson *value);

/* Checks that a reply with rows depends on its arguments. In ignored.c. */
void sc_inquire_into_arguments(const ScInquiry *inquiry);

/* Checks that a lone row is not the site's "not found" page. In not_found.c. */
void sc_inquire_into_existence(const ScInquiry *inquiry);

/* Checks that an empty reply is not empty only because the site has changed. In emptiness.c. */
void sc_inquire_into_emptiness(const ScInquiry *inquiry);
