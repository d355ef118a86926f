import os

# Triton reads this when it is imported. test_compilation.py runs a process without it.
os.environ["TRITON_INTERPRET"] = "1"
