from knowledge.admin import disagreements, facts, gaps, lookups, sites, sources

__all__ = ["disagreements", "facts", "gaps", "lookups", "sites", "sources"]
