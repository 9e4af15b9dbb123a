"""A server on loopback that speaks OpenAI's and Anthropic's APIs, and answers as it is told."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple

INPUT_TOKENS, OUTPUT_TOKENS = 1000, 100


class Status(NamedTuple):
    code: int
    message: str = ""
    headers: tuple = ()


class Ended(NamedTuple):
    """An answer that stops early, with each API's word for why."""

    openai: str
    anthropic: str


CUT_SHORT, REFUSED = Ended("length", "max_tokens"), Ended("content_filter", "refusal")


class StandIn(ThreadingHTTPServer):
    """`answer` takes the question's text, and gives an object, raw text, a Status or an Ended."""

    def __init__(self, answer=lambda text: {"city": "Lisbon"}):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.requests, self.keys = answer, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    @property
    def questions(self):
        return list(map(_text_of, self.requests))


def document_in(question):
    return question.rpartition("The document:")[2]


def _text_of(request):
    content = request["messages"][-1]["content"]
    return content if isinstance(content, str) else content[-1]["text"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.keys.append(self.headers["X-Api-Key"] or self.headers["Authorization"])
        answer = self.server.answer(_text_of(request))
        if isinstance(answer, Status):
            self._send({"error": {"message": answer.message}}, answer.code, answer.headers)
        else:
            self._send((_anthropic if self.path.endswith("/messages") else _openai)(answer))

    def _send(self, body, code=200, headers=()):
        content = json.dumps(body).encode()
        self.send_response(code)
        usual = [("Content-Type", "application/json"), ("Content-Length", len(content))]
        for name, value in (*usual, ("Retry-After-Ms", 1), *headers):
            self.send_header(name, str(value))
        self.end_headers()
        # Some tests kill the worker that asked.
        with suppress(ConnectionError):
            self.wfile.write(content)

    def log_message(self, *parts):
        pass


def _openai(answer):
    ended = isinstance(answer, Ended)
    text = '{"items": [' if ended else answer if isinstance(answer, str) else json.dumps(answer)
    message = {"role": "assistant", "content": text}
    return {
        "choices": [{"message": message, "finish_reason": answer.openai if ended else "stop"}],
        "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS},
    }


def _anthropic(answer):
    ended = isinstance(answer, Ended)
    block = {"type": "tool_use", "id": "t", "name": "n", "input": {} if ended else answer}
    return {
        "type": "message",
        "content": [{"type": "text", "text": answer} if isinstance(answer, str) else block],
        "stop_reason": answer.anthropic if ended else "tool_use",
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }
