#include "extract/filing.h"

#include "json/rows.h"

#define TYPE_OF_ANYTHING "Thing"

void sc_file_under(ScJson *index, const char *key, const ScJson *value)
{
    ScJson *list = sc_json_get(index, key);

    sc_json_append(list ? list : sc_json_set_array(index, key), value);
}

/* Both @graph and @type may be one value or a list of them. */
void sc_file_json_ld(ScJson *index, const ScJson *value)
{
    const ScJson *nodes = sc_json_is(value, SC_JSON_ARRAY) ? value : sc_json_get(value, "@graph");
    const ScJson *types = sc_json_get(value, "@type");

    for (size_t i = 0; i < sc_rows_count(nodes); i++)
        sc_file_json_ld(index, sc_rows_at(nodes, i));
    for (size_t i = 0; i < sc_rows_count(types); i++) {
        const char *type = sc_json_string(sc_rows_at(types, i));

        if (type)
            sc_file_under(index, type, value);
    }
    if (!types && !nodes && sc_json_is(value, SC_JSON_OBJECT))
        sc_file_under(index, TYPE_OF_ANYTHING, value);
}
