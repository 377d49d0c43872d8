"""Telling the files of a report that has no inventory, as those of simstats 1.0 have none.

Its page holds a copy of each table and PNG figure, which is as good as a record.
"""

import base64
import binascii
import html
import re
from pathlib import Path

from simstats.reporting.render.names import MARKDOWN, PAGE
from simstats.reporting.render.replacing import digest, read_present

EMBEDDED_TABLE = re.compile(r'download="([a-z0-9-]+\.csv)" href="data:text/csv;base64,([^"]*)"')
EMBEDDED_FIGURE = re.compile(r'src="data:image/png;base64,([^"]*)"')
CAPTIONED_FIGURE = re.compile(r"^!\[(.*)\]\((figures/[a-z0-9-]+)\.png\)\s+\*\*\1\.\*\*", re.M)
# Matplotlib dates what it saves unless told not to, and so do programs that edit figures.
SAVED_BY_OTHERS = re.compile(rb"<dc:date>|/CreationDate|/ModDate|inkscape")


def files_shown_by_page(folder: Path) -> dict[str, list[str]]:
    """The report's files with the digests that they were written with, where those can be told."""
    page, markdown = (read_present(folder / name) or b"" for name in (PAGE, MARKDOWN))
    page_text, markdown_text = (each.decode(errors="replace") for each in (page, markdown))
    files = {PAGE: [digest(page)]}
    for name, encoded in EMBEDDED_TABLE.findall(page_text):
        files[f"tables/{name}"] = [_digest_of(encoded)]
    pictures = [_digest_of(encoded) for encoded in EMBEDDED_FIGURE.findall(page_text)]
    for _, stem in CAPTIONED_FIGURE.findall(markdown_text):
        picture = read_present(folder / f"{stem}.png")
        if picture is None or digest(picture) in pictures:
            files[f"{stem}.png"] = pictures
            for name in (f"{stem}.svg", f"{stem}.pdf"):
                data = read_present(folder / name) or b""
                is_ours = b"Matplotlib" in data and not SAVED_BY_OTHERS.search(data)
                files[name] = [digest(data)] * is_ours
    for name in files:
        markdown_text = markdown_text.replace(f"]({name})", "]")
    # The two pages say the same, so a word that only the Markdown has is the user's.
    if _words(markdown_text) <= _words(page_text):
        files[MARKDOWN] = [digest(markdown)]
    return files


def _digest_of(encoded: str) -> str:
    try:
        return digest(base64.b64decode(encoded))
    except binascii.Error:
        return ""


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", html.unescape(re.sub(r'base64,[^"]*', "", text))))
