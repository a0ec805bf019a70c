"""Checks on the HTML that the site writes."""

import re

import lxml.html


def assert_harmless(html):
    assert not re.search("[\x00-\x08\x0b\x0c\x0e-\x1f]", html)
    page = lxml.html.fromstring(html)
    assert not page.xpath("//img | //@*[starts-with(name(), 'on')]")
    assert not page.xpath("//script[not(@src or @type='application/ld+json')]")
    assert not [url for url in page.xpath("//@href") if url.strip().startswith("javascript")]
