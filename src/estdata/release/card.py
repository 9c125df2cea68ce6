"""The dataset card. Its header is what `load_dataset` reads the configs from."""

import math
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import jinja2
import yaml

from estdata.release.manifest import Manifest, Part

# The Hub turns down a card whose licence is not on its list.
_HUB_LICENCE = re.compile(
    r"cc0-1\.0|cc-by-(2\.0|2\.5|3\.0|4\.0)|cc-by-(sa|nc|nc-sa|nc-nd)-[34]\.0|cc-by-nd-4\.0"
    r"|mit|apache-2\.0|gpl-[23]\.0|[al]gpl-3\.0|bsd-[23]-clause|odbl|odc-by|pddl|unlicense"
)


def markdown_text(value: object) -> str:
    """Users' text as one line that Markdown shows as it is."""
    return re.sub(r"([\\`*_\[\]<>|&$~!])", r"\\\1", " ".join(str(value).split()))


def configs_of(manifest: Manifest) -> dict[str, list[Part]]:
    """A config for each set, which holds all its text items, and one for each subject and for the pictures."""
    configs: dict[str, list[Part]] = defaultdict(list)
    for part in manifest.parts:
        for name in dict.fromkeys([part.config] if part.pictures else [part.set, part.config]):
            configs[name].append(part)
    return configs


def dataset_card(manifest: Manifest) -> str:
    environment = jinja2.Environment(trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)
    # Rounded up, as a bound must be.
    environment.filters |= {"md": markdown_text, "bound": lambda share: f"{math.ceil(share * 1000) / 10}%"}
    counts = {
        name: (parts[0], sum((Counter(part.counts) for part in parts), Counter[str]()))
        for name, parts in configs_of(manifest).items()
    }
    body = environment.from_string(Path(__file__).with_name("card.md.jinja").read_text("utf-8")).render(
        release=manifest,
        counts=counts,
        unreviewed=sum(entry.review.get("unreviewed", 0) for entry in manifest.sets.values()),
    )
    return f"---\n{yaml.safe_dump(_header(manifest), allow_unicode=True, sort_keys=False)}---\n\n{body}"


def _header(manifest: Manifest) -> dict[str, Any]:
    stated = {source.licence for entry in manifest.sets.values() for source in entry.sources}
    slugs = {"-".join(licence.lower().split()) if licence else None for licence in stated}
    licences = {"unknown" if not slug else slug if _HUB_LICENCE.fullmatch(slug) else "other" for slug in slugs}
    # The published sets' task files read their test items from `train`.
    splits = {"test": "test", "fewshot": "fewshot"} | ({"train": "test"} if manifest.layout == "taltech" else {})
    configs = []
    for name, parts in configs_of(manifest).items():
        paths = {split: [p.files[stored] for p in parts if stored in p.files] for split, stored in splits.items()}
        files = [{"split": split, "path": path} for split, path in paths.items() if path]
        configs.append({"config_name": name, "data_files": files})
    return {
        "language": sorted({entry.lang for entry in manifest.sets.values()}),
        "license": sorted(licences),
        "tags": ["benchmark", "estdata"],
        "configs": configs,
    }
