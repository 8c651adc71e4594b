/* Private to this folder: works around markup that gumbo aborts on, or reads unlike a browser.
 *
 * Such a tag is overwritten with a mask, a harmless tag of the same length in a mixture of cases
 * that no page uses. After parsing, the mask shows which tag it stood for. */
#pragma once

#include <glib.h>

/* Overwrites each troublesome tag with its mask. */
void sc_masks_apply(GString *html);

/* Rewrites <x/> as <x></x> in XML that is not a page, such as a feed. An HTML parser would leave
 * the element open. */
void sc_masks_close_empty_elements(GString *markup);

/* Restores the real spelling of the masks in `text`, and returns it. They turn up in text that only
 * looked like markup, as in a script. */
char *sc_masks_remove(char *text);

/* Returns the real name of the element whose start tag is at `source`, or NULL if that tag is not a
 * mask. */
const char *sc_masked_tag_name(const char *source);
