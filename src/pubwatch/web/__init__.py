"""The web app. Each part has a package with its routes and views, and its pages are in `templates`."""

import pubwatch.service  # noqa: F401, since importing it sets Django up
