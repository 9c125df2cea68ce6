"""One real Label Studio for the whole test run."""

import secrets

import httpx
import pytest

from estdata.labelstudio import local
from estdata.labelstudio.connection import Connection
from estdata.labelstudio.install import installed_python

_SERVER = pytest.StashKey()


@pytest.fixture(scope="session")
def label_studio(request, tmp_path_factory):
    """A `LocalServer`. It is kept on the config, so that every conftest that imports this fixture gets the same one."""
    if not installed_python():
        pytest.skip("Label Studio is not installed; run scripts/setup --dev")
    if _SERVER not in request.config.stash:
        serving = local.serve(tmp_path_factory.mktemp("label-studio"), port=0)
        request.config.stash[_SERVER] = serving.__enter__()
        request.config.add_cleanup(lambda: serving.__exit__(None, None, None))
    return request.config.stash[_SERVER]


@pytest.fixture
def label_studio_env(label_studio):
    """The variables that point a command at the server."""
    return {"LABEL_STUDIO_URL": label_studio.url, "LABEL_STUDIO_API_KEY": label_studio.token}


@pytest.fixture
def connection(label_studio):
    with Connection(label_studio.url, label_studio.token) as opened:
        yield opened


def api(server, method, path, token=None, **options):
    headers = {"Authorization": f"Token {token or server.token}"}
    reply = httpx.request(method, f"{server.url}/api/{path}", headers=headers, timeout=120, trust_env=False, **options)
    return reply.raise_for_status().json() if reply.status_code != 204 else None


def sign_up(server, email):
    """Make another annotator's account on the sign-up page, and return its password."""
    password = secrets.token_urlsafe(12)
    with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client:
        client.get("/user/signup/")
        form = {"email": email, "password": password, "csrfmiddlewaretoken": client.cookies["csrftoken"]}
        assert client.post("/user/signup/", data=form | {"how_find_us": "Other"}).is_redirect
    return password
