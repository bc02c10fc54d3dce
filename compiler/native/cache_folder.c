// Chooses the cache's folder, creates it, and decides whether it can be trusted.
#include "native/cache.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool choose_folder(Path *folder)
{
    const char *chosen = getenv("QSO_CACHE_DIR");
    if (chosen && chosen[0])
        return path_format(folder, "%s", chosen);
    const char *caches = getenv("XDG_CACHE_HOME");
    if (caches && caches[0] == '/')
        return path_format(folder, "%s/qso", caches);
    const char *home = getenv("HOME");
    return home && home[0] == '/' && path_format(folder, "%s/.cache/qso", home);
}

// A failure shows later, when the folder turns out not to exist.
static void create_with_parents(char *folder)
{
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder, S_IRWXU);
        *slash = '/';
    }
    mkdir(folder, S_IRWXU);
}

static bool is_private(const char *folder)
{
    struct stat info;
    return stat(folder, &info) == 0 && S_ISDIR(info.st_mode) && info.st_uid == geteuid() &&
           !(info.st_mode & (S_IWGRP | S_IWOTH));
}

// Whoever can rename a folder on the way can put another in its place.
static bool has_safe_parents(Path folder)
{
    struct stat root, info;
    if (stat("/", &root) != 0)
        return false;
    for (char *slash; (slash = strrchr(folder.text, '/')) && slash != folder.text;) {
        *slash = '\0';
        if (stat(folder.text, &info) != 0)
            return false;
        bool trusted_owner = info.st_uid == geteuid() || info.st_uid == root.st_uid;
        bool open_to_all = (info.st_mode & S_IWOTH) && !(info.st_mode & S_ISVTX);
        if (!trusted_owner || open_to_all)
            return false;
    }
    return true;
}

void cache_open(Cache *cache, int64_t capacity)
{
    *cache = (Cache){.capacity = capacity};
    Path chosen;
    if (!choose_folder(&chosen))
        return;
    create_with_parents(chosen.text);
    cache->usable = realpath(chosen.text, cache->folder.text) && is_private(cache->folder.text) &&
                    has_safe_parents(cache->folder);
}
