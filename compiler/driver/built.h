// The entry point of an executable that `qso build` made.
#ifndef QSO_DRIVER_BUILT_H
#define QSO_DRIVER_BUILT_H

#include <stddef.h>

// Runs the bundled program and returns its exit status. `paths` (NULL-terminated), `contents` and
// `lengths` are its files. `places` (NULL-terminated) holds the path of the main file, its
// absolute folder, and then the search path of the build. `prebuilt` is an array of
// PrebuiltInstance. The types are plain because the generated caller includes no header.
int qso_built_main(int argc, char **argv, const char *const *paths, const char *const *contents,
                   const size_t *lengths, const char *const *places, int double_precision,
                   int no_reductions, const void *prebuilt, int prebuilt_count);

#endif
