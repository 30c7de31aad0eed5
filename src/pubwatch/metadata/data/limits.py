"""How large a data file may be, beyond the limits of a page."""

MAX_RECORDS = 20_000
#: Of JSON and YAML. In a script, deeper literals are read as if they stood alone.
MAX_DEPTH = 100
MAX_VALUES = 1_000_000
#: YAML's parser needs far more time and memory for each byte than the others do.
MAX_YAML_BYTES = 5_000_000
MAX_SCRIPT_BYTES = 10_000_000
MAX_COLUMNS = 500
