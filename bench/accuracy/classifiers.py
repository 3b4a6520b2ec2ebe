"""Each classifier's pooled AUC beside that of scikit-learn or XGBoost, for docs/classifiers.md.

Name classifiers to run only those. Exits with 1 if an AUC is more than 0.02 from its peer's.
"""

import sys
import warnings

from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import roc_auc_score

from bench.inputs import labelled
from bench.markdown import print_table
from bench.peers.classifiers import PAIRS

TOLERANCE = 0.02


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    problem = labelled.by_group(labelled.read_windows(), seed=0)
    truth = problem.held_out_labels
    rows = [
        (
            pair.title,
            roc_auc_score(truth, pair.by_frisson(problem).answer),
            roc_auc_score(truth, pair.by_peer(problem)),
        )
        for pair in PAIRS
        if pair.name in sys.argv[1:] or not sys.argv[1:]
    ]
    print(f"{problem.title}\n")
    print_table(["Classifier", "frisson", "Peer"], rows)
    if any(abs(own - theirs) > TOLERANCE for _, own, theirs in rows):
        sys.exit(f"an AUC is more than {TOLERANCE} from its peer's")


if __name__ == "__main__":
    main()
