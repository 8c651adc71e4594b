/* React Server Components' "flight" stream, as Next.js sends it. */
#pragma once

#include "json/json.h"

/* The stream's row ids and its tree of elements differ from page to page, so its data is filed by
 * names that do not: {props: {NAME: [value]}, text: {TAG: [text]}, meta: {NAME: content},
 * json-ld: {TYPE: [node]}}. References are followed. */
ScJson *sc_flight_read(GBytes *stream);
