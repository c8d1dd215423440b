/* temporary.c - files that do not outlive the program. */
#include "temporary.h"

#include "diag.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int temporary_create(char **path)
{
    const char *directory = getenv("TMPDIR");
    *path = format("%s/prof.XXXXXX", directory && *directory ? directory : "/tmp");
    const int descriptor = mkostemp(*path, O_CLOEXEC);
    if (descriptor >= 0) {
        cleanup_add(*path);
        return descriptor;
    }
    diag_error("%s: cannot make a temporary file: %s; set TMPDIR to a directory with room", *path,
               strerror(errno));
    free(*path);
    *path = NULL;
    return -1;
}

void temporary_remove(char *path)
{
    if (!path)
        return;
    unlink(path);
    cleanup_forget(path);
    free(path);
}

static _Noreturn void scratch_failed(void)
{
    diag_fatal("cannot use a temporary file: %s; set TMPDIR to a directory with room",
               strerror(errno));
}

FILE *scratch_open(char **path)
{
    char *made;
    const int descriptor = temporary_create(&made);
    if (descriptor < 0)
        exit_now(EXIT_BAD_DATA);
    if (path)
        *path = made;
    else
        temporary_remove(made);
    FILE *file = fdopen(descriptor, "w+");
    if (!file)
        scratch_failed();
    return file;
}

void scratch_close(FILE *file)
{
    if (file)
        fclose(file);
}

void scratch_write(FILE *file, const void *bytes, size_t length)
{
    if (length && fwrite(bytes, length, 1, file) != 1)
        scratch_failed();
}

void scratch_seek(FILE *file, uint64_t offset)
{
    if (fseeko(file, (off_t)offset, SEEK_SET) != 0)
        scratch_failed();
}

bool scratch_read(FILE *file, void *to, size_t length)
{
    const size_t got = fread(to, 1, length, file);
    if (ferror(file))
        scratch_failed();
    return got == length;
}
