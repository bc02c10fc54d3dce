"""Runs the examples as a user would, and checks their results against independent ones."""

import math
import os
import random
import re
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

from png_files import Image, read_png, write_png

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def make_image(
    height: int, width: int, channels: int, at: Callable[[int, int, int], float]
) -> Image:
    places = ((y, x, c) for y in range(height) for x in range(width) for c in range(channels))
    return Image(height, width, channels, bytes(min(max(round(at(*p)), 0), 255) for p in places))


def reflect(index: int, extent: int) -> int:
    index %= 2 * extent
    return min(index, 2 * extent - 1 - index)


def blurred_sample(image: Image, sigma: float, y: int, x: int, channel: int) -> float:
    offsets = range(-math.ceil(3 * sigma), math.ceil(3 * sigma) + 1)
    weighted = image.channels % 2 == 0 and channel != image.channels - 1
    total = weights = 0.0
    for dy in offsets:
        for dx in offsets:
            pixel = image.pixel(reflect(y + dy, image.height), reflect(x + dx, image.width))
            weight = math.exp(-(dy * dy + dx * dx) / (2 * sigma**2)) * (
                pixel[-1] if weighted else 1
            )
            total += weight * pixel[channel]
            weights += weight
    return total / weights


class ExamplesTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.random = random.Random(1)

    def run_example(self, name: str, *args: str) -> str:
        result = subprocess.run(
            [os.environ["QSO"], str(EXAMPLES / f"{name}.q"), *args],
            cwd=self.folder,
            env=os.environ | {"QSO_CACHE_DIR": str(self.folder / "cache")},
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def filter_image(self, name: str, image: Image, *args: str) -> Image:
        write_png(self.folder / "in put.png", image)
        self.run_example(name, "in put.png", "out.png", *args)
        result = read_png(self.folder / "out.png")
        self.assertEqual(result.shape, image.shape)
        return result

    def test_blur_matches_a_direct_convolution(self) -> None:
        for shape in [
            (9, 21, 1),
            (9, 21, 2),
            (9, 21, 3),
            (9, 21, 4),
            (1, 1, 3),
            (1, 5, 1),
            (5, 1, 4),
        ]:
            with self.subTest(shape=shape):
                image = make_image(*shape, lambda *_: self.random.randint(1, 255))
                result = self.filter_image("blur", image, "1.5")
                wanted = make_image(*shape, lambda *p, image=image: blurred_sample(image, 1.5, *p))
                errors = (abs(a - b) for a, b in zip(result.samples, wanted.samples, strict=True))
                self.assertLessEqual(max(errors), 1)

    def test_blur_with_no_argument_blurs_the_photograph(self) -> None:
        self.run_example("blur")
        photograph, result = read_png(EXAMPLES / "chelsea.png"), read_png(self.folder / "blur.png")
        self.assertEqual(result.shape, photograph.shape)
        for y, x, c in [(0, 0, 0), (115, 170, 1), (299, 450, 2)]:
            wanted = blurred_sample(photograph, 3, y, x, c)
            self.assertAlmostEqual(result.pixel(y, x)[c], wanted, delta=0.51)

    def test_nlmeans_removes_noise_and_keeps_edges_and_alpha(self) -> None:
        for channels in (1, 2, 3, 4):
            with self.subTest(channels=channels):
                clean = make_image(20, 30, channels, lambda _, x, c: 60 + 10 * c + 100 * (x > 14))
                noise = [round(self.random.gauss(0, 10)) for _ in clean.samples]
                noisy = bytes(a + b for a, b in zip(clean.samples, noise, strict=True))
                result = self.filter_image("nlmeans", Image(*clean.shape, noisy))
                for c in range(channels):
                    plane = result.samples[c::channels]
                    if channels % 2 == 0 and c == channels - 1:
                        self.assertEqual(plane, noisy[c::channels])
                    else:
                        error = math.dist(plane, clean.samples[c::channels]) / math.sqrt(len(plane))
                        self.assertLess(error, 4)

    def test_nlmeans_leaves_a_flat_image_alone(self) -> None:
        for shape in [(1, 1, 1), (1, 4, 3), (4, 1, 2)]:
            with self.subTest(shape=shape):
                flat = make_image(*shape, lambda *_: 77)
                self.assertEqual(self.filter_image("nlmeans", flat), flat)

    def test_nlmeans_with_no_argument_restores_the_photograph(self) -> None:
        noisy, denoised = map(float, re.findall(r"([\d.]+) dB", self.run_example("nlmeans")))
        self.assertAlmostEqual(noisy, 20 * math.log10(255 / 20), delta=0.1)
        self.assertGreater(denoised, noisy + 6)
        self.assertEqual(read_png(self.folder / "nlmeans.png").shape, (300, 902, 3))

    def test_mandelbrot_is_black_inside_and_coloured_outside(self) -> None:
        self.run_example("mandelbrot", "set.png", "160", "0", "0", "4", "100")
        image = read_png(self.folder / "set.png")
        self.assertEqual(image.shape, (120, 160, 3))
        pixels = [image.pixel(y, x) for y in range(120) for x in range(160)]
        area = pixels.count(bytes(3)) * (4 / 160) ** 2
        self.assertAlmostEqual(area, 1.5, delta=0.1)
        self.assertEqual(image.pixel(60, 40), bytes(3))  # c = -1
        self.assertNotEqual(image.pixel(60, 120), bytes(3))  # c = 1
        self.assertGreater(len(set(pixels)), 200)

    def test_heat3d_follows_the_exact_solution(self) -> None:
        printed = dict(re.findall(r"(.+): +(.+)", self.run_example("heat3d", "33", "100")))
        exact = math.exp(-3 * math.pi**2 * 100 / 8 / 32**2)
        self.assertAlmostEqual(float(printed["peak temperature"]), exact, delta=5e-4)
        self.assertLess(float(printed["largest error"]), 5e-4)

    def test_identities_leave_two_equal_numbers(self) -> None:
        self.assertIn("the two sides are equal", self.run_example("identities"))

    def test_derivative_agrees_with_calculus(self) -> None:
        lines = self.run_example("derivative").splitlines()
        self.assertEqual(lines[:2], ["3 * x ^ 2 + 2", "cos(x * y) * y"])
        for t, slope in zip((0, 0.5, 1), lines[-1].split()[1:], strict=True):
            exact = 3 * t**2 - math.sin(t**2) - 2 * t**2 * math.cos(t**2)
            self.assertAlmostEqual(float(slope), exact, delta=1e-4)
