"""The core set and the xarray rows in Python, on one library at a time. `./dev bench python` runs it."""
