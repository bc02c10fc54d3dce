// The kernel cache: damage, eviction, privacy and the choice of folder.
#include "sandbox.h"
#include "suite.h"

#include "native/cache.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#define CONTENT "compiled code"
#define ENTRY_NAME "0123456789abcdef0123456789abcdef.kernel"

enum { ENTRY_SIZE = sizeof CONTENT - 1 + sizeof(CacheKey), ROOM = 3 * ENTRY_SIZE };

static CacheKey key_of(const char *first, const char *second)
{
    CacheKey key = {0};
    cache_key_add_text(&key, first);
    cache_key_add_text(&key, second);
    return key;
}

static bool store(const char *name, Path *entry)
{
    Cache cache;
    cache_open(&cache, ROOM);
    sandbox_write("product", CONTENT);
    return cache_store(&cache, key_of(name, ""), "product", entry);
}

static bool find(const char *name)
{
    Cache cache;
    Path entry;
    cache_open(&cache, ROOM);
    return cache_find(&cache, key_of(name, ""), &entry);
}

static void backdate(const char *path, time_t when)
{
    ck_assert_int_eq(utime(path, &(struct utimbuf){when, when}), 0);
}

static unsigned permissions(const char *path)
{
    struct stat info;
    ck_assert_int_eq(stat(path, &info), 0);
    return info.st_mode & ACCESSPERMS;
}

START_TEST(keys_depend_on_order_and_boundaries)
{
    ck_assert_uint_eq(key_of("ab", "c").low, key_of("ab", "c").low);
    ck_assert_uint_ne(key_of("ab", "c").low, key_of("a", "bc").low);
    ck_assert_uint_ne(key_of("ab", "c").low, key_of("c", "ab").low);
}
END_TEST

START_TEST(an_entry_is_found_and_is_private)
{
    Path entry;
    umask(0);
    ck_assert(!find("a"));
    ck_assert(store("a", &entry));
    ck_assert(find("a"));
    ck_assert(!find("b"));
    ck_assert_uint_eq(permissions("cache"), 0700);
    ck_assert_uint_eq(permissions(entry.text), 0600);
    ck_assert_int_eq(sandbox_count("cache/*"), 1);
}
END_TEST

START_TEST(damage_at_any_byte_is_a_miss)
{
    Path entry;
    size_t length = 0;
    ck_assert(store("a", &entry));
    char *bytes = file_read(entry.text, &length);
    ck_assert_uint_eq(length, ENTRY_SIZE);
    for (size_t i = 0; i < length; i++) {
        ck_assert(file_write(entry.text, bytes, i, 0));
        ck_assert(!find("a"));
        bytes[i] ^= 1;
        ck_assert(file_write(entry.text, bytes, length, 0));
        ck_assert(!find("a"));
        bytes[i] ^= 1;
    }
    free(bytes);
    ck_assert(store("a", &entry));
    ck_assert(find("a"));
}
END_TEST

START_TEST(an_entry_under_another_name_is_a_miss)
{
    Path a, b;
    ck_assert(store("a", &a) && store("b", &b));
    ck_assert_int_eq(rename(a.text, b.text), 0);
    ck_assert(!find("b"));
}
END_TEST

START_TEST(the_least_recently_used_is_evicted)
{
    Path entry;
    const char *const names[] = {"a", "b", "c"};
    for (int i = 0; i < 3; i++) {
        ck_assert(store(names[i], &entry));
        backdate(entry.text, 1000 + i);
    }
    ck_assert(find("a"));
    ck_assert(store("d", &entry));
    ck_assert(!find("b"));
    ck_assert(find("a") && find("c") && find("d"));
}
END_TEST

START_TEST(an_oversized_file_is_not_stored)
{
    Cache cache;
    Path entry;
    ck_assert(store("a", &entry));
    cache_open(&cache, ENTRY_SIZE - 1);
    ck_assert(!cache_store(&cache, key_of("b", ""), "product", &entry));
    ck_assert(find("a"));
}
END_TEST

START_TEST(only_abandoned_temporaries_are_swept)
{
    Path entry;
    ck_assert(store("a", &entry));
    sandbox_write("cache/" ENTRY_NAME ".00000001", "abandoned");
    sandbox_write("cache/" ENTRY_NAME ".00000002", "being written");
    sandbox_write("cache/thesis.tex", "the user's");
    backdate("cache/" ENTRY_NAME ".00000001", 1000);
    backdate("cache/thesis.tex", 1000);
    ck_assert(store("b", &entry) && store("c", &entry) && store("d", &entry));
    ck_assert_int_eq(sandbox_count("cache/*.00000001"), 0);
    ck_assert_int_eq(sandbox_count("cache/*.00000002"), 1);
    ck_assert_int_eq(sandbox_count("cache/thesis.tex"), 1);
}
END_TEST

START_TEST(a_failed_write_leaves_nothing)
{
    Cache cache;
    Path entry;
    struct rlimit usual;
    cache_open(&cache, ROOM);
    sandbox_write("product", CONTENT);
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ENTRY_SIZE / 2, usual.rlim_max});
    bool stored = cache_store(&cache, key_of("a", ""), "product", &entry);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert(!stored);
    ck_assert_int_eq(sandbox_count("cache/*"), 0);
}
END_TEST

START_TEST(a_folder_open_to_others_is_refused)
{
    Path entry;
    sandbox_export("QSO_CACHE_DIR", "parent/cache");
    ck_assert(store("a", &entry));
    chmod("parent/cache", 0770);
    ck_assert(!find("a") && !store("b", &entry));
    chmod("parent/cache", 0707);
    ck_assert(!find("a"));
    chmod("parent/cache", 0755);
    ck_assert(find("a"));
    chmod("parent", 0777);
    ck_assert(!find("a"));
    chmod("parent", 01777);
    ck_assert(find("a"));
}
END_TEST

START_TEST(a_folder_of_another_user_is_refused)
{
    Path entry;
    // Only root can give a folder away; to anybody else, / is another user's.
    ck_assert(store("a", &entry));
    if (chown("cache", geteuid() + 1, getegid()) != 0)
        setenv("QSO_CACHE_DIR", "/", 1);
    Cache cache;
    cache_open(&cache, ROOM);
    ck_assert(!cache.usable);
}
END_TEST

START_TEST(the_environment_chooses_the_folder)
{
    Path entry;
    sandbox_export("XDG_CACHE_HOME", "xdg");
    sandbox_export("HOME", "home");
    ck_assert(store("a", &entry));
    ck_assert_int_eq(sandbox_count("cache/*.kernel"), 1);
    setenv("QSO_CACHE_DIR", "", 1);
    ck_assert(store("a", &entry));
    ck_assert_int_eq(sandbox_count("xdg/qso/*.kernel"), 1);
    unsetenv("XDG_CACHE_HOME");
    ck_assert(store("a", &entry));
    ck_assert_int_eq(sandbox_count("home/.cache/qso/*.kernel"), 1);
    unsetenv("HOME");
    ck_assert(!store("a", &entry));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("entries");
    tcase_add_checked_fixture(tests, sandbox_enter, sandbox_leave);
    tcase_add_test(tests, keys_depend_on_order_and_boundaries);
    tcase_add_test(tests, an_entry_is_found_and_is_private);
    tcase_add_test(tests, damage_at_any_byte_is_a_miss);
    tcase_add_test(tests, an_entry_under_another_name_is_a_miss);
    tcase_add_test(tests, the_least_recently_used_is_evicted);
    tcase_add_test(tests, an_oversized_file_is_not_stored);
    tcase_add_test(tests, only_abandoned_temporaries_are_swept);
    tcase_add_test(tests, a_failed_write_leaves_nothing);
    tcase_add_test(tests, a_folder_open_to_others_is_refused);
    tcase_add_test(tests, a_folder_of_another_user_is_refused);
    tcase_add_test(tests, the_environment_chooses_the_folder);
    Suite *suite = suite_create("cache");
    suite_add_tcase(suite, tests);
    return suite;
}
