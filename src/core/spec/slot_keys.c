/* The keys of slots, lookups and rotating ids. */
#include <string.h>

#include "base/charset.h"
#include "base/clock.h"
#include "base/spelling.h"
#include "base/text.h"
#include "spec/schema.h"

#define MAX_CLOCK_OFFSET_MS (100 * 366 * SC_DAY_MS)
#define MAX_VOLATILE_LENGTH 4096
#define LAST_STATUS 599

static const char *const source_keys[] = {"param", "ref",       "gen", "from",
                                          "clock", "handshake", NULL};

static const char *const read_keys[] = {
    [SC_READ_JSON] = "path",     [SC_READ_CSS] = "css",       [SC_READ_REGEX] = "regex",
    [SC_READ_HEADER] = "header", [SC_READ_COOKIE] = "cookie", NULL,
};

/* Returns the index of the one key among `names` that the object has, or -1 if it has none or
 * several. */
static int only_key(const ScJson *json, const char *const *names)
{
    int found = -1;

    for (int i = 0; names[i]; i++) {
        if (sc_json_type(sc_json_get(json, names[i])) == SC_JSON_NULL)
            continue;
        if (found >= 0)
            return -1;
        found = i;
    }
    return found;
}

static bool take_text(const ScReader *reader, const ScJson *json, const char *key, char **member)
{
    *member = g_strdup(sc_json_get_string(json, key));
    return *member || sc_reader_fail(reader, key, "expected text");
}

static bool read_reference(const ScReader *reader, const char *reference, ScSlot *slot)
{
    bool is_cookie = reference && g_str_has_prefix(reference, "cookie:");

    if (!is_cookie && !(reference && g_str_has_prefix(reference, "session:")))
        return sc_reader_fail(reader, "ref", "expected cookie:NAME or session:NAME");
    slot->source = is_cookie ? SC_SLOT_COOKIE : SC_SLOT_SESSION;
    slot->name = g_strdup(strchr(reference, ':') + 1);
    return true;
}

static bool read_place_in_answer(const ScReader *reader, const ScJson *json, ScRead *read)
{
    int kind = only_key(json, read_keys);

    if (kind < 0) {
        return sc_reader_fail(reader, NULL,
                              "a lookup needs exactly one of path, css, regex, header and cookie");
    }
    if (!read->rows != !read->where)
        return sc_reader_fail(reader, NULL, "\"rows\" and \"where\" go together");
    read->kind = (ScReadKind)kind;
    return take_text(reader, json, read_keys[kind], &read->expression);
}

static bool fail_source(const ScReader *reader, const ScSlot *slot)
{
    const char *typed = sc_json_key_at(slot->unknown, 0);
    g_autofree char *hint = typed ? sc_did_you_mean(typed, source_keys) : g_strdup("");

    if (typed)
        return sc_reader_fail(reader, NULL, "unknown kind of slot \"%s\"%s", typed, hint);
    return sc_reader_fail(reader, NULL,
                          "a slot needs exactly one of param, ref, gen, from, clock and handshake");
}

static bool finish_slot(const ScReader *reader, const ScJson *json, void *value)
{
    static const ScSlotSource sources[] = {SC_SLOT_PARAM,  SC_SLOT_COOKIE, SC_SLOT_UUID,
                                           SC_SLOT_LOOKUP, SC_SLOT_CLOCK,  SC_SLOT_HANDSHAKE};
    ScSlot *slot = value;
    int key = only_key(json, source_keys);

    if (!slot->at[0])
        return sc_reader_fail(reader, "at", "expected at least one step");
    if (key < 0)
        return fail_source(reader, slot);
    if (slot->charset && !sc_charset_known(slot->charset))
        return sc_reader_fail(reader, "charset", "unknown encoding \"%s\"", slot->charset);
    slot->source = sources[key];
    if ((slot->form && !(slot->lookup && sc_json_get(json, "css"))) ||
        (slot->merges && !(slot->lookup && slot->read.copies)))
        return sc_reader_fail(reader, NULL,
                              "\"form\" needs from and css, and \"merge\" needs from and copy");
    switch (slot->source) {
    case SC_SLOT_PARAM:
        return take_text(reader, json, "param", &slot->name);
    case SC_SLOT_COOKIE:
        return read_reference(reader, sc_json_get_string(json, "ref"), slot);
    case SC_SLOT_UUID:
        return sc_text_equal(sc_json_get_string(json, "gen"), "uuid") ||
               sc_reader_fail(reader, "gen", "unknown kind of slot; only \"uuid\" is generated");
    case SC_SLOT_LOOKUP:
    case SC_SLOT_HANDSHAKE:
        return read_place_in_answer(reader, json, &slot->read);
    default:
        return true;
    }
}

static void begin_slot(ScJson *json, const void *value)
{
    const ScSlot *slot = value;

    switch (slot->source) {
    case SC_SLOT_PARAM:
        sc_json_set_string(json, "param", slot->name);
        break;
    case SC_SLOT_COOKIE:
        sc_json_set_printf(json, "ref", "cookie:%s", slot->name);
        break;
    case SC_SLOT_SESSION:
        sc_json_set_printf(json, "ref", "session:%s", slot->name);
        break;
    case SC_SLOT_UUID:
        sc_json_set_string(json, "gen", "uuid");
        break;
    case SC_SLOT_LOOKUP:
    case SC_SLOT_HANDSHAKE:
        sc_json_set_string(json, read_keys[slot->read.kind], slot->read.expression);
        break;
    case SC_SLOT_CLOCK:
        break;
    }
}

static bool is_newer_step(const char *step)
{
    return sc_text_equal(step, "key");
}

static const char *const escapes[] = {"", "url", "json", NULL};
static const char *const transforms[] = {"",      "strip-quotes", "url-decode", "lower",
                                         "upper", "underscores",  "slug",       NULL};

static bool clock_is_newer(const char *format)
{
    for (const char *at = format; (at = strchr(at, '%')) && at[1]; at++) {
        if (strchr("GVNB~", at[1]))
            return true;
    }
    return false;
}

static const ScKey clock_keys[] = {
    {"format", SC_KEY_TEXT, offsetof(ScSlot, clock.format), .required = true,
     .is_newer = clock_is_newer},
    {"offsetMs", SC_KEY_INT64, offsetof(ScSlot, clock.offset_ms), .minimum = -MAX_CLOCK_OFFSET_MS,
     .maximum = MAX_CLOCK_OFFSET_MS},
    {"stepMs", SC_KEY_INT64, offsetof(ScSlot, clock.step_ms), .maximum = SC_DAY_MS},
    {"local", SC_KEY_BOOLEAN, offsetof(ScSlot, clock.local)},
    {0},
};

static const ScKey handshake_keys[] = {
    {"status", SC_KEY_INT, offsetof(ScSlot, status), .minimum = SC_FIRST_ERROR_STATUS,
     .maximum = LAST_STATUS},
    {0},
};

static const ScKey slot_keys[] = {
    {"param", SC_KEY_HOOKED},
    {"ref", SC_KEY_HOOKED},
    {"gen", SC_KEY_HOOKED},
    {"path", SC_KEY_HOOKED},
    {"css", SC_KEY_HOOKED},
    {"regex", SC_KEY_HOOKED},
    {"header", SC_KEY_HOOKED},
    {"cookie", SC_KEY_HOOKED},
    {NULL, SC_KEY_TEXT, offsetof(ScSlot, name)},
    {NULL, SC_KEY_TEXT, offsetof(ScSlot, read.expression), .is_newer = sc_expression_is_newer},
    {"rows", SC_KEY_TEXT, offsetof(ScSlot, read.rows), .is_newer = sc_path_is_newer},
    {"where", SC_KEY_TEXT, offsetof(ScSlot, read.where), .is_newer = sc_filter_is_newer},
    {"copy", SC_KEY_BOOLEAN, offsetof(ScSlot, read.copies)},
    {"unless", SC_KEY_TEXT, offsetof(ScSlot, read.unless)},
    {"single", SC_KEY_BOOLEAN, offsetof(ScSlot, read.single)},
    {"form", SC_KEY_JSON, offsetof(ScSlot, form), .type = SC_JSON_OBJECT, .since = 2},
    {"merge", SC_KEY_BOOLEAN, offsetof(ScSlot, merges), .since = 2},
    {"from", SC_KEY_OBJECT, offsetof(ScSlot, lookup), .schema = &sc_lookup_schema},
    {"clock", SC_KEY_GROUP, .keys = clock_keys},
    {"handshake", SC_KEY_GROUP, .keys = handshake_keys},
    {"at", SC_KEY_TEXTS, offsetof(ScSlot, at), .required = true, .is_newer = is_newer_step},
    {"template", SC_KEY_TEXT, offsetof(ScSlot, template)},
    {"charset", SC_KEY_TEXT, offsetof(ScSlot, charset)},
    {"escape", SC_KEY_CHOICE, offsetof(ScSlot, escape), .choices = escapes},
    {"transform", SC_KEY_CHOICE, offsetof(ScSlot, transform), .choices = transforms},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScSlot, sc_slot, .keys = slot_keys, .finish = finish_slot, .begin = begin_slot)

static const ScKey lookup_keys[] = {
    {"request", SC_KEY_REQUEST, offsetof(ScLookup, request), .required = true},
    {"slots", SC_KEY_LIST, offsetof(ScLookup, slots), .always = true, .schema = &sc_slot_schema},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScLookup, sc_lookup, .keys = lookup_keys)

static const char *const charsets[] = {"digits", "hex", "base64url", "base64", NULL};

static const ScKey shape_keys[] = {
    {"charset", SC_KEY_TEXT, offsetof(ScVolatile, charset), .required = true, .choices = charsets},
    {"length", SC_KEY_INT, offsetof(ScVolatile, length), .required = true, .minimum = 1,
     .maximum = MAX_VOLATILE_LENGTH},
    {0},
};

static const ScKey volatile_keys[] = {
    {"at", SC_KEY_TEXTS, offsetof(ScVolatile, at), .required = true},
    {"shape", SC_KEY_GROUP, .required = true, .keys = shape_keys},
    {"anchor", SC_KEY_TEXT, offsetof(ScVolatile, anchor), .required = true},
    {0},
};

SC_DEFINE_SPEC_TYPE(ScVolatile, sc_volatile, .keys = volatile_keys)
