"""Real replicated and clustered servers on loopback."""

from contextlib import ExitStack

from tests.support.servers import RedisServer, eventually, free_port

_QUICK_SYNC = ("--repl-diskless-sync-delay", "0")


def replicas_of(server):
    with server.client() as client:
        lines = [line for line in client.info("replication").values() if isinstance(line, dict)]
    return sum(line["state"] == "online" for line in lines)


class _Group(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._folder = folder

    def _add(self, name, *options, config=None):
        folder = self._folder / name
        folder.mkdir(parents=True)
        if config is not None:
            (folder / "server.conf").write_text(config)
            options = (str(folder / "server.conf"), *options)
        return self.enter_context(RedisServer(folder, *options))

    def __enter__(self):
        with ExitStack() as undo:
            undo.push(self)
            self._start()
            undo.pop_all()
        return self


class SentinelGroup(_Group):
    """A primary and two replicas, watched by three Sentinels."""

    def __init__(self, folder, down_after=1.0):
        super().__init__(folder)
        self._down_after = round(down_after * 1000)

    def _start(self):
        options = (*_QUICK_SYNC, "--appendonly", "yes")
        # A config file lets a server that is restarted remember whom it follows.
        first = self._add("server-0", *options, config="")
        follow = f"replicaof 127.0.0.1 {first.port}\n"
        self.servers = [first, *(self._add(f"server-{n}", *options, config=follow) for n in (1, 2))]
        eventually(lambda: replicas_of(first) == 2)
        watch = (
            f"sentinel monitor board 127.0.0.1 {first.port} 2\n"
            f"sentinel down-after-milliseconds board {self._down_after}\n"
            f"sentinel failover-timeout board {3 * self._down_after}\n"
        )
        self.sentinels = [self._add(f"sentinel-{n}", "--sentinel", config=watch) for n in range(3)]
        hosts = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in self.sentinels)
        self.url = f"redis+sentinel://{hosts}/board"

    def _views(self):
        for sentinel in self.sentinels:
            if sentinel.process.poll() is None:
                with sentinel.client() as client:
                    yield client.sentinel_master("board")

    def primary(self):
        port = next(self._views())["port"]
        return next(server for server in self.servers if server.port == port)

    def is_ready(self):
        """Whether the Sentinels agree, and know enough to fail over."""
        views = list(self._views())
        return len({view["port"] for view in views}) == 1 and all(
            (view["num-other-sentinels"], view["num-slaves"], view["flags"]) == (2, 2, "master")
            for view in views
        )


class Cluster(_Group):
    """Three primaries that share the slots."""

    def _start(self):
        buses = [free_port() for _ in range(3)]
        self.servers = [
            self._add(f"node-{n}", "--cluster-enabled", "yes", "--cluster-port", str(bus))
            for n, bus in enumerate(buses)
        ]
        self.url = self.servers[0].url
        self._clients = [self.enter_context(server.client()) for server in self.servers]
        for n, client in enumerate(self._clients):
            first, last = n * 16384 // 3, (n + 1) * 16384 // 3 - 1
            client.execute_command("CLUSTER", "ADDSLOTSRANGE", first, last)
            client.execute_command("CLUSTER", "SET-CONFIG-EPOCH", n + 1)
        for n, client in enumerate(self._clients):
            client.execute_command(
                "CLUSTER", "MEET", "127.0.0.1", self.servers[n - 1].port, buses[n - 1]
            )
        for client in self._clients:
            eventually(lambda c=client: "cluster_state:ok" in c.execute_command("CLUSTER", "INFO"))

    def move_slot(self, key):
        """Move the slot of `key` to another node. Pauses once, with half of its keys moved."""
        slot = self._clients[0].execute_command("CLUSTER", "KEYSLOT", key)
        held = [c.execute_command("CLUSTER", "GETKEYSINSLOT", slot, 10_000) for c in self._clients]
        n, keys = next((n, keys) for n, keys in enumerate(held) if keys)
        source, target, port = self._clients[n], self._clients[n - 1], self.servers[n - 1].port
        source_id, target_id = (c.execute_command("CLUSTER", "MYID") for c in (source, target))
        target.execute_command("CLUSTER", "SETSLOT", slot, "IMPORTING", source_id)
        source.execute_command("CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)
        source.migrate("127.0.0.1", port, keys[::2], 0, 5000)
        yield
        source.migrate("127.0.0.1", port, keys[1::2], 0, 5000)
        for client in (target, source, self._clients[n - 2]):
            client.execute_command("CLUSTER", "SETSLOT", slot, "NODE", target_id)
