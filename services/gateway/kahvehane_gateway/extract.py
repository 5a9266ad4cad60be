"""`make catalogues`: bring each catalogue in step with the text in the templates and scripts."""

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

from kahvehane_gateway.languages import LANGUAGES, PACKAGE, SOURCE, catalogue, catalogue_path

DOMAINS = {"pages": ("templates/**.html", "jinja2"), "scripts": ("static/**.js", "javascript")}
_KEYWORDS = {"_": None, "gettext": None, "ngettext": (1, 2), "t": None, "tn": (1, 2)}
_OPTIONS = {
    "**": {"trimmed": "true", "newstyle_gettext": "true", "silent": "false", "parse_template_string": "true"}
}
# Babel's own header is mostly blanks to be filled in, and a date that would change with every run.
_HEADER = 'msgid ""\nmsgstr ""\n"Language: {}\\n"\n"Plural-Forms: {}\\n"\n\n'


def in_use(domain: str) -> Catalog:
    found = Catalog()
    sources = [("static/vendor/**", "ignore"), DOMAINS[domain]]
    for file, _, message, *_ in extract_from_dir(PACKAGE, sources, _OPTIONS, _KEYWORDS):
        found.add(message, locations=[(file, 0)])
    return found


def main() -> None:
    for language in LANGUAGES.keys() - {SOURCE}:
        for domain in DOMAINS:
            translated = catalogue(language, domain)
            translated.update(in_use(domain), no_fuzzy_matching=True, update_creation_date=False)
            with catalogue_path(language, domain).open("wb") as file:
                file.write(_HEADER.format(language, translated.plural_forms).encode())
                write_po(
                    file, translated, width=110, omit_header=True, ignore_obsolete=True, include_lineno=False
                )


if __name__ == "__main__":
    main()
