#include "catalog/merge.h"

#include "base/text.h"
#include "spec/site.h"
#include "store/sessions.h"

#define SWAP(Type, one, other) \
    G_STMT_START               \
    {                          \
        Type swapped_ = (one); \
        (one) = (other);       \
        (other) = swapped_;    \
    }                          \
    G_STMT_END

/* A pull never replaces an operation that the user made, and an agent's pull never replaces one
 * that a person pulled. */
static bool is_protected(const ScJson *sharing, const ScSite *pulled)
{
    return !sharing || (sc_json_get(pulled->shared, "by") && !sc_json_get(sharing, "by"));
}

static bool has_same_source(const ScJson *sharing, const ScSite *pulled)
{
    return sc_text_equal(sc_json_get_string(sharing, "from"),
                         sc_json_get_string(pulled->shared, "from")) &&
           sc_text_equal(sc_json_get_string(sharing, "name"),
                         sc_json_get_string(pulled->shared, "name"));
}

/* Returns the pulled spec, with the installed operations that are to stay. One that came from the
 * same source, and that the source no longer has, is dropped. */
static ScSite *join_operations(const ScSite *installed, const ScSite *pulled, ScJson *kept)
{
    ScSite *merged = sc_site_copy(pulled);

    for (guint i = 0; i < installed->operations->len; i++) {
        const ScOperation *operation = installed->operations->pdata[i];
        const ScJson *sharing = sc_operation_sharing(installed, operation);
        ScOperation *incoming = sc_site_find_operation(merged, operation->name, NULL);

        if (is_protected(sharing, pulled)) {
            if (incoming)
                sc_json_append_string(kept, operation->name);
            sc_site_adopt_operation(merged, installed, operation);
        } else if (incoming) {
            sc_operation_keep_links(incoming, operation);
        } else if (!has_same_source(sharing, pulled)) {
            sc_site_adopt_operation(merged, installed, operation);
        }
    }
    return merged;
}

static bool has_own_operations(const ScSite *site)
{
    for (guint i = 0; i < site->operations->len; i++) {
        if (!sc_operation_sharing(site, site->operations->pdata[i]))
            return true;
    }
    return false;
}

bool sc_merge_pulled(ScSite *installed, const ScSite *pulled, ScJson *kept, GError **error)
{
    if (!sc_session_same_scope(installed->base_url, pulled->base_url)) {
        sc_fail(error, SC_ERROR_INPUT,
                "the name \"%s\" belongs to %s here, and this spec is for %s", installed->name,
                installed->base_url, pulled->base_url);
        return sc_advise(error, "choose another name with --as, or first run `sitecall rm %s`",
                         installed->name);
    }

    g_autoptr(ScSite) merged = join_operations(installed, pulled, kept);

    if (!has_own_operations(installed)) {
        SWAP(ScSite, *installed, *merged);
        return true;
    }
    /* The site's own keys stay the user's, except that the slower pace holds. */
    SWAP(GPtrArray *, installed->operations, merged->operations);
    SWAP(ScJson *, installed->shared, merged->shared);
    installed->min_interval_ms = MAX(installed->min_interval_ms, merged->min_interval_ms);
    if (merged->per_hour && (!installed->per_hour || merged->per_hour < installed->per_hour))
        installed->per_hour = merged->per_hour;
    return true;
}
