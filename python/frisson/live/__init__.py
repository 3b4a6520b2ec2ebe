"""Decisions as the signal arrives.

>>> analyzer = Analyzer(rate=4, unit="uS")
>>> [(line["type"], line["artifact"]) for line in analyzer.push([2.0] * 52)]
[('window', 0)]
"""

from frisson.live._eda import Analyzer, eda
from frisson.live._stress import stress

__all__ = ["Analyzer", "eda", "stress"]
