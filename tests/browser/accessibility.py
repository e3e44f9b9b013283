"""What axe finds wrong with a page."""

from selenium_axe_python import Axe

COLOUR_RULES = ["color-contrast", "link-in-text-block"]
"""The themes differ in nothing else."""
NOT_OUR_MARKUP = [".js-plotly-plot", ".ag-root-wrapper"]


def serious_violations(visitor, only=None):
    if visitor.run("return !window.axe"):
        Axe(visitor.driver).inject()
    script = "axe.run({exclude: arguments[0]}, arguments[1]).then(arguments[2])"
    options = {"resultTypes": ["violations"]} | ({"runOnly": only} if only else {})
    visitor.driver.set_script_timeout(120)
    found = visitor.driver.execute_async_script(script, NOT_OUR_MARKUP, options)["violations"]
    return [
        (violation["id"], node["html"][:200], node["failureSummary"][-160:])
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]
