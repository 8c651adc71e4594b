/* The links and buttons of a page that may lead on in its list. They are only candidates, put in
 * order by their place and form: asking the site tells which one does. */
#pragma once

#include "paging/next_link.h"
#include "paging/rows.h"

typedef struct {
    const ScNode *node;
    const char *attribute; /* holds its address; NULL for a button or a script */
    char *selector;        /* finds it on each page, with {page} for the next number; may be NULL */
    bool is_marked;        /* it is a pager's next number or arrow, or declared to be the next */
    bool may_be_worked;    /* it may also be followed whole, or clicked */
} ScPagerOffer;

/* Returns the ScPagerOffer of an HTML answer, which is the list's own or the page drawn from it.
 * The likeliest come first, and none is inside a row. */
GPtrArray *sc_offers_find(const ScListPage *list, ScAnswer *answer);

/* Whether other offers differ from this link by a number alone, and have its words too, as those
 * that delete do, or more words than a pager has, as filters do. */
bool sc_offers_form_a_menu(const GPtrArray *offers, const ScPagerOffer *offer);

/* Whether the page has an arrow that leads on. It costs little enough for every call. */
bool sc_offers_show_arrow(const ScListPage *list, const ScDocument *page);

/* Whether a link that is called the next leads to another document or record. */
bool sc_link_leaves_list(const ScListPage *page, const ScRequest *link);

/* Whether the link stays on the list. A wizard has a "Next" too. */
bool sc_next_link_leads_on(const ScListPage *page, const ScNextLink *link);

/* Returns a selector for an element, from its own attributes or text, or NULL. What `changing`
 * occurs in is not used. */
char *sc_offer_selector(const ScNode *node, const char *changing);

/* Returns the start tags around the rows, with their table's headings. A fragment that has only
 * rows reads like the page once it follows them. Returns NULL if the page has no rows. */
char *sc_markup_around_rows(const ScRecipe *recipe, ScAnswer *answer, guint levels_left_out);
