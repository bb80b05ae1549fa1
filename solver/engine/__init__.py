"""The solver's Numba kernels. Editing any file in this folder makes them all compile afresh."""
