"""Training the difference that makes a published entailment network a judge."""
