"""fg-data-profiling's HTML report of a table: `python profiler.py CSV PAGE`."""

import sys

import pandas as pd
from data_profiling import ProfileReport

file, page = sys.argv[1:]
ProfileReport(pd.read_csv(file), progress_bar=False).to_file(page)
