import gettext
import shutil
import subprocess
from pathlib import Path

import pytest
from django.core.management import call_command

CATALOGUE = Path("locale/fr/LC_MESSAGES/django.po")


def messages_of(compiled):
    with compiled.open("rb") as file:
        catalogue = gettext.GNUTranslations(file)._catalog
    return {key: text for key, text in catalogue.items() if key}


@pytest.mark.skipif(not shutil.which("xgettext"), reason="GNU gettext is not installed")
def test_every_message_is_translated_and_compiled(tmp_path, monkeypatch, settings):
    for folder in ("keyco", "indexer", "templates", "locale"):
        shutil.copytree(settings.ASSETS / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    call_command("makemessages", locale=["fr"], verbosity=0)

    for lacking in ("--untranslated", "--only-fuzzy"):
        assert subprocess.check_output(["msgattrib", lacking, CATALOGUE], text=True) == ""
    subprocess.run(["msgfmt", "--check-format", "-o", "fresh.mo", CATALOGUE], check=True)
    assert messages_of(CATALOGUE.with_suffix(".mo")) == messages_of(Path("fresh.mo"))


def test_the_language_follows_the_browser_until_it_is_chosen(anne):
    queue = anne.url("queue")
    assert "File d’attente" in anne.client.get(queue, headers={"Accept-Language": "fr-CA"}).text
    anne.client.post("/language/", {"language": "en"})
    assert "<h1>Queue" in anne.client.get(queue, headers={"Accept-Language": "fr-CA"}).text
