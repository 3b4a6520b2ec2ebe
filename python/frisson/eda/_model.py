from dataclasses import dataclass

from frisson import _native
from frisson._bridge import PathLike


@dataclass(frozen=True, repr=False)
class Model:
    """An artifact detector: the built-in one, a rule set, or one that you trained."""

    _inner: _native.Model

    @classmethod
    def load(cls, name_or_path: PathLike = "built-in") -> "Model":
        """Load a saved model, or one of those that frisson carries, by its name."""
        return cls(_native.Model.load(name_or_path))

    def save(self, path: PathLike) -> None:
        """Save it as the JSON file that `frisson eda --model` reads."""
        self._inner.save(path)

    @property
    def name(self) -> str:
        """What tables and provenance call it."""
        return self._inner.identity()[0]

    @property
    def description(self) -> str:
        """A sentence for a methods section."""
        return self._inner.identity()[1]

    @property
    def sha256(self) -> str:
        """The digest of its saved form."""
        return self._inner.identity()[2]

    def __repr__(self) -> str:
        return f"Model {self.name!r}: {self.description}"


def detector(model: Model | PathLike | None) -> _native.Model | None:
    """A model, its file or its name, for the native module."""
    if model is None:
        return None
    return (model if isinstance(model, Model) else Model.load(model))._inner
