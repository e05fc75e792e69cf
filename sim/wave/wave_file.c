#include "sim/wave/wave_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "sim/util/file.h"
#include "sim/wave/fst.h"

enum {
    MOST_KEPT_FREE = 1 << 30, /* or else a quarter of what was free at first */
    MOST_HELD_BY_VCD2FST = 256 << 20,
    LEAST_FST_COMPRESSION = 3,
    CACHE_STRIDE = 8 << 20,
};

struct wave_file {
    const staged_file *staged;
    int descriptor;
    fst_converter converter;
    uint64_t limit, written, released, kept_free;
    int failure; /* an errno */
};

static uint64_t free_space(const wave_file *f)
{
    struct statvfs disk;
    if (!f->staged->stage || statvfs(output_folder(f->staged->stage), &disk) != 0 || !disk.f_blocks)
        return UINT64_MAX;
    return (uint64_t)disk.f_bavail * disk.f_frsize;
}

static bool start_fst(wave_file *f, GError **error)
{
    if (!f->staged->stage)
        return input_error(error, f->staged->path, 0,
                           "cannot write: FST needs a regular file, not a device or a pipe");
    if (!fst_converter_start(&f->converter, f->staged->draft, f->staged->path, error))
        return false;
    f->descriptor = f->converter.input;
    return true;
}

static bool start_vcd(wave_file *f, GError **error)
{
    f->descriptor = open(f->staged->draft, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    return f->descriptor >= 0 || write_error(error, f->staged->path);
}

wave_file *wave_file_open(const staged_file *staged, uint64_t limit, GError **error)
{
    g_autofree char *extension = file_extension(staged->path);
    wave_file *f = g_new(wave_file, 1);
    *f = (wave_file){.staged = staged, .descriptor = -1, .limit = limit};
    if (!(g_str_equal(extension, "fst") ? start_fst : start_vcd)(f, error)) {
        wave_file_free(f);
        return NULL;
    }
    f->kept_free = MIN(free_space(f) / 4, MOST_KEPT_FREE);
    signal(SIGPIPE, SIG_IGN); /* a reader that has gone then fails a write */
    return f;
}

void wave_file_free(wave_file *f)
{
    fst_converter_abandon(&f->converter);
    if (f->descriptor >= 0)
        close(f->descriptor);

    g_free(f);
}

/* Sends a long VCD to the disk as it grows, and lets the page cache reuse what has got there.
 * Otherwise it would take gigabytes of fresh pages, which can cost more than making the text. */
static void release_cached(wave_file *f)
{
    if (f->written - f->released < CACHE_STRIDE)
        return;
    posix_fadvise(f->descriptor, 0, (off_t)f->written, POSIX_FADV_DONTNEED);
    f->released = f->written;
}

void wave_file_write(wave_file *f, const char *text, size_t length)
{
    release_cached(f);
    f->written += length;
    while (length && !f->failure) {
        const ssize_t done = write(f->descriptor, text, length);
        if (done < 0) {
            f->failure = errno;
            return;
        }
        text += done;
        length -= (size_t)done;
    }
}

static uint64_t left_after(uint64_t whole, uint64_t taken)
{
    return whole > taken ? whole - taken : 0;
}

uint64_t wave_file_room(const wave_file *f)
{
    const uint64_t unwritten =
        f->converter.process ? MIN(f->written / LEAST_FST_COMPRESSION, MOST_HELD_BY_VCD2FST) : 0;
    const uint64_t on_disk = left_after(free_space(f), f->kept_free + unwritten);
    const uint64_t allowed = left_after(f->limit, f->written);
    return f->failure ? 0 : MIN(on_disk, allowed);
}

bool wave_file_close(wave_file *f, uint64_t end, GError **error)
{
    if (close(g_steal_fd(&f->descriptor)) != 0 && !f->failure)
        f->failure = errno;
    if (f->converter.process &&
        !fst_converter_finish(&f->converter, f->staged->draft, f->staged->path, end, error))
        return false;
    errno = f->failure;
    return !f->failure || write_error(error, f->staged->path);
}
