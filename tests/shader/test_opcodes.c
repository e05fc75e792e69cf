/* Each arithmetic opcode, against the formula of its specification or against libm. */
#include <math.h>

#include "tests/shader/generator.h"

enum { WIDTH = 32, ROUNDS = 60 };

TestSuite(opcodes, .init = seed_random);

static void open_opcode(bench *b, const char *name, size_t source_count)
{
    static const char *const sources[] = {"", "IN[0]", "IN[0], IN[1]", "IN[0], IN[1], IN[2]"};
    g_autofree char *text =
        g_strdup_printf("VERT\nDCL IN[0..2]\nDCL OUT[0], POSITION\n%s OUT[0].x, %s\nEND", name,
                        sources[source_count]);
    bench_open(b, text, WIDTH);
}

static void run_lanes(bench *b, word sources[WIDTH][3])
{
    for (uint32_t i = 0; i < 3 * WIDTH; i++)
        bench_set_input(b, i % 3, 0, i / 3, sources[i / 3][i % 3]);
    bench_run(b);
}

Test(opcodes, exact_opcodes_follow_their_formulas)
{
    for (const reference_opcode *op = reference_opcodes;
         op < reference_opcodes + reference_opcode_count; op++) {
        AUTO_BENCH b;
        open_opcode(&b, op->name, strlen(op->source_types));
        for (int round = 0; round < ROUNDS; round++) {
            word in[WIDTH][3];
            for (int i = 0; i < 3 * WIDTH; i++)
                in[i / 3][i % 3] = round % 3 ? random_word() : (word){.u = g_random_int()};
            run_lanes(&b, in);
            for (uint32_t lane = 0; lane < WIDTH; lane++) {
                const word got = bench_output(&b, 0, 0, lane);
                const word wanted = op->compute(in[lane][0], in[lane][1], in[lane][2]);
                if (op->result_type == 'f' ? !same_word(got, wanted) : got.u != wanted.u)
                    cr_assert_fail("%s %08x %08x %08x gives %08x, not %08x", op->name,
                                   in[lane][0].u, in[lane][1].u, in[lane][2].u, got.u, wanted.u);
            }
        }
    }
}

static float evaluate(const char *name, float x, float y)
{
    AUTO_BENCH b;
    open_opcode(&b, name, g_str_equal(name, "POW") ? 2 : 1);
    run_lanes(&b, (word[WIDTH][3]){{{x}, {y}}});
    return bench_output(&b, 0, 0, 0).f;
}

typedef struct {
    const char *name;
    double (*function)(double);
    float low, high;
    double floor; /* the error is relative to the result, or to this if it is larger */
} approximation;

static double largest_error(const approximation *a)
{
    AUTO_BENCH b;
    open_opcode(&b, a->name, 1);
    double largest = 0;
    for (int round = 0; round < 1000; round++) {
        word in[WIDTH][3] = {0};
        for (int lane = 0; lane < WIDTH; lane++)
            in[lane][0].f = random_float(a->low, a->high);
        run_lanes(&b, in);
        for (uint32_t lane = 0; lane < WIDTH; lane++) {
            const double wanted = a->function(in[lane][0].f);
            const double error =
                fabs(bench_output(&b, 0, 0, lane).f - wanted) / fmax(fabs(wanted), a->floor);
            largest = error <= largest || isnan(largest) ? largest : error;
        }
    }
    return largest;
}

Test(opcodes, transcendentals_are_within_a_millionth_of_libm)
{
    static const approximation cases[] = {
        {"EX2", exp2, -2, 2, 0},
        {"EX2", exp2, -126, 127.99f, 0},
        {"LG2", log2, 0.5f, 2, 1e-30},
        {"LG2", log2, 0, 1e-30f, 0},
        {"LG2", log2, 2, 3e38f, 0},
        {"SIN", sin, -7, 7, 1},
        {"SIN", sin, -1e-3f, 1e-3f, 1e-30},
        {"SIN", sin, -1e8f, 1e8f, 1},
        {"COS", cos, -7, 7, 1},
        {"COS", cos, -1e8f, 1e8f, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const double error = largest_error(&cases[i]);
        cr_expect(error < 1e-6, "%s from %g: %g", cases[i].name, cases[i].low, error);
    }
}

/* An error in y log2 x is an error of the same size relative to the power. */
Test(opcodes, a_power_is_as_accurate_as_its_logarithm)
{
    for (int i = 0; i < 2000; i++) {
        const float x = random_float(0.25f, 4), y = random_float(-40, 40);
        const double wanted = pow((double)x, y);
        const double tolerance = 1e-6 * fmax(1, fabs(log2(wanted)) / 4);
        cr_assert(fabs(evaluate("POW", x, y) / wanted - 1) < tolerance, "%g ^ %g", x, y);
    }
}

Test(opcodes, transcendentals_are_exact_at_special_values)
{
    static const struct {
        const char *name;
        float x, y, result;
    } cases[] = {
        {"POW", 0, 32, 0},
        {"POW", 0, 0, 1},
        {"POW", 1, 32, 1},
        {"POW", 2, 10, 1024},
        {"POW", -1, 0.5f, NAN},
        {"POW", 0, -1, INFINITY},
        {"POW", 0.07f, 32, 0},
        {"EX2", 0, 0, 1},
        {"EX2", -126, 0, 0x1p-126f},
        {"EX2", -127, 0, 0},
        {"EX2", 128, 0, INFINITY},
        {"EX2", -INFINITY, 0, 0},
        {"EX2", NAN, 0, NAN},
        {"LG2", 1, 0, 0},
        {"LG2", 0.125f, 0, -3},
        {"LG2", 0, 0, -INFINITY},
        {"LG2", -1, 0, NAN},
        {"LG2", NAN, 0, NAN},
        {"LG2", INFINITY, 0, INFINITY},
        {"SIN", 0, 0, 0},
        {"SIN", INFINITY, 0, NAN},
        {"COS", 0, 0, 1},
        {"COS", NAN, 0, NAN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const float got = evaluate(cases[i].name, cases[i].x, cases[i].y);
        cr_expect(same_word((word){got}, (word){cases[i].result}), "%s %g %g gives %.9g",
                  cases[i].name, cases[i].x, cases[i].y, got);
    }
}
