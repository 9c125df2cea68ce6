"""Releases: immutable snapshots of the reviewed items, with their card, tasks and checksums.

`estdata.release.snapshot.make_release` writes one and `estdata.release.manifest.Release` reads one. Only `selection`
and `snapshot` know the store.
"""
