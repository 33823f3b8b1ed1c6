"""axe-core, run in the page as it stands."""

from axe_playwright_python.sync_playwright import Axe


def serious_faults(page) -> list[str]:
    """One line for each element with a serious or critical accessibility fault."""
    # A colour that is still fading in would be measured half-way.
    page.wait_for_function(
        """!document.documentElement.hasAttribute('x-cloak')
        && !document.getAnimations().some(one => one instanceof CSSTransition)"""
    )
    return [
        f"{fault['id']} at {node['target'][0]}: {' '.join(node['failureSummary'].split())}"
        for fault in Axe().run(page).response["violations"]
        for node in fault["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
