"""Real recordings made longer, and simulated ones, as files."""

# No test or default uses this seed, so nothing was tuned to what it generates.
SEED = 8_191
