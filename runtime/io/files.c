// The search for input files, and writing aside and renaming.
#include "io/files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Status file_open_input(Runtime *rt, const char *path, FILE **file)
{
    *file = fopen(path, "rbe");
    int error = errno;
    bool searches =
        !*file && error == ENOENT && path[0] != '/' && path[0] != '\0' && rt->search_path;
    for (const char *const *folder = rt->search_path; searches && !*file && *folder; folder++) {
        char joined[PATH_MAX];
        if (snprintf(joined, sizeof joined, "%s/%s", *folder, path) < PATH_MAX)
            *file = fopen(joined, "rbe");
    }
    return *file ? STATUS_OK : runtime_fail(rt, "cannot read \"%s\": %s", path, strerror(error));
}

static Status fail_writing(Runtime *rt, const char *path)
{
    return runtime_fail(rt, "cannot write \"%s\": %s", path, strerror(errno));
}

// Accepts the NULL of a failed open.
static Status write_and_close(Runtime *rt, FILE *file, const char *path, FileWriter *write,
                              const void *context)
{
    if (!file)
        return fail_writing(rt, path);
    Status status = write(rt, file, path, context);
    if (fclose(file) != 0 && status == STATUS_OK)
        return fail_writing(rt, path);
    return status;
}

// Creates a new file in the folder of `target`. Unlike mkstemp's, its permissions are the usual.
static FILE *create_beside(const char *target, char aside[PATH_MAX])
{
    const char *slash = strrchr(target, '/');
    int folder_length = slash ? (int)(slash + 1 - target) : 0;
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(aside, PATH_MAX, "%.*s.qso-%d-%u", folder_length, target, (int)getpid(),
                     attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *file = fopen(aside, "wbxe");
        if (file || errno != EEXIST)
            return file;
    }
}

Status file_write_aside(Runtime *rt, const char *path, FileWriter *write, const void *context)
{
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode)) // A device or a pipe must stay what it is.
        return write_and_close(rt, fopen(path, "wbe"), path, write, context);
    if (exists && access(path, W_OK) != 0)
        return fail_writing(rt, path);

    char resolved[PATH_MAX];
    char aside[PATH_MAX];
    const char *target = exists && realpath(path, resolved) ? resolved : path;
    FILE *file = create_beside(target, aside);
    if (!file)
        return fail_writing(rt, path);
    if (exists)
        fchmod(fileno(file), existing.st_mode & ACCESSPERMS);
    Status status = write_and_close(rt, file, path, write, context);
    if (status == STATUS_OK && rename(aside, target) != 0)
        status = fail_writing(rt, path);
    if (status != STATUS_OK)
        unlink(aside);
    return status;
}
