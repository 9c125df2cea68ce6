"""Language tests: levels, categories, and open gaps made multiple choice."""
