"""Read a YAML file into a model, and report each mistake with its line."""

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from searchlogs.errors import UsageError
from searchlogs.tagging.terms import Place

Model = TypeVar("Model", bound=BaseModel)

_MISTAKES_SHOWN = 10
_PLAIN_WORDS = {
    "too_short": "this list needs at least one phrase",
    "string_type": "expected text here; put quotes around a phrase that holds a colon or brackets",
    "tuple_type": "expected a list here",
    "model_type": "expected keys with values here, such as 'back pain: [sore back, backache]'",
}


class MistakeAt(ValueError):
    """For a check of a whole model, whose place pydantic cannot know."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = place


class Source:
    """A parsed file. Every scalar stays text, so `no`, `on` and `null` are words like any other."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            root = yaml.compose(path.read_text(encoding="utf-8"), yaml.CBaseLoader)
        except (OSError, UnicodeDecodeError, yaml.reader.ReaderError) as error:
            raise UsageError(f"{path}: cannot be read as UTF-8 text: {error}") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            opened = f" {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
            raise UsageError(
                f"{path}, line {line}: not valid YAML: {error.problem}{opened}. "
                "Check brackets and indentation, and put quotes around text that holds a colon."
            ) from None
        if not isinstance(root, yaml.MappingNode):
            raise UsageError(f"{path}, line 1: expected keys with values, such as name, disease and symptoms")
        self._root = root
        self._seen: set[int] = set()
        self.data: dict[str, Any] = self._plain(root)

    def build(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            mistakes = error.errors()
            # A list whose only item is wrong is also called too short, which would mislead.
            causes = [each for each in mistakes if each["type"] != "too_short" or not each["input"]]
            lines = dict.fromkeys(self._explain(each) for each in (causes or mistakes)[:_MISTAKES_SHOWN])
            raise UsageError("\n".join(lines)) from None

    def where(self, place: Place) -> str:
        """The file and line of a place. Steps that the file does not spell out are skipped."""
        node: yaml.Node = self._root
        marked = node
        for step in place:
            if isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
                marked = node = node.value[step]
            elif isinstance(node, yaml.MappingNode):
                keys = [key.value for key, _ in node.value]
                if step in keys:
                    marked, node = node.value[keys.index(step)]
                elif isinstance(step, int) and step < len(keys) and not {"near", "match"} & set(keys):
                    marked, node = node.value[step]
        return self._line_of(marked)

    def _line_of(self, node: yaml.Node) -> str:
        return f"{self.path}, line {node.start_mark.line + 1}"

    def _explain(self, mistake: Any) -> str:
        place, kind = mistake["loc"], mistake["type"]
        message = _PLAIN_WORDS.get(kind, mistake["msg"])
        if kind == "extra_forbidden":
            message = f"unknown key '{place[-1]}'; docs/ontology.md lists the keys"
        elif kind == "missing":
            message = "near takes two sides" if isinstance(place[-1], int) else f"'{place[-1]}' is missing"
        elif kind == "value_error":
            cause = mistake["ctx"]["error"]
            place, message = (*place, *getattr(cause, "place", ())), str(cause)
        return f"{self.where(place)}: {message}"

    def _plain(self, node: yaml.Node) -> Any:
        if isinstance(node, yaml.ScalarNode):
            return node.value
        if id(node) in self._seen:
            raise UsageError(f"{self._line_of(node)}: YAML aliases are not read; use a group under 'words'")
        self._seen.add(id(node))
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item) for item in node.value]
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise UsageError(f"{self._line_of(key)}: a key must be text; put quotes around it")
            if key.value in mapping:
                raise UsageError(f"{self._line_of(key)}: duplicate key '{key.value}'; merge or rename one")
            mapping[key.value] = self._plain(value)
        return mapping
