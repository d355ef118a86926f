rerun-incomplete: true
show-failed-logs: true
# Each result has a stamp of what it was made from, which decides. Snakemake's other triggers
# would also rerun jobs when ordrum or the folder has only moved.
rerun-triggers: [mtime]
# The default starts a solver for each choice of a job, while a core waits.
scheduler: greedy
