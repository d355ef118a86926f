"""The torch and Triton back ends. All but the Triton kernel also runs on the CPU."""
