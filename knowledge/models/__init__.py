from knowledge.models.facts import Disagreement, Fact, FactVersion
from knowledge.models.gaps import Asking, Gap
from knowledge.models.imports import Import, Staged, Upload
from knowledge.models.lookups import Lookup, Record
from knowledge.models.sites import Page, Site
from knowledge.models.sources import Source, Use

__all__ = [
    "Asking",
    "Disagreement",
    "Fact",
    "FactVersion",
    "Gap",
    "Import",
    "Lookup",
    "Page",
    "Record",
    "Site",
    "Source",
    "Staged",
    "Upload",
    "Use",
]
