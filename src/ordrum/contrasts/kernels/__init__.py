"""The inner loops. A folder of their own, since any edit beside a kernel recompiles it."""
