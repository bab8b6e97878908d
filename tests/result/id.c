#include "result/id.h"

#include "testing.h"

static void a_selector_finds_axes_in_any_order(void **state) {
    (void)state;
    static const struct {
        const char *selector;
        bool selects;
    } rows[] = {
        {"sum/tree/type=f16,n=64", true},
        {"sum/tree/n=64,type=f16", true},
        {"sum/tree/n=*,type=f16", true},
        {"sum/tree/n=64,*", true},
        {"sum/tree/*,n=64", true},
        {"sum/*/type=f16,*", true},
        {"sum/tree/*", true},
        {"sum/tree", true},
        {"sum/*", true},
        {"sum/tree/sums=,*", true},
        {"sum/tree/type=f16,t=,n=*", true},
        {"sum/tree/n=,*", false},
        {"sum/tree/type=f16,sums=", false},
        {"sum/tree/n=64", false},
        {"sum/tree/n=6,*", false},
        {"sum/tree/n=640,*", false},
        {"sum/tree/pe=f16,*", false},
        {"sum/tree/type=bf16,*", false},
        {"sum/tree/m=*,*", false},
        {"sum/tree/type=f16,n=64,m=1", false},
        {"sum/tre", false},
        {"max/*", false},
        {"", false},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++)
        if (vb_id_selects("sum/tree/type=f16,n=64", rows[i].selector) != rows[i].selects)
            fail_msg("\"%s\" is judged wrongly", rows[i].selector);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_selector_finds_axes_in_any_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
