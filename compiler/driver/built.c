// Starts the program inside a built executable.
#include "driver/built.h"

#include "driver/context.h"
#include "driver/settings.h"

#include <stdlib.h>
#include <string.h>

enum { PLACE_ROOT, PLACE_ROOT_FOLDER, PLACE_SEARCH_PATH };

// Data files are sought on QSO_PATH, beside the executable, and last where the build would have.
static bool add_data_folders(Settings *settings, const char *const *places)
{
    char *own_folder = folder_of("/proc/self/exe");
    bool added = !own_folder || settings_add_folder(settings, own_folder, strlen(own_folder));
    free(own_folder);
    for (const char *const *folder = places + PLACE_ROOT_FOLDER; added && *folder; folder++)
        added = settings_add_folder(settings, *folder, strlen(*folder));
    return added;
}

static int run_bundle(Settings *settings, const Bundle *bundle, const char *const *places, int argc,
                      char **argv)
{
    if (!settings_read_environment(settings) || !add_data_folders(settings, places))
        return EXIT_USAGE;
    settings_read_profiling(settings);
    QsoContext *context = context_open(&settings->options, bundle);
    QsoResult result = context ? qso_load_file(context, places[PLACE_ROOT]) : QSO_FAILED;
    if (result == QSO_OK)
        result = qso_run(context, argv + 1, argc - 1);
    return settings_finish(settings, context, result);
}

int qso_built_main(int argc, char **argv, const char *const *paths, const char *const *contents,
                   const size_t *lengths, const char *const *places, int double_precision,
                   int no_reductions, const void *prebuilt, int prebuilt_count)
{
    Settings settings;
    settings_start(&settings);
    settings.options.double_precision = double_precision;
    settings.options.no_reductions = no_reductions;
    int count = 0;
    while (paths[count])
        count++;
    EmbeddedFile files[count + 1];
    for (int k = 0; k < count; k++)
        files[k] = (EmbeddedFile){paths[k], contents[k], lengths[k]};
    Bundle bundle = {files, count, places + PLACE_SEARCH_PATH, prebuilt, prebuilt_count};
    int status = run_bundle(&settings, &bundle, places, argc, argv);
    settings_free(&settings);
    return status;
}
