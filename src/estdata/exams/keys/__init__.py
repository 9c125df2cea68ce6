"""Answer keys: rows of a PDF, sheet or text file -> entries -> each question's answer."""
