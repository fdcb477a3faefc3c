"""Turning the bytes of a user's file into text."""

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def encoding_of(content: bytes) -> str:
    """Return the codec for a file, or the start of one, as an editor or a spreadsheet saved it."""
    if b"\0" not in content and "\ufffd" not in (text := content.decode(errors="replace")):
        return "utf-8-sig" if text.startswith("\ufeff") else "utf-8"
    import chardet  # slow to import, and most files are UTF-8

    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)["encoding"]
    return found if found and found != "ascii" else "utf-8"  # so that what is added to ASCII is UTF-8


def decode_text(content: bytes) -> str:
    """Return the text without its byte order mark. A byte that makes no sense becomes U+FFFD."""
    return content.decode(encoding_of(content), "replace")
