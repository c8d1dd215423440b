/* process.c - starting one of the tools, and waiting for it. Holds a pipe. */
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

void words_add(struct words *words, const char *word)
{
    APPEND(words, format("%s", word));
}

void words_add_option(struct words *words, const char *name, const char *argument)
{
    if (argument)
        APPEND(words, format("--%s=%s", name, argument));
}

void words_add_switch(struct words *words, const char *word, bool on)
{
    if (on)
        words_add(words, word);
}

static char *find_program(const char *tool)
{
    char self[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", self, sizeof self);
    const char *slash = length > 0 ? memrchr(self, '/', (size_t)length) : NULL;
    char *beside = format("%.*s/%s", slash ? (int)(slash - self) : 0, self, tool);
    if (slash && access(beside, X_OK) == 0)
        return beside;
    free(beside);
    return format("%s", tool);
}

int process_start(struct process *process, struct words *words, int messages)
{
    const char *tool = words->items[0];
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        diag_fatal("cannot make a pipe for %s: %s", tool, strerror(errno));
    *process = (struct process){ .output = source_adopt(ends[0], tool) };

    /* Whoever started us may have left children to be reaped unseen. */
    signal(SIGCHLD, SIG_DFL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (messages != STDERR_FILENO)
        posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
    char *program = find_program(tool);
    APPEND(words, NULL);
    const int error = posix_spawnp(&process->id, program, &actions, NULL, words->items, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    free(program);
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    return error;
}

int process_wait(struct process *process)
{
    for (struct text rest; (rest = source_peek(process->output, 1)).length;)
        source_skip(process->output, rest.length);
    int status = 0;
    while (process->id > 0 && waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    process->id = 0;
    return status;
}

void process_adopt_status(const char *tool, int status)
{
    if (WIFSIGNALED(status))
        diag_error("%s was ended by a signal (%s), so the result is incomplete", tool,
                   strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == EXIT_MISUSE)
        exit_now(EXIT_MISUSE);
    else if (WEXITSTATUS(status) == EXIT_BAD_DATA)
        diag_adopt(EXIT_BAD_DATA);
    else if (status)
        diag_error("%s failed with status %d", tool, WEXITSTATUS(status));
}
