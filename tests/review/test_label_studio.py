"""Against the real server, and for the annotator's part in a real browser."""

import json

import pytest

from estdata.errors import ServiceError
from estdata.items import Choice
from estdata.labelstudio import connection as connections
from estdata.labelstudio import local
from estdata.review.audit import audit_report
from estdata.review.projects import pull, push, server_folder
from tests.review.samples import CAPITAL, EVERY_KIND, ISLAND, RIVER, codes, flag, numbered, store, store_paper
from tests.support.browser import logged_in
from tests.support.label_studio import api, sign_up

pytestmark = pytest.mark.real


def tasks_at(server, url):
    params = {"project": url.split("/")[-2], "page_size": 1000}
    return sorted(api(server, "GET", "tasks/", params=params)["tasks"], key=lambda task: task["id"])


def submit(server, task, cancelled=False, **edits):
    """What the page sends when it is submitted with these boxes changed."""
    result = []
    for name, value in (task["data"] | {"verdict": "accept"} | edits).items():
        if isinstance(value, list):
            value = tuple(choice.get("alias", choice["value"]) for choice in value if choice.get("selected"))
        if value and name not in ("place", "doubts", "crop", "neighbours"):
            kind, field = (
                ("choices", "choices") if name in ("verdict", "answer", "needs_picture") else ("textarea", "text")
            )
            entries = list(value) if isinstance(value, tuple) else [value]
            result.append({"from_name": name, "to_name": "place", "type": kind, "value": {field: entries}})
    api(server, "POST", f"tasks/{task['id']}/annotations/", json={"result": result, "was_cancelled": cancelled})


def showing(page, text):
    """Wait for the task that has this text in a box."""
    script = "text => [...document.querySelectorAll('.field textarea, .field input')].some(box => box.value == text)"
    page.wait_for_function(script, arg=text)
    page.wait_for_selector(".field-verdict input:checked")
    page.wait_for_selector("button[aria-label='Submit current annotation']:enabled")


def saving(page):
    return page.expect_response(lambda reply: reply.request.method == "POST" and "/annotations" in reply.url)


def press_submit(page):
    with saving(page):
        page.click("button[aria-label='Submit current annotation']")


def press_accept_key(page):
    with saving(page):
        page.keyboard.press("Control+Enter")


def test_a_person_corrects_accepts_and_rejects_in_the_browser(
    workspace, estdata, tmp_path, label_studio, label_studio_env, browser
):
    misread = Choice(question="Milline j6gi läbib Tartut?", options=["Pirita", "2 punkti", "Kasari"], answer=0)
    markup = "<script>window.ran = 1</script> <img src=x onerror='window.ran = 1'> $x $question {{x}}"
    hostile = Choice(question=markup, options=["$place", "<b>&amp;</b>"], answer=1)
    paper = [(RIVER, misread, flag("ocr-doubt"), flag("layout")), (hostile, hostile, flag("odd", markup))]
    store_paper(workspace, tmp_path / "paper.pdf", [*paper, (ISLAND, ISLAND), (CAPITAL, CAPITAL)])
    url = estdata("review", "push", "exams", env=label_studio_env).stdout.split()[-1]
    page = logged_in(browser, label_studio.url, label_studio.email, label_studio.password)
    with page.expect_response(lambda reply: "next_task" in reply.url):
        page.goto(f"{url}?labeling=1")

    showing(page, misread.question)
    page.wait_for_function("[...document.querySelectorAll('.source img')].some(crop => crop.naturalWidth > 300)")
    page.fill(".field-question textarea", RIVER.question)
    page.fill(".field-options textarea", "A) Pirita\nC) Kasari\nD) Emajõgi")
    page.click(".field-answer input[name=D]")
    press_submit(page)
    showing(page, markup)
    assert markup in page.inner_text(".doubts")
    assert page.evaluate("window.ran") is None
    press_accept_key(page)
    showing(page, ISLAND.question)
    page.get_by_text("Loetamatu").click()
    page.fill(".field-note textarea", "udune")
    press_submit(page)
    showing(page, CAPITAL.question)
    with saving(page):
        page.get_by_text("Skip", exact=True).click()

    assert estdata("review", "pull", env=label_studio_env).stdout == "exams: 1 corrected, 1 accepted, 1 rejected\n"
    lines = [json.loads(line) for line in estdata("export", "exams").stdout.splitlines()]
    assert [(line["status"], line["question"], line["options"], line["answer"]) for line in lines] == [
        (status, content.question, content.options, content.answer)
        for status, content in [("verified", RIVER), ("verified", hostile), ("rejected", ISLAND), ("draft", CAPITAL)]
    ]
    rejection = workspace.history(lines[2]["id"])[-1]
    assert (rejection.author, rejection.note) == (label_studio.email, "unreadable: udune")


def test_every_kinds_screen_gives_back_what_it_was_sent(workspace, label_studio, connection, browser):
    page = logged_in(browser, label_studio.url, label_studio.email, label_studio.password)
    for index, content in enumerate(EVERY_KIND):
        store(workspace, [content], content.kind)
        [pushed] = push(workspace, connection, content.kind, lang=("et", "en")[index % 2])
        page.goto(f"{pushed.url}?labeling=1")
        showing(page, next(getattr(content, n) for n in ("question", "text", "phrase", "word") if hasattr(content, n)))
        press_accept_key(page)
        assert pull(workspace, connection, content.kind).counts == {"accepted": 1}, content.kind


def test_two_annotators_get_the_same_tasks_and_a_conflict_is_adjudicated(workspace, label_studio, connection, browser):
    agreed, disputed = store(workspace, [CAPITAL, ISLAND])
    [pushed] = push(workspace, connection, "exams", annotators=2)
    for task in tasks_at(label_studio, pushed.url):
        submit(label_studio, task)
    assert pull(workspace, connection, "exams").counts == {"waiting for another annotator": 2}
    page = logged_in(browser, label_studio.url, "second@example.com", sign_up(label_studio, "second@example.com"))
    page.goto(f"{pushed.url}?labeling=1")
    showing(page, CAPITAL.question)
    press_accept_key(page)
    showing(page, ISLAND.question)
    page.click(".field-answer input[name=B]")
    press_submit(page)
    assert pull(workspace, connection, "exams").counts == {"accepted": 1, "in conflict": 1}
    assert [r.author for r in workspace.history(agreed.id)[1:]] == [label_studio.email, "second@example.com"]
    [adjudication] = push(workspace, connection, "exams")
    [task] = tasks_at(label_studio, adjudication.url)
    assert "second@example.com" in task["data"]["doubts"]
    submit(label_studio, task)
    pull(workspace, connection, "exams")
    assert workspace.item(disputed.id).status == "verified"


def test_an_interrupted_push_loses_and_doubles_nothing_and_pull_pages(workspace, label_studio, connection, monkeypatch):
    def cut_off(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(connections, "BATCH_TASKS", 3)
    monkeypatch.setattr(connections, "PAGE_SIZE", 2)
    store(workspace, numbered(8))
    with pytest.raises(KeyboardInterrupt):
        push(workspace, connection, "exams", progress=cut_off)
    [resumed], [repeated] = push(workspace, connection, "exams"), push(workspace, connection, "exams")
    assert (resumed.sent, resumed.already_there, repeated.sent, repeated.url) == (5, 3, 0, resumed.url)
    tasks = tasks_at(label_studio, resumed.url)
    assert [task["data"]["question"] for task in tasks] == [content.question for content in numbered(8)]
    for task in tasks[:4]:
        submit(label_studio, task)
    submit(label_studio, tasks[4], cancelled=True)
    submit(label_studio, tasks[5], verdict="")
    assert pull(workspace, connection, "exams").counts == {"accepted": 4}
    assert pull(workspace, connection, "exams").counts == {}


def test_an_outdated_task_is_replaced_unless_it_has_been_worked_on(workspace, label_studio, connection):
    store(workspace, [CAPITAL, ISLAND])
    [pushed] = push(workspace, connection, "exams")
    submit(label_studio, tasks_at(label_studio, pushed.url)[0])
    store(workspace, [content.model_copy(update={"answer": 2}) for content in (CAPITAL, ISLAND)])
    [again] = push(workspace, connection, "exams")
    assert (again.sent, again.removed, len(tasks_at(label_studio, pushed.url))) == (2, 1, 3)
    assert pull(workspace, connection, "exams").counts == {"outdated": 1}


def test_two_texts_in_one_box_or_another_tasks_text_are_flagged(workspace, label_studio, connection):
    store(workspace, [CAPITAL, ISLAND])
    first, second = tasks_at(label_studio, push(workspace, connection, "exams")[0].url)
    submit(label_studio, first, question=("Mis on pealinn?", "Mis on pea1inn?"))
    submit(label_studio, second | {"data": first["data"]})
    assert pull(workspace, connection, "exams").counts == {"invalid": 2}
    assert [(item.content, codes(item)) for item in workspace.items("exams")] == [
        (CAPITAL, ["invalid-edit"]),
        (ISLAND, ["invalid-edit"]),
    ]


def test_an_audit_through_the_running_local_server_needs_no_settings(workspace, estdata, label_studio):
    server_folder(workspace).symlink_to(label_studio.log.parent)
    store(workspace, [(CAPITAL, flag("layout")), *numbered(10)])
    tasks = tasks_at(label_studio, estdata("review", "push", "exams", "--audit", 3).stdout.split()[-1])
    for task, answer in zip(tasks, "AAB", strict=True):
        submit(label_studio, task, answer=answer)
    estdata("review", "pull", "exams")
    assert (audit_report(workspace, "exams").reviewed, audit_report(workspace, "exams").errors) == (3, 1)
    assert "already running" in estdata("review", "serve", exit_code=1).stderr
    files = [path for path in workspace.folder.glob("*") if path.is_file()] + [label_studio.log]
    secrets = (label_studio.token.encode(), label_studio.password.encode())
    assert not [path for path in files for secret in secrets if secret in path.read_bytes()]


def test_a_personal_token_works_and_a_wrong_one_gets_one_line(workspace, estdata, label_studio, label_studio_env):
    store(workspace, [CAPITAL])
    personal = api(label_studio, "POST", "token/")["token"]
    with connections.Connection(label_studio.url, personal) as connection:
        assert push(workspace, connection, "exams")[0].sent == 1
        assert pull(workspace, connection, "exams").counts == {}
    for wrong in ("0" * 40, personal[:-8] + "A" * 8):
        env = label_studio_env | {"LABEL_STUDIO_API_KEY": wrong}
        [line] = estdata("review", "pull", env=env, exit_code=1).stderr.splitlines()
        assert "refused the token" in line
        assert wrong not in line


def test_a_busy_port_is_named_and_a_dead_server_is_not_used(label_studio, tmp_path):
    with pytest.raises(ServiceError, match="is in use"), local.serve(tmp_path, int(label_studio.url.split(":")[-1])):
        pass
    (tmp_path / "address").write_text(label_studio.url)
    assert local.running(tmp_path) is None


def test_a_source_whose_copy_is_lost_is_named_and_the_rest_are_sent(workspace, estdata, tmp_path, label_studio_env):
    [item] = store_paper(workspace, tmp_path / "paper.pdf", [(CAPITAL, CAPITAL)])
    store(workspace, [ISLAND])
    workspace.sources.get(item.source_id).copy_of(None).unlink()
    done = estdata("review", "push", "exams", env=label_studio_env, exit_code=1)
    assert "1 sent" in done.stdout
    assert "paper.pdf: its copy in the workspace is missing" in done.stderr
