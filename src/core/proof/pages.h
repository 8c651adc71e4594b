/* The pages of some visits as a person sees them, ready to be read together. */
#pragma once

#include "proof/evidence.h"
#include "selector/layout.h"

typedef struct {
    const ScEvidence *evidence;
    GPtrArray *layouts;   /* one for each visit, joined and contrasted */
    ScLayout *nonsense;   /* or NULL */
    bool is_contrasted;   /* there is a second page by which to tell the frame */
    char *hidden;         /* as in an HTML recipe; or NULL */
    char *within;         /* as in an HTML recipe; or NULL */
    GPtrArray *documents; /* owns what `hidden` made */
} ScPages;

/* Fails if the first visit has no page, or one that is past a limit. */
ScPages *sc_pages_new(const ScEvidence *evidence, const char *hidden, const char *within,
                      GError **error);
void sc_pages_free(ScPages *pages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScPages, sc_pages_free)

static inline const ScLayout *sc_page_at(const ScPages *pages, guint visit)
{
    return pages->layouts->pdata[visit];
}

/* Returns a table for rows of these pages, with no columns yet. */
ScTable *sc_pages_table(const ScPages *pages, const char *items);
