"""Build native LLM benchmarks. docs/workspace.md lists the entry points; nothing is imported here, to start fast."""
