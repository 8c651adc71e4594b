/* Answers and recipes from short texts, in which ' stands for ". */
#pragma once

#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "extract/answer.h"
#include "spec/spec.h"
#include "support.h"

static inline ScResponse *test_response(int status, const char *body)
{
    ScResponse *response = sc_response_new(status, "https://shop.test/find?q=heron");
    g_autofree char *text = g_strdelimit(g_strdup(body), "'", '"');

    sc_headers_add(response->headers, "content-type",
                   *body == '<' ? "text/html" : "application/json");
    g_bytes_unref(response->body);
    response->body = sc_bytes_from_text(text);
    return response;
}

static inline ScAnswer *test_answer(const char *body)
{
    g_autoptr(ScResponse) response = test_response(200, body);

    return sc_answer_new(response);
}

static inline ScRecipe *test_recipe(const char *text)
{
    g_autoptr(ScJson) json = test_json(text);
    g_autoptr(GError) error = NULL;
    ScRecipe *recipe = sc_recipe_from_json(json, &error);

    g_assert_no_error(error);
    return recipe;
}

/* A read of /find?q={q}&after={after} with the example q=otter, and any further keys. */
static inline ScOperation *test_operation(const char *keys)
{
    g_autoptr(ScJson) more = test_json(keys);
    g_autoptr(ScJson) json = test_json(
        "{'name':'find','readOnly':true,'trigger':{'url':'https://shop.test/'},"
        "'request':{'method':'GET','url':'https://shop.test/find?q=otter&_next=x'},"
        "'params':[{'name':'q','example':'otter'},{'name':'after','required':false}],"
        "'slots':[{'param':'q','at':['query:q']},{'param':'after','at':['query:_next']}]}");
    g_autoptr(GError) error = NULL;

    sc_json_merge(json, more);

    ScOperation *op = sc_operation_from_json(json, &error);

    g_assert_no_error(error);
    return op;
}
