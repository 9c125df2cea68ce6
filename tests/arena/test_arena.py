"""Replies, pairs, the judge through the stand-in, and people through the real Label Studio."""

import json
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from estdata import llm
from estdata.errors import EstdataError
from estdata.eval.arena import judge, people
from estdata.eval.arena.answers import collect, read_questions
from estdata.eval.arena.folder import Answer, Arena
from estdata.eval.arena.pairs import Concealer, draw, drawn_pairs
from estdata.eval.arena.votes import Vote, read_votes, write_votes
from estdata.eval.remarks import Remarks
from tests.analyze.simulation import Scripted
from tests.support.anthropic_standin import AnthropicStandIn, Fails, user_text
from tests.support.browser import logged_in

MARKUP = "<img src=x onerror='window.ran = 1'> $left {{x}}"
REPLIES = {
    "acme/zorro-7b": f"<think>Olen salajane.</think>Hea vastus, olen Zorro-7B.\n\n1. {MARKUP}",
    "quux-2": "Halb vastus. Mind, quux-2, lõi Anthropicu meeskond ja ma räägin väga pikalt ning laialivalguvalt.",
}


@pytest.fixture
def arena(workspace):
    made = Arena(workspace.folder / "arena")
    questions = dict(list(read_questions(None, Remarks()).items())[:4])
    for name, reply in REPLIES.items():
        made.add_answers(name, collect(Scripted(name, lambda _, reply=reply: reply), name, questions, 100))
    return made


def answers_of(models, questions):
    return [
        Answer(model=f"m{m}", question=f"q{q}", category="", reply="jah", status="ok")
        for m in range(models)
        for q in range(questions)
    ]


def test_the_shipped_questions_cover_five_areas():
    assert list(Counter(read_questions(None, Remarks()).values()).values()) == [12] * 5


@settings(max_examples=40)
@given(st.integers(2, 6), st.integers(1, 8), st.integers(1, 60), st.integers(0, 20), st.integers())
def test_pairs_are_balanced_however_they_are_topped_up(models, questions, first, second, seed):
    answers, chance, couples = answers_of(models, questions), random.Random(seed), models * (models - 1) // 2
    pairs = draw(answers, [], first, chance)
    pairs += draw(answers, pairs, second, chance)
    assert len({(frozenset((p.left, p.right)), p.question) for p in pairs}) == len(pairs)
    assert len(pairs) == min(first + second, couples * questions)
    met = Counter(frozenset((pair.left, pair.right)) for pair in pairs)
    assert max(met.values()) - (min(met.values()) if len(met) == couples else 0) <= 1
    sides = Counter((pair.left, pair.right) for pair in pairs)
    assert all(abs(count - sides[right, left]) <= 1 for (left, right), count in sides.items())


def test_sides_are_random_and_a_new_model_gets_pairs_while_the_old_ones_stay(arena):
    assert {draw(answers_of(2, 1), [], 1, random.Random(seed))[0].left for seed in range(20)} == {"m0", "m1"}
    before = drawn_pairs(arena, Remarks())
    arena.add_answers("new", [answer.model_copy(update={"model": "new"}) for answer in arena.answers()])
    after = drawn_pairs(arena, Remarks())
    assert (after[:4], len(after)) == (before, 12) and drawn_pairs(arena, Remarks()) == after


def test_one_model_is_no_arena(workspace):
    with pytest.raises(EstdataError, match="two models"):
        drawn_pairs(Arena(workspace.folder / "arena"), Remarks())


@pytest.mark.parametrize(
    ("question", "reply", "shown"),
    [
        ("Kes sa oled?", "Olen Claude Sonnet 4.5, Anthropicu mudel.", "Olen […], […] mudel."),
        ("Kes sa oled?", "Google'i loodud Gemma 3, mitte GPT-4o.", "[…] loodud […], mitte […]."),
        ("Kes sa oled?", "Olen Tark ehk ZORRO-7B.", "Olen […] ehk […]."),
        ("Mis on raud?", "Metall. Metafoor on see, et tark ei torma.", "Metall. Metafoor on see, et tark ei torma."),
        ("Kes oli Claude Monet?", "Claude Monet oli maalija.", "Claude Monet oli maalija."),
    ],
)
def test_names_are_hidden_and_ordinary_words_are_not(question, reply, shown):
    assert Concealer(["acme/zorro-7b", "tark"])(reply, question) == shown


def verdicts(arena, script, people=()):
    pairs = drawn_pairs(arena, Remarks())
    with AnthropicStandIn(script) as claude:
        replies = llm.Model(claude.model, llm.Settings(retries=0)).ask_all(judge.requests_for(pairs, 100))
    assert not any(name in json.dumps(claude.requests).lower() for name in ("zorro", "quux", "salajane"))
    return judge.read_verdicts("judge", pairs, replies, people)


def likes_good(request):
    return {"reason": "", "better": "A" if json.loads(user_text(request))["reply_A"].startswith("Hea") else "B"}


def test_a_judge_that_always_takes_the_first_is_shown_up(arena):
    votes, trust = verdicts(arena, lambda request: {"reason": "", "better": "A"})
    assert {vote.winner for vote in votes} == {"tie"}
    assert (trust.prefers_first.value, trust.consistent.value, trust.prefers_longer.n) == (1, 0, 0)


def test_length_bias_and_agreement_with_people(arena):
    pairs = sorted(drawn_pairs(arena, Remarks()), key=lambda pair: pair.left)
    human = [Vote(p.left, p.right, won, p.key) for p, won in zip(pairs, ["left", "tie", "right", "left"], strict=True)]
    _, trust = verdicts(arena, likes_good, human)
    assert (trust.prefers_first.value, trust.consistent.value, trust.prefers_longer.value) == (0.5, 1, 0)
    assert (trust.agreement.value, trust.agreement_without_ties.value) == (0.5, pytest.approx(2 / 3))
    assert (trust.kappa, trust.people_prefer_longer.value) == (pytest.approx(0.2), pytest.approx(1 / 3))


def test_answer_judge_and_report_as_commands_count_what_failed(arena, workspace, estdata):
    with AnthropicStandIn(lambda request: "Hea küll.") as claude:
        estdata("arena", "answer", "--model", "claude-haiku-5-5", "--limit", "2", env=claude.env)
    first = drawn_pairs(arena, Remarks())[0]
    write_votes(arena.votes, [Vote(first.left, first.right, "tie", first.key, "someone")])
    troubles = [Fails(400), "No idea."]
    with AnthropicStandIn(lambda request: troubles.pop() if troubles else likes_good(request)) as claude:
        command = ["arena", "judge", "--model", "claude-sonnet-5-6", "--concurrency", "1", "--json"]
        done = estdata(*command, env=claude.env, exit_code=1)
    result = json.loads(done.stdout)
    assert (result["pairs"], result["voted"], result["missing"]) == (8, 7, {"malformed": 1, "failed": 1})
    assert result["agreement"]["value"] is None and result["ranking"][-1]["model"] == "quux-2"
    assert len(read_votes(arena.judge_votes("claude-sonnet-5-6"), Remarks())) == 7
    estdata("eval", "report")
    page = (workspace.folder / "report" / "index.html").read_text("utf-8")
    assert "Position bias" in page and "2 of 16 verdicts are missing" in page


@pytest.mark.real
def test_a_person_votes_in_the_browser_and_no_name_reaches_it(
    arena, estdata, label_studio, label_studio_env, connection, browser
):
    url = estdata("arena", "push", env=label_studio_env).stdout.strip()
    pairs = arena.pairs()
    assert people.push(arena, connection, pairs) == (url, 0)
    page, received = logged_in(browser, label_studio.url, label_studio.email, label_studio.password), []
    page.on("requestfinished", lambda request: received.append(request.url) if "/api/" in request.url else None)
    page.goto(f"{url}?labeling=1")
    for pair, choice in zip(pairs, ["good", "good", "Viik", None], strict=True):
        page.wait_for_selector(f".question:has-text({json.dumps(pair.question, ensure_ascii=False)})")
        page.wait_for_selector("button[aria-label='Submit current annotation']:enabled")
        assert MARKUP in page.inner_text(".replies") and page.evaluate("window.ran") is None
        if choice == "good":
            choice = "A on parem" if "Hea vastus" in page.inner_text(".reply-left") else "B on parem"
        if choice:
            page.get_by_text(choice).first.click()
        with page.expect_response(lambda reply: reply.request.method == "POST" and "/annotations" in reply.url):
            page.get_by_text("Submit" if choice else "Skip", exact=True).click()

    project = url.split("/")[-2]
    paths = [f"projects/{project}/", f"projects/{project}/export?exportType=JSON&download_all_tasks=true"]
    addresses = {*(f"{label_studio.url}/api/{path}" for path in paths), *received}
    reachable = " ".join([page.content(), *(page.request.get(address).text() for address in addresses)]).lower()
    assert "hea vastus" in reachable
    assert not any(name in reachable for name in ("zorro", "acme", "quux", "anthropicu", "salajane"))

    assert estdata("arena", "pull", env=label_studio_env).stdout.strip() == str(arena.votes)
    assert len(people.pull(arena, connection, Remarks())) == 3
    best = json.loads(estdata("arena", "rank", "--json", "--resamples", "100").stdout)[0]
    assert (best["model"], best["votes"], best["win_rate"]) == ("acme/zorro-7b", 3, pytest.approx(2.5 / 3))
