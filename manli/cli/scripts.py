"""The functions behind the installed ``manli-*`` scripts."""

from functools import partial

from manli.cli.running import run_command

check = partial(run_command, "check")
convert = partial(run_command, "convert")
decode = partial(run_command, "decode")
diff = partial(run_command, "diff")
evaluate = partial(run_command, "eval")
fetch = partial(run_command, "fetch")
project = partial(run_command, "project")
serve = partial(run_command, "serve")
train = partial(run_command, "train")
