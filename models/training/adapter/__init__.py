"""How a LoRA adapter is trained, whatever it is taught."""
