"""The two text files of a BrainVision recording."""

from pathlib import Path


def write_header(
    stem: Path, channels: list[str], rate_hz: int, sample_type: str, codes: dict[float, int]
) -> Path:
    """Describes the `.eeg` file of that stem, and marks a stimulus code at each onset."""
    common = f"[Common Infos]\nCodepage=UTF-8\nDataFile={stem.name}.eeg\n"
    markers = "".join(
        f"Mk{number}=Stimulus,S{code:3},{int(onset_s * rate_hz) + 1},1,0\n"
        for number, (onset_s, code) in enumerate(codes.items(), 1)
    )
    stem.with_suffix(".vmrk").write_text(
        f"Brain Vision Data Exchange Marker File, Version 1.0\n{common}[Marker Infos]\n{markers}",
        "utf-8",
    )
    header = stem.with_suffix(".vhdr")
    header.write_text(
        f"Brain Vision Data Exchange Header File Version 1.0\n{common}"
        f"MarkerFile={stem.name}.vmrk\nDataFormat=BINARY\nDataOrientation=MULTIPLEXED\n"
        f"NumberOfChannels={len(channels)}\nSamplingInterval={1_000_000 // rate_hz}\n"
        f"[Binary Infos]\nBinaryFormat={sample_type}\n[Channel Infos]\n"
        + "".join(f"Ch{number}={channel}\n" for number, channel in enumerate(channels, 1)),
        "utf-8",
    )
    return header
