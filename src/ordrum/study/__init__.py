"""Studies: the file, its plan of jobs, and the report."""
