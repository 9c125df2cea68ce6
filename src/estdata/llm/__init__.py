"""One small interface to language models.

    model = Model("claude-sonnet-5-6", Settings(price=(3, 15), max_cost=2), cache=workspace.cache)
    requests = [Request(user=text, system=rules, images=[png], schema=Verdict) for text, png in pages]
    print(model.estimate(requests))
    for reply in model.ask_all(requests):          # in the requests' order
        if reply.status == "ok":
            use(reply.parsed)                      # a Verdict; without a schema, use reply.text
        else:
            flag(reply.problem)

A model is named by one string: see `estdata.llm.names`. What goes wrong with one request is that reply's `status`.
What would go wrong with every request (a bad key, an unknown model, no server) raises `ServiceError`. Replies are
cached as they arrive, so a stopped run, or a stopped wait for a Message Batch, resumes when it is asked again.
"""

from estdata.llm.cost import Estimate
from estdata.llm.messages import Reply, Request, Settings, Status
from estdata.llm.model import Model
from estdata.llm.names import Address, address_of

__all__ = ["Address", "Estimate", "Model", "Reply", "Request", "Settings", "Status", "address_of"]
