"""The released name of manli.differences.similarity."""

import sys
from importlib import import_module

sys.modules[__name__] = import_module("manli.differences.similarity")
