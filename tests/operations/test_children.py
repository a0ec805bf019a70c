import subprocess
import sys
from pathlib import Path

from aggregator.store.private.folder import Folder
from tests.support.servers import eventually, is_listening

TRIAL = """
import pathlib, sys
from tests.support.program import Program
from tests.support.servers import RedisServer, eventually

folder = pathlib.Path(sys.argv[1])
with RedisServer(folder) as server, Program(folder) as jobwire:
    daemon = jobwire.start("serve", "--port", 0)
    eventually(lambda: "http://" in daemon.log.read_text())
    print(server.port, flush=True)
    input()
"""


def test_a_test_run_that_is_killed_leaves_no_server(tmp_path):
    command, root = [sys.executable, "-c", TRIAL, tmp_path], Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        port, private = int(run.stdout.readline()), Folder(tmp_path / "data")
        assert is_listening(port) and private.has_server()
        run.kill()
    eventually(lambda: not is_listening(port) and not private.has_server())
