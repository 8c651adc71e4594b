/* The report of `verify` in the XML that CI systems read. */
#pragma once

#include "json/json.h"

/* Returns a suite for each site, with a test for each case. */
char *sc_report_to_junit(const ScJson *report);
