"""The numba back end: stochastic gradient ascent on the processor's vector units."""
