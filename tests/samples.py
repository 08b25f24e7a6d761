from pathlib import Path

from manli.formats import read_records

ROOT = Path(__file__).parent.parent
PAIRS_FILE = ROOT / "examples" / "pairs.tsv"
ALIGNED_FILE = ROOT / "examples" / "aligned.tsv"
PAIRS = [(record.source, record.target) for record in read_records(PAIRS_FILE)]
ALIGNED = list(read_records(ALIGNED_FILE))
