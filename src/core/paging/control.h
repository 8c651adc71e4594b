/* The request that a pager's link or button makes. */
#pragma once

#include "html/document.h"
#include "spec/spec.h"

/* Returns the texts in single or double quotes in the script that the control runs. */
char **sc_control_script_values(const ScNode *control);

/* Returns the request that working the control sends, with no headers but the type of its body. A
 * control with a script submits the form around it, in which the script's values go to the fields
 * that `sets` names. Returns NULL if the control is disabled, or sends nothing that can be told. */
ScRequest *sc_control_request(const ScDocument *page, const ScNode *control, char *const *sets);

/* Returns the control that leads to the page with that number by the paging's rule, or NULL. */
const ScNode *sc_control_find(const ScPaging *paging, const ScDocument *page, gint64 number);

bool sc_control_is_disabled(const ScNode *control);
