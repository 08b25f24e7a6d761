"""The networks. They supply features and candidates, and decide nothing."""
