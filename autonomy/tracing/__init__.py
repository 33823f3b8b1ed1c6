"""Judges each sentence of a draft as courtesy, supported or unsupported, apart from its writer."""

from autonomy.tracing.verdicts import SecondOpinion, Traced, trace

__all__ = ["SecondOpinion", "Traced", "trace"]
