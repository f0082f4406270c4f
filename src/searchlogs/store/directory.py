"""A study directory: reading its manifest, committing to it, and keeping its public files in step."""

import fcntl
import json
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from searchlogs.errors import SearchlogsError, UsageError
from searchlogs.store.files import Files, is_local
from searchlogs.store.manifest import FORMAT_VERSION, Manifest, Output

_MANIFESTS = "_study"
_HELD_NUMBERS = 100
_OUTPUTS = "_stages"
EVENTS, REJECTED = "events", "rejected"
# Too large to keep twice, so this folder is moved into public view, not copied.
FEATURES = "features"
STAGED_FEATURES = "rows/part=cohort"
CATALOGUE = "_catalogue.json"
_COPIED = ("model.json", "metrics.json", "report.html", "refreshes.json")
_COPIED_FOLDER = "tables"


class StudyDirectory:
    def __init__(self, root: str, files: Files) -> None:
        self.root = root
        self.files = files
        self._number, self.manifest = self._latest()

    @property
    def is_study(self) -> bool:
        return self._number > 0

    def require_study(self) -> None:
        if not self.is_study:
            raise UsageError(f"{self.root} is not a study. Start one with `searchlogs run LOG --out DIR`.")

    def path(self, name: str) -> str:
        return f"{self.root}/{name}"

    def inside(self, output: Output, *names: str) -> str:
        return self.path("/".join([_OUTPUTS, output.folder, *names]))

    def new_output(self, stage: str, fingerprint: str = "") -> Output:
        """A fresh folder, which is deleted unless a manifest comes to name it."""
        return Output(folder=f"{stage}-{secrets.token_hex(6)}", fingerprint=fingerprint)

    def feature_file(self, output: Output, name: str) -> str:
        """Where one of the cohort's feature files is now: publishing moves them."""
        staged = self.inside(output, f"{STAGED_FEATURES}/{name}")
        return staged if self.files.exists(staged) else self.path(f"{FEATURES}/{name}")

    def feature_files(self, output: Output, lead: int) -> list[str]:
        names = [name for name in output.facts["files"] if name.startswith(f"lead_weeks={lead}/")]
        return [self.feature_file(output, name) for name in names]

    def has_changed(self) -> bool:
        """Whether another run has committed since the manifest was read."""
        return self._latest()[0] != self._number

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Become the study's one writer, and finish whatever a killed run left half done."""
        self._refuse_other_content()
        with self._locked():
            if self.has_changed():
                raise self._busy()
            if not self.is_study or not is_local(self.root):
                # Other file systems have no lock. Taking the next number makes an earlier writer's commit fail.
                self.commit()
            self._settle()
            yield

    def commit(self) -> None:
        try:
            self.files.create(self._manifest_path(self._number + 1), self.manifest.model_dump_json().encode())
        except FileExistsError:
            raise self._taken_over() from None
        self._number += 1
        if self._number > 1:
            # The emptied file still holds its number against a writer that has been taken over.
            self.files.write(self._manifest_path(self._number - 1), b"")
            self.files.delete(self._manifest_path(self._number - _HELD_NUMBERS))

    def publish(self) -> None:
        """Show readers everything that is finished, in one commit."""
        if self.manifest.published != self.manifest.working:
            self.manifest.published = {
                name: out.model_copy(deep=True) for name, out in self.manifest.working.items()
            }
            self.commit()
        self._settle()

    def _latest(self) -> tuple[int, Manifest]:
        names = self.files.names(self.path(_MANIFESTS))
        number = max((int(name[:-5]) for name in names if re.fullmatch(r"\d+\.json", name)), default=0)
        if number == 0:
            return 0, Manifest()
        path = self._manifest_path(number)
        try:
            content = json.loads(self.files.read(path))
        except (ValueError, FileNotFoundError):
            if self.files.exists(self._manifest_path(number + 1)):
                return self._latest()
            raise SearchlogsError(f"{path} is damaged. Restore the study from a backup.") from None
        if content["format_version"] > FORMAT_VERSION:
            raise UsageError(f"{self.root} was written by a newer searchlogs. Upgrade to open it.")
        return number, Manifest.model_validate(content)

    def _busy(self) -> SearchlogsError:
        return SearchlogsError(f"{self.root}: another run is using this study. Try again when it ends.")

    def _taken_over(self) -> SearchlogsError:
        return SearchlogsError(f"{self.root}: a later run has taken over this study, so this one stops.")

    def _manifest_path(self, number: int) -> str:
        return self.path(f"{_MANIFESTS}/{number:08}.json")

    def _refuse_other_content(self) -> None:
        is_file = is_local(self.root) and Path(self.root).is_file()
        others = set(self.files.names(self.root)) - {_MANIFESTS, "lost+found", ".DS_Store"}
        if not self.is_study and (is_file or others):
            raise UsageError(
                f"{self.root} holds something other than a study. Give --out a new or empty folder."
            )

    @contextmanager
    def _locked(self) -> Iterator[None]:
        if not is_local(self.root):
            yield
            return
        Path(self.path(_MANIFESTS)).mkdir(parents=True, exist_ok=True)
        # The system releases this lock when its process ends, however it ends.
        with Path(self.path(f"{_MANIFESTS}/lock")).open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise self._busy() from None
            yield

    def _settle(self) -> None:
        """Make the directory match the manifest. Safe to repeat after a crash at any point."""
        if self.files.exists(self._manifest_path(self._number + 1)):
            raise self._taken_over()
        published = self.manifest.published
        copies = {name: output for output in published.values() for name in output.public}
        tables = [f"{_COPIED_FOLDER}/{name}" for name in self.files.names(self.path(_COPIED_FOLDER))]
        for name in {*_COPIED, *tables} - set(copies):
            self.files.delete(self.path(name))
        self._move_features(published.get(FEATURES))
        for name, output in copies.items():
            content = self.files.read(self.inside(output, name))
            if not self.files.exists(self.path(name)) or self.files.read(self.path(name)) != content:
                self.files.write(self.path(name), content)
        named = {output.folder for output in [*published.values(), *self.manifest.working.values()]}
        for folder in set(self.files.names(self.path(_OUTPUTS))) - named:
            self.files.delete(self.path(f"{_OUTPUTS}/{folder}"))

    def _move_features(self, output: Output | None) -> None:
        public = self.path(FEATURES)
        if output is not None and not self.files.exists(self.inside(output, STAGED_FEATURES)):
            return
        # Spark gives every file a name of its own, so names tell this run's files from an earlier run's.
        present = {entry.name for entry in self.files.walk(public) if entry.name.endswith(".parquet")}
        if self.files.exists(public) and (output is None or not present & set(output.facts["files"])):
            self.files.move(public, self.inside(self.new_output("retired"), FEATURES))
        if output is None:
            return
        staged = self.inside(output, STAGED_FEATURES)
        if not self.files.exists(public):
            self.files.move(staged, public)
            return
        # An object store moves a folder file by file, and was interrupted.
        for entry in self.files.walk(staged):
            if not self.files.exists(f"{public}/{entry.name}"):
                self.files.move(f"{staged}/{entry.name}", f"{public}/{entry.name}")
        self.files.delete(staged)
