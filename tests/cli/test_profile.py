"""The structure of profiles and traces. No test depends on how long anything takes."""

import json
import re

from qso_case import QsoCase

PROGRAM = """\
function [] = __kernel__ fill(v : vec, pos : int)
    v[pos] = pos
end
function r = fib(n : int)
    r = n < 2 ? n : fib(n - 1) + fib(n - 2)
end
v = zeros(300000)
for pass = 1..3
    parallel_do(8, v, fill); last = pass
end
for k = 0..numel(v)-1
    v[k] = 2
end
for k = 1..numel(v)-1
    v[k] = v[k - 1] + 1
end
print fib(22)
"""
ROW = re.compile(r" +\d+\.\d{3} +\d+\.\d% +(\d+)  .*?:(\d+)  (.*)")


def tables(report):
    """For the first word of each heading, the rows as {(line, title): count}."""
    found = {}
    for block in report[report.index("profile: ") :].split("\n\n")[1:]:
        heading, *lines = block.splitlines()
        rows = filter(None, map(ROW.fullmatch, lines))
        found[heading.split()[3].rstrip(",")] = {(int(r[2]), r[3]): int(r[1]) for r in rows}
    return found


class Profile(QsoCase):
    def events(self, name="trace.json"):
        return json.loads((self.folder / name).read_text(encoding="utf-8"))["traceEvents"]

    def test_lines_kernels_and_compilation(self):
        self.write("p.q", PROGRAM)
        result = self.qso("run", "--device", "cpu", "--profile", "p.q")
        self.assertEqual(result.stdout, "17711\n")
        self.assertRegex(result.stderr, r"^profile: [\d.]+ ms running, [\d.]+ ms compiling\n")
        found = tables(result.stderr)
        self.assertEqual(found["lines"][9, "parallel_do(8, v, fill); last = pass"], 3)
        self.assertNotIn(12, [line for line, _ in found["lines"]])
        self.assertEqual(found["kernels"][1, "kernel: fill"], 3)
        self.assertEqual(found["kernels"][11, "parallel loop: for k = 0..numel(v)-1"], 1)
        self.assertEqual(found["kernels"][14, "serial loop: for k = 1..numel(v)-1"], 1)
        self.assertIn((4, "function: fib"), found["kernels"])
        self.assertLessEqual({1, 4, 11, 14}, {line for line, _ in found["compilation"]})

    def test_the_interpreter_compiles_nothing(self):
        self.write("p.q", PROGRAM.replace("300000", "10"))
        found = tables(self.qso("run", "--device", "interp", "--profile", "p.q").stderr)
        self.assertEqual(found["kernels"], {(1, "interpreted kernel: fill"): 3})
        self.assertEqual(found["lines"][12, "v[k] = 2"], 10)
        self.assertNotIn(2, [line for line, _ in found["lines"]])
        self.assertNotIn("compilation", found)

    def test_it_is_off_unless_asked_for(self):
        self.assertEqual(self.qso("-e", "x = 1").stderr, "")
        self.assertEqual(self.qso("-e", "x = 1", QSO_PROFILE="0").stderr, "")
        self.assertEqual(self.qso("check", "-e", "x = 1", QSO_TRACE="trace.json").stderr, "")
        self.assertFalse((self.folder / "trace.json").exists())
        self.assertIn("QSO_PROFILE", self.qso("check", "--profile", "-e", "1", status=2).stderr)

    def test_it_follows_a_failure(self):
        result = self.qso("--trace", "trace.json", "-e", 'x = 1\nerror("no")\ny = 2', status=1)
        self.assertLess(result.stderr.index("error: no"), result.stderr.index("profile: "))
        self.assertEqual(tables(result.stderr)["lines"], {(1, "x = 1"): 1, (2, 'error("no")'): 1})
        self.assertEqual(len(self.events()), 2)

    def test_long_tables_are_cut(self):
        report = self.qso("--profile", "-e", "x = 1\n" * 50).stderr
        self.assertEqual(len(tables(report)["lines"]), 20)
        self.assertRegex(report, r" 30 more\n$")

    def test_the_repl(self):
        report = self.qso("--profile", stdin="x = 2\nx + 1\n").stderr
        self.assertEqual({title for _, title in tables(report)["lines"]}, {"x = 2", "x + 1"})

    def test_a_built_executable(self):
        self.write("p.q", PROGRAM)
        self.qso("build", "p.q", "-o", "p")
        self.assertEqual(self.execute("./p").stderr, "")
        found = tables(self.execute("./p", QSO_PROFILE="1").stderr)
        self.assertEqual(found["kernels"][1, "kernel: fill"], 3)
        self.execute("./p", QSO_TRACE="trace.json")
        self.assertIn("parallel loop", {event["cat"] for event in self.events()})

    def test_events_nest(self):
        self.write("p.q", PROGRAM.replace("fib(22)", "1"))
        self.qso("run", "--device", "cpu", "--trace=trace.json", "p.q")
        events = self.events()
        (loop,) = (e for e in events if e["name"] == "for pass = 1..3")
        launches = [e for e in events if e["cat"] == "kernel"]
        self.assertEqual([(e["name"], e["args"]["at"]) for e in launches], [("fill", "p.q:1")] * 3)
        for launch in launches:
            self.assertLessEqual(loop["ts"], launch["ts"])
            self.assertLessEqual(launch["ts"] + launch["dur"], loop["ts"] + loop["dur"] + 0.002)

    def test_text_stays_text(self):
        name = 'a"\\\udcff.q'
        self.write(name, 's = "}]\\ ""é"" %n\t\x1b"\nt = "' + "é" * 500 + '"')
        result = self.qso("run", "--trace", "trace.json", name)
        self.assertNotIn("\x1b", result.stderr)
        first, second = self.events()
        self.assertEqual(first["name"], 's = "}]\\ ""é"" %n  "')
        self.assertEqual(first["args"]["at"], 'a"\\\ufffd.q:1')
        self.assertEqual(second["name"], 't = "' + "é" * 55 + "...")

    def test_a_trace_is_bounded_and_keeps_the_longest_events(self):
        code = "for k = 1..100000\nx = k\nend"
        result = self.qso("--device", "interp", "--trace", "trace.json", "-e", code)
        self.assertEqual(tables(result.stderr)["lines"][2, "x = k"], 100000)
        self.assertLessEqual(len(self.events()), 20000)
        self.assertEqual(self.events()[-1]["name"], "for k = 1..100000")

    def test_a_trace_that_cannot_be_written(self):
        result = self.qso("--trace", "absent/trace.json", "-e", "print 1", status=1)
        self.assertEqual(result.stdout, "1\n")
        self.assertIn('cannot write "absent/trace.json"', result.stderr)
