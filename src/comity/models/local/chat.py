"""Between messages and token ids, by the model's own chat template."""

from __future__ import annotations

import contextlib
import functools
import json
import logging
import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import jinja2
from llguidance import LLMatcher, LLTokenizer

from comity.errors import InputError, TaskError
from comity.models.calls import read_reply
from comity.models.local.tool_turns import RESULT_TAG, Turn, as_plain_turns, for_template, has_calls
from comity.models.protocol import Message, Request, Tool, ToolCall, assistant_message, tool_message

_MARK = "Zq7mark"
_KEPT_PIECES = 2048
_KEPT_SCHEMAS = 64
# Some templates print the date. This takes the place of their clock, so that a prompt is the same on any day.
_FIXED_DATE = "".join(f" | replace('%{code}', '{date(2025, 1, 1):%{code}}')" for code in "YymdBbAaHMS")
_FIXED_CLOCK = f"{{% macro strftime_now(form) %}}{{{{ form{_FIXED_DATE} }}}}{{% endmacro %}}{{{{ '' }}}}"
_OPEN_THOUGHT = re.compile(r"<think>\s*$")
# One line, spaced as `json.dumps` spaces it and as models mostly saw it. Free whitespace lets a small model loop.
_JSON: Any = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": ", "lenient": True}


class Chat:
    """A tokenizer, and what it has to know of its model: the context, the vocabulary and the end of a turn."""

    def __init__(self, tokenizer: Any, model: Any) -> None:
        config = model.config.get_text_config()
        self.context: int | None = getattr(config, "max_position_embeddings", None)
        self._tokenizer = tokenizer
        self._vocabulary = config.vocab_size
        special = {index: token.content for index, token in tokenizer.added_tokens_decoder.items() if token.special}
        self._special = re.compile("|".join(map(re.escape, sorted(special.values(), key=len, reverse=True))) or "(?!)")
        # A tokenizer cuts its text at these before all else, so the pieces can be read apart. Most were read before.
        cuts = [
            re.escape(token.content)
            for token in tokenizer.added_tokens_decoder.values()
            if token.special and not (token.lstrip or token.normalized or token.single_word)
        ]
        self._cuts = re.compile(f"(?={'|'.join(cuts) or '(?!)'})")
        self._piece = functools.lru_cache(_KEPT_PIECES)(
            functools.partial(tokenizer.encode, add_special_tokens=False, verbose=False)
        )
        self._matchers = functools.lru_cache(_KEPT_SCHEMAS)(self._new_matcher)
        try:
            self._has_system_role = self._shows_system()
            after_reply = self._after_reply()
        except jinja2.TemplateError as error:
            raise InputError(f"has a chat template that fails: {error}") from error
        declared = model.generation_config.eos_token_id
        ends = [tokenizer.eos_token_id, *(declared if isinstance(declared, list) else [declared])]
        ends += [token for token in after_reply[:1] if token in special]  # fine-tunes often forget to declare it
        self.end_ids: list[int] = [token for token in dict.fromkeys(ends) if token is not None]
        self.end_of_turn: int = next((token for token in after_reply[:1] if token in special), tokenizer.eos_token_id)

    def prompt(self, messages: Sequence[Message], thinking: bool, tools: Sequence[Tool] = ()) -> list[int]:
        turns = [self._as_turn(message) for message in messages]
        if (tools or has_calls(messages)) and not self._calls_shown:
            turns, tools = as_plain_turns(turns, tools), ()
        elif has_calls(messages):
            turns = for_template(turns, parallel=self._calls_shown > 1)
        if not self._has_system_role and len(turns) > 1 and turns[0]["role"] == "system":
            turns[:2] = [{"role": "user", "content": f"{turns[0]['content']}\n\n{turns[1]['content']}"}]
        try:
            text = self._render(turns, add_generation_prompt=True, enable_thinking=thinking, tools=list(tools) or None)
        except jinja2.TemplateError as error:
            raise TaskError(f"the chat template refused the messages: {error}") from error
        if not thinking and _OPEN_THOUGHT.search(text):  # a template with no switch
            text += "\n</think>\n\n"
        return self._encode(text)

    def reply_ids(self, words: str) -> list[int]:
        return self._encode(self._as_text(words))

    def said(self, request: Request, prompt: Sequence[int], reply: Sequence[int]) -> tuple[str, tuple[ToolCall, ...]]:
        """The words and the calls. Control tokens go last, since some of them mark a thought or a call."""
        opened = "<think>" if _OPEN_THOUGHT.search(self._decode(prompt[-8:])) else ""
        text = opened + self._decode([token for token in reply if token not in self.end_ids])
        if request.tools:  # a model may go on to invent the result, and what it would say to that
            text = text.partition(RESULT_TAG)[0]
        words, calls = read_reply(text, (), request, "the model")
        return self._special.sub("", words).strip(), calls

    def matcher(self, schema: Mapping[str, Any]) -> LLMatcher:
        """Holds a reply to `schema`, but for the few keywords that no grammar can hold, such as `uniqueItems`."""
        return self._matchers(json.dumps(dict(schema))).deep_copy()

    def _new_matcher(self, schema: str) -> LLMatcher:
        grammar = LLMatcher.grammar_from_json_schema(schema, overrides=_JSON)
        matcher = LLMatcher(self._grammar_tokenizer, grammar, log_level=0)
        if matcher.is_error():
            raise TaskError(f"the schema cannot be enforced: {matcher.get_error().splitlines()[0]}")
        return matcher

    @functools.cached_property
    def _grammar_tokenizer(self) -> LLTokenizer:
        from llguidance.hf import from_tokenizer

        return from_tokenizer(self._tokenizer, max(self._vocabulary, len(self._tokenizer)), self.end_ids or None)

    @functools.cached_property
    def _calls_shown(self) -> int:
        """How many calls of one message the template shows, with their tools and results: 0, 1, or 2 for any number."""
        parameters = {"type": "object", "properties": {"a": {"type": "string", "description": "A."}}, "required": []}
        tool = {"type": "function", "function": {"name": "f", "description": f"{_MARK}t", "parameters": parameters}}
        for count in (2, 1):
            calls = [ToolCall(f"{_MARK}r{index}", "f", f'{{"a": "{_MARK}a{index}"}}') for index in range(count)]
            messages = [assistant_message("", calls), *(tool_message(call.id, call.id) for call in calls)]
            turns = for_template([{"role": "user", "content": "Hi"}, *map(dict, messages)], parallel=True)
            with contextlib.suppress(jinja2.TemplateError, TypeError):
                text = self._render(turns, tools=[tool], add_generation_prompt=True)
                if all(f"{_MARK}{part}" in text for part in ("t", f"a{count - 1}", f"r{count - 1}")):
                    return count
        logging.getLogger("comity").warning(
            f"The chat template of {self._tokenizer.name_or_path} has no tools, so they are described in its system "
            "message. A model that was not trained to call tools will seldom do it well."
        )
        return 0

    def _as_turn(self, message: Message) -> Turn:
        turn: Turn = {**message, "content": self._as_text(message["content"])}
        if "tool_calls" in message:
            turn["tool_calls"] = json.loads(self._as_text(json.dumps(message["tool_calls"], ensure_ascii=False)))
        return turn

    def _as_text(self, content: str) -> str:
        """Break up the names of control tokens, so that one role cannot write another's turn or a system message."""
        encodable = content.encode(errors="replace").decode()
        return self._special.sub(lambda name: f"{name[0][0]}\u200b{name[0][1:]}", encodable)

    def _shows_system(self) -> bool:
        """Some templates refuse a system message, and some drop it without a word."""
        try:
            return _MARK in self._render([{"role": "system", "content": _MARK}, {"role": "user", "content": "Hi"}])
        except jinja2.TemplateError:
            return False

    def _after_reply(self) -> list[int]:
        text = self._render([{"role": "user", "content": "Hi"}, {"role": "assistant", "content": _MARK}])
        return self._encode(text.partition(_MARK)[2].lstrip())

    def _render(self, turns: Sequence[Turn], tools: list[Any] | None = None, **switches: bool) -> str:
        template = _FIXED_CLOCK + self._tokenizer.get_chat_template(tools=tools)
        return str(
            self._tokenizer.apply_chat_template(turns, tools, chat_template=template, tokenize=False, **switches)
        )

    def _encode(self, text: str) -> list[int]:
        return [token for piece in self._cuts.split(text) if piece for token in self._piece(piece)]

    def _decode(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(ids), clean_up_tokenization_spaces=False))
