"""Words the library's messages for someone who typed a command.

The library writes a keyword or a method between backticks, as Python spells it: `memory`,
`quote="none"`, `header=False` or `merge()`. The command shows the flag or the command in its place.
"""

import re

# Each of these has a flag of the same name. Other words between backticks are the user's own.
KEYWORDS = {
    "along", "alpha", "beta", "by", "clean", "cluster", "date", "date_order", "delimiter",
    "embeddings", "encoder", "encoding", "format", "half_life", "header", "id",
    "join", "keep", "language", "layer", "max_document_share",
    "max_words", "memory", "metadata", "method", "min_documents", "name_pattern", "only", "per",
    "phrases", "quote", "reference", "refits", "rows", "sheet",
    "split", "stem", "stop_words", "text",
    "token_pattern", "vocab", "weight", "where", "work_dir",
}  # fmt: skip

RENAMED = {
    "n_components": "-k",
    "n_parents": "--parents",
    "n_jobs": "--threads",
    "parent_level()": "--level",
    "topics": "--topic",
    "vocabulary": "--vocab",
}

COMMANDS = {
    "fit()": "`killick fit`",
    "infer()": "`killick infer`",
    "merge()": "`killick edit`",
    "move()": "`killick edit --move`",
    "update()": "`killick update`",
    "topic_ids_": "`killick topics`",
    "topics()": "`killick topics`",
    "write_corpus()": "`killick corpus`",
}

# A mark that follows a quote is part of a name from the user's data.
_MARK = re.compile(r"""(?<![^\s(])`([^`]+)`""")


def with_flags(message: str) -> str:
    """Spells each keyword in a message as its flag, and each method as its command."""
    return _MARK.sub(_respelled, message)


def _respelled(mark: re.Match[str]) -> str:
    if mark[1] in COMMANDS:
        return COMMANDS[mark[1]]
    keyword, _, value = mark[1].partition("=")
    if keyword not in KEYWORDS and keyword not in RENAMED:
        return mark[0]
    flag = RENAMED.get(keyword, "--" + keyword.replace("_", "-"))
    if value in ("", "True"):
        return flag
    if value == "False":
        return flag.replace("--", "--no-")
    # A plain word needs no quotes in a shell.
    if re.fullmatch(r"""["'][\w-]+["']""", value):
        value = value[1:-1]
    return f"{flag} {value}"
