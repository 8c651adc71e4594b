/* The keys of sites, operations, and the parts that refer to an operation's params. */
#include "base/clock.h"
#include "base/limits.h"
#include "base/spelling.h"
#include "base/url.h"
#include "spec/schema.h"
#include "spec/site.h"

#define MAX_CALLS_PER_HOUR 3600
#define TYPE_FILE (SC_JSON_OBJECT + 1)

static const char *const types[] = {
    [SC_JSON_NULL] = "",         [SC_JSON_BOOLEAN] = "boolean",
    [SC_JSON_NUMBER] = "number", [SC_JSON_STRING] = "string",
    [SC_JSON_ARRAY] = "array",   [SC_JSON_OBJECT] = "object",
    [TYPE_FILE] = "file",        NULL,
};

static const ScKey param_keys[] = {
    {"name", SC_KEY_TEXT, offsetof(ScParam, name), .required = true},
    {"type", SC_KEY_CHOICE, offsetof(ScParam, type), .always = true, .fallback = SC_JSON_STRING,
     .choices = types},
    {"required", SC_KEY_BOOLEAN, offsetof(ScParam, required), .always = true, .fallback = true},
    {"description", SC_KEY_TEXT, offsetof(ScParam, description)},
    {"example", SC_KEY_JSON, offsetof(ScParam, example)},
    {"default", SC_KEY_JSON, offsetof(ScParam, default_value)},
    {"pattern", SC_KEY_TEXT, offsetof(ScParam, pattern)},
    {"hint", SC_KEY_TEXT, offsetof(ScParam, hint)},
    {"enum", SC_KEY_TEXTS, offsetof(ScParam, allowed), .scalars = true},
    {"min", SC_KEY_JSON, offsetof(ScParam, minimum), .type = SC_JSON_NUMBER},
    {"max", SC_KEY_JSON, offsetof(ScParam, maximum), .type = SC_JSON_NUMBER},
    {"sends", SC_KEY_JSON, offsetof(ScParam, sends), .type = SC_JSON_ARRAY, .since = 2},
    {NULL, SC_KEY_BOOLEAN, offsetof(ScParam, is_file), .since = 2},
    {0},
};

static bool finish_param(const ScReader *reader, G_GNUC_UNUSED const ScJson *json, void *value)
{
    ScParam *param = value;

    param->is_file = (int)param->type == TYPE_FILE;
    if (param->is_file)
        param->type = SC_JSON_STRING;
    return !param->is_file || !param->default_value ||
           sc_reader_fail(reader, "default", "a file has no default");
}

static void end_param(ScJson *json, const void *value)
{
    if (((const ScParam *)value)->is_file)
        sc_json_set_string(json, "type", types[TYPE_FILE]);
}

SC_DEFINE_SPEC_TYPE(ScParam, sc_param, .keys = param_keys, .finish = finish_param, .end = end_param)

static const char *const expectations[] = {"result", "empty", "input", NULL};

static const ScKey check_keys[] = {
    {"args", SC_KEY_JSON, offsetof(ScCheck, args), .type = SC_JSON_OBJECT},
    {"expect", SC_KEY_TEXT, offsetof(ScCheck, expect), .required = true, .choices = expectations},
    {"purpose", SC_KEY_TEXT, offsetof(ScCheck, purpose)},
    {"minRows", SC_KEY_INT, offsetof(ScCheck, min_rows), .maximum = G_MAXINT},
    {"maxRows", SC_KEY_INT, offsetof(ScCheck, max_rows), .maximum = G_MAXINT},
    {"some", SC_KEY_TEXTS, offsetof(ScCheck, some)},
    {"every", SC_KEY_TEXTS, offsetof(ScCheck, every)},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScCheck, sc_check, .keys = check_keys)

static const ScKey link_target_keys[] = {
    {"op", SC_KEY_TEXT, offsetof(ScLink, operation), .required = true},
    {"arg", SC_KEY_TEXT, offsetof(ScLink, argument), .required = true},
    {0},
};

static const ScKey link_keys[] = {
    {"from", SC_KEY_TEXT, offsetof(ScLink, from), .required = true},
    {"to", SC_KEY_GROUP, .required = true, .keys = link_target_keys},
    {"transform", SC_KEY_TEXT, offsetof(ScLink, transform)},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScLink, sc_link, .keys = link_keys)

/* Fails at the first name that repeats, in a list of structs that each start with their name. */
static bool check_unique_names(const ScReader *reader, const char *key, const GPtrArray *list)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < list->len; i++) {
        char *name = *(char **)list->pdata[i];

        if (!*name)
            return sc_reader_fail(reader, key, "number %u has an empty name", i);
        if (!g_hash_table_add(seen, name))
            return sc_reader_fail(reader, key, "two are named \"%s\"", name);
    }
    return true;
}

static bool check_param_exists(const ScReader *reader, const ScOperation *operation,
                               const char *name)
{
    if (sc_operation_find_param(operation, name))
        return true;

    g_autofree const char **names = sc_names_of(operation->params);
    g_autofree char *hint = sc_did_you_mean(name, names);

    return sc_reader_fail(reader, "param", "there is no param \"%s\"%s", name, hint);
}

static bool check_slots(const ScReader *reader, const ScOperation *operation,
                        const GPtrArray *slots, int depth)
{
    ScReader list = sc_reader_at_key(reader, "slots");

    if (depth > SC_MAX_LOOKUP_DEPTH)
        return sc_reader_fail(reader, NULL, "lookups go more than %d deep", SC_MAX_LOOKUP_DEPTH);
    for (guint i = 0; i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];
        ScReader item = sc_reader_at_index(&list, i);
        ScReader lookup = sc_reader_at_key(&item, "from");

        if (slot->source == SC_SLOT_PARAM && !check_param_exists(&item, operation, slot->name))
            return false;
        if (slot->lookup && !check_slots(&lookup, operation, slot->lookup->slots, depth + 1))
            return false;
    }
    return true;
}

static bool check_references(const ScReader *reader, const ScOperation *operation)
{
    ScReader paging = sc_reader_at_key(reader, "paging");
    const ScLookup *later = operation->paging ? operation->paging->later : NULL;

    return check_unique_names(reader, "params", operation->params) &&
           check_slots(reader, operation, operation->slots, 0) &&
           (!later || check_slots(&paging, operation, later->slots, 0)) &&
           (!operation->paging || check_param_exists(&paging, operation, operation->paging->param));
}

/* `readOnly` has a default, for inline reads. An operation must state it, so that a write is never
 * taken for a read. */
static bool finish_operation(const ScReader *reader, const ScJson *json, void *value)
{
    if (!sc_json_is(sc_json_get(json, "readOnly"), SC_JSON_BOOLEAN))
        return sc_reader_fail(reader, NULL, "\"readOnly\" is missing");
    return check_references(reader, value);
}

static bool finish_inline_read(const ScReader *reader, G_GNUC_UNUSED const ScJson *json,
                               void *value)
{
    const ScOperation *read = value;

    if (!read->read_only || read->readback)
        return sc_reader_fail(reader, NULL, "a readback must be a plain read");
    return check_references(reader, read);
}

static const ScKey unproven_keys[] = {
    {"params", SC_KEY_TEXTS, offsetof(ScOperation, unproven_params)},
    {"reason", SC_KEY_TEXT, offsetof(ScOperation, unproven_reason)},
    {0},
};

static const char *const proofs[] = {"browser", "markup", NULL};

#define MEMBER(name) offsetof(ScOperation, name)

static const ScKey operation_keys[] = {
    /* An operation travels to and from a registry without its site. */
    {"formatVersion", SC_KEY_VERSION, .fallback = 1},
    {"name", SC_KEY_TEXT, MEMBER(name), .required = true},
    {"description", SC_KEY_TEXT, MEMBER(description)},
    {"readOnly", SC_KEY_BOOLEAN, MEMBER(read_only), .always = true, .fallback = true},
    {"params", SC_KEY_LIST, MEMBER(params), .always = true, .schema = &sc_param_schema},
    {"request", SC_KEY_REQUEST, MEMBER(request), .required = true},
    {"slots", SC_KEY_LIST, MEMBER(slots), .always = true, .schema = &sc_slot_schema},
    {"volatile", SC_KEY_LIST, MEMBER(volatiles), .always = true, .schema = &sc_volatile_schema},
    {"trigger", SC_KEY_OBJECT, MEMBER(trigger), .required = true, .always = true,
     .schema = &sc_trigger_schema},
    {"match", SC_KEY_OBJECT, MEMBER(match), .always = true, .schema = &sc_match_schema},
    {"response", SC_KEY_OBJECT, MEMBER(recipe), .always = true, .schema = &sc_recipe_schema},
    {"paging", SC_KEY_OBJECT, MEMBER(paging), .schema = &sc_paging_schema},
    {"minTier", SC_KEY_INT, MEMBER(min_tier), .always = true, .fallback = 1, .minimum = 1,
     .maximum = SC_MAX_TIER},
    {"learnedLoggedIn", SC_KEY_BOOLEAN, MEMBER(learned_logged_in), .always = true},
    {"learnedAt", SC_KEY_TEXT, MEMBER(learned_at)},
    {"proof", SC_KEY_TEXT, MEMBER(proof), .choices = proofs},
    {"contract", SC_KEY_JSON, MEMBER(contract), .type = SC_JSON_OBJECT, .since = 2},
    {"public", SC_KEY_TEXTS, MEMBER(public_names)},
    {"unproven", SC_KEY_GROUP, .keys = unproven_keys},
    {"checks", SC_KEY_LIST, MEMBER(checks), .schema = &sc_check_schema},
    {"links", SC_KEY_LIST, MEMBER(links), .schema = &sc_link_schema},
    {"readback", SC_KEY_OBJECT, MEMBER(readback), .schema = &sc_readback_schema},
    {"success", SC_KEY_TEXT, MEMBER(success)},
    {"signedIn", SC_KEY_JSON, MEMBER(signed_in)},
    {"verification", SC_KEY_JSON, MEMBER(verification)},
    {"obeysRobots", SC_KEY_BOOLEAN, MEMBER(obeys_robots)},
    {"madeByAgent", SC_KEY_BOOLEAN, MEMBER(made_by_agent)},
    {"publicOnly", SC_KEY_BOOLEAN, MEMBER(public_only)},
    {"version", SC_KEY_JSON, MEMBER(version), .type = SC_JSON_OBJECT},
    {"shared", SC_KEY_JSON, MEMBER(shared), .type = SC_JSON_OBJECT},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScOperation, sc_operation, .keys = operation_keys, .finish = finish_operation)

static const ScSchema inline_read_schema = {sizeof(ScOperation), MEMBER(unknown), operation_keys,
                                            .finish = finish_inline_read};

static bool finish_readback(const ScReader *reader, G_GNUC_UNUSED const ScJson *json, void *value)
{
    const ScReadback *readback = value;

    /* Passing over a mistyped `find` would let any data prove a write. */
    if (readback->unknown)
        return sc_reader_fail(reader, sc_json_key_at(readback->unknown, 0),
                              "a readback takes only op or read, args, and find {field, equals}");
    return !readback->operation != !readback->read ||
           sc_reader_fail(reader, NULL, "expected exactly one of \"op\" and \"read\"");
}

static const ScKey find_keys[] = {
    {"field", SC_KEY_TEXT, offsetof(ScReadback, find_field), .required = true},
    {"equals", SC_KEY_TEXT, offsetof(ScReadback, find_equals), .required = true, .scalars = true},
    {0},
};

static const ScKey readback_keys[] = {
    {"op", SC_KEY_TEXT, offsetof(ScReadback, operation)},
    {"read", SC_KEY_OBJECT, offsetof(ScReadback, read), .schema = &inline_read_schema},
    {"args", SC_KEY_JSON, offsetof(ScReadback, args), .type = SC_JSON_OBJECT},
    {"find", SC_KEY_GROUP, .keys = find_keys},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScReadback, sc_readback, .keys = readback_keys, .finish = finish_readback)

static bool finish_site(const ScReader *reader, G_GNUC_UNUSED const ScJson *json, void *value)
{
    ScSite *site = value;
    g_autoptr(GError) fault = NULL;

    if (!sc_site_name_check(site->name, &fault))
        return sc_reader_fail(reader, "name", "%s", fault->message);

    g_autoptr(ScUrl) base = sc_url_parse(site->base_url, &fault);

    if (!base)
        return sc_reader_fail(reader, "baseUrl", "%s", fault->message);
    for (char *at = site->name; *at; at++)
        *at = g_ascii_tolower(*at);
    return check_unique_names(reader, "operations", site->operations);
}

static const ScKey pace_keys[] = {
    {"minIntervalMs", SC_KEY_INT64, offsetof(ScSite, min_interval_ms), .minimum = 1,
     .maximum = SC_HOUR_MS},
    {"perHour", SC_KEY_INT64, offsetof(ScSite, per_hour), .minimum = 1,
     .maximum = MAX_CALLS_PER_HOUR},
    {0},
};

static const ScKey site_keys[] = {
    {"formatVersion", SC_KEY_VERSION, .always = true},
    {"name", SC_KEY_TEXT, offsetof(ScSite, name), .required = true},
    {"baseUrl", SC_KEY_TEXT, offsetof(ScSite, base_url), .required = true},
    {"basePaths", SC_KEY_TEXTS, offsetof(ScSite, base_paths)},
    {"displayName", SC_KEY_TEXT, offsetof(ScSite, display_name)},
    {"description", SC_KEY_TEXT, offsetof(ScSite, description)},
    {"aliases", SC_KEY_TEXTS, offsetof(ScSite, aliases)},
    {"loginCookies", SC_KEY_TEXTS, offsetof(ScSite, login_cookies)},
    {"pace", SC_KEY_GROUP, .keys = pace_keys},
    {"operations", SC_KEY_LIST, offsetof(ScSite, operations), .always = true,
     .schema = &sc_operation_schema},
    {"shared", SC_KEY_JSON, offsetof(ScSite, shared), .type = SC_JSON_OBJECT},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScSite, sc_site, .keys = site_keys, .finish = finish_site)
