import os

# The suite runs a seeded sample unless this is set.
LONG_RUN = bool(os.environ.get("PENTAD_LONG_RUN"))
