"""What the fields of a class mean, as the docstrings under them say."""

from docstring_parser import parse_from_object


def meanings(kind: type, base: type = object) -> dict[str, str]:
    """By field, with those that are inherited from classes between `kind` and `base`."""
    classes = kind.__mro__[: kind.__mro__.index(base)]
    return {
        one.arg_name: one.description or ""
        for defining in reversed(classes)
        for one in parse_from_object(defining).params
    }
