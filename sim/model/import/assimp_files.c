#include "sim/model/import/assimp_files.h"

#include <stdio.h>
#include <sys/stat.h>

#include "sim/util/file.h"

static FILE *stream_of(const struct aiFile *file)
{
    return (FILE *)file->UserData;
}

static size_t read_items(struct aiFile *file, char *buffer, size_t size, size_t count)
{
    return fread(buffer, size, count, stream_of(file));
}

static size_t tell(struct aiFile *file)
{
    return (size_t)ftello(stream_of(file));
}

static size_t size_of(struct aiFile *file)
{
    struct stat status;
    return fstat(fileno(stream_of(file)), &status) == 0 ? (size_t)status.st_size : 0;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    const int whence = origin == aiOrigin_SET   ? SEEK_SET
                       : origin == aiOrigin_CUR ? SEEK_CUR
                                                : SEEK_END;
    return fseeko(stream_of(file), (off_t)offset, whence) == 0 ? aiReturn_SUCCESS
                                                               : aiReturn_FAILURE;
}

static struct aiFile *open_file(struct aiFileIO *io, const char *path, const char *mode)
{
    FILE *stream = mode[0] == 'r' ? fopen(path, "rbe") : NULL;
    if (!stream)
        return NULL;
    if (!is_same_file(path, io->UserData))
        file_note_read(path);
    const struct aiFile file = {.ReadProc = read_items,
                                .TellProc = tell,
                                .FileSizeProc = size_of,
                                .SeekProc = seek,
                                .UserData = (aiUserData)stream};
    return g_memdup2(&file, sizeof file);
}

static void close_file(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    fclose(stream_of(file));
    g_free(file);
}

struct aiFileIO watched_files(const char *model_path)
{
    return (struct aiFileIO){open_file, close_file, (aiUserData)model_path};
}
