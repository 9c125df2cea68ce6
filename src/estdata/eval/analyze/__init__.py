"""Whether a benchmark measures something: correlations, task screening and item analysis.

Each has a reader (`scores`, `curves`, `responses`) that takes runs of our own, lm-eval's result files (`harness`) or a
plain table, a calculation (`correlate`, `screen`, `items`), and a section of the report (`sections`).
"""
