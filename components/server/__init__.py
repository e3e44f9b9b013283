"""The web server: the Dash app, its frame, its guards and its file routes."""
