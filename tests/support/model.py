"""A chat model that says what it is told to, behind real HTTP."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """An HTTP answer as it stands, in place of a completion."""

    body: object
    status: int = 200


HANG = object()


def reply(*sentences, confidence=0.97, kind="information", **more):
    return {
        "sentences": [{"text": text} for text in sentences],
        "kind": kind,
        "confidence": confidence,
        **more,
    }


def completion(content, finish_reason="stop", usage=True, **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content},
    }
    choice["message"] |= message
    tokens = {"usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}}
    return Raw({"id": "1", "object": "chat.completion", "choices": [choice], **(tokens if usage else {})})


class ScriptedModel(ThreadingHTTPServer):
    """Gives `answers` in order, then repeats the last. One may be a function of the prompt's JSON."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answers, self.requests, self.keys = [], [], []
        self.opinion = False  # Its verdict on every pair, or a function of the pair.
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def says(self, *answers):
        self.answers = list(answers)

    @property
    def prompts(self):
        """What each request for a draft was told."""
        contents = (json.loads(request["messages"][1]["content"]) for request in self.requests)
        return [content for content in contents if isinstance(content, dict)]

    def answer(self, request):
        self.requests.append(request)
        content = json.loads(request["messages"][1]["content"])
        if isinstance(content, list):
            verdicts = [self.opinion(pair) if callable(self.opinion) else self.opinion for pair in content]
            return completion(json.dumps({"supported": verdicts}))
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        if answer is HANG:
            self.closing.wait(30)
            return None
        answer = answer(content) if callable(answer) else answer
        if isinstance(answer, Raw):
            return answer
        return completion(answer if isinstance(answer, str) else json.dumps(answer))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.keys.append(self.headers["Authorization"])
        if answer := self.server.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"])))):
            body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
            self.send_response(answer.status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
