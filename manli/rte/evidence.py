from manli.checking.evidence import *
