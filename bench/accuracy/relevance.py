"""Whether the published protocol finds the effects that were planted in a simulated study."""

import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import frisson
from bench.inputs import ratings
from bench.markdown import print_table

PLANTED = {"eda": {"h4", "h5", "l4", "d4"}, "Corrugator": {"h0", "l0", "d0"}}


def main() -> None:
    warnings.simplefilter("ignore", frisson.FrissonWarning)
    with TemporaryDirectory() as folder:
        study = ratings.write_study(Path(folder), seed=0)
        found = frisson.relevance.evaluate(study, rating="trial_type", recipe="paper")
    ranking = found.ranking
    first = {name: ranking.feature[ranking.channel == name].head(3).tolist() for name in PLANTED}
    print(f"On {ratings.TITLE}, M2 scores {found.chance.mean_accuracy[0]:.3f}.\n")
    print_table(
        ["Channel", "Planted in", "Ranked first"],
        ([name, ", ".join(sorted(PLANTED[name])), ", ".join(first[name])] for name in PLANTED),
    )
    if any(PLANTED[name].isdisjoint(first[name]) for name in PLANTED):
        sys.exit("the ranking missed a planted effect")


if __name__ == "__main__":
    main()
