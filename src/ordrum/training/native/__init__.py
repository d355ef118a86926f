"""Our own trainer: the loop over epochs, and its back ends for the CPU and the GPU."""
