/* Private to this folder: the files of `verify --record`, one for each read, at
 * FOLDER/SITE/OP.json. */
#pragma once

#include "transport/tape.h"

/* `results` are those of the calls that made the tape. A token that they give, or that the
 * operation names, is no secret of the page's, and stays. */
bool sc_recording_save(const char *folder, const ScSite *site, const ScOperation *op, ScTape *tape,
                       const GPtrArray *results, GError **error);

/* Returns the exchanges. Fails with SC_ERROR_UNKNOWN if the read was not recorded, and with
 * SC_ERROR_INPUT for a bad file. */
ScJson *sc_recording_load(const char *folder, const ScSite *site, const ScOperation *op,
                          GError **error);
