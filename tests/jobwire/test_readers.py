"""`jobwire readers`, beside a running `jobwire serve`."""

import json

from tests.support.jobs import make_job, save
from tests.support.readers import Guest
from tests.support.servers import eventually, free_port, is_listening, until


async def test_moderating_a_running_site(jobwire, store, redis):
    port = free_port()
    jobwire.configure(f"[web]\nport = {port}\n[readers]\nenabled = true\n")
    jobwire.start("serve")
    eventually(lambda: is_listening(port))
    address = f"http://127.0.0.1:{port}"
    async with Guest(address) as fan, Guest(address) as loud, Guest(address) as late:
        await fan.enter("/signup", "fan")
        await loud.enter("/signup", "Loud")
        await fan.submit("/u/loud", "/follow")
        await fan.submit("/?q=welder", "/follow")
        await save(store, make_job(1, title="Welder"))
        assert await until(fan.sees) == ["Welder"]  # so `serve` runs the worker
        await loud.say("Fine")
        await loud.say("Spam\nand more")

        assert "Spam and more" in jobwire("readers", "posts", "loud").stdout.splitlines()[1]
        jobwire("readers", "delete-post", 2)
        assert "no post 2" in jobwire("readers", "delete-post", 2, exits=1).stderr

        jobwire("readers", "ban", "LOUD")
        assert await fan.sees() == ["Welder"]
        assert not await loud.is_logged_in()
        assert "suspended" in (await loud.enter("/login", "loud")).text
        members = map(json.loads, jobwire("readers", "list", "--json").stdout.splitlines())
        assert [(m["username"], m["banned"]) for m in members] == [("Loud", True), ("fan", False)]
        jobwire("readers", "unban", "loud")

        password = jobwire("readers", "reset-password", "loud").stdout.strip()
        assert (await loud.enter("/login", "loud")).status_code == 400
        assert (await loud.enter("/login", "loud", password)).url.path == "/home"

        redis.delete("timeline", "posts:1")
        jobwire("readers", "rebuild")
        assert redis.lrange("timeline", 0, -1) == ["1"]
        assert await fan.sees() == ["Fine", "Welder"]

        jobwire("readers", "close-signups")
        answer = await late.post("/signup", data={"username": "late", "password": "long enough"})
        assert answer.status_code == 400 and "Sign-ups are closed" in answer.text
        jobwire("readers", "open-signups")
        jobwire("readers", "delete", "loud", "--yes")
        assert (await late.enter("/signup", "loud")).url.path == "/home"
