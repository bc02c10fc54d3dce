"""Just enough PNG (8 bits, not interlaced) to check images without trusting qso's reader."""

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

SIGNATURE = b"\x89PNG\r\n\x1a\n"
COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}  # By number of channels.


@dataclass(frozen=True)
class Image:
    height: int
    width: int
    channels: int
    samples: bytes

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.height, self.width, self.channels

    def pixel(self, y: int, x: int) -> bytes:
        start = (y * self.width + x) * self.channels
        return self.samples[start : start + self.channels]


def chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def write_png(path: Path, image: Image) -> None:
    colour = COLOUR_TYPES[image.channels]
    header = struct.pack(">IIBBBBB", image.width, image.height, 8, colour, 0, 0, 0)
    stride = image.width * image.channels
    rows = (b"\0" + image.samples[y * stride : (y + 1) * stride] for y in range(image.height))
    data = zlib.compress(b"".join(rows))
    path.write_bytes(
        SIGNATURE + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")
    )


def predict(method: int, left: int, above: int, corner: int) -> int:
    if method == 4:
        return min((left, above, corner), key=lambda value: abs(left + above - corner - value))
    return (0, left, above, (left + above) // 2)[method]


def read_png(path: Path) -> Image:
    content = path.read_bytes()
    width, height, depth, colour, _, _, interlaced = struct.unpack_from(">IIBBBBB", content, 16)
    assert content.startswith(SIGNATURE) and depth == 8 and not interlaced
    channels = next(count for count, kind in COLOUR_TYPES.items() if kind == colour)

    data, offset = b"", len(SIGNATURE)
    while offset < len(content):
        length, kind = struct.unpack_from(">I4s", content, offset)
        if kind == b"IDAT":
            data += content[offset + 8 : offset + 8 + length]
        offset += length + 12
    data = zlib.decompress(data)

    # Rows carry one pixel of zeros on the left, which is what the filters see there.
    stride = width * channels
    samples, above = bytearray(), bytearray(channels + stride)
    for start in range(0, len(data), stride + 1):
        row = bytearray(channels)
        for i, residual in enumerate(data[start + 1 : start + 1 + stride]):
            row.append(
                (residual + predict(data[start], row[i], above[i + channels], above[i])) % 256
            )
        samples += row[channels:]
        above = row
    return Image(height, width, channels, bytes(samples))
