"""Half an emoji, which JSON and Python's strings can hold and UTF-8 cannot."""


def with_whole_characters(text: str) -> str:
    """A lone surrogate becomes the replacement character, which is no part of any word."""
    if text.isascii():
        return text
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text
