/* Operations as callers see them. Nothing here sends a request. */
#pragma once

#include "spec/spec.h"

/* Returns one entry of a listing: {name, signature, description?, readOnly, params: [{name, type,
 * required, ...}], returns?, paging?, readback?, links?, ...}. */
ScJson *sc_operation_summary(const ScSite *site, const ScOperation *operation);

/* Describes the operation called `name` for a program: {site, op, description?, readOnly, params:
 * JSON Schema, output: {cardinality, fields: {name: {type?, source}}}, links?}. A NULL `name` gives
 * {site, operations}, with that description of each. Fails if there is no such operation. */
ScJson *sc_site_describe(const ScSite *site, const char *name, GError **error);
