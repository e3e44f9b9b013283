"""Every page and lesson, as a user meets them: no console error, outside request or serious axe finding."""

import re

from selenium.webdriver import ActionChains, Keys

from analysis import allocate, consensus_rate, generate
from components.pages.learn.layout import LESSONS
from components.reproductions import all_reproductions
from components.server.dashboard import all_pages
from tests.browser.accessibility import COLOUR_RULES, serious_violations
from tests.browser.driving import until


def outside_requests(visitor):
    addresses = visitor.run("return performance.getEntriesByType('resource').map(entry => entry.name)")
    return [address for address in addresses if not address.startswith((visitor.url, "blob:", "data:"))]


def press(visitor, key):
    visitor.run("document.activeElement.blur()")
    ActionChains(visitor.driver).send_keys(key).perform()


def test_every_page(visitor):
    visitor.open("/")
    visitor.run("performance.setResourceTimingBufferSize(10000)")
    problems, themes = {}, ["dark", "light"]
    for page in all_pages():
        visitor.click(f".top a[href='{page.path}']")
        until(
            lambda page=page: (
                visitor.run("return document.querySelector('main h1')?.textContent") == page.title
            )
        )
        visitor.draw_all()
        assert not visitor.all(".job.failed, .job.refused, .mantine-Notification-root"), page.title
        if visitor.all(".chart"):
            assert visitor.run("return document.querySelector('.js-plotly-plot').data.length"), (
                f"{page.title} is empty"
            )
        assert not visitor.all(".card:not([hidden]):has(.panel.current) .viewer.blank"), (
            f"{page.title} is empty"
        )
        themes.reverse()
        for theme, rules in zip(themes, (None, COLOUR_RULES), strict=True):
            visitor.set_theme(theme)
            problems[page.title, theme] = serious_violations(visitor, rules)
            visitor.screenshot(f"tour-{page.title.lower()}-{theme}")
        visitor.resize(820, 1100)
        until(
            lambda: visitor.run("return document.documentElement.scrollWidth <= innerWidth"),
            f"{page.title} to fit",
        )
        visitor.screenshot(f"tour-{page.title.lower()}-tablet")
        visitor.resize(1366, 768)
    findings = [f"{place}: {finding}" for place, found in problems.items() for finding in found]
    assert not findings, "\n".join(findings)
    assert outside_requests(visitor) == []


def test_every_step_of_every_lesson_by_the_arrow_keys(visitor):
    visitor.open("/learn")
    visitor.run("performance.setResourceTimingBufferSize(10000)")
    for key, lesson in LESSONS.items():
        for number, step in enumerate(lesson.steps, start=1):
            visitor.sees("#learn-heading", step.title)
            until(lambda address=f"lesson={key}&step={number}": address in visitor.driver.current_url)
            visitor.settle()
            assert len(visitor.all("#learn-text mjx-container")) == len(re.findall(r"\$+[^$]+\$+", step.text))
            assert visitor.text("#learn-reading") and "$" not in visitor.text("#learn-text")
            assert visitor.run(
                "return [...document.querySelectorAll('.js-plotly-plot')]"
                ".every(plot => plot.data.length || !plot.checkVisibility())"
            )
            visitor.screenshot(f"lesson-{key}-{number}")
            press(visitor, Keys.ARROW_RIGHT)
    press(visitor, Keys.ARROW_LEFT)
    visitor.sees("#learn-heading", lesson.steps[-2].title)
    assert outside_requests(visitor) == []


def test_lessons_respond_and_hand_their_state_to_the_full_tool(visitor):
    visitor.open("/learn?lesson=1&step=2&picks=AB|BC|CD|DE|EF|FG|GH")
    visitor.sees("#learn-reading", "in one piece, and λ₂ = 0.152")
    visitor.click_point("learn-main", "Remove", 3)
    visitor.sees("#learn-reading", "in 2 pieces, and λ₂ = 0.000")
    visitor.drag("learn-upper", (0.92, 0.2))  # the matrix's entry for A and H
    visitor.sees("#learn-reading", "in one piece")
    visitor.click("#learn-tool")
    visitor.sees("#explore-summary", "8 nodes, 7 edges")

    flock = generate("flock", nodes=80, thickness=0.02, seed=2)
    share = consensus_rate(flock, [0.5 * (bird in (4, 40)) for bird in range(80)]) / allocate(flock).rate
    visitor.open("/learn?lesson=4&step=3&dials=2&picks=5|41")
    visitor.sees("#learn-reading", f"With 2 birds you reach {share:.0%}")
    usual = visitor.plot("learn-main", "plot._fullLayout.font.size")
    visitor.click("label[for=learn-present]")
    until(lambda: visitor.plot("learn-main", "plot._fullLayout.font.size") > usual)
    assert not visitor.find(".top").is_displayed()
    visitor.screenshot("presenting")
    visitor.click("#learn-tool")
    visitor.sees("#flock-verdict", f"{share:.1%}")


def test_methods_are_compared_on_explore(visitor):
    visitor.open("/explore?network=classic:karate")
    visitor.click("label[for=explore-trust]")
    until(lambda: visitor.array("explore-stability", "codes").size == 34)
    visitor.run("document.getElementById('explore-flows').scrollIntoView()")
    visitor.sees("#methods", "ARI Leiden")
    assert (
        visitor.plot("explore-flows", "plot._fullData[0].link.value.reduce((sum, count) => sum + count)")
        == 34
    )
    visitor.choose("#explore-network", "Nearest neighbours")
    until(lambda: visitor.array("explore-stability", "codes").size == 400)
    visitor.run("scrollTo(0, 9999)")
    visitor.screenshot("trust")


def test_the_gallery_sets_a_measurement_beside_the_claim(visitor):
    name = "spark-fig-6"
    entry = all_reproductions()[name]
    visitor.open(f"/papers?item={name}")
    visitor.sees("#papers-verdict", entry.claim)
    visitor.sees("#papers-verdict", entry.present(entry.compute(True)).measurement)
    visitor.draw_all()
    assert visitor.all("#papers-figures .js-plotly-plot") and visitor.find("#papers-table .ag-row")
    visitor.screenshot("papers-radar")
