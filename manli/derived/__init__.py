"""What follows from the links of two texts: changes, projected labels, and flat records."""
