/* The numbers in brackets are sections of RFC 9309. */
#include "policy/robots.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "base/url.h"

#define MAX_DELAY_MS SC_DAY_MS
#define TOO_MANY_REQUESTS 429
#define AGENT_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z "_-"
#define BOM "\xef\xbb\xbf"
#define UNRESERVED_MARKS "-._~"

typedef struct {
    char *pattern; /* normalised, without its final $ */
    bool anchored;
    bool allows;
} Rule;

typedef struct {
    GArray *rules;
    gint64 delay_ms;
    bool exists;
} Group;

/* Groups for the same crawler count as one (2.2.1). */
struct ScRobots {
    Group named, anyone;
};

typedef struct {
    ScRobots *robots;
    const char *agent;
    bool for_named, for_anyone; /* whom the current group addresses */
    bool has_rules;
} Parser;

static bool is_unreserved(guchar byte)
{
    return g_ascii_isalnum(byte) || (byte && strchr(UNRESERVED_MARKS, byte));
}

/* Returns the path in the one spelling by which paths are compared (2.2.2). With `decode`, escaped
 * unreserved characters are decoded. Bytes in `literal` are encoded, so that they cannot be taken
 * for a pattern's * and $ (2.2.3). */
static char *normalise(const char *path, size_t length, const char *literal, bool decode)
{
    GString *output = g_string_sized_new(length);

    for (size_t i = 0; i < length; i++) {
        guchar byte = (guchar)path[i];
        bool encode = byte <= ' ' || byte > '~' || strchr(literal, byte);
        int escaped = sc_percent_escape_byte(path + i, (gssize)(length - i));

        if (escaped >= 0) {
            byte = (guchar)escaped;
            encode = !decode || !is_unreserved(byte);
            i += SC_PERCENT_ESCAPE_LENGTH - 1;
        }
        if (encode)
            g_string_append_printf(output, "%%%02X", byte);
        else
            g_string_append_c(output, (char)byte);
    }
    return g_string_free(output, FALSE);
}

/* Crawlers differ on whether %62 in a rule means b. We take the stricter reading: it does in a
 * Disallow, while an Allow covers only the spelling that it gives. */
static void add_rule(Group *group, const char *pattern, bool allows)
{
    bool anchored = g_str_has_suffix(pattern, "$");
    Rule rule = {normalise(pattern, strlen(pattern) - anchored, "$", !allows), anchored, allows};

    g_array_append_val(group->rules, rule);
}

static void read_agent(Parser *parser, const char *value)
{
    g_autofree char *token = g_strndup(value, strspn(value, AGENT_CHARACTERS));

    if (parser->has_rules)
        parser->for_named = parser->for_anyone = parser->has_rules = false;
    if (value[0] == '*' && (!value[1] || g_ascii_isspace(value[1])))
        parser->for_anyone = parser->robots->anyone.exists = true;
    else if (*token && sc_text_equal_ascii_case(token, parser->agent))
        parser->for_named = parser->robots->named.exists = true;
}

static void read_record(Group *group, const char *key, const char *value)
{
    if (sc_text_equal_ascii_case(key, "crawl-delay")) {
        double milliseconds = g_ascii_strtod(value, NULL) * SC_SECOND_MS;

        if (milliseconds > (double)group->delay_ms)
            group->delay_ms = (gint64)fmin(milliseconds, MAX_DELAY_MS);
    } else if (*value) {
        add_rule(group, value, sc_text_equal_ascii_case(key, "allow"));
    }
}

static void read_line(Parser *parser, char *line)
{
    static const char *const record_keys[] = {"allow", "disallow", "crawl-delay", NULL};

    line[strcspn(line, "#")] = '\0';

    char *colon = strchr(line, ':');

    if (!colon)
        return;
    *colon = '\0';

    const char *key = g_strstrip(line);
    const char *value = g_strstrip(colon + 1);

    if (sc_text_equal_ascii_case(key, "user-agent"))
        read_agent(parser, value);
    if (!sc_text_listed(key, record_keys))
        return;
    parser->has_rules = true;
    if (parser->for_named)
        read_record(&parser->robots->named, key, value);
    if (parser->for_anyone)
        read_record(&parser->robots->anyone, key, value);
}

static void parse(ScRobots *robots, const char *text, size_t length, const char *agent)
{
    Parser parser = {robots, agent};
    size_t start = 0;

    /* Even part of a byte order mark is passed over. */
    while (start < MIN(length, strlen(BOM)) && text[start] == BOM[start])
        start++;
    for (size_t end = start; end <= MIN(length, SC_MAX_ROBOTS_BYTES); end++) {
        if (end < length && text[end] != '\n' && text[end] != '\r')
            continue;

        g_autofree char *line = g_strndup(text + start, end - start);

        read_line(&parser, line);
        start = end + 1;
    }
}

static void clear_rule(void *rule)
{
    g_free(((Rule *)rule)->pattern);
}

static GArray *new_rules(void)
{
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(Rule));

    g_array_set_clear_func(rules, clear_rule);
    return rules;
}

ScRobots *sc_robots_new(int status, const char *text, size_t length, const char *agent)
{
    ScRobots *robots = g_new0(ScRobots, 1);
    int status_class = status / 100;

    robots->named.rules = new_rules();
    robots->anyone.rules = new_rules();
    if (status_class == 2 && length > 0)
        parse(robots, text, length, agent);
    else if (status_class == 5 || status == TOO_MANY_REQUESTS)
        add_rule(&robots->anyone, "/", false);
    return robots;
}

void sc_robots_free(ScRobots *robots)
{
    if (!robots)
        return;
    g_array_unref(robots->named.rules);
    g_array_unref(robots->anyone.rules);
    g_free(robots);
}

/* Matches each piece between stars at its first occurrence. A later occurrence could never match
 * where the first does not, so no backtracking is needed. */
static bool matches(const Rule *rule, const char *path)
{
    const char *piece = rule->pattern;
    size_t length = strcspn(piece, "*");

    if (strncmp(path, piece, length) != 0)
        return false;
    for (path += length; piece[length]; path += length) {
        piece += length + 1;
        length = strcspn(piece, "*");
        if (rule->anchored && !piece[length])
            return g_str_has_suffix(path, piece);
        if (!(path = memmem(path, strlen(path), piece, length)))
            return false;
    }
    return !rule->anchored || !*path;
}

static const Group *own_group(const ScRobots *robots)
{
    return robots->named.exists ? &robots->named : &robots->anyone;
}

static char *path_of(const char *url, bool decode)
{
    const char *rest = sc_url_after_host(url);
    g_autofree char *path = g_strconcat(*rest == '/' ? "" : "/", rest, NULL);

    return normalise(path, strcspn(path, "#"), "*$", decode);
}

bool sc_robots_allow(const ScRobots *robots, const char *url)
{
    const GArray *rules = own_group(robots)->rules;
    g_autofree char *path = path_of(url, true);
    g_autofree char *as_spelled = path_of(url, false);
    size_t longest = 0;
    bool allowed = true;

    for (guint i = 0; i < rules->len; i++) {
        const Rule *rule = &g_array_index(rules, Rule, i);
        size_t length = strlen(rule->pattern) + rule->anchored;

        if ((length > longest || (length == longest && rule->allows)) &&
            (matches(rule, path) || matches(rule, as_spelled))) {
            longest = length;
            allowed = rule->allows;
        }
    }
    return allowed || sc_text_equal(path, "/robots.txt");
}

gint64 sc_robots_delay_ms(const ScRobots *robots)
{
    return own_group(robots)->delay_ms;
}
