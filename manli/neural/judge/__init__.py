"""A DeBERTa entailment network from the hub, with a small trained difference, run in 8 bits."""
