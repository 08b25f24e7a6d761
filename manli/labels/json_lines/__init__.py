"""JSON Lines with character spans, as Prodigy, doccano and spaCy write them."""
