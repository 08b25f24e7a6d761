from manli.checking.given import items_of, sides_of
from manli.choosing import AlignerChoice, aligner_of
