"""A call as the cache saw it: its prompt, its markers, and the tokens of any start of it."""

import math
import string
from collections.abc import Set
from dataclasses import dataclass

from samebytes.prompts.digested_prompt import Block, Mark, Prompt
from samebytes.providers.common.caching import ModelCache
from samebytes.providers.common.splitting import ITEM, REPLY
from samebytes.providers.model_caches import LOWEST_MINIMUM
from samebytes.providers.token_counts import Tokens

_USUAL_BYTES_A_TOKEN = 4
_MOST_BYTES_A_TOKEN = 5  # as in plain English
_FEWEST_BYTES_A_TOKEN = 1.25  # as in random digits or base64
_UNEVENNESS = 1.5  # how much denser in tokens one part of a prompt may be than the whole
_PREAMBLE = 50  # tokens that a provider adds to any prompt
# Tokens for each byte, roughly, in the usual tokenizers. Other bytes are punctuation, or not ASCII.
_LETTERS, _DIGITS = f"{string.ascii_letters} ".encode(), string.digits.encode()
_PER_LETTER, _PER_OTHER = 0.18, 0.6


@dataclass(slots=True)
class SentPrompt:
    prompt: Prompt
    host: str | None
    time: float | None
    tokens: Tokens
    cache: ModelCache
    failed: bool
    clues: Set[str] = frozenset()
    refused_marker: Block | None = None  # a marked block for which the provider refuses the call

    @property
    def minimum(self) -> int:
        return self.cache.minimum or LOWEST_MINIMUM

    @property
    def blocks(self) -> int:
        return len(self.prompt.prefix)

    @property
    def headers(self) -> str | None:
        return self.prompt.caching and self.prompt.caching.headers

    @property
    def needs_markers(self) -> bool:
        """False, too, when it is not known where they stood."""
        caching = self.prompt.caching
        return caching is not None and (caching.needs_markers or self.cache.needs_markers)

    @property
    def has_built_in_tool(self) -> bool:
        return any(
            block.level == "tools" and block.tag == ITEM and not block.has_schema
            for block in self.prompt.prefix
        )

    @property
    def last_marked(self) -> int:
        """The blocks up to its last marker that counts."""
        return max((mark.blocks for mark in self.marks()), default=0)

    @property
    def cacheable(self) -> int:
        return self.last_marked if self.needs_markers and self.marks() else self.blocks

    @property
    def stored_tokens(self) -> int:
        """What the provider says that the cache held after this call."""
        return (self.tokens.cached or 0) + (self.tokens.written or 0)

    def marks(self, counting: bool = True) -> list[Mark]:
        """With the one that the provider sets, where it does."""
        caching = self.prompt.caching
        if caching is None:
            return []
        marks = [mark for mark in caching.marks if bool(mark.counts) == counting]
        if counting and self.cache.marks_last_message and not caching.needs_markers:
            end = self.blocks
            while end and self.prompt.prefix[end - 1].tag == REPLY:
                end -= 1
            if not any(mark.blocks >= end and not mark.is_inner for mark in marks):
                marks.append(Mark(end, 0, None, True, False))
        return marks

    def lifetime(self, mark: Mark | None = None) -> float:
        """Of the entry that it left, or of the one at a mark. Infinite if it is not known."""
        caching = self.prompt.caching
        if caching is None:
            return math.inf
        return (mark and mark.lifetime) or caching.lifetime or self.cache.lifetime or math.inf

    def end_of(self, *levels: str) -> int:
        """The blocks up to the last of these levels."""
        ends = (end for end, block in enumerate(self.prompt.prefix, 1) if block.level in levels)
        return max(ends, default=0)

    def as_prose(self, blocks: int, more_bytes: int = 0) -> float:
        """The tokens in the first blocks, were they plain English, which has the fewest."""
        first = self.sizes[:blocks]
        known = (sum(filter(None, first)) + more_bytes) / _MOST_BYTES_A_TOKEN
        return math.inf if None in first else known

    def about(self, blocks: int, more_bytes: int = 0) -> float:
        """The tokens in the first blocks: their share of the provider's count, if it is known."""
        sizes, total = self.sizes, self.tokens.total
        all_bytes, unsized = sum(filter(None, sizes)), sizes.count(None)
        per_byte, per_unsized = 1 / _USUAL_BYTES_A_TOKEN, 0.0
        if total is not None:
            if blocks >= len(sizes):
                return total
            if self.prompt.has_text and all_bytes and not unsized:
                return total * self._share_of_text(blocks, more_bytes)
            share = total / (all_bytes or 1)
            per_byte = min(per_byte, share) if unsized else share
            per_unsized = (total - per_byte * all_bytes) / (unsized or 1)
        first = sizes[:blocks]
        return (sum(filter(None, first)) + more_bytes) * per_byte + first.count(None) * per_unsized

    def _share_of_text(self, blocks: int, more_bytes: int) -> float:
        """Figures have several times the tokens of prose, so a share of the bytes would mislead."""
        sized = zip(self.prompt.prefix, self.sizes, strict=True)
        texts = [self.prompt.texts[block.digest] if size else b"" for block, size in sized]
        text, end = b"".join(texts), sum(map(len, texts[:blocks])) + more_bytes
        per_digit = self.cache.tokens_a_digit
        return _rough_tokens(text[:end], per_digit) / _rough_tokens(text, per_digit)

    def at_most(self, blocks: int, more_bytes: int = 0) -> float:
        first, total = self.sizes[:blocks], self.tokens.total
        if None in first:
            return math.inf if total is None else total
        # The provider explains tools and output schemas to the model in words of its own.
        has_schema = any(block.has_schema for block in self.prompt.prefix[:blocks])
        added = _PREAMBLE + has_schema * self.cache.tools_preamble
        by_bytes = (sum(filter(None, first)) + more_bytes) / _FEWEST_BYTES_A_TOKEN
        if total is None:
            return by_bytes + added
        return min(total, self.about(blocks, more_bytes) * _UNEVENNESS + added)

    @property
    def sizes(self) -> list[int | None]:
        if self.prompt.caching:
            return self.prompt.caching.sizes
        return [0 if block.level == "model" else None for block in self.prompt.prefix]


def _rough_tokens(text: bytes, per_digit: float) -> float:
    no_letters = text.translate(None, _LETTERS)
    others = len(no_letters.translate(None, _DIGITS))
    letters, digits = len(text) - len(no_letters), len(no_letters) - others
    return letters * _PER_LETTER + digits * per_digit + others * _PER_OTHER
