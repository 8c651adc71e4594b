/* The names by which a drawn page tells what a person saw of it. browser/page/see.js writes them,
 * and drops any that the page had of its own. */
#pragma once

/* On the outermost element that is not seen. It stays in the markup, with all that it holds. */
#define SC_DRAWN_UNSEEN "sitecall-unseen"

/* On an element whose own style strikes its text out. */
#define SC_DRAWN_STRUCK "sitecall-struck"

/* "x y width height" in whole pixels of the page, on each seen element that is not plain inline.
 * <html> has the size of the viewport, and <body> that of the page. */
#define SC_DRAWN_BOX "sitecall-box"

/* On the dialog that keeps a person from the rest of the page. */
#define SC_DRAWN_MODAL "sitecall-modal"

/* On what holds only some of a list's rows. It is "undrawn" if a virtual list was not scrolled to
 * its end, and "counted" if only its aria-rowcount says so, as on one page of a grid. */
#define SC_DRAWN_MORE "sitecall-more"
#define SC_DRAWN_MORE_UNDRAWN "undrawn"

/* Two more are there for recipes to select. An <img> has in `sitecall-src` the absolute address of
 * the picture that it has loaded. A <sitecall-frame> at the end of <body> holds the body of a
 * visible frame, and its `src` is the frame's address. */
