"""How items are put to a model and how its replies are scored. Part of estdata (AGPL-3.0-or-later).

Every release carries a copy of this package, so that the plain `lm_eval` runs its tasks without estdata. It therefore
imports nothing of estdata's, and its items are plain mappings: a release's rows, with `kind`.
"""
