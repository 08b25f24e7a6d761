from setuptools import find_packages, setup

# These two are named, since a clone on Windows lacks the links to them in manli/.
packages = {*find_packages(include=["manli", "manli.*"]), "manli.features", "manli.constraints"}

setup(packages=sorted(packages))
