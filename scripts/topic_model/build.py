"""Rebuild the default topic model. docs/topics.md lists the packages and files that this needs."""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
from lessons import gather
from sources import read_lists
from student import fit_student

from searchlogs.topics.hosts import HostTable
from searchlogs.topics.shipped import MODEL_FILE, write_model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds queries/ and topics/")
    parser.add_argument("--words", type=Path, required=True, help="a list of English words, one on each line")
    parser.add_argument("--cache", type=Path, required=True, help="a folder for the teacher's vectors")
    parser.add_argument("--out", type=Path, default=MODEL_FILE)
    arguments = parser.parse_args()

    model = fit_student(*gather(arguments.data, arguments.words, arguments.cache))
    hosts, codes = zip(*read_lists("sites"), strict=True)
    write_model(arguments.out, model, HostTable.from_rows(pa.array(hosts), np.array(codes, np.uint8)))
    print(f"Wrote {arguments.out}: {len(model.word_keys):,} words and {len(hosts):,} sites.")


if __name__ == "__main__":
    main()
