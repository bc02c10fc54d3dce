// The temporary working folder of a test.
#include "sandbox.h"

#include "native/cache_files.h"

#include <check.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static Path folder;

void sandbox_enter(void)
{
    ck_assert(scratch_create(&folder));
    ck_assert_int_eq(chdir(folder.text), 0);
    ck_assert_int_eq(mkdir("tmp", S_IRWXU), 0);
    sandbox_export("TMPDIR", "tmp");
    sandbox_export("QSO_CACHE_DIR", "cache");
}

void sandbox_leave(void)
{
    unsetenv("TMPDIR");
    scratch_remove(&folder);
}

void sandbox_export(const char *variable, const char *name)
{
    Path path;
    ck_assert(path_format(&path, "%s/%s", folder.text, name));
    setenv(variable, path.text, 1);
}

void sandbox_write(const char *name, const char *text)
{
    ck_assert(file_write(name, text, strlen(text), S_IRWXU));
}

int sandbox_count(const char *pattern)
{
    glob_t found = {0};
    int count = glob(pattern, 0, NULL, &found) == 0 ? (int)found.gl_pathc : 0;
    globfree(&found);
    return count;
}
