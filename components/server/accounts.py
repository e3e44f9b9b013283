"""Whether a connection on loopback comes from the account that runs the server."""

import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

import psutil

Address = tuple[str, int]
_ESTABLISHED = "01"  # Linux lists a closed connection as root's


def is_own_connection(client: Address, server: Address) -> bool:
    """Whether the `client` end of an IPv4 connection to `server` is ours. False if the system can't tell."""
    with suppress(OSError, psutil.Error):
        return _is_in_kernel_table(client, server) if psutil.LINUX else _is_in_own_process(client, server)
    return False


def can_tell_accounts() -> bool:
    """Whether this system recognises a connection that this process makes."""
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as own,
    ):
        return is_own_connection(own.getsockname(), server.getsockname())


def _is_in_kernel_table(client: Address, server: Address) -> bool:
    ends = [
        f"{int.from_bytes(socket.inet_aton(host), sys.byteorder):08X}:{port:04X}"
        for host, port in (client, server)
    ]
    with Path("/proc/net/tcp").open() as table:
        return any(
            row[1:4] == [*ends, _ESTABLISHED] and row[7] == str(os.geteuid()) for row in map(str.split, table)
        )


def _is_in_own_process(client: Address, server: Address) -> bool:
    """Process by process, because macOS shows the whole table only to root."""
    account = psutil.Process().username()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            own = process.net_connections("tcp4") if process.username() == account else []
            if any((connection.laddr, connection.raddr) == (client, server) for connection in own):
                return True
    return False
