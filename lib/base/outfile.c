/* outfile.c - writes to a temporary file beside the target, and renames it when it is complete. */
#include "outfile.h"

#include "diag.h"
#include "temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

struct outfile {
    int descriptor;
    char *name;    /* for messages */
    char *target;  /* the name that it will get; NULL if it is written in place */
    char *scratch; /* its name until then; NULL while it has none */
    bool failed, terminal, replaces;
};

static int directory_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Renaming onto a link would replace it, so this finds its target, which need not exist. */
static char *follow_links(const char *path)
{
    char *current = format("%s", path), next[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MAX_LINKS && (length = readlink(current, next, sizeof next)) > 0; i++) {
        char *followed = format("%.*s%.*s", next[0] == '/' ? 0 : directory_length(current), current,
                                (int)length, next);
        free(current);
        current = followed;
    }
    return current;
}

static void name_scratch(struct outfile *file)
{
    static atomic_uint serial;
    file->scratch = format("%.*s.prof-%ld-%u.tmp", directory_length(file->target), file->target,
                           (long)getpid(), serial++);
    unlink(file->scratch);
    cleanup_add(file->scratch);
}

/* A file with no name vanishes even on SIGKILL. Not every file system has them. */
static int create_beside(struct outfile *file)
{
    char *directory = format("%.*s.", directory_length(file->target), file->target);
    int descriptor = -1;
    if (access("/proc/self/fd", F_OK) == 0)
        descriptor = open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    free(directory);
    if (descriptor >= 0)
        return descriptor;
    name_scratch(file);
    return open(file->scratch, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

static int open_path(struct outfile *file, const char *path)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return -1;
    if ((exists && !S_ISREG(old.st_mode)) || strcmp(path, "/dev/stdout") == 0 ||
        strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0)
        return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    file->target = follow_links(path);
    const int descriptor = create_beside(file);
    file->replaces = exists;
    if (descriptor >= 0 && exists)
        fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

static void fail(struct outfile *file)
{
    if (!file->failed)
        diag_error("%s: cannot write: %s", file->name, strerror(errno));
    file->failed = true;
}

struct outfile *outfile_open(const char *path)
{
    const bool standard = !path || is_standard_stream(path);
    struct outfile *file = allocate(1, sizeof *file);
    file->name = format("%s", standard ? "stdout" : path);
    /* Past ulimit -f, a write should fail and be reported like any other. */
    signal(SIGXFSZ, SIG_IGN);
    file->descriptor = standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3) : open_path(file, path);
    if (file->descriptor < 0) {
        fail(file);
        outfile_close(file, false);
        return NULL;
    }
    file->terminal = isatty(file->descriptor);
    return file;
}

bool outfile_write(struct outfile *file, const void *bytes, size_t length)
{
    if (file->terminal)
        diag_clear_progress();
    for (size_t done = 0; done < length && !file->failed;) {
        const ssize_t written = write(file->descriptor, (const char *)bytes + done, length - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EPIPE)
            exit_now(EXIT_BAD_DATA);
        else if (!retry_after_waiting(file->descriptor, POLLOUT))
            fail(file);
    }
    return !file->failed;
}

void outfile_write_behind(const struct outfile *file)
{
    if (file->replaces)
        sync_file_range(file->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

static bool link_nameless(struct outfile *file)
{
    char self[32];
    snprintf(self, sizeof self, "/proc/self/fd/%d", file->descriptor);
    name_scratch(file);
    return linkat(AT_FDCWD, self, AT_FDCWD, file->scratch, AT_SYMLINK_FOLLOW) == 0;
}

bool outfile_close(struct outfile *file, bool keep)
{
    if (!file)
        return false;
    if (keep && !file->failed && file->target && !file->scratch && !link_nameless(file))
        fail(file);
    /* A network file system reports a full disk here. */
    if (file->descriptor >= 0 && close(file->descriptor) != 0)
        fail(file);
    if (keep && !file->failed && file->scratch && rename(file->scratch, file->target) != 0)
        fail(file);
    const bool kept = keep && !file->failed;
    temporary_remove(file->scratch);
    free(file->target);
    free(file->name);
    free(file);
    return kept;
}

bool would_replace(const char *input, const char *output)
{
    struct stat written, read;
    if (!output || is_standard_stream(output) || stat(output, &written) != 0 ||
        !S_ISREG(written.st_mode))
        return false;
    const int status = is_standard_stream(input) ? fstat(STDIN_FILENO, &read) : stat(input, &read);
    return status == 0 && read.st_dev == written.st_dev && read.st_ino == written.st_ino;
}

void protect_input(const char *input, const char *output)
{
    if (would_replace(input, output))
        diag_misuse("the output %s is also an input; choose another name", output);
}

void outfile_print_and_exit(const struct buffer *answer)
{
    struct outfile *file = outfile_open(NULL);
    if (file)
        outfile_close(file, outfile_write(file, answer->bytes, answer->length));
    exit_now(diag_finish());
}

char *make_directories(const char *directory)
{
    char *path = format("%s/", directory);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return path;
    }
    free(path);
    return NULL;
}

bool retry_after_waiting(int descriptor, short event)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    return poll(&(struct pollfd){ .fd = descriptor, .events = event }, 1, -1) >= 0 ||
           errno == EINTR;
}
