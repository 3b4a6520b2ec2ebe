"""Large files in binary formats. The .acq files repeat a real minute; the rest are simulated."""

import struct
import zlib
from pathlib import Path

import bioread
import numpy as np

from bench.inputs import SEED, brainvision
from bench.project import DATA

CHANNELS = 64
RATE_HZ = 500
SECONDS = 3600
NAMES = [f"E{number}" for number in range(1, CHANNELS)] + ["EDA"]
UNITS = ["uV"] * (CHANNELS - 1) + ["uS"]
# One second of every channel, which the files repeat.
SECOND = np.random.default_rng(SEED).integers(400, 600, (RATE_HZ, CHANNELS))


def write_repeating(path: Path, header: bytes, second: bytes) -> Path:
    with path.open("wb") as file:
        file.writelines([header, *[second] * SECONDS])
    return path


def write_brainvision(folder: Path) -> Path:
    write_repeating(folder / "hour.eeg", b"", SECOND.astype("<i2").tobytes())
    channels = [f"{name},,0.01,{unit}" for name, unit in zip(NAMES, UNITS, strict=True)]
    return brainvision.write_header(folder / "hour", channels, RATE_HZ, "INT_16", {})


def write_edf(sample_bytes: int, folder: Path) -> Path:
    magic, extension = ("0", "edf") if sample_bytes == 2 else ("\xffBIOSEMI", "bdf")
    header = f"{magic:168}05.03.2410.15.00{256 * (CHANNELS + 1):<52}{SECONDS:<8}{1:<8}{CHANNELS:<4}"
    alike = [(-10, 8), (10, 8), (-1000, 8), (1000, 8), ("", 80), (RATE_HZ, 8), ("", 32)]
    header += "".join(f"{name:16}" for name in NAMES) + " " * 80 * CHANNELS
    header += "".join(f"{unit:8}" for unit in UNITS)
    header += "".join(f"{value:<{width}}" * CHANNELS for value, width in alike)
    record = SECOND.T.astype("<i4", order="C").view(np.uint8).reshape(-1, 4)[:, :sample_bytes]
    return write_repeating(folder / f"hour.{extension}", header.encode("latin-1"), record.tobytes())


def write_xdf(folder: Path) -> Path:
    def chunk(tag: int, content: bytes) -> bytes:
        return struct.pack("<BIH", 4, len(content) + 2, tag) + content

    channels = "".join(
        f"<channel><label>{name}</label><unit>{unit}</unit></channel>"
        for name, unit in zip(NAMES, UNITS, strict=True)
    )
    info = (
        f"<info><name>Amp</name><type>EEG</type><channel_count>{CHANNELS}</channel_count>"
        f"<nominal_srate>{RATE_HZ}</nominal_srate><channel_format>int16</channel_format>"
        f"<desc><channels>{channels}</channels></desc></info>"
    )
    samples = np.zeros(RATE_HZ, [("size", "u1"), ("stamp", "<f8"), ("values", "<i2", CHANNELS)])
    samples["size"], samples["values"] = 8, SECOND // 100
    path = folder / "hour.xdf"
    with path.open("wb") as file:
        file.write(b"XDF:" + chunk(1, b"<info><version>1.0</version></info>"))
        file.write(chunk(2, struct.pack("<I", 1) + info.encode()))
        for second in range(SECONDS):
            samples["stamp"] = second + np.arange(RATE_HZ) / RATE_HZ
            file.write(chunk(3, struct.pack("<IBI", 1, 4, RATE_HZ) + samples.tobytes()))
            if second % 5 == 0:
                file.write(chunk(4, struct.pack("<Idd", 1, second, 12.5)))
    return path


def write_acq(name: str, folder: Path) -> Path:
    """A real minute's whole cycles of the slowest channel, sixty times over."""
    source = DATA / "devices/biopac/bioread/physio" / name
    original, reader = source.read_bytes(), bioread.reader.Reader.read(str(source))
    channels = reader.datafile.channels
    slowest = max(channels, key=lambda channel: channel.frequency_divider)
    ticks = slowest.point_count * slowest.frequency_divider
    minutes = [channel.raw_data[: ticks // channel.frequency_divider] for channel in channels]
    start = reader.data_start_offset
    content = bytearray(original[:start])
    for header, minute in zip(reader.channel_headers, minutes, strict=True):
        struct.pack_into(">i", content, header.offset + 88, 60 * len(minute))
    if reader.is_compressed:
        content += original[start : reader.channel_compression_headers[0].offset]
        for header, minute in zip(reader.channel_compression_headers, minutes, strict=True):
            packed = zlib.compress(minute.tobytes() * 60, 1)
            fields = bytearray(original[header.offset : header.compressed_data_offset])
            struct.pack_into(">ii", fields, 52, 60 * minute.nbytes, len(packed))
            content += fields + packed
    else:
        content += original[start : start + sum(minute.nbytes for minute in minutes)] * 60
        content += original[start + reader.data_length :]
    (folder / name).write_bytes(content)
    return folder / name


def write_unisens(folder: Path) -> Path:
    entries = ""
    for name, hz, unit, axes in [("eda", 32, "uS", [""]), ("acc", 64, "g", "XYZ")]:
        np.resize(SECOND.astype("<i2"), 86_400 * hz * len(axes)).tofile(folder / f"{name}.bin")
        entries += (
            f'<signalEntry id="{name}.bin" dataType="int16" lsbValue="0.002" sampleRate="{hz}" '
            f'unit="{unit}"><binFileFormat endianess="LITTLE"/>'
            + "".join(f'<channel name="{name}{axis}"/>' for axis in axes)
            + "</signalEntry>"
        )
    (folder / "unisens.xml").write_text(f"<unisens>{entries}</unisens>")
    return folder
