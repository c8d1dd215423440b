/* path.c - taking paths apart, and putting them together. */
#include "path.h"

#include <sys/stat.h>

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_parent(const char *path, struct arena *arena)
{
    size_t length = (size_t)(path_name(path) - path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return length ? text_copy(arena, (struct text){ path, length }).at : ".";
}

const char *path_join(const char *directory, const char *name, struct arena *arena)
{
    char *path = format("%s%s%s", directory, text_ends(text_of(directory), "/") ? "" : "/", name);
    const char *copy = text_copy(arena, text_of(path)).at;
    free(path);
    return copy;
}

struct value path_value(const char *path, struct arena *arena)
{
    struct buffer safe = { 0 };
    visible_append(&safe, text_of(path));
    const struct value value = value_copy(arena, text_value(buffer_text(&safe)));
    buffer_free(&safe);
    return value;
}

bool file_name_is(const char *name, const char *unpacked)
{
    if (!text_starts(text_of(name), unpacked))
        return false;
    name += strlen(unpacked);
    return !*name || strcmp(name, ".gz") == 0;
}

bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *real_path(const char *path, struct arena *arena)
{
    char *real = realpath(path, NULL);
    const char *copy = text_copy(arena, text_of(real ? real : path)).at;
    free(real);
    return copy;
}

struct value leading_rank(const char *string)
{
    enum { MAX_RANK_DIGITS = 7 }; /* a longer number in a name is a time */
    const struct text digits = { string, skip_digits(text_of(string), 0) };
    int64_t number;
    const bool valid = digits.length <= MAX_RANK_DIGITS && parse_integer(digits, &number);
    return valid ? integer_value(number) : UNKNOWN;
}
