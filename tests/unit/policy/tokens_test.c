#include "policy/tokens.h"

#include "policy/redact.h"

#include "support.h"

#define HEX "c41d8cd98f00b204e9800998ecf8427e"
#define UUID "3f2b8c1e-9a4d-4c6f-8b1a-2e7d5c9f0a13"
#define JWT "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbGljZSJ9.c2lnbmF0dXJlLW9mLWFsaWNl"

static void test_ordinary_values_are_no_tokens(void)
{
    static const char *const texts[] = {
        "1234567890123456789012",
        "2.14.0-rc1+build.20260921",
        "v2_4_1-x86_64-linux-gnu-py311",
        "2026-09-21T14:13:20.000Z",
        "20260921T141320Z",
        "how-to-bake-rye-bread-in-2026-7f3a9c",
        "jak-szybko-wyczyscic-szczypce",
        "geschwindigkeitsbeschraenkung",
        "UserByScreenNameWithSafetyMode",
        "query { getV2APIKeysByOrgId(first: 10) { id } }",
        "ctl00$ContentPlaceHolder1$btnSearch",
        "/api/v2/Users/Search",
        "https://shop.example/search?q=%E5%8C%97%E4%BA%AC%E5%A4%A7%E5%AD%A6%E5%9B%BE",
        "00000000-0000-0000-0000-000000000000",
        "",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *redacted = sc_redact_tokens(texts[i]);

        g_assert_cmpstr(redacted, ==, texts[i]);
    }
}

static void test_generated_values_are_found(void)
{
    static const char *const alphabets[] = {
        G_CSET_DIGITS "abcdef",
        G_CSET_DIGITS G_CSET_a_2_z,
        G_CSET_DIGITS G_CSET_A_2_Z,
        G_CSET_DIGITS G_CSET_a_2_z G_CSET_A_2_Z,
        G_CSET_DIGITS G_CSET_a_2_z G_CSET_A_2_Z "-_",
        G_CSET_DIGITS G_CSET_a_2_z G_CSET_A_2_Z "+/",
    };
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);

    for (size_t i = 0; i < G_N_ELEMENTS(alphabets); i++) {
        int found = 0;

        for (int round = 0; round < 1000; round++) {
            char token[32 + 1] = {0};

            for (size_t j = 0; j < sizeof token - 1; j++)
                token[j] = alphabets[i][g_rand_int_range(chance, 0, (int)strlen(alphabets[i]))];
            found += sc_could_be_token(token);
        }
        g_test_message("%d of 1000 from %s", found, alphabets[i]);
        g_assert_cmpint(found, >=, 995);
    }
}

static void assert_issued(const char *answer, const char *known, const char *expected)
{
    g_autoptr(ScJson) json = test_json(answer);
    g_autoptr(ScJson) redacted = sc_redact_issued(json, known);

    assert_json(redacted, expected);
}

static void test_a_writes_answer(void)
{
    assert_issued("{'n':7,'z':['" JWT "'],'k':'" UUID "','csrf':'abcd1234'}", "",
                  "{'n':7,'z':['[redacted]'],'k':'[redacted]','csrf':'[redacted]'}");
    assert_issued("{'id':'" UUID "','url':'/n/" UUID "?k=" HEX "'}", "",
                  "{'id':'" UUID "','url':'/n/" UUID "?k=[redacted]'}");
    assert_issued("{'session':{'id':'" HEX "'},'session_id':'" UUID "'}", "",
                  "{'session':{'id':'[redacted]'},'session_id':'[redacted]'}");
    assert_issued("'Use " JWT ". " HEX ".json'", "", "'Use [redacted]. [redacted].json'");
    assert_issued("'Reverted " HEX ", next <b>" UUID "</b>'", "{\"commit\":\"" HEX "\"}",
                  "'Reverted " HEX ", next <b>[redacted]</b>'");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tokens/ordinary-values", test_ordinary_values_are_no_tokens);
    g_test_add_func("/tokens/generated-values", test_generated_values_are_found);
    g_test_add_func("/tokens/a-writes-answer", test_a_writes_answer);
    return g_test_run();
}
