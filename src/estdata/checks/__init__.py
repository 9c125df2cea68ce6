"""Checks turn items into flags. They neither store nor print."""

from estdata.checks.shape import check_item, check_twins

__all__ = ["check_item", "check_twins"]
