/* Whether a page offers a way to one certain page of its list. */
#pragma once

#include "extract/answer.h"

/* Returns whether an address in the page, or a form's button, asks for `page` as the operation
 * would. It is false for an answer that is no HTML. */
bool sc_page_links_to(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                      const ScJson *page);
