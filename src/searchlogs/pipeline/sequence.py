"""The order of the stages. Each is skipped if its inputs and settings are unchanged."""

from searchlogs.pipeline.workspace import Workspace

STAGES = ("ingest", "sessionize", "cohort", "features", "train", "report")


def run_until(workspace: Workspace, last: str) -> None:
    if last == "ingest":
        return
    from searchlogs.pipeline.stages.timelines import current_timelines

    timelines = current_timelines(workspace)
    workspace.progress.result(str(timelines))
    if last == "sessionize":
        return
    from searchlogs.pipeline.stages.cohort import current_cohort
    from searchlogs.report.terminal import attrition_table

    cohort = current_cohort(workspace, timelines)
    workspace.progress.result(attrition_table(cohort.output.facts["leads"]))
    if last == "cohort":
        return
    from searchlogs.pipeline.stages.features import current_features

    features = current_features(workspace, cohort)
    workspace.progress.result(f"Features: {workspace.directory.path('features')}")
    if last == "features":
        return
    from searchlogs.pipeline.stages.forward import current_forward_test
    from searchlogs.pipeline.stages.train import current_training

    training = current_training(workspace, features)
    if workspace.settings.experiments.forward:
        current_forward_test(workspace, cohort, training)
    workspace.progress.result(f"Model: {workspace.directory.path('model.json')}")
    if last == "train":
        return
    from searchlogs.pipeline.stages.report import current_report

    current_report(workspace)


def trained_as_set(workspace: Workspace) -> None:
    """Train only if the settings call for it. Events that a refresh has added are no reason to."""
    from searchlogs.pipeline.stages.train import training_recipe

    wanted = {"train": training_recipe(workspace)}
    if workspace.settings.experiments.forward:
        wanted["forward"] = workspace.recipe.for_forward_test
    outputs = workspace.manifest.working
    if any(
        stage not in outputs or outputs[stage].facts["recipe"] != recipe for stage, recipe in wanted.items()
    ):
        run_until(workspace, "train")
