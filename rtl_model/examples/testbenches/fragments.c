/* Prints one triangle's pixels, as librastrum finds them. */
#include <rastrum.h>
#include <stdio.h>

int main(void)
{
    static const double triangle[9] = {0, 0, 0, 4, 0, 1, 0, 4, 0};
    rastrum *model = rastrum_new();
    const int failed = rastrum_set(model, "draw.ties", "top-left") < 0 ||
                       rastrum_add_window_triangle(model, triangle) < 0 ||
                       rastrum_rasterize(model) < 0;
    if (failed)
        fprintf(stderr, "%s\n", rastrum_error(model));

    rastrum_fragment f;
    while (rastrum_next_fragment(model, &f) > 0)
        printf("%d,%d weights %g %g\n", f.x, f.y, f.weight1, f.weight2);
    rastrum_free(model);
    return failed;
}
