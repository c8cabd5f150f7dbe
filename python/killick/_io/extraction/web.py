"""The text that a browser would show of HTML. Nothing that the page points to is opened."""

import re
from typing import NamedTuple

from lxml import etree

from killick._io.extraction.content import DAMAGED, NO_TEXT, Content, UnreadError, decoded, joined

# Old pages leave tags open, so that each paragraph lies deeper than the last.
MAX_DEPTH = 5000

_CHUNK = 1 << 14
_CHARSET = re.compile(
    rb"""(?i)<(?:meta|\?xml)\s[^<>]{0,200}?(?:charset|encoding)\s{0,9}=[\s"']{0,9}([-\w]{1,40})"""
)
# Browsers show what follows it, and the older parser in lxml's Windows wheels would not.
_END_OF_PAGE = re.compile(r"(?i)</html\s{0,9}>")
_BYTES_WITH_CHARSET = 1 << 16
_UNSEEN = {
    *("script", "style", "noscript", "template", "svg", "iframe", "object", "canvas", "noframes"),
    *("audio", "video", "select", "button", "textarea", "rt", "rp", "annotation", "xml"),
}
_HIDING_STYLE = re.compile(r"(?i)display\s{0,9}:\s{0,9}none|visibility\s{0,9}:\s{0,9}hidden")
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_BLOCKS = {
    *("p", "div", "li", "ul", "ol", "dl", "dt", "dd", "table", "tr", "caption", "pre", "hr"),
    *("blockquote", "address", "center", "figure", "figcaption", "form", "fieldset", "details"),
    *("summary", "main", "article", "section", "header", "footer", "aside", "nav", "title", "body"),
    *_HEADINGS,
}
_NAVIGATION_ROLES = {"navigation", "banner", "contentinfo", "search", "complementary", "dialog"}
# Pages from before <nav> say the same with a class or an id.
_NAVIGATION_NAME = re.compile(
    r"(?i)(site-|main-|top-)?(nav(bar|igation|header|footer)?|menu|breadcrumbs?|sidebar|footer)"
)
_WORDS_IN_A_MENU_ITEM = 12
# A class that only names the layout, or a menu that is never closed, takes in the page's own text.
_SHORTEST_PARAGRAPH, _TIMES_THE_REST = 200, 5


class _Context(NamedTuple):
    """What an element and those around it make of the text inside."""

    unseen: bool = False
    navigation: bool = False
    main: bool = False
    article: bool = False
    link: bool = False
    heading: bool = False
    title: bool = False
    preformatted: bool = False
    quoted: bool = False


class _Block(NamedTuple):
    text: str
    context: _Context
    only_links: bool


def _is_navigation(tag: str, attributes: dict[str, str], outer: _Context) -> bool:
    if tag == "nav" or attributes.get("role") in _NAVIGATION_ROLES:
        return True
    if tag in ("footer", "aside"):
        return not (outer.article or outer.main)
    names = f"{attributes.get('class', '')} {attributes.get('id', '')}".split()
    return tag in ("div", "ul", "table") and any(map(_NAVIGATION_NAME.fullmatch, names))


class _Blocks:
    """A target for lxml's parser, which therefore builds no tree."""

    def __init__(self, line_tags: tuple[str, ...]) -> None:
        self._line_tags = line_tags
        self._found: list[_Block] = []
        self._contexts = [_Context()]
        self._parts: list[str] = []
        self._has_own_words = False

    def _cross(self, tag: str) -> None:
        """At either end of an element."""
        if tag in self._line_tags:
            if self._parts and self._parts[-1] != "\n":
                self._parts.append("\n")
        elif tag in _BLOCKS:
            self._end_block()
        elif tag in ("td", "th"):
            self._parts.append(" ")

    def _end_block(self) -> None:
        context = self._contexts[-1]
        if (text := "".join(self._parts)).strip():
            if not context.preformatted:
                text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
            text = re.sub(r"\n{3,}", "\n\n", text.strip())
            self._found.append(_Block(text, context, not self._has_own_words))
        self._parts, self._has_own_words = [], False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._contexts) > MAX_DEPTH:
            raise UnreadError(f"nested deeper than the limit of {MAX_DEPTH:,} levels")
        outer, attributes = self._contexts[-1], dict(attributes)
        # Pages hide their whole body until a script has run.
        is_hidden = tag not in ("html", "body") and (
            "hidden" in attributes or bool(_HIDING_STYLE.search(attributes.get("style", "")))
        )
        is_main = tag == "main" or attributes.get("role") == "main"
        inner = _Context(
            unseen=outer.unseen or tag in _UNSEEN or is_hidden,
            navigation=not is_main and (outer.navigation or _is_navigation(tag, attributes, outer)),
            main=outer.main or is_main,
            article=outer.article or tag == "article",
            link=outer.link or (tag == "a" and "href" in attributes),
            heading=outer.heading or tag in _HEADINGS,
            title=tag == "title",
            preformatted=outer.preformatted or tag == "pre",
            quoted=outer.quoted or tag == "blockquote",
        )
        if not inner.unseen:
            self._cross(tag)
            if tag == "br":
                self._parts.append("\n")
        self._contexts.append(inner)

    def data(self, text: str) -> None:
        context = self._contexts[-1]
        if context.unseen or (
            text.isspace() and self._parts[-1:] == ["\n"] and not context.preformatted
        ):
            return
        self._parts.append(text if context.preformatted else text.replace("\n", " "))
        if not (self._has_own_words or context.link):
            self._has_own_words = any(map(str.isalnum, text))

    def end(self, tag: str) -> None:
        if not self._contexts[-1].unseen:
            self._cross(tag)
        if len(self._contexts) > 1:
            self._contexts.pop()

    def close(self) -> list[_Block]:
        self._end_block()
        return self._found


def _blocks_of(html: str, line_tags: tuple[str, ...] = ()) -> list[_Block]:
    parser = etree.HTMLParser(target=_Blocks(line_tags), huge_tree=True, encoding="utf-8")
    data = re.sub(r"\r\n?", "\n", _END_OF_PAGE.sub("", html)).encode(errors="replace") + b"\n"
    for start in range(0, len(data), _CHUNK):  # A refusal takes effect at the end of a chunk.
        parser.feed(data[start : start + _CHUNK])
    blocks: list[_Block] = parser.close()
    return blocks


def declared_encoding(data: bytes) -> str | None:
    found = _CHARSET.search(data, 0, _BYTES_WITH_CHARSET)
    return found[1].decode() if found else None


def text_of_message(html: str) -> str:
    """As mail programs write it in plain text: a div is a line, and a quotation follows ">"."""
    return joined(
        re.sub(r"(?m)^", "> ", block.text) if block.context.quoted else block.text
        for block in _blocks_of(html, line_tags=("div",))
        if not block.context.title
    )


def _is_menu_item(block: _Block) -> bool:
    is_short = len(block.text.split()) <= _WORDS_IN_A_MENU_ITEM or "\n" in block.text
    return block.only_links and is_short and not block.context.heading


def _content_among(blocks: list[_Block]) -> list[_Block]:
    shown = [block for block in blocks if not (block.context.title or _is_menu_item(block))]
    body = [block for block in shown if not block.context.navigation]
    if main := [block for block in body if block.context.main]:
        return main
    beside = (len(block.text) for block in shown if block.context.navigation)
    prose_beside = sum(size for size in beside if size >= _SHORTEST_PARAGRAPH)
    is_misnamed = prose_beside > _TIMES_THE_REST * sum(len(block.text) for block in body)
    return shown if is_misnamed else body


def extract(data: bytes, encoding: str | None) -> Content:
    html = decoded(data, declared_encoding(data), encoding)
    if "\0" in html[:_CHUNK] or html.startswith("%PDF-"):
        raise UnreadError(DAMAGED)
    blocks = _blocks_of(html)
    if not (body := _content_among(blocks)):
        raise UnreadError(NO_TEXT)
    # A title mostly repeats the heading, with the name of the site.
    if not any(block.context.heading for block in body):
        body = [block for block in blocks if block.context.title][:1] + body
    return Content(joined(block.text for block in body))
