"""The web app. Each part has a package with its routes, its views and its templates."""
