"""From whatever the user gives as a text to its tokens and its parse."""

from manli.parsing.parser import Parser, TextLike

__all__ = ["Parser", "TextLike"]
