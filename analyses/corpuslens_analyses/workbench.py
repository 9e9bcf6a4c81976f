"""What `measure` works with: the settings, the other datasets, and inputs made only once.

The workbench notes everything that is read from it. A cached result is used again only while each
of those reads would give the same value, so an analysis does not have to declare its inputs.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, TypeAlias, TypeVar, cast

from pydantic import PrivateAttr

from corpuslens_analyses import tasks
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import NotAssessed
from corpuslens_analyses.model_choice import ModelKind
from corpuslens_analyses.resource import Resource
from corpuslens_analyses.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")


class Runner(Protocol):
    """Calls a job once for each tuple of arguments.

    A job is a module-level function of its arguments alone, so a build may answer from its cache
    or send the call to another machine. Pass texts and arrays, not a Dataset or the Workbench.
    """

    def __call__(
        self, job: Callable[..., T], calls: Sequence[tuple[Any, ...]], label: str
    ) -> list[T]: ...


class UserModel(Protocol):
    """A predictor that the user supplied. Its name and description are published."""

    @property
    def name(self) -> str: ...
    @property
    def kind(self) -> ModelKind: ...
    @property
    def description(self) -> str: ...
    @property
    def fingerprint(self) -> str: ...
    def call(self, bench: "Workbench", texts: Sequence[str]) -> Any: ...


class Read(NamedTuple):
    """One call of a `tracked` function."""

    function: Callable[..., Any]
    arguments: tuple[Hashable, ...]


class _Shared(NamedTuple):
    """One call of a `shared` function."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: tuple[Any, ...]


Reads: TypeAlias = dict[Read, str]  # The fingerprint of each value, in the order of reading.
_recording: ContextVar[Reads | None] = ContextVar("recording", default=None)  # Of this task.


def run_here(job: Callable[..., T], calls: Sequence[tuple[Any, ...]], label: str) -> list[T]:
    return [job(*arguments) for arguments in calls]


def no_suite(language: str) -> Dataset:
    raise NotAssessed(
        f"there is no test suite for the language '{language}'.", "Declare one under `suites`."
    )


def no_resource(slug: str) -> Resource:
    raise NotAssessed(f"the files of '{slug}' are not at hand.")


def tracked(
    find: Callable[Concatenate["Workbench", P], T],
) -> Callable[Concatenate["Workbench", P], T]:
    """For a function that finds an input from outside, such as a model, once per build.

    Its arguments are plain values, given by position. Its value has a `fingerprint`, or a `repr`
    that says all about it.
    """

    @wraps(find)
    def once(bench: "Workbench", /, *args: P.args, **kwargs: P.kwargs) -> T:
        read = Read(once, args)

        def found() -> T | NotAssessed:
            with bench.recording():  # What it reads shows in its value, so it is not noted.
                try:
                    return find(bench, *args, **kwargs)
                except NotAssessed as lack:
                    return lack

        value = bench.once(read, found)
        bench.note({read: _fingerprint(value)})
        if isinstance(value, NotAssessed):
            raise value
        return value

    return once


def shared(
    make: Callable[Concatenate["Workbench", P], T],
) -> Callable[Concatenate["Workbench", P], T]:
    """Make a costly input once per build, however many analyses ask. Callers must not change it."""

    @wraps(make)
    def once(bench: "Workbench", /, *args: P.args, **kwargs: P.kwargs) -> T:
        def made() -> tuple[T, Reads]:
            reads: Reads = {}
            try:
                with bench.recording() as reads:
                    return make(bench, *args, **kwargs), reads
            finally:
                bench.note(reads)  # Also if it fails.

        value, reads = bench.once(_Shared(make, args, tuple(kwargs.items())), made)
        bench.note(reads)  # Every caller depends on what the first call read.
        return value

    return once


def _fingerprint(value: object) -> str:
    if isinstance(value, list):
        return repr([_fingerprint(item) for item in value])
    if isinstance(value, Dataset):
        return f"{value.slug} {value.fingerprint}"
    return str(getattr(value, "fingerprint", None) or repr(value))


class Workbench:
    def __init__(
        self,
        datasets: Sequence[Dataset],
        settings: Settings | None = None,
        *,
        references: Collection[str] = (),
        run: Runner = run_here,
        find_suite: Callable[[str], Dataset] = no_suite,
        find_resource: Callable[[str], Resource] = no_resource,
        find_models: Callable[[], list[UserModel]] = list,
        find_device: Callable[[], str] = lambda: "auto",
    ) -> None:
        self.run, self.find_suite, self.find_device = run, find_suite, find_device
        self.find_resource, self.find_models = find_resource, find_models
        self.has_room: Callable[[], bool] = lambda: False  # Whether `run` could take more jobs.
        self.made: dict[Hashable, Any] = {}
        self.versions: dict[str, list[str]] = {}
        self._datasets = datasets
        self._references = sorted(references)
        self._settings = settings or Settings()
        self._making: dict[Hashable, Future[None]] = {}
        self.settings: Settings = _WatchedSettings.of(self._settings, self._setting)

    @property
    def datasets(self) -> list[Dataset]:
        """The whole collection. Whatever reads it is measured again when any dataset changes."""
        return self._every_dataset()

    @property
    def device(self) -> str:
        """Where models run, and in what precision."""
        return self._device()

    @tracked
    def with_text(self, language: str, /) -> list[Dataset]:
        """The datasets that analyses of text compare."""
        return [d for d in self._datasets if d.language == language and d.has("text")]

    @tracked
    def references(self, /) -> list[str]:
        """The slugs of the datasets that are there only for the others to be compared with."""
        return self._references

    @tracked
    def other_versions(self, slug: str, /) -> list[str]:
        """The slugs of the collection's earlier and later versions of this dataset."""
        return self.versions.get(slug, [])

    @tracked
    def suite(self, language: str, /) -> Dataset:
        """The language's test suite. Raises NotAssessed if it has none."""
        return self.find_suite(language)

    @tracked
    def resource(self, slug: str, /) -> Resource:
        """A resource that a language names. Raises NotAssessed if its files cannot be had."""
        return self.find_resource(slug)

    @tracked
    def user_models(self, /) -> list[UserModel]:
        """The models that the user asked to test beside the datasets' classifiers."""
        return self.find_models()

    @tracked
    def _every_dataset(self) -> list[Dataset]:
        return list(self._datasets)

    @tracked
    def _device(self) -> str:
        return self.find_device()

    @tracked
    def _setting(self, name: str, /) -> object:
        return getattr(self._settings, name)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """If another task is making the same thing, this one waits for it."""
        while key in self._making:
            tasks.result_of(self._making[key])
        if key not in self.made:
            self._making[key] = Future()
            try:
                self.made[key] = make()
            finally:
                self._making.pop(key).set_result(None)
        return cast(T, self.made[key])

    def forget(self, language: str) -> None:
        """Free the memory of the shared inputs of a language and its datasets."""

        def is_about_it(argument: object) -> bool:
            code = argument.language if isinstance(argument, Dataset) else argument
            return isinstance(code, str) and code == language

        for key in list(self.made):
            if isinstance(key, _Shared) and any(map(is_about_it, key.arguments)):
                del self.made[key]

    @contextmanager
    def recording(self) -> Iterator[Reads]:
        """Collects what is read inside the block."""
        reads: Reads = {}
        token = _recording.set(reads)
        try:
            yield reads
        finally:
            _recording.reset(token)

    def note(self, reads: Reads) -> None:
        if (recording := _recording.get()) is not None:
            recording.update(reads)

    def would_read_the_same(self, reads: Reads) -> bool:
        """The reads are repeated in order, so none is made that an earlier change rules out."""
        for read, fingerprint in reads.items():
            try:
                value = read.function(self, *read.arguments)
            except NotAssessed as lack:
                value = lack
            if _fingerprint(value) != fingerprint:
                return False
        return True


class _WatchedSettings(Settings):
    """Tells the workbench which settings are read, also by the methods of Settings."""

    _on_read: Callable[[str], object] = PrivateAttr()

    @classmethod
    def of(cls, settings: Settings, on_read: Callable[[str], object]) -> Settings:
        watched = cls.model_construct(**dict(settings))
        watched._on_read = on_read
        return watched

    def __getattribute__(self, name: str) -> Any:
        # Whatever handles the settings as a whole, such as `model_dump`, goes through `__dict__`.
        if name in Settings.model_fields or name == "__dict__":
            on_read = super().__getattribute__("__pydantic_private__").get("_on_read")
            for field in Settings.model_fields if name == "__dict__" else [name]:
                if on_read:
                    on_read(field)
        return super().__getattribute__(name)
