"""What `qso explain` says of loops and launches, and that a run does the same."""

import json
import re

from qso_case import QsoCase

ARRAYS = "n = 300000; a = rand(n); b = rand(n); m = rand(600, 600)\n"


class Explain(QsoCase):
    def explain(self, code, prelude=ARRAYS):
        """The remarks on each line of `code`, counted from 2, as one text."""
        self.write("p.q", prelude + code)
        result = self.qso("explain", "p.q", QSO_ISA="generic")
        self.assertEqual(result.stderr, "")
        remarks, line = {}, 0
        for number, text in re.findall(r"^ *(\d*) \|(.*)$", result.stdout, re.MULTILINE):
            line = int(number or line)
            if not number:
                remarks[line] = remarks.get(line, "") + text.lstrip(" ^") + "\n"
        return remarks

    def assert_run(self, launches, native_calls):
        self.qso("run", "--stats", "stats.json", "p.q")
        stats = json.loads((self.folder / "stats.json").read_text())
        self.assertEqual((stats["launches"], stats["native_calls"]), (launches, native_calls))

    def test_a_nest_is_one_kernel(self):
        remarks = self.explain("""\
out = zeros(600, 600); total = 0.0; top = 0.0
for i = 0..599
    for j = 0..597
        s = 0.0
        for d = 0..2
            s += m[i, j + d]
        end
        out[i, j] = s; total += s; top = max(top, s)
    end
end
print total, top""")
        self.assertEqual(
            remarks,
            {
                3: "parallelised: over 'i' and 'j'\n'total' accumulates a sum\n"
                "'top' accumulates a maximum\nif, on entry, the arrays are distinct\n"
                "vectorised: 4 lanes (generic)\n",
                4: "parallelised: as part of the loop on line 3\n",
                6: "compiled: within each iteration of the parallel loop on line 3\n",
            },
        )
        self.assert_run(launches=1, native_calls=0)

    def test_dependences_name_the_access_and_its_direction(self):
        for header, read, conflict in (
            ("1..n-2", "a[i-1]", "reads what an earlier iteration wrote"),
            ("1..n-2", "a[i+1]", "reads what a later iteration overwrites"),
            ("n-2..-1..1", "a[i+1]", "reads what an earlier iteration wrote"),
            ("1..n-2", "a[n-i]", "may read what another iteration writes"),
        ):
            with self.subTest(header=header, read=read):
                remark = self.explain(f"for i = {header}\n    a[i] = sqrt({read})\nend")[2]
                self.assertIn(
                    f"not parallelised: '{read}' on line 3 {conflict} through 'a[i]'\nhelp: ",
                    remark,
                )
                self.assertIn("compiled serially: once it is hot", remark)
        self.assert_run(launches=0, native_calls=1)

    def test_causes_and_advice(self):
        for body, cause, advice in (
            ("x = 0.5 * x + a[i]", "'x' may hold what an earlier iteration left", "assign it"),
            ("if a[i] > 2; break; end", "'break' makes each iteration depend", "'min'"),
            ("print a[i]", "it calls 'print'", "after the loop"),
            ("a[int(b[i])] = i", "may be written by several iterations", "{!parallel for}"),
            ("try; x = 1; catch; end", "interpreted: it uses 'try' (line 4)", "around the loop"),
        ):
            with self.subTest(body=body):
                remark = self.explain(f"x = 0.0\nfor i = 0..n-1\n    {body}\nend\nprint x")[3]
                self.assertIn(cause, remark)
                self.assertRegex(remark, "help: .*" + re.escape(advice))

    def test_scatter_and_entry_tests(self):
        remark = self.explain("h = zeros(9)\nfor i = 0..n-1\n    h[int(9 * a[i])] += 1\nend")[3]
        self.assertIn("'h' accumulates sums by element", remark)
        remark = self.explain("s = int(a[0])\nfor i = 0..9..99\n    a[i] = a[i + s]\nend")[3]
        self.assertIn("if, on entry, the ranges keep iterations apart", remark)

    def test_a_running_total(self):
        remark = self.explain("s = 0.0\nfor i = 0..n-1\n    s += a[i]; b[i] = s\nend")[3]
        self.assertIn("parallelised: over 'i'\n's' is a running sum, which takes two", remark)

    def test_vectors_that_are_not_the_best(self):
        columns = "for j = 0..599\n    for i = 0..599\n        m[i, j] = 1\n    end\nend"
        self.assertIn("let the last index follow", self.explain(columns)[2])
        wide = "d = vec[float64](n)\nfor i = 0..n-1\n    d[i] = a[i]\nend"
        self.assertIn("2 lanes (generic); 32-bit numbers", self.explain(wide)[3])
        scratch = "for i = 0..599\n    row = copy(m[i, 0..i]); row[0] = 1; b[i] = sum(row)\nend"
        self.assertIn("not vectorised: each iteration keeps an array", self.explain(scratch)[2])

    def test_a_serial_loop_around_parallel_work(self):
        remarks = self.explain("""\
function [] = step(u, v)
    for i = 1..numel(u)-1
        v[i] = u[i - 1]
    end
end
for t = 1..3
    step(a, b); step(b, a)
end""")
        self.assertIn("parallelised: over 'i'", remarks[3])
        self.assertIn("interpreted: it only starts the parallel work", remarks[7])
        self.assertNotIn("help", remarks[7])
        self.assert_run(launches=6, native_calls=0)

    def test_a_loop_in_a_function_that_a_kernel_takes_in(self):
        code = """\
function s = series(x)
    s = 0.0
    for k = 1..20
        s += x / k
    end
end
for i = 0..n-1
    b[i] = series(a[i])
end
"""
        within = "compiled: within each iteration of the parallel loop on line 8\n"
        self.assertEqual(self.explain(code)[4], within)
        self.assertIn("parallelised: over 'k'", self.explain(code + "print series(2.0)")[4])

    def test_attributes_and_other_kinds_of_loop(self):
        remarks = self.explain("""\
{!serial for}
for i = 0..599
    for j = 0..599; m[i, j] = 1; end
end
{!interpreted for}
for i = 0..9; end
for x = a; end
for x = 0..0.5..9; a[0] = x; end
while n > 0; n -= 1; end
function [] = unused(v)
    for i = 0..9; v[i] = 0; end
end""")
        self.assertEqual(remarks[3], "compiled serially: as its attribute asks\n")
        self.assertEqual(remarks[4], "compiled serially: as part of the loop on line 3\n")
        self.assertEqual(remarks[7], "interpreted: as its attribute asks\n")
        self.assertIn("interpreted: it runs over the elements of a value", remarks[8])
        self.assertIn("not parallelised: its range is of reals", remarks[9])
        self.assertEqual(remarks[10], "compiled serially: once it is hot\n")
        self.assertIn("undecided: ", remarks[12])

    def test_launches_and_recursion(self):
        remarks = self.explain("""\
function r = __device__ fib(k : int)
    r = k < 2 ? k : fib(k - 1) + fib(k - 2)
end
function [top : scalar] = __kernel__ scan(v : vec, pos : int)
    for d = 0..3; top ^^= v[pos + d]; end
end
function [] = main()
    parallel_do(n, a, scan)
    parallel_do(n, b, scan)
    serial_do(n, __kernel__ (pos : int) -> a[pos] = a[pos - 1])
    parallel_do(9, __kernel__ (pos : int) -> a[pos] = fib(pos))
    print count(5)
end
function r = count(k)
    r = k == 0 ? 0 : 1 + count(k - 1)
end""")
        launch = "parallelised: 'scan' runs on all threads\n'top' accumulates a maximum\n"
        self.assertEqual((remarks[9], remarks[10]), (launch, launch))
        self.assertEqual(remarks[5], "vectorised: 4 lanes (generic)\n")
        self.assertNotIn(6, remarks)
        self.assertIn("compiled serially: 'serial_do'", remarks[11])
        self.assertIn("not vectorised: it calls a recursive function", remarks[12])
        self.assertEqual(remarks[15], "compiled serially: once its recursion is hot\n")

    def test_fused_expressions_and_statements(self):
        remarks = self.explain("""\
function y = shifted(x)
    y = 2 * x + 1
end
t = shifted(a) - b
u = t .* t
s = sqrt(sum(u .* a))
c = a .* b + sin(a)
print c[0]
c = c .* c + 1
b[1..n-1] = c[0..n-2] * 2 + 1
k = a[0] * 2 + numel(b)
print c[0], k, s""")
        kernel = "fused: one parallel kernel, which %s\nvectorised: 4 lanes (generic)\n"
        self.assertEqual(
            remarks,
            {
                5: "fused: into the kernel on line 7, so 't' is never stored\n",
                6: "fused: into the kernel on line 7, so 'u' is never stored\n",
                7: kernel % "makes no array",
                8: kernel % "makes only its result",
                10: kernel % "overwrites its operand if nothing else refers to that",
                11: kernel % "stores straight into its target",
            },
        )
        report = self.qso("run", "--device", "cpu", "--profile", "p.q").stderr
        self.assertEqual(
            sorted(map(int, re.findall(r"p\.q:(\d+)  fused:", report))), [7, 8, 10, 11]
        )

    def test_what_is_not_fused(self):
        remarks = self.explain("""\
a[1..n-1] = a[0..n-2] * 2 + 1
p = m * m + 2 * m
for step = 1..3
    b = b .* b + a
end""")
        self.assertRegex(remarks[2], "^not fused: .*already overwritten\nhelp: .*\nfused: ")
        self.assertIn("not fused: a matrix product", remarks[3])
        self.assertIn("interpreted: it only starts the parallel work", remarks[4])
        self.assertIn("fused: one parallel kernel", remarks[5])

    def test_types_that_only_a_run_knows(self):
        remarks = self.explain("function [] = main(c : ??)\nfor i = 0..9; c[i] = 0; end\nend")
        self.assertRegex(remarks[3], "^undecided: 'c' .*\na run decides.*\nhelp: annotate")

    def test_imported_files_follow(self):
        self.write("lib.q", "function [] = clear(v)\n    for i = 0..9; v[i] = 0; end\nend")
        output = self.qso("explain", "-e", 'import "lib.q"\nclear(zeros(10))').stdout
        self.assertRegex(output, r"lib\.q\n.*\n.*for i.*\n.*parallelised: over 'i'")
