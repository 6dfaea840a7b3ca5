"""Turns each NAME.shot in a folder into NAME.png."""

import struct
import sys
import zlib
from pathlib import Path


def read_shot(path: Path) -> tuple[int, int, bytes]:
    """Returns width, height and RGB bytes."""
    header, data = path.read_bytes().split(b"\n", 1)
    *numbers, red_first = header.split()
    width, height, bpp, stride = map(int, numbers)
    size = bpp // 8
    # The end of nxp-fb's last page may lie beyond what can be read.
    data = data.ljust(stride * height, b"\0")
    packed = b"".join(data[y * stride : y * stride + width * size] for y in range(height))
    if bpp == 16:
        words = struct.unpack(f"<{width * height}H", packed)
        fields = ((11, 31), (5, 63), (0, 31))
        channels = [bytes((word >> shift & mask) * 255 // mask for word in words) for shift, mask in fields]
    else:
        channels = [packed[offset::size] for offset in (2, 1, 0)]
    rgb = bytearray(width * height * 3)
    rgb[0::3], rgb[1::3], rgb[2::3] = channels[::-1] if red_first == b"Y" else channels
    return width, height, bytes(rgb)


def png(width: int, height: int, rgb: bytes) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + rgb[y * width * 3 : (y + 1) * width * 3] for y in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND")


if __name__ == "__main__":
    for shot in Path(sys.argv[1]).glob("*.shot"):
        shot.with_suffix(".png").write_bytes(png(*read_shot(shot)))
