"""Studies: the file, its plan of jobs, what a job needs at run time, and the report."""
