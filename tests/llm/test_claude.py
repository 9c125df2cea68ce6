import base64
import io

import pytest
from PIL import Image
from pydantic import BaseModel

from estdata.cache import Cache
from estdata.errors import ServiceError, UsageError
from estdata.llm import Model, Request, Settings
from tests.support.anthropic_standin import AnthropicStandIn, Fails, Says, user_text


class Lines(BaseModel):
    numbers: list[int]


OUTCOMES = {
    "ok": {"numbers": [1, 2]},
    "truncated": Says('{"numbers": [1', "max_tokens"),
    "refused": Says(None, "refusal"),
    "malformed": {"numbers": "üks"},
    "empty": Says(None),
    "too_long": Fails(400, "prompt is too long: 250000 tokens > 200000 maximum"),
    "failed": Fails(529, "Overloaded"),
}


@pytest.mark.parametrize("batch", [False, True])
def test_each_outcome_has_its_status_and_only_lasting_ones_are_cached(tmp_path, batch):
    requests = [Request(status, schema=Lines) for status in OUTCOMES]
    with AnthropicStandIn(lambda request: OUTCOMES[user_text(request)], polls_until_ended=2) as claude:
        model = Model(claude.model, Settings(batch=batch, poll=0.01, retries=0), Cache(tmp_path))
        first = model.ask_all(requests)
        claude.requests.clear()
        second = model.ask_all(requests)
    assert [reply.status for reply in first] == [reply.status for reply in second] == list(OUTCOMES)
    assert first[0].parsed == second[0].parsed == Lines(numbers=[1, 2])
    assert {user_text(request) for request in claude.requests} == {"empty", "too_long", "failed"}
    assert bool(claude.batches) == batch


def test_the_request_carries_system_text_image_schema_and_effort():
    png = io.BytesIO()
    Image.new("RGB", (300, 250)).save(png, "PNG")
    request = Request("Loe", system="Reeglid", images=[png.getvalue()], schema=Lines, max_tokens=30_000)
    with AnthropicStandIn(lambda request: {"numbers": []}) as claude:
        assert Model(claude.model, Settings(effort="low")).ask(request).status == "ok"
    [sent] = claude.requests
    assert (sent["system"], sent["output_config"]["effort"]) == ("Reeglid", "low")
    assert "numbers" in sent["output_config"]["format"]["schema"]["properties"]
    assert base64.b64decode(sent["messages"][0]["content"][0]["source"]["data"]) == png.getvalue()


def test_a_rate_limit_is_retried_and_equal_requests_are_sent_once():
    answers = iter([Fails(429), "jah", "ei"])
    with AnthropicStandIn(lambda request: next(answers)) as claude:
        requests = [Request("?"), Request("?"), Request("?", repeat=1)]
        replies = Model(claude.model, Settings(concurrency=1)).ask_all(requests)
    assert [reply.text for reply in replies] == ["jah", "jah", "ei"]


def stop(message):
    raise KeyboardInterrupt


@pytest.mark.parametrize("deleted", [False, True])
def test_a_stopped_batch_is_resumed_unless_it_is_gone(tmp_path, deleted):
    requests, settings = [Request("üks"), Request("kaks")], Settings(batch=True, poll=0.01)
    with AnthropicStandIn(user_text, polls_until_ended=3) as claude:
        with pytest.raises(KeyboardInterrupt):
            Model(claude.model, settings, Cache(tmp_path), say=stop).ask_all(requests)
        if deleted:
            claude.batches.clear()
        replies = Model(claude.model, settings, Cache(tmp_path)).ask_all(requests)
    assert [reply.text for reply in replies] == ["üks", "kaks"]
    assert len(claude.requests) == (4 if deleted else 2)


@pytest.mark.parametrize("batch", [False, True])
def test_spending_stays_under_the_cap_and_the_rest_is_reported(batch):
    requests = [Request(f"küsimus {n}", max_tokens=100) for n in range(40)]
    with AnthropicStandIn(lambda request: "x" * 300) as claude:
        model = Model(claude.model, Settings(price=(1000, 1000), max_cost=1, batch=batch, poll=0.01))
        assert model.estimate(requests).max_cost > 1
        replies = model.ask_all(requests)
    assert 0.8 < model.spent <= 1
    unsent = [reply for reply in replies if reply.status == "failed"]
    assert len(unsent) == 40 - len(claude.requests) > 0
    assert all("spending cap" in reply.problem for reply in unsent)


def test_no_price_is_made_up():
    assert "no price is set" in str(Model("claude-sonnet-5-6").estimate([Request("Tere")]))
    with pytest.raises(UsageError, match="needs the model's price"):
        Model("claude-sonnet-5-6", Settings(max_cost=1))


def test_a_wrong_key_stops_the_run_without_being_shown(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "wrong-secret")
    with AnthropicStandIn(user_text, key="right") as claude, pytest.raises(ServiceError) as error:
        Model(claude.model).ask_all([Request(str(n)) for n in range(20)])
    assert "check ANTHROPIC_API_KEY" in str(error.value)
    assert "wrong-secret" not in str(error.value)
