"""Fits grounding's weights on the businesses here, in under an hour: `python -m tests.quality.refit`."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import django


def main():
    from django.db import transaction

    from assistant.grounding.weights import WEIGHTS_FILE
    from connect_site.runtime import postgres, schema
    from connect_site.workspaces.models import Workspace
    from tests.quality import labelled
    from tests.quality.examples import examples

    with postgres.running():
        schema.migrate()
        with transaction.atomic():
            found = []
            for folder in labelled.BUSINESSES:
                print(f"Reading {folder.name}", flush=True)
                workspace = Workspace.objects.create(name=folder.name, slug=f"refit-{folder.name}")
                labelled.learn(workspace, folder)
                found += examples(workspace, folder)
            WEIGHTS_FILE.write_text(as_json(fit(found)))
            transaction.set_rollback(True)


def fit(examples):
    from tests.quality import stages

    weights = {"shortlist": stages.shortlist(examples)}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda one: one.judge(weights["shortlist"]), examples))
        # The match must learn how far to trust a choice that was fitted on other businesses.
        for known, new in stages.folds(examples):
            stages.rate(new, *stages.choice(known))
        list(pool.map(lambda one: one.look_again(), examples))
    for one in examples:
        one.answer()
    report(examples)
    weights["match"] = stages.match(examples)
    weights["choice"], weights["state"] = stages.choice(examples)
    return weights


def report(examples):
    from assistant.grounding.weights import probability, weighed
    from tests.quality import stages

    tried = []
    for known, new in stages.folds(examples):
        weights = stages.match(known)
        tried += [(probability(weighed(one.signals, weights)), one.right) for one in new]
    print("Each business left out of its own fit:")
    for low, high in pairwise((0, 0.1, 0.3, 0.55, 0.8, 0.9, 0.95, 1)):
        band = [right for match, right in tried if low < match <= high]
        print(
            f"  match {low:.0%} to {high:.0%}: {sum(band) / max(1, len(band)):.0%} of {len(band)} are right"
        )


def as_json(weights):
    signals = {stage: weights[stage] for stage in ("shortlist", "choice", "match")}
    return (
        json.dumps(signals, indent=2).removesuffix("\n}")
        + f',\n  "state": {json.dumps(weights["state"])}\n}}\n'
    )


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "connect_site.settings")
    django.setup()
    main()
