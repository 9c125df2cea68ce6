import json

import pytest
from pydantic import BaseModel

from estdata.errors import ServiceError, UsageError
from estdata.llm import Model, Request, Settings, address_of
from tests.support.anthropic_standin import Loopback
from tests.support.llama import llama  # noqa: F401


class Verdict(BaseModel):
    right: bool


class Scripted(Loopback):
    def __init__(self, script):
        self.script, self.keys = script, []

    def answer(self, method, path, headers, body):
        self.keys.append(headers["Authorization"])
        return self.script(json.loads(body))


def says(content, finish="stop"):
    return 200, {"choices": [{"finish_reason": finish, "message": {"role": "assistant", "content": content}}]}


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (says('<think>{"right": false}</think>\n```json\n{"right": true}\n```'), "ok"),
        (says(None), "empty"),
        (says(None, "length"), "truncated"),
        (says(None, "content_filter"), "refused"),
        (says("Jah."), "malformed"),
        ((200, {"error": {"code": 502, "message": "Provider returned error"}}), "failed"),
        ((200, b"<html>A proxy's page</html>"), "failed"),
        ((500, {"error": {"message": "Oops"}}), "failed"),
        ((400, {"error": {"message": "This model's maximum context length is 8192 tokens."}}), "too_long"),
    ],
)
def test_statuses(answer, status):
    with Scripted(lambda body: answer) as server:
        reply = Model(f"any@{server.url}", Settings(retries=0)).ask(Request("?", schema=Verdict))
    assert (reply.status, reply.parsed) == (status, Verdict(right=True) if status == "ok" else None)


def test_a_model_that_takes_no_temperature_is_asked_without_and_is_not_called_greedy():
    refusal = 400, {"error": {"message": "Unsupported value: 'temperature' does not support 0 with this model."}}
    with Scripted(lambda body: refusal if "temperature" in body else says("A")) as server:
        reply = Model(f"any@{server.url}").ask(Request("?"))
    assert (reply.text, reply.greedy) == ("A", False)


def test_the_openai_key_goes_to_no_other_server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "paid-secret")
    with Scripted(lambda body: says("A")) as server:
        Model(f"any@{server.url}").ask(Request("?"))
    assert server.keys == ["Bearer none"]


def test_a_server_that_is_gone_fails_requests_but_one_never_there_stops_the_run():
    with Scripted(lambda body: says("A")) as server:
        model, unused = (Model(f"any@{server.url}", Settings(retries=0)) for _ in range(2))
        model.ask(Request("?"))
    assert {reply.status for reply in model.ask_all([Request(str(n)) for n in range(30)])} == {"failed"}
    with pytest.raises(ServiceError, match="no server answers"):
        unused.ask(Request("?"))


@pytest.mark.parametrize(
    ("model", "name", "url"),
    [
        ("claude-haiku-5-5", "claude-haiku-5-5", "https://api.anthropic.com"),
        ("ollama:llama3.1:8b", "llama3.1:8b", "http://localhost:11434/v1"),
        ("openrouter:google/gemma-3:free", "google/gemma-3:free", "https://openrouter.ai/api/v1"),
        ("vllm:org/model@http://localhost:9000/", "org/model", "http://localhost:9000/v1"),
    ],
)
def test_names(model, name, url):
    assert (address_of(model).name, address_of(model).url) == (name, url)


@pytest.mark.parametrize("model", ["llama3", "", "ollama:", "m@http://me:secret@localhost/v1", "m@http://localhost:x"])
def test_bad_names(model):
    with pytest.raises(UsageError) as error:
        address_of(model)
    assert "secret" not in str(error.value)


def test_options_outrank_stored_settings():
    settings = Settings.merged({"price": [1, 2], "concurrency": 9}, price="0.8,4", concurrency=None)
    assert (settings.price, settings.concurrency) == ((0.8, 4), 9)
    with pytest.raises(UsageError, match="concurency"):
        Settings.merged({"concurency": 9})


@pytest.mark.real
def test_llama_cpp(llama):  # noqa: F811
    plain, structured, cut, long = Model(llama).ask_all(
        [
            Request("What is the capital of France? Answer in one word.", max_tokens=40),
            Request("Is 2 + 2 equal to 4?", schema=Verdict, max_tokens=40),
            Request("Tell a long story.", max_tokens=3),
            Request("sõna " * 5000),
        ]
    )
    assert "Paris" in plain.text and plain.greedy and plain.input_tokens > 0
    assert isinstance(structured.parsed, Verdict)
    assert (cut.status, long.status) == ("truncated", "too_long")
