#include <criterion/criterion.h>
#include <stdlib.h>

#include "pipeline/memory/tile_record.h"

enum { IMAGES = 4 };

static void expect_order(const tiled_image *list, const tiled_image *images, const char *numbers)
{
    for (; *numbers; numbers++, list = list->older_target)
        cr_assert_eq(list, &images[*numbers - '0']);
    cr_assert_null(list);
}

Test(targets, stay_in_order_of_use_as_they_come_and_go)
{
    tiled_image images[IMAGES] = {0}, *list = NULL;
    for (int i = 0; i < IMAGES; i++)
        image_become_target(&images[i], &list);
    expect_order(list, images, "3210");
    image_become_target(&images[1], &list);
    image_become_target(&images[1], &list);
    expect_order(list, images, "1320");
    image_leave_targets(&images[2]);
    expect_order(list, images, "130");
    image_leave_targets(&images[0]);
    image_leave_targets(&images[1]);
    expect_order(list, images, "3");
    image_leave_targets(&images[3]);
    expect_order(list, images, "");
    for (int i = 0; i < IMAGES; i++)
        free(images[i].records);
}
