// A temporary working folder for tests that touch files, as a checked fixture. Within it "cache"
// is the kernel cache and "tmp" the temporary folder.
#ifndef QSO_TESTS_SANDBOX_H
#define QSO_TESTS_SANDBOX_H

void sandbox_enter(void);
void sandbox_leave(void);

// Sets an environment variable to the absolute path of `name`.
void sandbox_export(const char *variable, const char *name);
// The file is executable, so that it may be a script.
void sandbox_write(const char *name, const char *text);
int sandbox_count(const char *pattern);

#endif
