"""The slider for the glass cortex of a brain's view."""

from dash import Input, html

from components.scene.scene import Scene
from components.widgets.forms import slider
from components.widgets.network_view import NetworkView
from components.widgets.page import View, chosen_number


class OpacitySlider:
    def __init__(self, view: NetworkView) -> None:
        self.percent = Input(f"{view.id}-opacity", "value")
        view.restyles("{ glass_opacity: percent / 100 }", percent=self.percent)

    def layout(self, view: View) -> html.Div:
        percent = chosen_number(view, "opacity", round(100 * Scene.glass_opacity), 0, 100)
        return slider(self.percent.component_id, "Cortex opacity, %", 0, 100, percent, (0, 25, 50, 75, 100))
