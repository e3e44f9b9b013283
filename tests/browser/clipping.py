"""Finds text that is cut off by a box which can't be scrolled, or by the window."""

_SCRIPT = """
const found = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
// A grid's heading and its rows scroll together. Formulas hold a second copy for screen readers.
const scrolls = '.ag-header-row, .ag-row';
const unseen = '.visually-hidden, mjx-assistive-mml, svg title, .brand, .table [aria-live]';
function cutBy(element, box) {
    for (let outer = element; outer && !outer.matches(scrolls); outer = outer.parentElement) {
        const { overflowX, overflowY } = getComputedStyle(outer), room = outer.getBoundingClientRect();
        if (/auto|scroll/.test(overflowX + overflowY)) return null;
        const across = box.left < room.left - 1.5 || box.right > room.right + 1.5;
        // A line's box is taller than its letters.
        const down = box.top < room.top - box.height / 4 || box.bottom > room.bottom + box.height / 4;
        if (outer === document.body) return across ? outer : null;
        if ((overflowX !== 'visible' && across) || (overflowY !== 'visible' && down)) return outer;
    }
}
while (walker.nextNode()) {
    const text = walker.currentNode, element = text.parentElement, range = document.createRange();
    if (!text.data.trim() || element.closest(unseen + ', #js-plotly-tester')) continue;
    if (!element.checkVisibility({visibilityProperty: true, opacityProperty: true})) continue;
    range.selectNode(text);
    const box = range.getBoundingClientRect();
    const place = element.closest('.card, .tools, .top')?.querySelector('h2')?.textContent;
    if (box.width && cutBy(element, box)) found.push(`“${text.data.slice(0, 60)}” in ${place}`);
}
return found;
"""


def clipped_text(visitor):
    return visitor.run(_SCRIPT)
