"""Training the link scorer. This needs torch, which the `train` extra installs."""
