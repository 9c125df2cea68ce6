"""Runs in the server's own environment, where estdata is not installed.

`label-studio start` takes secrets as arguments, applies them only to a new account, and moves to another port unasked.
This takes its settings as one JSON line on standard input, and ends when that input closes, so it is never orphaned.
"""

import json
import os
import sys
import threading


def end_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


def set_up_account(email: str, password: str, token: str | None) -> None:
    from organizations.models import Organization
    from rest_framework.authtoken.models import Token
    from users.models import User

    user = User.objects.filter(email=email).first() or User.objects.create_user(email=email, password=password)
    if not user.check_password(password):
        user.set_password(password)
    user.active_organization = Organization.objects.first() or Organization.create_organization(
        created_by=user, title="estdata", legacy_api_tokens_enabled=True
    )
    user.save()
    if token:
        Token.objects.filter(user=user).update(key=token)


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    threading.Thread(target=end_with_parent, daemon=True).start()
    from label_studio import server

    server._setup_env()
    server._apply_database_migrations()
    set_up_account(settings["email"], settings["password"], settings["token"])
    server._app_run("127.0.0.1", settings["port"])


if __name__ == "__main__":
    main()
