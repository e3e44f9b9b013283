"""Tabs whose jobs start when they are opened, and carry on when the user looks at another."""

from collections.abc import Callable
from typing import Any

from dash import State, ctx
from dash.exceptions import PreventUpdate

from components.widgets.job import Job, Plan
from components.widgets.tabbed import Tabbed


class LazyTabs(Tabbed):
    def runs(self, tab: str, job: Job, *inputs: Any) -> Callable[[Plan], Plan]:
        """As `job.runs`, while this tab is open. Coming back to it redraws only if something changed."""

        def register(plan: Plan) -> Plan:
            @job.runs(self.open, State(f"{job.id}-request", "data"), *inputs)
            def when_open(open_tab: str, request: dict[str, Any] | None, *values: Any) -> Any:
                if open_tab != tab:
                    raise PreventUpdate
                planned = plan(*values)
                task, facts = planned if isinstance(planned, tuple) else (planned, {})
                if ctx.triggered_id == self.id and task and request == {**facts, "key": task.key}:
                    raise PreventUpdate
                return planned

            return plan

        return register
