"""What the pictures fetch: their libraries, the scenes' large parts, and a still if WebGL is off."""

from io import BytesIO
from typing import Annotated, Literal

import flask
import numpy as np
from dash.exceptions import PreventUpdate
from pydantic import BaseModel, Field, ValidationError
from pydantic_core import from_json

from analysis.core.errors import NotReady, UserError
from components.scene.bundle import library_script
from components.scene.payload import part
from components.scene.scene import Scene
from components.scene.viewing import Viewing
from components.server.guards import MALFORMED
from components.server.routes import refuse
from components.widgets.network_view import VIEWS

A_YEAR = 365 * 24 * 3600
blueprint = flask.Blueprint("scenes", __name__)
blueprint.register_error_handler(UserError, refuse)
blueprint.register_error_handler(
    NotReady, lambda error: flask.Response(str(error), 202, mimetype="text/plain")
)
blueprint.register_error_handler(ValidationError, lambda _: refuse(UserError(MALFORMED)))


class _Still(BaseModel):
    viewing: Viewing
    width: Annotated[int, Field(ge=1, le=4_000)]
    height: Annotated[int, Field(ge=1, le=4_000)]
    theme: Literal["light", "dark"]


@blueprint.get("/libraries/<any(deck, plotly):name>-<version>.js")
def library(name: str, version: str) -> flask.Response:
    """The version is in the address so that the browser can keep the file."""
    return flask.send_file(library_script(name), "text/javascript", max_age=A_YEAR)


@blueprint.get("/scenes/<view>/<path:name>")
def scene_part(view: str, name: str) -> flask.Response:
    value = part(_scene(view), name)
    if not isinstance(value, np.ndarray):
        return flask.jsonify(value)
    headers = {"X-Array-Type": value.dtype.name, "Cache-Control": "no-store"}
    return flask.Response(value.tobytes(), mimetype="application/octet-stream", headers=headers)


@blueprint.post("/scenes/<view>/still")
def still(view: str) -> flask.Response:
    from components.scene.still import bare_picture

    asked = _Still.model_validate(flask.request.get_json())
    scene, camera = asked.viewing.applied(_scene(view)), asked.viewing.camera
    picture = bare_picture(scene, camera, asked.width, asked.height, asked.theme)
    return flask.send_file(BytesIO(picture), "image/png")


def _scene(view: str) -> Scene:
    try:
        return VIEWS[view].drawn(from_json(flask.request.args["of"])).scene
    except (LookupError, TypeError, ValueError, PreventUpdate) as error:
        if isinstance(error, UserError):
            raise
        raise UserError(MALFORMED) from None
