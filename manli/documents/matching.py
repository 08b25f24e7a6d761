"""The released name of manli.differences.matching."""

import sys
from importlib import import_module

sys.modules[__name__] = import_module("manli.differences.matching")
