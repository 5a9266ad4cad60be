"""`make catalogues`: bring each package's catalogues in step with its templates and scripts."""

from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

from kahvehane_gateway.http.languages import LANGUAGES, SOURCE, catalogue, catalogue_path
from kahvehane_gateway.http.web_folders import package_folders

DOMAINS = {"pages": ("**.html", "jinja2"), "scripts": ("**.js", "javascript")}
_KEYWORDS = {"_": None, "gettext": None, "ngettext": (1, 2), "t": None, "tn": (1, 2)}
_OPTIONS = {
    "**": {"trimmed": "true", "newstyle_gettext": "true", "silent": "false", "parse_template_string": "true"}
}
# Babel's own header is mostly blanks to be filled in, and a date that would change with every run.
_HEADER = 'msgid ""\nmsgstr ""\n"Language: {}\\n"\n"Plural-Forms: {}\\n"\n\n'


def in_use(folder: Path, domain: str) -> Catalog:
    found = Catalog()
    sources = [("static/vendor/**", "ignore"), DOMAINS[domain]]
    for file, _, message, *_ in extract_from_dir(folder, sources, _OPTIONS, _KEYWORDS):
        found.add(message, locations=[(file, 0)])
    return found


def update(folder: Path, language: str, domain: str) -> None:
    translated = catalogue(folder, language, domain)
    translated.update(in_use(folder, domain), no_fuzzy_matching=True, update_creation_date=False)
    path = catalogue_path(folder, language, domain)
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        file.write(_HEADER.format(language, translated.plural_forms).encode())
        write_po(file, translated, width=110, omit_header=True, ignore_obsolete=True, include_lineno=False)


def main() -> None:
    for folder in package_folders():
        for language in LANGUAGES.keys() - {SOURCE}:
            for domain in DOMAINS:
                update(folder, language, domain)


if __name__ == "__main__":
    main()
