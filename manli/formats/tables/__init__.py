"""Tables: lines are cut into cells, the header and columns are found, and rows become records."""
