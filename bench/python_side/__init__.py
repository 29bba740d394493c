"""The core set and the xarray rows in Python, on one library at a time. `./dev bench python` runs it."""

# A library that takes longer to read a row is stopped, and counts as having taken this long.
LIMIT_SECONDS = 5
