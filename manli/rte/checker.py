from manli.checking import Checker
from manli.judges.small import shipped_network
