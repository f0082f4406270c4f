"""A simulated study of the paper's size, three million negatives, from raw logs to report with default settings.

python -m benchmarks.full_scale FOLDER
"""

import argparse
from pathlib import Path

from benchmarks.honesty import best_possible, tpr_at
from benchmarks.measure import searchlogs
from searchlogs import Study
from searchlogs.settings.simulation import SimulationSettings
from searchlogs.simulation.writer import simulate

# Short, even histories in which everyone has a symptom, so that few events are spent on users who are left out.
_LOGS = SimulationSettings(
    users=4_400_000,
    events_per_user=40,
    activity_spread=0.3,
    symptom_share=1,
    busy_patients=False,
    patient_share=0.00047,
    seed=5,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "folder", type=Path, help="for the logs and the study, which stay for benchmarks.training"
    )
    folder = parser.parse_args().folder
    simulation, study = folder / "simulation", folder / "study"
    if not simulation.exists():
        print(simulate(_LOGS, simulation), flush=True)
    run = searchlogs("run", simulation, "--out", study)
    print(
        run.stdout,
        run,
        run.stages,
        {stage: round(peak / 1e9, 1) for stage, peak in run.stage_peaks.items()},
        sep="\n",
        flush=True,
    )
    ours, best = Study(study).metrics()["overall"], best_possible(simulation, study, use_age=False)
    print(f"AUROC {ours['auroc']:.3f}; best possible {best['auroc']:.3f}")
    for point in ours["tpr_at_fpr"]:
        low, high = point["interval"]
        print(
            f"FPR {point['fpr']:g}: TPR {point['tpr']:.3f} ({low:.3f} to {high:.3f}); "
            f"best possible {tpr_at(best, point['fpr'])['tpr']:.3f}"
        )


if __name__ == "__main__":
    main()
