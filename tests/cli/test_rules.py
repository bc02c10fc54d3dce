"""Rules as the commands show them: `explain`, dumps, options and the REPL."""

from pathlib import Path

from qso_case import QsoCase

IDENTITIES = Path(__file__).resolve().parents[2] / "examples/identities.q"
POINT = """\
type point : class
    x : scalar
end
reduction (a : point, b : point) -> a + b = point(a.x + b.x)
"""


class Explain(QsoCase):
    def test_each_rewrite_has_its_place_rule_and_both_forms(self):
        self.write("lib.q", "reduction t -> root(t) = sqrt(t) where t >= 0\nf = x -> root(x)\n")
        self.write("p.q", 'import "lib.q"\nprint 1, root(4)\n')
        expected = """\
p.q
    1 | import "lib.q"
    2 | print 1, root(4)
      |          ^ rewritten: by the rule at lib.q:1
      |            root(4)  =>  sqrt(4)

lib.q
    1 | reduction t -> root(t) = sqrt(t) where t >= 0
    2 | f = x -> root(x)
      |          ^ rewritten: by the rule at lib.q:1
      |            root(x)  =>  sqrt(x)
      |            if, at run time, x >= 0
"""
        self.assertEqual(self.qso("explain", "p.q").stdout, expected)

    def test_the_identities_leave_two_numbers(self):
        self.assertIn("result: holds = 2 == 2.0\n", self.qso("explain", IDENTITIES).stdout)

    def test_standard_rules_show_unless_they_are_off(self):
        code = "m = ones(99, 99); print sum(transpose(m) * m)"
        self.assertIn("matmul(m, m, true, false)", self.qso("explain", "-e", code).stdout)
        self.assertNotIn("matmul", self.qso("explain", "--no-reductions", "-e", code).stdout)


class Cost(QsoCase):
    def rewritten(self, text):
        self.write("p.q", text)
        return self.qso("run", "--device", "interp", "--dump", "rewrite", "p.q").stderr

    def test_known_numbers_get_no_test(self):
        code = """\
function r = f(v : vec, n : int, other)
    r = 0
    for k = 0..n-1
        r = v[k] + other + numel(v) * k
    end
end
"""
        self.assertNotIn("type(", self.rewritten(POINT + code))

    def test_tests_grow_with_the_expression_and_no_faster(self):
        dump = self.rewritten(POINT + "f = x -> " + "x + (" * 100 + "x" + ")" * 100)
        self.assertLessEqual(dump.count("type("), 200)

    def test_a_very_long_sum(self):
        self.write("p.q", POINT + "f = x -> x" + " + x" * 999 + "\nprint f(1), f(point(2)).x")
        self.assertEqual(self.qso("p.q").stdout, "10002000\n")

    def test_the_one_rule_that_fits_is_found_among_many(self):
        rules = "".join(f"reduction x -> pick({k} * x) = {k} - x\n" for k in range(1000))
        self.write("p.q", rules + "n = 1\nprint pick(n * 777)")
        self.assertEqual(self.qso("p.q").stdout, "776\n")


class Session(QsoCase):
    def session(self, *lines):
        return self.qso(stdin="\n".join(lines))

    def test_a_rule_reaches_later_entries_and_earlier_functions(self):
        result = self.session(
            "function r = f(t)\nr = log(exp(t))\nend",
            "g = t -> twice(t)",
            "kept = f",
            "reduction w -> log(exp(w)) = w",
            "reduction x -> twice(x) = x + x",
            "[log(exp(1000.0)), f(1000.0), kept(1000.0), g(4)]",
            "reduction x -> twice(x) = 3 * x",
            "g(4)",
        )
        self.assertEqual((result.stdout, result.stderr), ("[1000, 1000, inf, 8]\n12\n", ""))

    def test_a_variable_that_no_longer_holds_its_function_is_left_alone(self):
        lines = ("f = x -> 1", "f = 5", "reduction x -> twice(x) = x + x", "f")
        self.assertEqual(self.session(*lines).stdout, "5\n")

    def test_a_failed_entry_adds_no_rule(self):
        result = self.session("reduction x -> abs(x) = abs(x); abs(1)", "abs(-2)")
        self.assertEqual(result.stdout, "2\n")
        self.assertIn("does not end", result.stderr)

    def test_symbols_echo_and_updates_do_not(self):
        lines = ("symbolic s", "s + 1", "s = 2", "s + 1", POINT, "p = point(1)", "p += p", "p.x")
        self.assertEqual(self.session(*lines).stdout, "s + 1\n3\n2\n")
