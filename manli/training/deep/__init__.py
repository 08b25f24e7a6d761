"""Training the deep network. This needs torch, which the `train` extra installs."""
