"""Build native LLM benchmarks. docs/library.md lists the entry points; nothing is imported here, to start fast."""
