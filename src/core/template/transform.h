/* The ways in which a page respells a value before it sends it. */
#pragma once

#include "spec/spec.h"

/* Returns the text as a slot with that transform sends it. */
char *sc_transform_apply(const char *text, ScTransform transform);
