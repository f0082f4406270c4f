"""How study.tar.xz was made. Run with the searchlogs of commit 51a63f1, and never with a later one.

python make.py /study-fixture

The folder's path stays in the study's settings, so it must say nothing about the machine.
"""

import shutil
import sys
import tarfile
from pathlib import Path

import pandas as pd

from searchlogs import Study, pipeline
from searchlogs.settings.simulation import SimulationSettings
from searchlogs.simulation.writer import simulate

SETTINGS = {
    "cohort.lead_weeks": [1, 5],
    "model.folds": 3,
    "features.min_known_users": 50,
    "scoring.fpr": 0.05,
}
SPLIT = "2014-12-01"


def keep(study, folder, *tables):
    folder.mkdir(parents=True)
    for name in tables:
        getattr(Study(study), name)().to_parquet(folder / f"{name}.parquet", compression=None)


def anonymous(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def main(root):
    simulation, study = root / "simulation", root / "study"
    simulate(SimulationSettings(users=300, events_per_user=70, patient_share=0.2, seed=11), simulation)
    shutil.copy(simulation / "_users.csv", root / "users.csv")
    log = pd.read_parquet(simulation / "logs")
    log[log.timestamp < SPLIT].to_csv(root / "earlier.csv", index=False)
    log[log.timestamp >= SPLIT].to_csv(root / "later.csv", index=False)
    with (root / "earlier.csv").open("a") as file:
        file.write(f"{log.user_id[0]},never,weather\n")
    shutil.rmtree(simulation)

    pipeline.run(root / "earlier.csv", study, settings=SETTINGS | {"users": root / "users.csv"})
    pipeline.score(study)
    scores = Study(study).scores()
    forgotten = scores.user_id[scores.trained_on].iloc[0]
    pipeline.forget(forgotten, study)
    (root / "forgotten.txt").write_text(forgotten)
    pipeline.score(study)
    keep(study, root / "as-saved", "cohort", "features", "predictions", "scores")

    refreshed = shutil.copytree(study, root / "refreshed")
    pipeline.refresh(root / "later.csv", refreshed)
    pipeline.score(refreshed, as_of="2015-01-15")
    keep(refreshed, root / "after-refresh", "scores")
    shutil.rmtree(refreshed)

    with tarfile.open(Path(__file__).with_name("study.tar.xz"), "w:xz") as archive:
        for path in sorted(root.iterdir()):
            archive.add(path, path.name, filter=anonymous)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
