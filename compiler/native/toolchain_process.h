// Runs the C compiler as a child process, with no shell in between.
#ifndef QSO_NATIVE_TOOLCHAIN_PROCESS_H
#define QSO_NATIVE_TOOLCHAIN_PROCESS_H

#include "native/cache_files.h"
#include "value/runtime.h"

typedef struct {
    pid_t id; // 0 unless it is running.
    const char *program;
    Path log; // Takes all that it prints.
} Process;

// `arguments` ends in NULL and starts with the program's path, which must outlive the process. Its
// log and its temporary files go in `scratch`, where `number` sets it apart from the others.
Status process_start(Runtime *rt, Process *process, const char *const *arguments,
                     const Path *scratch, int number);
// Waits until one of the processes ends, and says which; one at least must be running. If it
// failed, the error quotes its first lines. On any failure or interrupt, all are stopped.
Status process_wait_any(Runtime *rt, Process *processes, int count, int *ended);
// Kills those that are running, with whatever they started.
void process_stop_all(Process *processes, int count);

// Starts one process and waits for it.
Status process_run(Runtime *rt, const char *const *arguments, const Path *scratch);

#endif
