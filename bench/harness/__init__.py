"""What a timed case is, how it is measured, and how the results are printed."""
