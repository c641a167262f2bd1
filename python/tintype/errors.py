"""What Tintype raises and warns of."""

import inspect
import warnings
from collections.abc import Iterable


class Error(RuntimeError):
    """Bad input or a failure, with the line that the command would print: "where: cause; fix"."""


class InputError(Error, ValueError, TypeError):
    """An argument of the wrong type, shape or value."""


class NotFoundError(Error, KeyError):
    """There is no layer, object, material or light of that name."""

    __str__ = Error.__str__  # KeyError would put the message in quotes


class SceneWarning(UserWarning):
    """Something has been approximated, left out or moved aside."""


def warn_of(lines: Iterable[str]) -> None:
    """Warn at the line that called into the package."""
    for line in lines:
        frame, level = inspect.currentframe(), 1
        while frame is not None and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        warnings.warn(line, SceneWarning, stacklevel=level)
