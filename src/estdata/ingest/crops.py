"""The picture of an item's, or a notice's, place in its source."""

from estdata.items import Origin
from estdata.workspace import Source


def crop_png(source: Source, origin: Origin, with_answer: bool = True) -> bytes | None:
    """None for what was not read from a page."""
    regions = origin.regions + origin.answer_regions * with_answer
    places = [(copy, region) for region in regions if (copy := source.copy_of(region.file))]
    if not places:
        return None
    from estdata.documents.render import crop, stacked_png

    return stacked_png(crop(copy, region) for copy, region in places)
