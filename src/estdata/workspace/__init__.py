"""A workspace is a folder with estdata.toml, the SQLite store, copies of the sources, a cache and the releases."""

from estdata.workspace.sources import Source, SourceFile
from estdata.workspace.store import Decision, Revision, Workspace

__all__ = ["Decision", "Revision", "Source", "SourceFile", "Workspace"]
