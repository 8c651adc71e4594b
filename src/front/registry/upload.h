/* Taking in a version of an operation. */
#pragma once

#include "registry/visit.h"

/* Handles POST /v1/versions. Returns {hash, status, duplicate, reasons?}. */
ScJson *sc_upload_take(ScVisit *visit, GError **error);
