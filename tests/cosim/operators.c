/* cosim --operators: the RTL passes, faults in it fail, and the operands are hard. */
#include <float.h>

#include "sim/cosim/operators/table.h"
#include "tests/cli/harness.h"

CLI_SUITE(operators);

#define CHECK "RASTRUM_CACHE=cache rastrum cosim --operators 20000"
#define PLANT(file, edit) \
    "rm -rf rtl && cp -r \"$SOURCE_DIR/rtl_model/rtl\" . && sed -i '" edit "' rtl/" file " && "

/* One test, so that the three builds share Verilator's own objects. */
Test(operators, equal_the_host_and_fail_with_a_fault)
{
    const outcome sound = shell(CHECK);
    cr_assert_eq(sound.status, 0, "%s", sound.err);
    g_auto(GStrv) rows = g_strsplit(sound.out, " 20,000\n", 0);
    cr_expect_eq(g_strv_length(rows), FLOAT_OPERATORS + 1, "%s", sound.out);

    expect_failure(1, PLANT("float_mul.sv", "s/(a_i\\[i\\]/(negate(a_i[i])/") CHECK " --rtl rtl",
                   "float_mul differs from the host in lane 0",
                   "a = 0x00000000 (0), b = 0x00000000 (0)",
                   "host 0x00000000 (0), RTL 0x80000000 (-0)");
    expect_failure(1, PLANT("float_to_int.sv", "s/if (en_i\\[0\\])//") CHECK " --rtl rtl",
                   "float_to_int #(.Width(2", "does not hold its result");
}

typedef struct {
    int ties, subnormals, greatest, overflows;
} tally;

/* A double has enough digits to tell where the exact result lies between two floats. */
static void count_result(tally *t, double exact)
{
    const float nearest = (float)exact;
    const float other = nextafterf(nearest, exact > nearest ? INFINITY : -INFINITY);
    t->ties += isfinite(nearest) && exact - nearest == other - exact;
    t->subnormals += fpclassify(nearest) == FP_SUBNORMAL;
    t->greatest += fabsf(nearest) == FLT_MAX;
    t->overflows += isinf(nearest) && fabs(exact) <= 0x1p128;
}

Test(operators, operands_reach_the_hard_cases)
{
    enum { FIRST_RANDOM_SET = 10000, SETS = 100000, ENOUGH = 50 };
    for (const float_operator *op = float_operators; takes_two(op); op++) {
        dice d = {1};
        tally t = {0};
        for (int i = 0; i < SETS; i++) {
            const operands x = roll_operands(op, &d, FIRST_RANDOM_SET + i);
            const double a = float_from_bits(x.a), b = float_from_bits(x.b);
            const double exact[] = {
                [ADD] = a + b, [SUBTRACT] = a - b, [MULTIPLY] = a * b, [DIVIDE] = a / b};
            count_result(&t, exact[op->operation]);
        }
        cr_expect(MIN(MIN(t.ties, t.subnormals), MIN(t.greatest, t.overflows)) >= ENOUGH,
                  "%s: %d ties, %d subnormal, %d greatest, %d just too great", op->module, t.ties,
                  t.subnormals, t.greatest, t.overflows);
    }
}
