/* temporary.c - files that do not outlive the program. */
#include "temporary.h"

#include "diag.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static const char *directory(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

static _Noreturn void scratch_failed(void)
{
    diag_fatal("cannot use a temporary file in %s: %s; set TMPDIR to a directory with room",
               directory(), strerror(errno));
}

void temporary_remove(char *path)
{
    if (!path)
        return;
    unlink(path);
    cleanup_forget(path);
    free(path);
}

FILE *scratch_open(char **path)
{
    char *made = format("%s/prof.XXXXXX", directory());
    const int descriptor = mkostemp(made, O_CLOEXEC);
    if (descriptor < 0)
        scratch_failed();
    cleanup_add(made);
    signal(SIGXFSZ, SIG_IGN); /* as in outfile_open() */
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
