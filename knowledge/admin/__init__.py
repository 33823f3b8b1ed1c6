from knowledge.admin import conflicts, facts, gaps, lookups, sites, sources

__all__ = ["conflicts", "facts", "gaps", "lookups", "sites", "sources"]
