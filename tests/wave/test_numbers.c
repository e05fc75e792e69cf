/* The text of values, read back by the C library. */
#include <criterion/criterion.h>
#include <math.h>

#include "sim/wave/vcd.h"

TestSuite(numbers, .init = vcd_prepare);

static void check_real(float value)
{
    char text[VCD_LONGEST_NUMBER + VCD_SLACK];
    *vcd_put_real(text, value, vcd_code_for(0)) = '\0';
    char *end;
    const float read = (float)strtod(text + 1, &end);
    const bool same = isnan(value) ? isnan(read) : read == value && signbit(read) == signbit(value);
    if (text[0] != 'r' || !same || strcmp(end, " !\n") != 0)
        cr_assert_fail("%a is written as %s", value, text);
}

Test(numbers, every_float_comes_back_the_same)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 500000; i++) {
        const uint32_t bits = g_rand_int(random);
        float value;
        memcpy(&value, &bits, sizeof value);
        check_real(value);
    }
    for (int exponent = -149; exponent <= 128; exponent++) {
        const float edges[] = {ldexpf(1, exponent), (float)pow(10, exponent), (float)exponent};
        for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
            check_real(-edges[i]);
            check_real(nextafterf(edges[i], 0));
            check_real(nextafterf(edges[i], INFINITY));
        }
    }
}

Test(numbers, vectors_and_times_of_every_length_come_back_the_same)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 6400; i++) {
        const uint64_t value = ((uint64_t)g_rand_int(random) << 32 | g_rand_int(random)) >> i % 64;
        char text[VCD_LONGEST_NUMBER + VCD_SLACK], *end;
        *vcd_put_vector(text, value, vcd_code_for(0)) = '\0';
        cr_assert_eq(strtoull(text + 1, &end, 2), value);
        cr_assert_str_eq(end, " !\n");
        *vcd_put_time(text, value) = '\0';
        cr_assert_eq(strtoull(text + 1, &end, 10), value);
        cr_assert_str_eq(end, "\n");
    }
}

Test(numbers, codes_are_printable_and_all_differ)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < 20000; i++) {
        const vcd_code code = vcd_code_for(i);
        char *text = g_strndup(code.text + 1, code.length - 2);
        for (const char *c = text; *c; c++)
            cr_assert(g_ascii_isgraph(*c));
        cr_assert(g_hash_table_add(seen, text));
    }
}
