import lxml.html

from tests.support.readers import PASSWORD


async def test_every_link_form_and_redirect_stays_under_the_sub_path(open_site):
    guest = await (await open_site(base_url="http://jobs.example/board"))()
    landed = [await guest.get("/board/account")]
    landed.append(await guest.submit("/board/signup", "/signup", username="a1", password=PASSWORD))
    landed.append(await guest.submit("/board/home", "/home", body="We are hiring"))
    landed.append(await guest.submit("/board/?q=rust", "/follow"))
    assert [page.url.path.removeprefix("/board") for page in landed] == [
        "/login",
        "/home",
        "/home",
        "/",
    ]
    for path in ("home", "account", "timeline", "members", "u/a1"):
        landed += [await guest.get(f"{root}{path}") for root in ("/board/", "/")]
    for page in landed:
        targets = lxml.html.fromstring(page.text).xpath("//@href | //@action")
        local = [target for target in targets if target.startswith("/")]
        assert local
        assert all(target.startswith("/board/") for target in local), page.url
