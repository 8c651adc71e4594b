/* Finds an operation's rotated ids in the site's scripts, with no browser. */
#pragma once

#include "transport/client.h"

/* Fetches the trigger's page, its scripts and the chunks that they name, until they give new ids.
 * `*found` must start as NULL, and becomes the operation with those ids if there are any. Fails
 * only for a wall, a sign-in, a limit or an outage. */
bool sc_rescan_site(ScClient *client, const ScOperation *op, const ScJson *arguments,
                    ScOperation **found, GError **error);
