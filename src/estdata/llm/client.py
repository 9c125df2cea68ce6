"""What the two SDKs' clients have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from estdata.errors import ServiceError
from estdata.llm.messages import Reply, Request, Settings, error_message, one_line, rejection
from estdata.llm.names import Address


class Unreachable(ServiceError):
    """No connection: fatal before the first reply, and one failed request after it."""


class Rejected(ServiceError):
    """The server turned down one call."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(reply.problem)
        self.reply = reply


class Client:
    sdk: ModuleType

    def __init__(self, address: Address, settings: Settings) -> None:
        self.address, self.settings = address, settings
        if address.needs_key and not address.key:
            raise ServiceError(f"{address.name} needs a key; set {address.key_variable}")

    def send(self, request: Request) -> Reply:
        raise NotImplementedError

    @contextmanager
    def calling(self) -> Iterator[None]:
        """Turn the SDK's errors, which come after its own retries, into ours."""
        name, url = self.address.name, self.address.url
        try:
            yield
        except self.sdk.APITimeoutError:
            raise Rejected(Reply("failed", detail="timed out")) from None
        except self.sdk.APIConnectionError:
            raise Unreachable(f"no server answers at {url}; start it, or correct the model's address") from None
        except self.sdk.APIStatusError as error:
            said = one_line(error_message(error.body or error.message), self.address.key)
            remedies = {
                401: f"check {self.address.key_variable}",
                402: "add credit to the account",
                403: f"check what {self.address.key_variable} is allowed to use",
                404: "check the model's name and address",
            }
            # OpenRouter answers 403 to one input that its moderation flags.
            if error.status_code == 403 and "flagged" in said:
                raise Rejected(Reply("refused", detail=said)) from None
            if remedy := remedies.get(error.status_code):
                raise ServiceError(f"{url} refused {name} (HTTP {error.status_code}: {said}); {remedy}") from None
            raise Rejected(rejection(error.status_code, said)) from None
        except (self.sdk.APIError, ValueError, AttributeError, TypeError) as error:
            detail = f"not an answer of this API: {one_line(error, self.address.key)}"
            raise Rejected(Reply("failed", detail=detail)) from None
