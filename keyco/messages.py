"""What keyco says to its users, in a form that can be translated later."""

import sys
from collections.abc import Callable
from string import Formatter
from typing import Any, Self

JSON_KEY = "$message"

_PLAIN = frozenset((int, float, str))


class Message(str):
    """An English text that keeps its template and values, so that a page can translate it.

    The template is a literal for `str.format`. A value is a number, a text, another message, or a
    list of these, which is shown with commas. Any other object stands for its `str`.

    `str` of a message, or of an error that was raised with one, is that message. Joining it to
    other text gives a plain string, so put it into another message instead.
    """

    template: str
    values: dict[str, Any]

    def __new__(cls, template: str, /, **values: object) -> Self:
        kept = shown = values
        # Readers make a message of each record's line number.
        if not _PLAIN.issuperset(map(type, values.values())):
            kept = {name: _kept(value) for name, value in values.items()}
            shown = _shown(kept)
        message = super().__new__(cls, template.format_map(shown))
        message.template, message.values = template, kept
        return message

    def __str__(self) -> str:
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.template,), self.values


def _kept(value: object) -> object:
    if isinstance(value, list):
        return [_kept(each) for each in value]
    return value if isinstance(value, int | float) else str(value)


def _shown(values: dict[str, Any]) -> dict[str, Any]:
    return {
        name: ", ".join(map(str, value)) if isinstance(value, list) else value
        for name, value in values.items()
    }


def edited(text: Any, edit: Callable[[str], str]) -> Any:
    """Apply an edit to a plain text, or else to each text among a message's values."""
    if isinstance(text, Message):
        return Message(text.template, **{k: edited(v, edit) for k, v in text.values.items()})
    if isinstance(text, list):
        return [edited(each, edit) for each in text]
    return edit(text) if isinstance(text, str) else text


def to_json(data: object) -> Any:
    """Return JSON data in which each message has become its template and values."""
    if isinstance(data, Message):
        return {JSON_KEY: [data.template, to_json(data.values)]}
    if isinstance(data, dict):
        return {key: to_json(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [to_json(each) for each in data]
    return data


def rendered(data: object, formatter: Formatter, most: int = sys.maxsize) -> Any:
    """Return the result of `to_json` with each message as the text that the formatter makes.

    Past its first `most` items, a list stays as it is.
    """
    if isinstance(data, list):
        return [rendered(each, formatter, most) for each in data[:most]] + data[most:]
    if not isinstance(data, dict):
        return data
    if isinstance(message := data.get(JSON_KEY), list):
        template, values = message
        return formatter.vformat(template, (), _shown(rendered(values, formatter)))
    return {key: rendered(value, formatter, most) for key, value in data.items()}
