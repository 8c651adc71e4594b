/* Reads HAR files, as browsers and proxies export them. */
#pragma once

#include "traffic/capture.h"

/* Whether the JSON is meant as a HAR file, which is an object with a `log`. */
bool sc_har_recognise(const ScJson *json);

/* Returns the file's requests as a capture. A malformed entry, or a body that the exporter cut
 * or left out, adds a warning to it. Fails with SC_ERROR_INPUT if no request can be read, or if
 * there are more than SC_MAX_EXCHANGES.
 *
 * `spent`, unless it is NULL, is told each range of the JSON's source that will not be read again.
 */
typedef void (*ScHarSpent)(size_t start, size_t end, void *user_data);
ScCapture *sc_har_read(const ScJson *json, gint64 now, ScHarSpent spent, void *user_data,
                       GError **error);
