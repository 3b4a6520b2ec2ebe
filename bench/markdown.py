"""Tables for the manual."""

from collections.abc import Iterable, Sequence


def print_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Prints each row as soon as it comes, and floats to three decimals."""
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()


def duration(seconds: float) -> str:
    milliseconds = float(f"{seconds * 1e3:.3g}")
    return f"{milliseconds:g} ms" if milliseconds < 1e3 else f"{seconds:.3g} s"
