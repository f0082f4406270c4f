"""Where the shipped `conf/` and `ontology/` folders are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; a checkout has them at its top level.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]

CONF_DIR = _ROOT / "conf"
ONTOLOGY_DIR = _ROOT / "ontology"
