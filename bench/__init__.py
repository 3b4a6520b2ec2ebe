"""The scripts behind every published figure. Run them from the root of the project.

`bench.speed` times each feature, by the means in `harness`. The modules of `bench.accuracy` measure
how right the results are. `inputs` makes what both work on.
"""

import os

# NumPy reads these on import. Its idle threads would spin on the core that is being timed.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
