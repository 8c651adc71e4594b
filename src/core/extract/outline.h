/* A short sketch of a JSON value's structure, for a person or an agent about to write paths. */
#pragma once

#include "json/json.h"

/* One line for each path, such as `hits[*].title: string "A title"`, as an array of strings. */
ScJson *sc_outline_json(const ScJson *json);
