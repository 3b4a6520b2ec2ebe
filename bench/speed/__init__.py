"""The timed cases, a module for each group.

A group has `SCENARIOS`, and a docstring that is printed above its table.
"""

GROUPS = [
    "eda",
    "decomposition",
    "intervals",
    "readers",
    "artifacts",
    "classifiers",
    "review",
    "events",
    "relevance",
    "desk",
    "stress",
    "search",
    "study",
    "live",
]
