"""Every "Try it", in order and by keyboard alone, as a lecturer would at a small projector."""

import re

import pytest
from selenium.webdriver import ActionChains, Keys

from analysis import allocate, consensus_rate, generate
from components.pages.learn.layout import LESSONS
from tests.browser.clipping import clipped_text
from tests.browser.driving import until

FORMULAS = """return [...document.querySelectorAll('#learn-text mjx-container > svg')].map(
    (formula) => [...formula.querySelectorAll('[data-c]')].map((sign) => sign.dataset.c).join())"""
TASKS = {
    "1": [
        [("pick", "BE", "λ₂ = 0.491")],
        [("pick", "DE", "in 2 pieces, and λ₂ = 0.000")],
        [("pick", "BE", "0.491. The cut parts ABCD from"), ("pick", "AE", "parts ABCDE from")],
    ],
    "2": [
        [("morph", None, "of the influence")],
        [("Eigenvectors y", 2, "Node 33")],
        [("pick", "2", "Node 2 climbs to 1")],
        [("Seed", 1, "leader"), ("Seed", -1, "3 leaders")],
        [("pick", "10", "Node 10 joins leader 17")],
    ],
    "3": [
        [("Neighbours k", 2, "At k = 5, these 300 birds have 1,500 links")],
        [("Neighbours k", 13, "At k = 20, the best rate averages 0.009")],
        [("Neighbours k", 2, "k = 5, 0% of flocks of 300 split, and 22%"), ("Neighbours k", 1, "and 0% of")],
        [("Neighbours k", 8, "and 100% of it stays together")],
    ],
    "4": [
        [("pick", "46", "With 2 birds")],
        [("pick", "68", "1 bird"), ("pick", "14", "2 birds"), ("pick", "27", "3 birds you reach 87%")],
        [("pick", bird, "Large rings: 68, 34, 14, 27, 69, 18") for bird in ("68", "34", "14", "27", "69")]
        + [("pick", "18", "you reach 98%")],
    ],
    "5": [
        [("Steps walked", 20, "After 20 steps")],
        [("Edges inside the clusters, %", 18, "relaxation time is 7.5 steps")],
        [("Edges inside the clusters, %", -10, "band: relaxation time, algebraic connectivity")],
    ],
    "6": [
        [("turn", None, "score 3.0")],
        [("Subject of the second scan", 1, "score 1.8, and subject 2's own rescan 3.0")],
        [
            ("Subject of the first scan", 1, "score 3.0."),
            ("Subject of the second scan", -2, "score 3.2, and subject 3's own rescan 3.0"),
        ],
    ],
    "7": [
        [("Density, %", -17, "linked to 13 of the other 89")],
        [("Density, %", -16, "finds 3 communities"), ("Density, %", -1, "finds 7 communities")],
        [("morph", None, "finds 1 community")],
        [("Density, %", -17, "finds 5 communities. The agreement with the systems is 0.95")],
    ],
    "8": [
        [("Recording", 1, "near channels correlate at 0.6")],
        [("Recording", 1, "and p = 0.005")],
        [("Recording", 1, "Against distance nulls")],
        [("Recording", 3, "least plain p is 0.04. Corrected, it is 0.19")],
    ],
}


def press(visitor, *keys):
    ActionChains(visitor.driver).send_keys(*keys).perform()


def tab_to(visitor, selector):
    for _ in range(60):
        if visitor.run("return document.activeElement.matches(arguments[0])", selector):
            return
        press(visitor, Keys.TAB)
    pytest.fail(f"Tab never reaches {selector}")


def do(visitor, action, value):
    if action == "pick":
        tab_to(visitor, "#learn-picks")
        press(visitor, value)
        visitor.sees("[data-combobox-selected]", value)
        press(visitor, Keys.ENTER, Keys.ESCAPE)
    elif action == "morph":
        tab_to(visitor, "#learn-scene .morph button:last-child")
        press(visitor, Keys.ENTER)
        until(lambda: visitor.view("learn-scene", "view.morph") == 1, "the morph")
    elif action == "turn":
        before = visitor.view("learn-scene", "view.camera.azimuth")
        tab_to(visitor, "#learn-scene .stage")
        press(visitor, Keys.ARROW_RIGHT)
        until(lambda: visitor.view("learn-scene", "view.camera.azimuth") != before, "the turn")
    else:
        tab_to(visitor, f"[role=slider][aria-label='{action}']")
        press(visitor, (Keys.ARROW_RIGHT if value > 0 else Keys.ARROW_LEFT) * abs(value))


@pytest.mark.parametrize("key", LESSONS)
def test_each_task_can_be_done_by_keyboard_and_each_step_has_its_own_formulas(visitor, key):
    visitor.resize(1024, 768)
    visitor.open(f"/learn?lesson={key}&present=True")
    steps, after_next = LESSONS[key].steps, []
    for number, (step, tasks) in enumerate(zip(steps, TASKS[key], strict=True), start=1):
        press(visitor, Keys.PAGE_DOWN * (number > 1))
        visitor.sees("#learn-heading", step.title)
        visitor.settle()
        count = len(re.findall(r"\$+[^$]+\$+", step.text))
        until(lambda count=count: len(visitor.run(FORMULAS)) == count, "the formulas")
        after_next.append(visitor.run(FORMULAS))
        assert all(after_next[-1])
        for action, value, reading in tasks:
            do(visitor, action, value)
            visitor.sees("#learn-reading", reading)
        visitor.settle()
        visitor.screenshot(f"lesson-{key}-{number}")
        assert not visitor.find(".top").is_displayed()
        assert clipped_text(visitor) == []
        assert visitor.run("return document.documentElement.scrollHeight <= innerHeight")
    visitor.resize(1024, 50)  # only the formulas matter here, and pictures off screen are not drawn
    for number, formulas in enumerate(after_next, start=1):
        if formulas:
            visitor.driver.get(f"{visitor.url}/learn?lesson={key}&step={number}")
            until(lambda formulas=formulas: visitor.run(FORMULAS) == formulas, f"step {number}'s formulas")


def test_arrow_keys_cross_from_one_lesson_to_the_next(visitor):
    visitor.open("/learn?lesson=4&step=3")
    for key, title in ((Keys.ARROW_RIGHT, "A walker wanders"), (Keys.ARROW_LEFT, "The certified optimum")):
        press(visitor, key)
        visitor.sees("#learn-heading", title)
        visitor.settle()
    visitor.click(".lessons a", "4.")
    visitor.sees("#learn-heading", "Spend a budget")
    visitor.click("#learn-next")
    visitor.sees("#learn-heading", "Use the influence")
    visitor.click(".lessons a", "4.")  # the address that the router saw last
    visitor.sees("#learn-heading", "Spend a budget")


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
    visitor.sees("#flock-startle-finding", f"{share:.1%}")

    visitor.open("/learn?lesson=2&step=3")
    visitor.click_node("learn-scene", 1)
    visitor.sees("#learn-reading", "Node 2 climbs to 1")
    visitor.open("/learn?lesson=7&step=2&dials=15|1")
    visitor.click("#learn-tool")
    visitor.sees("#explore-finding", "7 communities")
