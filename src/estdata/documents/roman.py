"""Roman numerals, as far as headings and lists count."""

_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
ROMAN_VALUES = {"X" * (value // 10) + _UNITS[value % 10]: value for value in range(1, 40)}
