"""The options that a job was begun with, so that --resume may leave any of them out.

They are plain values, and are checked again as if they had been typed. The folder may be someone else's, so none that
could lead to code is taken from it.
"""

import inspect
import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from pydantic_core import to_jsonable_python

from kanbansim.errors import BadInput
from kanbansim.paths import settled
from kanbansim.rules.files import canonical, read_toml
from kanbansim.rules.loading import Setting, Variant, is_built_in, listed, plain
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.sizes import checked_value
from kanbansim.storage import store
from kanbansim.storage.envelope import Envelope
from kanbansim.storage.files import Replaceable, check_free, make_folder, write_file
from kanbansim.storage.manifest import read_manifest

P = ParamSpec("P")
T = TypeVar("T")

_WORK = "set of options"
_OF_THE_MOMENT = ("out", "resume", "scheduler")
_RULES, _BOTS = ("rules", "variants", "baseline"), ("bots", "start", "against")
_UNKNOWN = "<to be given again>"  # in place of a function, or of rules that came through a pipe
_MAY_BE_CODE = re.compile(r"\.py(?![\w.])", re.IGNORECASE)

# What the command under way has yet to write down.
_unwritten: ContextVar[dict[str, Any] | None] = ContextVar("options", default=None)


def in_folder(out: Path) -> Path:
    return out / store.OPTIONS


def of_train(out: Path) -> Path:
    return out.with_name(f"{out.name}.train.json")


def of_tune(out: Path) -> Path:
    return out.with_name(f"{out.name}.tune.json")


def resumable(file_for: Callable[[Path], Path] = in_folder) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """For a command with `out` and `resume`. It must call `remember` before it begins any work."""

    def decorate(command: Callable[P, T]) -> Callable[P, T]:
        signature = inspect.signature(command)
        defaults = {name: parameter.default for name, parameter in signature.parameters.items()}

        @wraps(command)
        def with_options(*args: P.args, **kwargs: P.kwargs) -> T:
            given: dict[str, Any] = {
                name: list(value) if isinstance(value, Iterator) else value
                for name, value in signature.bind(*args, **kwargs).arguments.items()
                if not (value is defaults[name] and (value is None or value is False))
            }
            path = file_for(settled(given["out"])) if given.get("resume") and "out" in given else None
            content = _envelope(path).read()[1] if path and path.is_file() else None
            begun = _begun(path, content) if path else {}
            if path:
                given |= _recalled(path, begun, given, defaults.keys())
            # Those of another command stay, since `simulate` may extend a run of `balance`.
            token = _unwritten.set({name: begun[name] for name in begun.keys() - defaults.keys()} | given)
            try:
                return command(**given)  # type: ignore[call-arg]
            except BadInput:
                if path and _unwritten.get() is None:
                    _put_back(path, content)
                raise
            finally:
                _unwritten.reset(token)

        return with_options

    return decorate


def option_of_run(folder: Path, name: str) -> Any:
    """As the run was begun with it, or None."""
    path = in_folder(folder)
    return _begun(path, _envelope(path).read()[1]).get(name) if path.is_file() else None


def _put_back(path: Path, content: bytes | None) -> None:
    """A refusal changes nothing."""
    if content:
        write_file(path, content)
    else:
        path.unlink(missing_ok=True)


def remember(path: Path) -> None:
    """Only the first call of a command counts, since any later one is for a part of its work."""
    if (given := _unwritten.get()) is None:
        return
    check_free(path, Replaceable("a file of kanbansim's options", lambda content: _WORK.encode() in content))
    options = {name: _plain(name, value) for name, value in given.items() if name not in _OF_THE_MOMENT}
    _envelope(path).write(lambda label: json.dumps({"options": options, "envelope": json.loads(label)}).encode())
    _unwritten.set(None)


@contextmanager
def reserved(folder: Path | None) -> Iterator[None]:
    """Make the folder before a slow start, so that a stop during that can be resumed. An error takes it away again."""
    new = [each for each in (folder, *folder.parents) if not each.exists()] if folder else []
    if new:
        make_folder(new[0])
    try:
        if folder:
            remember(in_folder(folder))
        yield
    except Exception:
        with suppress(OSError):  # another run has been put there meanwhile
            if new and store.is_empty(new[0]):
                in_folder(new[0]).unlink(missing_ok=True)
            for each in new:
                each.rmdir()
        raise


@contextmanager
def kept_with(checkpoint: Path, path: Path) -> Iterator[None]:
    """The options of a bot in the making, which are of no use if the block leaves no checkpoint."""
    remember(path)
    try:
        yield
    finally:
        if not checkpoint.exists():
            path.unlink(missing_ok=True)


def _envelope(path: Path) -> Envelope:
    return Envelope(path, _WORK, 1, {}, "delete it, and give all the options again")


def _plain(name: str, value: Any) -> Any:
    if name in _RULES:
        value = [_as_data(variant) for variant in listed(value)]
    if name in _BOTS:
        return json.loads(json.dumps(value, default=lambda each: str(each) if isinstance(each, Path) else _UNKNOWN))
    return to_jsonable_python(checked_value(value, name), fallback=str)


def _as_data(variant: Variant) -> Any:
    """A file by its content, which outlives it and tells nothing of where it was."""
    if isinstance(variant, Setting):
        return {"--set": str(variant)}
    if isinstance(variant, RuleSet):
        return plain(variant)
    if isinstance(variant, Mapping):
        return variant
    if is_built_in(str(variant)):
        return str(variant)
    if not (path := settled(variant)).is_file():
        return _UNKNOWN
    data = read_toml(path)
    return data if "name" in map(canonical, data) else {"name": path.stem} | data


def _is_in_run(path: Path) -> bool:
    return path.name == store.OPTIONS and store.holds_run(path.parent)


def _begun(path: Path, content: bytes | None) -> dict[str, Any]:
    if not content:  # as in a run of an earlier release, or one that is part of a comparison
        manifest = read_manifest(path.parent) if _is_in_run(path) else None
        return manifest.model_dump(include={"players", "seed", "rules"}) if manifest else {}
    if not isinstance(begun := json.loads(content).get("options"), dict):
        raise _envelope(path).damaged
    return begun


def _recalled(path: Path, begun: dict[str, Any], given: dict[str, Any], known: Collection[str]) -> dict[str, Any]:
    left_out = set(known).difference(given, _OF_THE_MOMENT)
    if _is_in_run(path):  # it knows its own bots and size. With a precision, the games are only the most to play.
        left_out -= {"bots"} if "precision" in begun | given else {"bots", "games"}
    variants = json.dumps([each for each in listed(begun.get("rules")) if not isinstance(_as_variant(each), Setting)])
    if "set" in left_out and _UNKNOWN not in variants and variants == json.dumps(_plain("rules", given.get("rules"))):
        left_out.add("rules")  # the very same, down to their order, but with any --set that stood among them
    recalled = {name: value for name, value in begun.items() if name in left_out}
    for name, value in recalled.items():
        text = json.dumps(value)
        if name == "suite" or _UNKNOWN in text or (name in _BOTS and _MAY_BE_CODE.search(text)):
            raise BadInput(f"{path.parent}: to resume, give --{name} again; it is not taken from what is stored")
        if name in _RULES:
            recalled[name] = [_as_variant(each) for each in listed(value)]
    return recalled


def _as_variant(data: Any) -> Variant:
    return Setting(data["--set"]) if isinstance(data, dict) and "--set" in data else data
