// Finding data files, and replacing files so that a failure loses nothing.
#ifndef QSO_IO_FILES_H
#define QSO_IO_FILES_H

#include "value/runtime.h"

// Opens `path` for reading as it is given or else, if it is relative, in Runtime.search_path.
Status file_open_input(Runtime *rt, const char *path, FILE **file);

typedef Status FileWriter(Runtime *rt, FILE *file, const char *path, const void *context);

// Has `write` fill a file beside `path`, which takes the place of `path` once it is complete. A
// symbolic link is followed, and an existing file keeps its permissions.
Status file_write_aside(Runtime *rt, const char *path, FileWriter *write, const void *context);

#endif
