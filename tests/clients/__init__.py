"""Runs the test suites of libhdf5's clients on Pentad."""
