"""A user's function as a bot: finding it, and knowing later whether it is still the same."""

import hashlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kanbansim.bots.user.identity import MEMORY, digest, first_change, uses_of
from kanbansim.bots.user.printing import printing_to_stderr
from kanbansim.bots.user.script import Script, Source
from kanbansim.compiler.foreign import is_compiled, renewed
from kanbansim.errors import BadInput, unknown

StoredBot = dict[str, Any]


@dataclass(frozen=True, eq=False)
class UserFunction:
    name: str
    digest: str  # of its source
    file: str | None
    call: Callable[..., int] = field(repr=False)
    uses: dict[str, str] = field(repr=False)  # see identity.py
    source: bytes | None = field(default=None, repr=False)  # of the file
    helpers: dict[str, Source] = field(default_factory=dict, repr=False)

    @property
    def is_compiled(self) -> bool:
        return is_compiled(self.call)

    @property
    def _identity(self) -> tuple[Any, ...]:
        return self.name, self.digest, self.file or _same_object(self.call), tuple(self.uses.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UserFunction) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[Any, ...]:
        """A cluster's workers may not have the files, so their text goes to them."""
        if self.file is not None:
            files = Path(self.file), self.name, self.source, self.helpers
            return _received, (self.uses, UserFunction._from_source, *files)
        # A worker that has met a compiled function before would keep to the one that it has.
        call = renewed(self.call)
        uses = uses_of(call) | {name: value for name, value in self.uses.items() if value == MEMORY}
        return _received, (uses, UserFunction._from_call, self.name, self.digest, call)

    @classmethod
    def from_callable(cls, function: Callable[..., int]) -> "UserFunction":
        plain = getattr(function, "py_func", function)
        name = getattr(plain, "__name__", type(plain).__name__)
        _check_arguments(plain, name)
        try:
            source = inspect.getsource(plain).encode()
        except (OSError, TypeError):
            # Stored runs have this digest for an object with no code, so `_check_arguments` must stay as it is.
            source = getattr(plain, "__code__", _check_arguments.__code__).co_code
        return cls._from_call(name, hashlib.sha256(source).hexdigest(), function)

    @classmethod
    def _from_call(cls, name: str, digest: str, function: Callable[..., int]) -> "UserFunction":
        return cls(name, digest, None, function, uses_of(function))

    @classmethod
    def from_file(cls, path: Path, name: str) -> "UserFunction":
        try:
            source = path.read_bytes()
        except OSError as error:
            raise BadInput(f"{path}: cannot be read: {error.strerror}") from None
        return cls._from_source(path, name, source, {})

    @classmethod
    def _from_source(cls, path: Path, name: str, source: bytes, helpers: dict[str, Source]) -> "UserFunction":
        """The file is run every time, since whatever it imports or reads may have changed."""
        script = Script(path.resolve(), source, helpers)
        try:
            with printing_to_stderr():
                defined = vars(script.run())
        except (Exception, SystemExit) as error:
            raise BadInput(f"{path}: failed to load: {type(error).__name__}: {error}") from error
        functions = [key for key, value in defined.items() if callable(value) and not key.startswith("_")]
        if name not in defined or not callable(defined[name]):
            raise BadInput(f"{path}: {unknown('function', name, functions)}")
        function = defined[name]
        _check_arguments(getattr(function, "py_func", function), name)
        uses = {f"the module {helper}": digest(script.helpers[helper].text) for helper in sorted(script.helpers)}
        return cls(
            name, _digest(source), str(path.resolve()), function, uses | uses_of(function), source, script.helpers
        )

    def stored(self) -> dict[str, Any]:
        identity = {"compiled": self.is_compiled, "uses": self.uses}
        return {"name": self.name, "digest": self.digest, "file": self.file} | identity


def as_compared(then: list[StoredBot], now: list[StoredBot]) -> tuple[dict[str, StoredBot], dict[str, StoredBot]]:
    """Two runs' bots by name, less what may differ in the same function: its file's place, and its memory."""
    old, new = ({bot["name"]: dict(bot) for bot in bots} for bots in (then, now))
    for name in old.keys() & new.keys():
        was, is_now = old[name].get("function"), new[name].get("function")
        if isinstance(was, dict) and isinstance(is_now, dict):
            old[name]["function"], new[name]["function"] = ({"digest": each.get("digest")} for each in (was, is_now))
            before, after = was.get("uses"), is_now.get("uses")  # the first release recorded none
            if isinstance(before, dict) and isinstance(after, dict) and (changed := first_change(before, after)):
                old[name]["function"][changed], new[name]["function"][changed] = before[changed], after.get(changed)
    return old, new


def not_fully_known(bots: list[StoredBot]) -> list[str]:
    """The functions whose play may hang on what no run records. Only compiled code is sure to read no file."""
    functions = {bot["name"]: bot["function"] for bot in bots if isinstance(bot.get("function"), dict)}
    return [name for name, function in functions.items() if not function.get("compiled")]


def _same_object(function: Any) -> Any:
    """Each mention of `player.choose` makes a new object, and a callable object may have no hash."""
    return (id(function.__self__), function.__func__) if inspect.ismethod(function) else id(function)


def _received(uses: dict[str, str], make: Callable[..., UserFunction], *arguments: Any) -> UserFunction:
    """Pickle sends a function of an imported module by its name alone, and a file may read others as it loads."""
    function = make(*arguments)
    if changed := first_change(uses, function.uses):
        raise BadInput(
            f"the bot {function.name!r} is not the same in the process that it was sent to: {changed} differs"
        )
    return function


def _digest(source: bytes) -> str:
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()


def _check_arguments(function: Callable[..., Any], name: str) -> None:
    try:
        inspect.signature(function).bind("view", "rules", "actions")
    except (TypeError, ValueError):
        raise BadInput(f"the bot {name!r} must take three arguments: (view, rules, actions)") from None
