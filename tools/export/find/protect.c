/* protect.c - keeping --output off the files of a profile. Any other file in it may be written. */
#include "search.h"

static _Noreturn void refuse(const char *output)
{
    diag_misuse("--output: %s is a file of the profile; choose another name", output);
}

/* Whether a path below a rank's directory leads into a folder of raw data. */
static bool is_raw_data(struct text below)
{
    for (struct text folder; text_split(&below, '/', &folder) && below.at;)
        if (list_has("FRAMEWORK host", ' ', folder) || text_starts(folder, "device_"))
            return true;
    return false;
}

void protect_rank_dir(const char *path, const char *output)
{
    char *real = output && !is_standard_stream(output) ? realpath(output, NULL) : NULL;
    const size_t length = strlen(path);
    if (real && strncmp(real, path, length) == 0 && real[length] == '/' &&
        (is_profilers_file(path_name(real)) || is_raw_data(text_of(real + length))))
        refuse(output);
    free(real);
}

/* A profile may be a tree of links, so the files that are read are compared too. */
void search_protect(const struct search *search, const char *output)
{
    if (!output || !would_replace(output, output))
        return;
    for (size_t i = 0; i < search->captures.count; i++) {
        const struct capture *capture = search->captures.items[i];
        if (capture->producer)
            protect_rank_dir(capture->rank_dir, output);
        for (enum role role = 0; role < ROLE_COUNT; role++) {
            if (capture->passed_over[role] && would_replace(capture->passed_over[role], output))
                refuse(output);
            for (const struct file *file = capture->files[role]; file; file = file->next)
                if (would_replace(file->path, output))
                    refuse(output);
        }
    }
}
