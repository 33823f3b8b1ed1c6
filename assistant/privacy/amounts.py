from collections.abc import Mapping

from django.template.defaultfilters import pluralize


def in_words(counts: Mapping[str, int]) -> list[str]:
    """Such as "2 threads", from each thing's name in the singular. What there is none of is left out."""
    return [f"{count:,} {thing}{pluralize(count)}" for thing, count in counts.items() if count]
