/* Private to this folder. Gumbo spends hundreds of instructions on each character, and most of a
 * page's characters have no say in the shape of its tree. So gumbo is given the page's skeleton:
 *
 *     <li class="lamp"> A <a href="/1">lamp</a></li>        <li> x<a>x</a></li>
 *
 * What was left out is found again by the offsets in gumbo's tree. Tags can be told from text
 * without a tree, except that only the tree shows whether a <script> or its like starts raw text.
 * The skeleton guesses that, and checks the guess against the tree. */
#pragma once

#include <gumbo.h>

#include "html/markup.h"

typedef struct ScSkeleton ScSkeleton;

/* Adds the page's attributes to `markup`. They point into `page`, which is overwritten to end them.
 * Returns NULL for the rare page that gumbo must read whole, such as one that ends inside a tag. */
ScSkeleton *sc_skeleton_new(GString *page, ScMarkup *markup);
void sc_skeleton_free(ScSkeleton *skeleton);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScSkeleton, sc_skeleton_free)

/* Returns what gumbo is to parse. */
const GString *sc_skeleton_html(const ScSkeleton *skeleton);

/* Returns where the element's attributes start in the markup's, or 0 if it has them itself. */
guint32 sc_skeleton_attributes(ScSkeleton *skeleton, const GumboElement *element);

/* Returns the text that gumbo's stands for. It belongs to the markup. */
char *sc_skeleton_text(ScSkeleton *skeleton, const GumboText *text);

/* Once those two have been called for every node: whether the tree is that of the whole page. */
bool sc_skeleton_is_confirmed(const ScSkeleton *skeleton);
