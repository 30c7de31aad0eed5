"""Who may have a site rendered."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest

from pubwatch.errors import InputError
from pubwatch.service.models import Site
from pubwatch.service.sites import subscriptions, user_limits

SHELL = '<h1>Mei Li</h1><ul id="pubs"></ul><script src="draw.js"></script>'


@pytest.fixture
def settings(settings):
    """Any program passes for the browser, since none is started here."""
    return replace(settings, chromium=Path(sys.executable))


def test_rendering_is_offered_where_scripts_fill_a_list(client_of, outsider, follow, serve, check):
    own, client = follow(serve({"/": SHELL}), outsider), client_of(outsider)
    check()
    assert "Set this site to render" in client.get(f"/sites/{own.id}", follow=True).text
    client.post(f"/sites/{own.id}/edit", {"is_rendered": "on"})
    assert Site.objects.get().render
    assert "Set this site to render" not in client.get(f"/sites/{own.id}", follow=True).text


def test_only_the_operator_changes_a_site_that_others_follow(client_of, outsider, follow, lab, settings):
    operators, others = follow(lab), follow(lab, outsider)
    client_of(outsider).post(f"/sites/{others.id}/edit", {"is_rendered": "on"})
    with pytest.raises(InputError, match="only the operator"):
        subscriptions.set_render(others, True, settings)
    assert not Site.objects.get().render
    subscriptions.set_render(operators, True, settings)
    client_of(outsider).post(f"/sites/{others.id}/edit", {"name": "Li"})
    user_limits.add_site(outsider, lab.url(), settings)
    assert Site.objects.get().render
