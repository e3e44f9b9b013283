"""The Scene, which says what a picture of a network holds, and its renderers. No Dash, and no Plotly."""
