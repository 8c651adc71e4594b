#include "learn/outline.h"

#include "answers.h"

static void test_outline(void)
{
    g_autoptr(ScAnswer) page =
        test_answer("<title>Shop</title><h1>All</h1><form action=/find><input name=q></form>"
                    "<ul id=all><li>One thing<li>Another</ul><a rel=next href=?page=2>Next</a>");
    g_autoptr(ScJson) outline = sc_outline_page(page);

    assert_json(outline,
                "{'title':'Shop','headings':['All'],'lists':[{'items':'#all li','count':2,"
                "'sample':'One thing','fields':{'text':''}}],'forms':[{'method':'GET',"
                "'action':'/find','inputs':['q']}],'next':'https://shop.test/find?page=2'}");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/outline/outline", test_outline);
    return g_test_run();
}
