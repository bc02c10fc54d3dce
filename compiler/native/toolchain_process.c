// Each compiler leads a process group of its own, so that an interrupt can stop its children too.
#include "native/toolchain_process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    QUOTED_LINES = 8,
    QUOTED_BYTES = ERROR_CAPACITY / 2,
    POLL_NANOSECONDS = 500000,
};

// Our own environment with `setting`, which is "NAME=value", in force. The caller frees the list.
static char **environment_with(char *setting)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **variables = calloc(count + 2, sizeof *variables);
    if (!variables)
        return NULL;
    size_t name_length = strcspn(setting, "=") + 1, kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (strncmp(environ[i], setting, name_length) != 0)
            variables[kept++] = environ[i];
    }
    variables[kept] = setting;
    return variables;
}

// Like posix_spawn, these return an error number.
static int redirect(posix_spawn_file_actions_t *actions, const char *log)
{
    int error = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!error)
        error = posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, log,
                                                 O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
    return error ? error : posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
}

static int spawn(Process *process, const char *const *arguments, char **variables)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = redirect(&actions, process->log.text);
    if (!error)
        error = posix_spawnattr_init(&attributes);
    if (!error) {
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
        error = posix_spawn(&process->id, process->program, &actions, &attributes,
                            (char *const *)arguments, variables);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

Status process_start(Runtime *rt, Process *process, const char *const *arguments,
                     const Path *scratch, int number)
{
    *process = (Process){.program = arguments[0]};
    Path setting;
    char **variables = NULL;
    if (path_format(&process->log, "%s/%d.log", scratch->text, number) &&
        path_format(&setting, "TMPDIR=%s", scratch->text))
        variables = environment_with(setting.text);
    int error = variables ? spawn(process, arguments, variables) : errno;
    free(variables);
    if (!error)
        return STATUS_OK;
    process->id = 0;
    return runtime_fail(rt, "cannot start the C compiler %s: %s", process->program,
                        strerror(error));
}

static int length_of_first_lines(const char *text)
{
    int length = 0;
    for (int lines = 0; text[length] && length < QUOTED_BYTES && lines < QUOTED_LINES; length++)
        lines += text[length] == '\n';
    while (length > 0 && text[length - 1] == '\n')
        length--;
    return length;
}

static Status report_failure(Runtime *rt, const Process *process, int outcome)
{
    size_t size;
    char *log = file_read(process->log.text, &size);
    int length = log ? length_of_first_lines(log) : 0;
    bool exited = WIFEXITED(outcome);
    runtime_fail(rt, "the C compiler %s %s %d%s%.*s", process->program,
                 exited ? "failed with status" : "was killed by signal",
                 exited ? WEXITSTATUS(outcome) : WTERMSIG(outcome), length ? ":\n" : "", length,
                 log ? log : "");
    free(log);
    return STATUS_ERROR;
}

// Where SIGCHLD is ignored the outcome is lost, and a failure shows only as a missing output.
static bool has_ended(Process *process, int *outcome)
{
    *outcome = 0;
    if (!process->id || waitpid(process->id, outcome, WNOHANG) == 0)
        return false;
    process->id = 0;
    return true;
}

// Polling sees an interrupt whichever thread took the signal, and needs no handler for SIGCHLD.
static Status poll_until_one_ends(Runtime *rt, Process *processes, int count, int *ended)
{
    while (!atomic_load(&rt->interrupt)) {
        for (int i = 0, outcome; i < count; i++) {
            if (has_ended(&processes[i], &outcome)) {
                *ended = i;
                return outcome == 0 ? STATUS_OK : report_failure(rt, &processes[i], outcome);
            }
        }
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    }
    runtime_fail(rt, "interrupted");
    return STATUS_INTERRUPTED;
}

Status process_wait_any(Runtime *rt, Process *processes, int count, int *ended)
{
    Status status = poll_until_one_ends(rt, processes, count, ended);
    if (status != STATUS_OK)
        process_stop_all(processes, count);
    return status;
}

void process_stop_all(Process *processes, int count)
{
    for (Process *process = processes; process < processes + count; process++) {
        if (!process->id)
            continue;
        kill(-process->id, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(process->id, NULL, 0));
        process->id = 0;
    }
}

Status process_run(Runtime *rt, const char *const *arguments, const Path *scratch)
{
    Process process;
    int ended;
    TRY(process_start(rt, &process, arguments, scratch, 0));
    return process_wait_any(rt, &process, 1, &ended);
}
