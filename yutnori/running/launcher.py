"""Confines itself, and then starts one program after another, as a script of its own.

Its children inherit the confinement, so a run costs no more than an unconfined one. Nothing of
the harness is in this process for them to reach. Standard input is a pipe that only the harness
holds open: when that ends, so does the whole process group.

The socket named on the command line brings messages, each a length and then marshalled data. The
first is the policy. Each later one is a program, with its three streams, and gets two replies.
"""

import _socket
import _thread
import ctypes
import marshal
import os
import resource
import struct
import sys

SIGKILL, SIGPIPE, SIGXFSZ = 9, 13, 25  # Importing `signal` would double the time to start.
STARTED = "=q"  # The process id, or minus an errno.
ENDED = "=qdq?"  # The wait status, CPU seconds, the peak of memory or 0, and whether any is left.

_libc = ctypes.CDLL(None, use_errno=True)


def system_call(number: int, *arguments: int | bytes | None) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    if (result := int(_libc.syscall(ctypes.c_long(number), *words))) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def confine(calls: dict[str, int], handled: int, rules: list[tuple[str, int]], bpf: bytes) -> None:
    """Apply Landlock and seccomp to this thread, and give up root's capabilities."""
    for option, value in (38, 1), (4, 0), (36, 1):  # No new privileges, not dumpable, subreaper.
        system_call(calls["prctl"], option, value, 0, 0, 0)
    ruleset = system_call(calls["landlock_create_ruleset"], struct.pack("=Q", handled), 8, 0)
    for path, rights in rules:
        try:
            opened = os.open(path, os.O_PATH)  # type: ignore[attr-defined,unused-ignore]
        except OSError:
            continue
        system_call(calls["landlock_add_rule"], ruleset, 1, struct.pack("=Qi", rights, opened), 0)
        os.close(opened)
    system_call(calls["landlock_restrict_self"], ruleset, 0)
    os.close(ruleset)
    system_call(calls["capset"], struct.pack("=Ii", 0x20080522, 0), bytes(24))
    code = ctypes.create_string_buffer(bpf)
    # The flag keeps older kernels from slowing the program with Spectre mitigations.
    system_call(calls["seccomp"], 1, 4, struct.pack("HP", len(bpf) // 8, ctypes.addressof(code)))


def end_with_the_harness() -> None:
    os.read(0, 1)
    os.killpg(0, SIGKILL)


def receive(channel: _socket.socket) -> tuple[bytes, list[int]]:
    length, extras, _, _ = channel.recvmsg(8, _socket.CMSG_SPACE(12))
    streams = [each for _, _, data in extras for each in struct.unpack("3i", data)]
    for each in streams:
        os.set_inheritable(each, False)
    return channel.recv(int.from_bytes(length), _socket.MSG_WAITALL), streams


def any_left() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def main() -> None:
    channel = _socket.socket(fileno=int(sys.argv[1]))
    os.set_inheritable(channel.fileno(), False)
    _thread.start_new_thread(end_with_the_harness, ())  # This thread stays free to kill.
    limits, prefix, linux = marshal.loads(receive(channel)[0])
    for kind, most in limits.items():
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (most if hard < 0 else min(most, hard),) * 2)
    if linux:
        confine(*linux)
    while True:
        request, streams = receive(channel)
        argv, cwd, env = marshal.loads(request)
        actions = [(os.POSIX_SPAWN_DUP2, each, place) for place, each in enumerate(streams)]
        try:
            os.chdir(cwd)
            argv = [*prefix, *argv]
            pid = os.posix_spawn(
                argv[0], argv, env, file_actions=actions, setsigdef=(SIGPIPE, SIGXFSZ)
            )
        except OSError as error:
            pid = -(error.errno or 1)
        for each in streams:
            os.close(each)
        channel.sendall(struct.pack(STARTED, pid))
        if pid > 0:
            _, status, usage = os.wait4(pid, 0)
            # A child's peak starts at ours, which is a few MB.
            seconds = usage.ru_utime + usage.ru_stime
            channel.sendall(struct.pack(ENDED, status, seconds, usage.ru_maxrss, any_left()))


if __name__ == "__main__":
    main()
