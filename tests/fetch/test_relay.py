"""The headers of a script's requests, in real Chromium."""

import json

import pubwatch
from tests.scan.test_rendering import SHELL, needs_chromium

SCRIPT = """<script>(async () => { for (let part = 0, parts = 1; part < parts; part++) {
    const reply = await fetch('%s', {headers: {'X-Api-Key': 'public', 'X-Part': part}})
    parts = +reply.headers.get('X-Parts')
    document.querySelector('#pubs').insertAdjacentHTML('beforeend',
        `<li>M. Li and K. Berg. ${await reply.json()}. <i>Marine Geology</i>, 12(3):45-67, 2021.</li>`)
}})()</script>"""


@needs_chromium
def test_a_script_sends_its_own_headers_and_reads_those_of_the_reply(serve, titles):
    def answer(handler):
        handler.send_response(200 if handler.headers["X-Api-Key"] == "public" else 401)
        handler.send_header("X-Parts", len(titles))
        handler.end_headers()
        handler.wfile.write(json.dumps(titles[int(handler.headers["X-Part"] or 0)]).encode())

    site = serve({"/": SHELL + SCRIPT % "/api", "/api": answer})
    assert [paper.title for paper in pubwatch.extract(site.url(), render=True)] == titles
