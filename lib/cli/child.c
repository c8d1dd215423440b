/* child.c - running prof-export, from an argument vector and without a shell. */
#include "child.h"

#include "base/diag.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

struct words {
    char **items;
    size_t count, capacity;
};

static void add(struct words *words, const char *word)
{
    APPEND(words, format("%s", word));
}

static void add_option(struct words *words, const char *name, const char *argument)
{
    if (argument)
        APPEND(words, format("--%s=%s", name, argument));
}

static void add_switch(struct words *words, const char *word, bool on)
{
    if (on)
        add(words, word);
}

static char *find_program(void)
{
    char self[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", self, sizeof self);
    const char *slash = length > 0 ? memrchr(self, '/', (size_t)length) : NULL;
    char *beside = format("%.*s/prof-export", slash ? (int)(slash - self) : 0, self);
    if (slash && access(beside, X_OK) == 0)
        return beside;
    free(beside);
    return format("prof-export");
}

static void add_selection(struct words *words, const struct options *options)
{
    const struct selection *selection = &options->selection;
    add_option(words, "shard", options->shard);
    add_option(words, "rank", selection->ranks);
    add_option(words, "step", selection->steps);
    add_option(words, "name", selection->name);
    add_option(words, "where", selection->where);
    if (selection->time.given)
        APPEND(words, format("--time=%lldns..%lldns", (long long)selection->time.min,
                             (long long)selection->time.max));
}

static void free_words(struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
}

/* A record is located by its line in the output, so that goes by the command that shows it. */
static char *name_of_output(const struct options *options, const struct request *request)
{
    struct words selection = { 0 };
    struct buffer name = { 0 };
    add_selection(&selection, options);
    buffer_printf(&name, "<(prof-export %s %s%s", request->kind,
                  request->label ? request->label : request->paths[0],
                  request->path_count > 1 ? " ..." : "");
    for (size_t i = 0; i < selection.count; i++)
        buffer_printf(&name, " %s", selection.items[i]);
    buffer_add_char(&name, ')');
    buffer_string(&name);
    free_words(&selection);
    return name.bytes;
}

static struct words command_line(const struct options *options, const struct request *request)
{
    struct words words = { 0 };
    APPEND(&words, find_program());
    add(&words, request->kind);
    add_option(&words, "columns", request->columns);
    add_option(&words, "among", request->among);
    add_option(&words, "label", request->label);
    add_option(&words, "callers-output", options->output);
    add_selection(&words, options);
    APPEND(&words, format("--jobs=%u", options->jobs));
    add_switch(&words, "--if-any", request->if_any);
    add_switch(&words, "--quiet", diag_settings.quiet);
    add_switch(&words, "--strict", diag_settings.strict);
    add_switch(&words, "--skip-bad", diag_settings.skip_bad);
    add(&words, "--");
    for (size_t i = 0; i < request->path_count; i++)
        add(&words, request->paths[i]);
    APPEND(&words, NULL);
    return words;
}

struct child child_start(const struct options *options, const struct request *request)
{
    struct words words = command_line(options, request);
    struct child child = { 0 };
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        diag_fatal("cannot make a pipe for prof-export: %s", strerror(errno));
    /* Whoever started us may have left children to be reaped unseen. */
    signal(SIGCHLD, SIG_DFL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    const int error =
        posix_spawnp(&child.process, words.items[0], &actions, NULL, words.items, environ);
    if (error)
        diag_fatal("cannot start prof-export, which reads directories and databases: %s; put it "
                   "beside this program or on PATH",
                   strerror(error));
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    free_words(&words);
    char *name = name_of_output(options, request);
    child.output = source_adopt(ends[0], name);
    child.output->content = source_peek(child.output, 1).length ? CONTENT_TABLE : CONTENT_EMPTY;
    free(name);
    return child;
}

bool child_finish(struct child *child)
{
    /* Output that was passed over must not turn into a broken pipe. */
    for (struct text rest; child->output && (rest = source_peek(child->output, PIPE_BUF)).length;)
        source_skip(child->output, rest.length);
    source_close(child->output);
    int status = 0;
    while (waitpid(child->process, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(status))
        diag_error("prof-export was ended by a signal (%s), so the result is incomplete",
                   strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == EXIT_MISUSE)
        exit_now(EXIT_MISUSE);
    else if (WEXITSTATUS(status) == EXIT_BAD_DATA)
        diag_adopt(EXIT_BAD_DATA);
    else if (status)
        diag_error("prof-export failed with status %d", WEXITSTATUS(status));
    return status == 0;
}
