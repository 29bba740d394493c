"""Runs the benchmark programs side by side, and holds Pentad to its targets."""
