"""Run a transformer quickly on the device: its weights, kernels and decoder."""
