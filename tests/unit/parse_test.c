// The parser's statuses, and its limits.
#include "suite.h"

#include "base/text.h"
#include "syntax/parse.h"

#include <string.h>

static Arena arena;

static void free_arena(void)
{
    arena_free(&arena);
}

static ParseStatus parse(const char *text, ParseGoal goal)
{
    const Node *tree = NULL;
    return parse_source(&arena, &arena, NULL, source_new(&arena, "f.q", text, strlen(text)), goal,
                        &tree);
}

static const struct {
    const char *text;
    ParseStatus status;
} entries[] = {
    {"", PARSE_OK},
    {"% only a comment", PARSE_OK},
    {"x = 1,\n", PARSE_OK},
    {"if x\nend", PARSE_OK},
    {"if x\n", PARSE_INCOMPLETE},
    {"function y = f(x)\nfor k = 0..1\nend\n", PARSE_INCOMPLETE},
    {"repeat\n", PARSE_INCOMPLETE},
    {"type t : class\n", PARSE_INCOMPLETE},
    {"match x with\n| 1 ->\n", PARSE_INCOMPLETE},
    {"x = [1,\n", PARSE_INCOMPLETE},
    {"x = `1, 2\n", PARSE_INCOMPLETE},
    {"x = 1 +\n", PARSE_INCOMPLETE},
    {"x = 1 _\n", PARSE_INCOMPLETE},
    {"f = x ->", PARSE_INCOMPLETE},
    {"print 1,\n", PARSE_INCOMPLETE},
    // The rest of a faulty block must not be taken for entries of its own.
    {"for k = 0..1\nx = * 2\n", PARSE_INCOMPLETE},
    {"x = * 2\n", PARSE_FAILED},
    {"x = 1)\n", PARSE_FAILED},
    {"print(\"open)\n", PARSE_FAILED},
    {"m = [1, 2;\n", PARSE_INCOMPLETE},
    {"else\n", PARSE_FAILED},
    {"{!doc\nx = 1\n{!doc}\n", PARSE_FAILED},
};

START_TEST(an_entry_is_whole_unfinished_or_wrong)
{
    ck_assert_int_eq(parse(entries[_i].text, PARSE_ENTRY), entries[_i].status);
}
END_TEST

START_TEST(a_file_cannot_be_unfinished)
{
    ck_assert_int_eq(parse("if x\n", PARSE_FILE), PARSE_FAILED);
    ck_assert_int_eq(parse("x = 1 +", PARSE_FILE), PARSE_FAILED);
}
END_TEST

static const struct {
    const char *start, *before, *middle, *after, *end;
    int allowed, refused; // Repeats; 0 if there is no limit.
} shapes[] = {
    {"x = ", "1 + ", "1", "", "", 5000, 7000},
    {"x = ", "(", "1", ")", "", 1000, 50000},
    {"x = ", "-", "1", "", "", 1000, 50000},
    {"x = ", "", "a", ".b", "", 1000, 7000},
    {"", "a = ", "1", "", "", 1000, 7000},
    {"", "if x\n", "", "end\n", "", 100, 300},
    {"if x\n", "elseif x\n", "", "", "end", 1000, 7000},
    {"x = [", "1, ", "1", "", "]", 100000, 0},
};

static ParseStatus parse_shape(int shape, int repeats)
{
    Text text = {.arena = &arena};
    text_add(&text, shapes[shape].start);
    for (int i = 0; i < repeats; i++)
        text_add(&text, shapes[shape].before);
    text_add(&text, shapes[shape].middle);
    for (int i = 0; i < repeats; i++)
        text_add(&text, shapes[shape].after);
    text_add(&text, shapes[shape].end);
    return parse(text_string(&text), PARSE_FILE);
}

START_TEST(depth_is_limited_and_width_is_not)
{
    ck_assert_int_eq(parse_shape(_i, shapes[_i].allowed), PARSE_OK);
    if (shapes[_i].refused)
        ck_assert_int_eq(parse_shape(_i, shapes[_i].refused), PARSE_FAILED);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("parse");
    tcase_set_timeout(tests, 0);
    tcase_add_checked_fixture(tests, NULL, free_arena);
    tcase_add_loop_test(tests, an_entry_is_whole_unfinished_or_wrong, 0, COUNT(entries));
    tcase_add_test(tests, a_file_cannot_be_unfinished);
    tcase_add_loop_test(tests, depth_is_limited_and_width_is_not, 0, COUNT(shapes));
    Suite *suite = suite_create("parse");
    suite_add_tcase(suite, tests);
    return suite;
}
