"""The library's messages, in the language of whoever looks at the page."""

import sys
from collections.abc import Mapping, Sequence
from string import Formatter
from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext

from keyco.messages import rendered, to_json


class _Translator(Formatter):
    def vformat(self, template: str, args: Sequence[Any], values: Mapping[Any, Any]) -> str:
        return super().vformat(gettext(template), args, values)

    def format_field(self, value: Any, format_spec: str) -> Any:
        if format_spec == ",":
            return number_format(value, force_grouping=True)
        return super().format_field(value, format_spec)


def translated(message: str | Exception) -> str:
    """Translate a message, or an error's. Any other text is returned as it is."""
    return str(translated_result(to_json(str(message))))


def translated_result(result: object, most: int = sys.maxsize) -> Any:
    """Translate each message in what a job stored: of a list, in its first `most` items."""
    return rendered(result, _Translator(), most)
