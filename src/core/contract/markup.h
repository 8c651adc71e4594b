/* What a contract says of the page in which an HTML recipe finds its rows. It notices selectors
 * that still match, but no longer find what they found. */
#pragma once

#include "contract/contract.h"
#include "contract/digest.h"
#include "html/node.h"

/* Makes a contract's `page`, or returns NULL if the recipe finds no rows in one. */
ScJson *sc_markup_record(const ScRecipe *recipe, ScAnswer *answer);

/* Returns what holds for both. Either may be NULL. */
ScJson *sc_markup_merge(const ScJson *one, const ScJson *other);

/* Does for the page what sc_contract_judge() says. */
ScFit sc_markup_judge(const ScJson *contract, const ScRecipe *recipe, const ScSample *sample,
                      GError **error);

/* Returns the elements (ScNode) that are the recipe's rows; none unless it reads a page. */
GPtrArray *sc_markup_rows(const ScRecipe *recipe, ScAnswer *answer);

/* Whether the rows, of which there are some, stand where the contract's did. */
bool sc_markup_is_in_place(const ScJson *contract, const GPtrArray *rows);

/* Whether the element has a tag or a class that nothing in the contract's rows had. */
bool sc_markup_is_new(const ScJson *contract, const ScNode *node);

/* Digests the host-less start of an address, such as /item, which a list's rows share. */
ScDigest sc_markup_link_start(const char *url);
