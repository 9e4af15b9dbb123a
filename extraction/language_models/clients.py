"""One question to a model, through its maker's client, which retries as that API asks."""

import json
import re
import time
from base64 import b64encode
from collections.abc import Sequence
from importlib import import_module
from typing import Any, Literal, NamedTuple

import msgspec

from extraction.language_models.models import LanguageModel, Provider

TIMEOUT_SECONDS = 300
RETRIES = 4
_TOOL = "record_values"
_TOO_LONG = re.compile(r"context.(?:length|size|window)|too.(?:long|large)|too many tokens", re.I)
_CAUSES = {
    401: "the key was refused",
    403: "the key may not use it",
    404: "no such model or address",
    429: "its rate limit or quota was reached",
}

Ending = Literal["complete", "cut short", "refused"]


class ModelFailed(Exception):
    """The cause, as a clause. It holds no key, and nothing that a document says."""


class Question(NamedTuple):
    instructions: str
    text: str
    json_schema: dict[str, Any]
    pictures: Sequence[bytes] = ()


class Reply(msgspec.Struct, frozen=True):
    """A question that is too long for the model counts as cut short, since less of it may fit."""

    ending: Ending
    text: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0


def send(model: LanguageModel, question: Question, *, is_urgent: bool = False) -> Reply:
    """`is_urgent` is for a person who is waiting: it gives up sooner."""
    try:
        maker = import_module(model.provider)  # An extra, and seconds to load.
    except ImportError as error:
        raise ModelFailed(
            "its client is not installed: add the extra touchpoint-idp[llm]"
        ) from error
    is_anthropic = model.provider == Provider.ANTHROPIC
    options = {
        "base_url": model.url,
        # Without one, the client would send whatever key the environment holds.
        "api_key": model.key or "none",
        "timeout": maker.Timeout(90 if is_urgent else TIMEOUT_SECONDS, connect=10),
        "max_retries": 0 if is_urgent else RETRIES,
        # A redirect would take documents to an address that no admin gave.
        "http_client": maker.DefaultHttpxClient(follow_redirects=False),
    }
    started = time.monotonic()
    try:
        with (maker.Anthropic if is_anthropic else maker.OpenAI)(**options) as client:
            reply = (_ask_anthropic if is_anthropic else _ask_openai)(client, model, question)
    except maker.APIStatusError as error:
        status = error.status_code
        if status == 413 or (status == 400 and _TOO_LONG.search(error.message)):
            return Reply("cut short")
        cause = _CAUSES.get(
            status, "the service failed" if status >= 500 else "the request was refused"
        )
        raise ModelFailed(f"{cause} (HTTP {status})") from None
    except maker.APITimeoutError:
        raise ModelFailed("it did not answer in time") from None
    except maker.APIConnectionError:
        raise ModelFailed("its address could not be reached") from None
    except (maker.APIError, AttributeError, LookupError, TypeError, ValueError):
        raise ModelFailed("the address answers, but not as this API does") from None
    return msgspec.structs.replace(reply, seconds=time.monotonic() - started)


def _ask_openai(client: Any, model: LanguageModel, question: Question) -> Reply:
    urls = (f"data:image/jpeg;base64,{b64encode(each).decode()}" for each in question.pictures)
    pictures = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    # Servers of text-only models may take nothing but a string.
    content = [*pictures, {"type": "text", "text": question.text}] if pictures else question.text
    completion = client.chat.completions.create(
        model=model.model,
        max_completion_tokens=model.reply_tokens,
        messages=[
            {"role": "system", "content": question.instructions},
            {"role": "user", "content": content},
        ],
        response_format={
            "type": "json_schema",
            "json_schema": {"name": _TOOL, "strict": True, "schema": question.json_schema},
        },
    )
    choice, usage = completion.choices[0], completion.usage
    ending: Ending = "cut short" if choice.finish_reason == "length" else "complete"
    if choice.finish_reason == "content_filter" or choice.message.refusal:
        ending = "refused"
    tokens = (usage.prompt_tokens, usage.completion_tokens) if usage else (0, 0)
    return Reply(ending, str(choice.message.content or ""), *map(int, tokens))


def _ask_anthropic(client: Any, model: LanguageModel, question: Question) -> Reply:
    sources = (
        {"type": "base64", "media_type": "image/jpeg", "data": b64encode(each).decode()}
        for each in question.pictures
    )
    pictures = [{"type": "image", "source": source} for source in sources]
    # A tool, since structured outputs limit how many properties may be null.
    message = client.messages.create(
        model=model.model,
        max_tokens=model.reply_tokens,
        system=question.instructions,
        messages=[
            {"role": "user", "content": [*pictures, {"type": "text", "text": question.text}]}
        ],
        tools=[
            {
                "name": _TOOL,
                "description": "Records the answer.",
                "input_schema": question.json_schema,
            }
        ],
        tool_choice={"type": "tool", "name": _TOOL},
    )
    endings: dict[str, Ending] = {
        "max_tokens": "cut short",
        "model_context_window_exceeded": "cut short",
        "refusal": "refused",
    }
    inputs = [json.dumps(block.input) for block in message.content if block.type == "tool_use"]
    text = inputs[0] if inputs else "".join(b.text for b in message.content if b.type == "text")
    tokens = int(message.usage.input_tokens), int(message.usage.output_tokens)
    return Reply(endings.get(message.stop_reason, "complete"), text, *tokens)
