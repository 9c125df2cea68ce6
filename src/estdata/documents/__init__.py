"""PDF or image -> pages of positioned words. Knows nothing of questions."""
