# Runs a study on Slurm, from a login node: ordrum run --profile profiles/slurm
# It needs ordrum's extra `slurm`, which ./run installs. Or: pip install snakemake-executor-plugin-slurm
# Each key is an option of Snakemake. The jobs work out their own threads, memory and time.
executor: slurm

# The most jobs in the queue at a time.
jobs: 100
# The most threads for one job. Set it to the cores of a node.
cores: 64
# The cores of the login node that downloads may use.
local-cores: 4

# A failed job runs again, each time with twice the memory and time.
retries: 2
# A failure doesn't stop the jobs that don't need its result.
keep-going: true
# Seconds to wait for a shared file system to show a job's files.
latency-wait: 60

# Left out, the account is guessed from your earlier jobs, and the partition is the default one.
# default-resources:
#   slurm_account: my-project
#   slurm_partition: main

# A ceiling for each job, so that none asks for more than the partition gives. MB and minutes.
# resources:
#   mem_mb: 180000
#   runtime: 4320
# Without this, the ceiling on time would hold for all jobs in the queue together.
set-resource-scopes: [runtime=local]

# A model with `device: cuda` asks for --gpus=1. If the GPUs have a partition of their own, name no
# slurm_partition above, and list both in a file. Each job then goes where it fits:
#   partitions: {main: {max_runtime: 4320}, gpu: {max_runtime: 1440, max_gpu: 4}}
# slurm-partition-config: profiles/slurm/partitions.yaml

# Your own figures for all jobs of a rule.
# set-resources:
#   train: {mem_mb: 32000, runtime: 720}

# For a cluster without accounting, where sacct doesn't answer.
# slurm-no-account: true
# slurm-status-command: squeue
