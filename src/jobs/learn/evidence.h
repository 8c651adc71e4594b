/* Private to this folder: what the rows that a proposal reads say about it. propose.c turns these
 * findings into weights. */
#pragma once

#include "learn/propose.h"

/* Returns whether the page draws the rows of `seen`, an HTML proposal, from the JSON or embedded
 * `data`: most of those rows show one of its values. */
bool sc_proposal_explains(const ScProposal *data, const ScProposal *seen);

/* Returns whether the values of `data` make up much of some text in the first rows of `shown`, an
 * HTML proposal of any shape. */
bool sc_proposal_supplies_text(const ScProposal *data, const ScProposal *shown);

/* Returns whether the proposal is a JSON record with a text that is HTML, in which results for the
 * `terms` are listed. */
bool sc_proposal_wraps_results(const ScProposal *proposal, char *const *terms);

/* Returns the share of the values in the proposal's first rows that `page` shows. Values that are
 * very short, or that most rows have, do not count. */
double sc_proposal_share_shown(const ScProposal *proposal, ScAnswer *page);

/* Returns whether a later step fetched rows of the same kind which `page` shows in place of these,
 * as a click on a tab does. */
bool sc_proposal_was_replaced(const ScProposal *proposal, const GPtrArray *proposals,
                              ScAnswer *page);

/* Returns whether these rows were added to a list of the same kind that was fetched before them
 * and that `page` still shows, as a click on "Show more" does. */
bool sc_proposal_continues_list(const ScProposal *proposal, const GPtrArray *proposals,
                                ScAnswer *page);

/* Returns whether the proposal is a list of several rows, nearly all of which show one of the
 * `terms`, as the results of a search do. */
bool sc_proposal_lists_results(const ScProposal *proposal, char *const *terms);

/* Returns whether a record holds nothing but the page's heading and the first row of a list among
 * the `proposals`. */
bool sc_proposal_is_a_first_row(const ScProposal *record, const GPtrArray *proposals);
