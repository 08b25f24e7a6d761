"""Training the pointer. This needs torch, which the `train` extra installs."""
