/* The room that a waveform gets, on a disk of the test's making. */
#include <criterion/criterion.h>
#include <sys/statvfs.h>

#include "sim/wave/wave_file.h"
#include "tests/support/scratch.h"

TestSuite(disk_guard, .init = scratch_enter, .fini = scratch_leave, .timeout = 60);

static const uint64_t MB = 1 << 20;
static uint64_t free_bytes;

/* Takes the place of the C library's. */
int statvfs(const char *restrict file, struct statvfs *restrict buf)
{
    (void)file;
    *buf = (struct statvfs){.f_frsize = 512, .f_blocks = 1ULL << 40, .f_bavail = free_bytes / 512};
    return 0;
}

static uint64_t room_with(uint64_t free_at_first, uint64_t free_now, uint64_t limit)
{
    g_autoptr(staged_file) staged = staged_file_open("w.vcd", NULL);
    free_bytes = free_at_first;
    wave_file *f = wave_file_open(staged, limit, NULL);
    free_bytes = free_now;
    const uint64_t room = wave_file_room(f);
    wave_file_free(f);
    return room;
}

Test(disk_guard, a_gigabyte_or_a_quarter_of_the_free_space_is_left_alone)
{
    cr_expect_eq(room_with(400 * MB, 400 * MB, UINT64_MAX), 300 * MB);
    cr_expect_eq(room_with(400 * MB, 90 * MB, UINT64_MAX), 0);
    cr_expect_eq(room_with(90000 * MB, 5000 * MB, UINT64_MAX), (5000 - 1024) * MB);
    cr_expect_eq(room_with(90000 * MB, 90000 * MB, 7 * MB), 7 * MB);
}
