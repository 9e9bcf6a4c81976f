"""Makes the flags of a command the keywords of its Python function, so both are defined once."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields
from textwrap import indent
from typing import Annotated, Any, TypeVar, get_args, get_origin

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from corpuslens.declarations.checking import suggestion
from corpuslens.declarations.meanings import meanings
from corpuslens.options import BuildOptions, Places
from corpuslens_analyses.errors import UserError

F = TypeVar("F", bound=Callable[..., Any])
O = TypeVar("O", bound=Places)  # noqa: E741


def documented(function: F, options: Any) -> F:
    """Show the fields of a dataclass in place of `**keywords`, in `help` and in notebooks."""
    signature = inspect.signature(function)
    own = [one for one in signature.parameters.values() if one.kind is not one.VAR_KEYWORD]
    keywords = [
        inspect.Parameter(
            option.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=inspect.Parameter.empty if option.default is MISSING else option.default,
            annotation=_plain(option.type),
        )
        for option in fields(options)
    ]
    meaning = meanings(options)
    entries = (f"{one.name}\n{indent(meaning[one.name], '    ')}" for one in keywords)
    function.__doc__ = "\n".join([inspect.cleandoc(function.__doc__ or ""), *entries])
    function.__signature__ = signature.replace(parameters=own + keywords)  # type: ignore[attr-defined]
    return function


def _plain(annotation: Any) -> Any:
    """Without what only the command line needs to know."""
    return get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation


def from_keywords(options: type[O], keywords: Mapping[str, Any]) -> O:
    """None stands for the default, and a single value for a list of one."""
    known = {option.name: option for option in fields(options)}
    if unknown := [key for key in keywords if key not in known]:
        hint = suggestion(unknown[0], list(known)) or f" The options are {', '.join(known)}."
        raise UserError(f"Unknown option '{unknown[0]}'.{hint}")
    given = {key: value for key, value in keywords.items() if value is not None}
    for key, value in given.items():
        if known[key].default == ():
            given[key] = as_strings(value)
    if lacking := [key for key in known if known[key].default is MISSING and key not in given]:
        raise UserError(f"The option '{lacking[0]}' is needed.")
    # The further options of an audit become a declaration, which is checked as a whole.
    for option in fields(BuildOptions if issubclass(options, BuildOptions) else options):
        # A model may be a function, and is checked when the build starts.
        if option.name in given and option.name != "model":
            given[option.name] = _checked(option.name, _plain(option.type), given[option.name])
    return options(**given)


def _checked(name: str, kind: Any, value: Any) -> Any:
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        raise UserError(f"{name}: {error.errors()[0]['msg']}.") from None


def as_strings(value: Any) -> list[str]:
    is_several = pd.api.types.is_list_like(value)
    items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
    return [str(item) for item in items] if is_several else [str(value)]
