from configparser import ConfigParser

from samples import ROOT


def test_every_file_of_the_package_goes_into_the_wheel():
    setup = ConfigParser()
    setup.read(ROOT / "setup.cfg")
    listed = set()
    for package in setup["options"]["packages"].split():
        patterns = setup["options.package_data"].get(package, "").replace(",", " ").split()
        folder = ROOT.joinpath(*package.split("."))
        listed |= {
            path.resolve() for pattern in ("*.py", *patterns) for path in folder.glob(pattern)
        }
    present = (
        path for top in ("manli", "features", "constraints") for path in (ROOT / top).rglob("*")
    )
    assert {
        path.resolve() for path in present if path.is_file() and path.suffix != ".pyc"
    } <= listed
