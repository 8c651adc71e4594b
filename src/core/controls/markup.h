/* Lists a page's controls where no browser drew it. */
#pragma once

#include "html/document.h"
#include "json/json.h"

/* Returns the forms' fields and buttons, and the links, in the format of controls/control.h. They
 * have no selectors, and their marks are empty. */
ScJson *sc_controls_in_markup(const ScDocument *document);
