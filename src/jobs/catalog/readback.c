#include "catalog/readback.h"

#include "catalog/link.h"
#include "spec/params.h"
#include "store/sites.h"
#include "template/holes.h"

static bool check_holes(const char *template, const ScOperation *write, GError **error)
{
    g_auto(GStrv) names = sc_holes_names(template);

    for (char **name = names; *name; name++) {
        if (sc_operation_find_param(write, *name))
            continue;

        g_autofree char *signature = sc_operation_signature(write);

        return sc_fail(error, SC_ERROR_INPUT, "{%s} is not a param of %s", *name, signature);
    }
    return true;
}

static bool check_read_arguments(const ScJson *given, const ScOperation *write,
                                 const ScOperation *read, GError **error)
{
    g_autofree char *signature = sc_operation_signature(read);

    for (size_t i = 0; i < sc_json_length(given); i++) {
        g_autofree char *template = sc_json_to_text(sc_json_at(given, i));

        if (!sc_operation_find_param(read, sc_json_key_at(given, i)))
            return sc_fail(error, SC_ERROR_INPUT, "%s is not a param of %s",
                           sc_json_key_at(given, i), signature);
        if (!check_holes(template, write, error))
            return false;
    }
    return true;
}

/* A required param of the read that was given nothing takes the write's of the same name. */
static bool complete_read_arguments(ScJson *given, const ScOperation *write,
                                    const ScOperation *read, GError **error)
{
    for (guint i = 0; i < read->params->len; i++) {
        const ScParam *param = read->params->pdata[i];

        if (!param->required || param->default_value || sc_json_get(given, param->name))
            continue;
        if (!sc_operation_find_param(write, param->name)) {
            sc_fail(error, SC_ERROR_INPUT, "%s needs a value for %s", read->name, param->name);
            return sc_advise(error, "give it as %s=VALUE, where {name} stands for a param of %s",
                             param->name, write->name);
        }
        sc_json_set_printf(given, param->name, "{%s}", param->name);
    }
    return true;
}

static bool fit_to_site(ScReadback *readback, const ScSite *site, const ScOperation *write,
                        GError **error)
{
    const ScOperation *read = sc_site_find_operation(site, readback->operation, error);

    if (!read)
        return false;
    if (!read->read_only)
        return sc_fail(error, SC_ERROR_INPUT, "%s is a write, and a readback must be a read",
                       read->name);
    if (!readback->args)
        readback->args = sc_json_new_object();
    return check_read_arguments(readback->args, write, read, error) &&
           complete_read_arguments(readback->args, write, read, error) &&
           (!readback->find_field || (sc_operation_check_field(read, readback->find_field, error) &&
                                      check_holes(readback->find_equals, write, error)));
}

typedef struct {
    const char *write_name;
    ScReadback *readback;
} Change;

static bool change_readback(ScSite *site, void *user_data, GError **error)
{
    const Change *change = user_data;
    ScOperation *write = sc_site_find_operation(site, change->write_name, error);

    if (!write)
        return false;
    if (write->read_only)
        return sc_fail(error, SC_ERROR_INPUT, "%s is a read, and only a write has a readback",
                       write->name);
    if (change->readback && !fit_to_site(change->readback, site, write, error))
        return false;
    sc_readback_free(write->readback);
    write->readback = sc_readback_copy(change->readback);
    return true;
}

bool sc_readback_set(ScStore *store, const char *site_name, const char *write_name,
                     ScReadback *readback, GError **error)
{
    Change change = {write_name, readback};

    return sc_sites_change(store, site_name, NULL, change_readback, &change, error);
}
