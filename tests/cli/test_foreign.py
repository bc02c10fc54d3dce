"""C libraries that the tests compile: what can be passed, where libraries are found, and errors."""

import shutil
from pathlib import Path

from qso_case import QSO, QsoCase

SAXPY = Path(__file__).resolve().parents[2] / "examples" / "saxpy.q"

HEADER = """
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#define OPEN {
#define INDIRECTLY_OPEN OPEN (
#define SIZE 3
#define PAIR 1, 2
#define MASK ((1u << 31) | SIZE)
#define RATE (1.0 / 8)
#define VERSION "1.\\t2"
#define SQUARE(x) ((x) * (x))
#define twice twice_v2
static const short LIMIT = -SIZE;
extern int calls;
typedef enum { LOW = -1, HIGH = 4 } Level;
typedef enum { FIRST, SECOND } Order;
typedef struct { int x, y; } Point;
typedef struct Counter Counter;
typedef struct Other Other;
static inline int inlined(void) { return 1; }
int absent(void);
"""

FUNCTIONS = {
    "int twice_v2(int x)": "return 2 * x;",
    "int8_t narrow(int8_t a, uint8_t b, int16_t c, uint16_t d)": "return a + b + c + d;",
    "uint64_t wide(int64_t a, uint32_t b)": "return a + b;",
    "bool negate(bool truth)": "return !truth;",
    "Order order_of(Level level)": "return level == LOW ? FIRST : SECOND;",
    "double mixed(float a, double b, int c, float d, double e, long f, int g, int h, int i, int j,"
    " char k)": "return a + b + c + d + e + f + g + h + i + j + k;",
    "double _Complex turn(float _Complex z)": "return z * 1.0i;",
    "void scale(float *x, size_t n, float by)": "while (n--) x[n] *= by;",
    "void spoil(const float *x)": "*(float *)x = 99;",
    "double total(const double x[SIZE])": "return x[0] + x[1] + x[2];",
    "void bump(double *a, double *b)": "*a += 1; *b += 1;",
    "void swap_parts(float (*z)[2])": "float t = z[0][0]; z[0][0] = z[0][1]; z[0][1] = t;",
    "int by_address(const int *n)": "return n ? *n : -1;",
    "char *shout(char *text)": "text[0] -= 32; return text;",
    "const char *pick(const char *const *words, int k)": "return words[k];",
    "void counter_open(Counter **made)": "static int count; *made = (Counter *)&count;",
    "int counter_next(Counter *counter)": "return ++*(int *)counter;",
    "int other_use(const Other *other)": "return other != 0;",
    "float sum(const float *x, int n)": "return n ? x[n - 1] + sum(x, n - 1) : 0;",
    "int by_value(Point p)": "return p.x;",
    "int calls_back(int (*f)(int))": "return f(1);",
    "int variadic(int n, ...)": "return n;",
    "long double extended(void)": "return 1;",
}

PROGRAM = """
print SIZE, " ", MASK, " ", RATE, " ", LIMIT, " ", LOW, " ", VERSION
print twice(4), " ", narrow(-100, 255, -300, 100), " ", wide(-1, 0), " ", negate(0.5)
print order_of(LOW) - 1, " ", mixed(0.5, 0.1, 1, 2, 3, 4, 5, 6, 7, 8, "A"), " ", turn(1 + 2i)
loose = [1, 2]; alias = loose; bytes = vec[uint8](2) ; bytes[:] = [3, 200]
scale(loose, 2, 1.5); scale(bytes, 2, 1.5); spoil(bytes)
print alias, " ", bytes, " ", type(bytes), " ", total(1..3)
both = [0.5]; bump(both, both); z = [1 + 2i]; swap_parts(z)
print both, " ", z, " ", by_address(7), " ", by_address(null)
word = "quiet"
print shout(word), " ", word, " ", pick(["a", "b"], 1)
made = cell(1); counter_open(made); counter_next(made[0])
print counter_next(made[0]), " ", made[0].type, " ", c_sum([1, 2, 3], 2), " ", sum([1, 2, 3])
"""

OUTPUT = """\
3 2147483651 0.125 -3 -1 1.\t2
8 -45 18446744073709551615 0
-1 101.6 -2+1i
[1.5, 3] [4, 255] vec[uint8] 6
[2.5] [2+1i] 7 -1
Quiet quiet b
2 struct Counter * 3 6
"""


class Libraries(QsoCase):
    def compile(self, library, source):
        (self.folder / library).parent.mkdir(parents=True, exist_ok=True)
        self.execute("cc", "-shared", "-fPIC", "-xc", "-", "-o", library, stdin=source)

    def make_demo(self, header="demo.h", library="libdemo.so"):
        self.write(header, HEADER + "".join(f"{prototype};\n" for prototype in FUNCTIONS))
        bodies = "".join(f"{prototype} {{ {body} }}\n" for prototype, body in FUNCTIONS.items())
        self.compile(library, HEADER + bodies)

    def failure(self, code, **variables):
        return self.qso("-e", code, status=1, **variables).stderr

    def test_values_go_both_ways(self):
        self.make_demo("app/demo.h", "app/libdemo.so")
        self.write("app/main.q", 'import "demo.h"' + PROGRAM)
        result = self.qso("app/main.q")
        self.assertEqual((result.stdout, result.stderr), (OUTPUT, ""))

    def test_an_executable_needs_only_the_library(self):
        self.make_demo("app/demo.h", "app/libdemo.so")
        self.write("app/main.q", 'import "demo.h" from "demo"' + PROGRAM)
        (self.folder / "shipped").mkdir()
        self.qso("build", "app/main.q", "-o", "shipped/main")
        shutil.move(self.folder / "app/libdemo.so", self.folder / "shipped")
        shutil.rmtree(self.folder / "app")
        result = self.execute("shipped/main", PATH="", QSO_LIBCLANG="/absent/libclang.so")
        self.assertEqual(result.stdout, OUTPUT)
        (self.folder / "shipped/libdemo.so").unlink()
        message = self.execute("shipped/main", status=1).stderr
        self.assertRegex(message, r"main.q:3:\d+: error: twice needs the library libdemo.so")

    def test_a_build_spares_the_header(self):
        self.write("main.q", 'import "one.h"')
        header = self.write("one.h", "#define ONE 1")
        self.qso("build", "main.q", "-o", "one.h", status=2)
        self.assertEqual(header.read_text(), "#define ONE 1")

    def test_ways_to_name_a_library(self):
        self.write("include/one.h", "int one(void); int two(void);")
        self.compile("lib/libfirst.so.3", "int one(void) { return 1; }")
        self.compile("include/libsecond.so", "int two(void) { return 2; }")
        system = {"LD_LIBRARY_PATH": str(self.folder / "lib")}
        for name, variables in [
            ("lib/libfirst.so.3", {}),
            (self.folder / "lib/libfirst.so.3", {}),
            ("libfirst.so.3", system),
            ("first", system),
        ]:
            code = f'import "one.h" from "{name}", "second"; print one(), two()'
            self.assertEqual(self.qso("-I", "include", "-e", code, **variables).stdout, "12\n")

    def test_a_header_that_another_includes_keeps_its_library(self):
        self.write("one.h", "int one(void);")
        self.write("two.h", '#include "one.h"\nint two(void);')
        self.compile("libone.so", "int one(void) { return 1; }")
        self.compile("libtwo.so", "int two(void) { return 2; }")
        code = 'import "one.h"; import "two.h"; print one(), two()'
        self.assertEqual(self.qso("-e", code).stdout, "12\n")

    def test_bad_calls_are_located_and_explained(self):
        self.make_demo()
        calls = {
            "by_value(1)": "parameter 'Point p' is a struct or union, passed by value",
            "calls_back(x -> x)": "is a callback",
            "variadic(1)": "it is variadic",
            "extended()": "result 'long double' has a type that the language lacks",
            "inlined()": "it is 'static'",
            "absent()": 'the library "demo" has no symbol absent',
            "twice()": "takes 1 argument, but got 0; call it as int twice_v2(int x)",
            "twice([1, 2])": "argument 1 of twice, 'int x', needs a number",
            "twice(1i)": "needs a real number",
            "wide(0, -1)": "needs a number that this type can hold, but got -1",
            "scale(1, 1, 1)": "may have one element",
            "scale([1i], 1, 1)": "needs an array of real numbers",
            "total([1, 2])": "needs at least 3 elements",
            "pick([1, 2], 0)": "needs a cell array",
            "counter_next(5)": "needs a handle",
            "other_use((c = cell(1); counter_open(c); c[0]))": "of type 'struct Counter *'",
            "SQUARE(2)": "a macro with arguments",
            "print PAIR": "not a constant number",
            "print calls": "in C it is a variable",
            "counter_nest(null)": "did you mean 'counter_next'",
        }
        for call, reason in calls.items():
            with self.subTest(call):
                message = self.failure(f'import "demo.h"\n{call}')
                self.assertRegex(message, r"^<command line>:2:\d+: error: ")
                self.assertIn(reason, message)

    def test_a_hidden_function_draws_a_warning(self):
        self.make_demo()
        result = self.qso("-e", 'import "demo.h"; print sum([1, 2], 1)')
        self.assertIn("this calls the built-in 'sum', not the one in demo.h", result.stderr)

    def test_bad_imports(self):
        self.write("broken.h", "int fine(void);\nint broken(unknown_t x);")
        self.write("lonely.h", "int lonely(void);")
        self.write("libtext.so", "not a library\n" * 10)
        self.compile("libneedy.so", "int gone(void); int lonely(void) { return gone(); }")
        programs = {
            'import "absent.h"': "cannot find the header 'absent.h'",
            'import "broken.h"': "broken.h:2: error: unknown type name 'unknown_t'",
            'import "system.q" from "m"': "only the import of a C header",
            'import "lonely.h"; lonely()': 'import "lonely.h" from "NAME"',
            'import "lonely.h" from "absent"; lonely()': "libabsent.so, which is not beside",
            'import "lonely.h" from "text"; lonely()': "libtext.so, which cannot be loaded",
            'import "lonely.h" from "needy"; lonely()': "undefined symbol: gone",
        }
        for code, reason in programs.items():
            with self.subTest(code):
                message = self.failure(code)
                self.assertRegex(message, r"^<command line>:1:\d+: error: ")
                self.assertIn(reason, message)

    def test_libclang_is_for_headers_only(self):
        absent = {"QSO_LIBCLANG": "/absent/libclang.so"}
        self.assertIn("libclang1", self.failure('import "math.h"', **absent))
        loaded = self.qso("-e", "print 1", LD_DEBUG="files").stderr
        self.assertIn("libc.so", loaded)
        self.assertNotRegex(loaded, "libclang|libffi")

    def test_a_changed_header_is_read_again(self):
        for value in "12":
            self.write("n.h", f"#define N {value}")
            self.assertEqual(self.qso("-e", 'import "n.h"; print N').stdout, f"{value}\n")

    def test_the_saxpy_example_reaches_openblas_by_its_rule(self):
        self.qso("build", SAXPY, "-o", "saxpy")
        for command, routed in [
            ((QSO, SAXPY), True),
            (("./saxpy",), True),
            ((QSO, "run", "--no-reductions", SAXPY), False),
        ]:
            result = self.execute(*command, "101", LD_DEBUG="bindings")
            self.assertEqual(result.stdout, "first: 0, last: 200\n")
            self.assertEqual("`cblas_saxpy'" in result.stderr, routed)

    def test_repl(self):
        self.make_demo()
        lines = [
            "later = x -> twice(x)",
            'import "demo.h"; import "absent.h"',
            "SIZE",
            'import "demo.h"',
            "later(SIZE)",
            "help scale",
        ]
        result = self.qso(stdin="\n".join(lines))
        self.assertIn("'SIZE' is not defined", result.stderr)
        self.assertEqual(
            result.stdout, "6\nvoid scale(float *x, size_t n, float by)\n    From demo.h.\n"
        )
