"""The released name of manli.differences.equal."""

import sys
from importlib import import_module

sys.modules[__name__] = import_module("manli.differences.equal")
