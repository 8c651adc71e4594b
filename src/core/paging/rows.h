/* A page's rows as the site sent them, and what tells one from another. */
#pragma once

#include "extract/extract.h"
#include "html/document.h"

/* One page of a list. Everything is borrowed. */
typedef struct {
    const ScOperation *op;
    const ScRequest *request; /* as it was sent; NULL where the page came from another request */
    ScAnswer *answer;
    const ScJson *arguments;
    size_t rows;
    const ScPaging *asked; /* the user's rule, which is then the only one proposed; or NULL */
    bool counts_either;    /* `asked` may count pages or rows */
    bool after_step;       /* a step sent the operation's request, which may be for a later page */
    const GPtrArray *others; /* the ScAnswer to other calls of the operation; or NULL */
} ScListPage;

/* Returns the ScNode of each row of an HTML recipe. The array is empty for any other recipe. */
GPtrArray *sc_page_row_nodes(const ScRecipe *recipe, ScAnswer *answer);

/* Returns the items of a data recipe before anything is picked or filtered, or NULL. */
ScJson *sc_page_raw_rows(const ScRecipe *recipe, ScAnswer *answer);

/* Returns a gint64 for each of `rows`, which the recipe gave. It stands for the row's key if the
 * recipe has one, and otherwise for all that the site says about the row. */
GArray *sc_page_row_marks(const ScRecipe *recipe, ScAnswer *answer, const ScJson *rows);

/* Returns a number by which the page is known if it comes again. Filters make no difference. */
gint64 sc_page_fingerprint(const ScRecipe *recipe, ScAnswer *answer, const ScJson *rows);

/* Returns how many of `marks` are among `others`. */
guint sc_marks_shared(const GArray *marks, const GArray *others);
