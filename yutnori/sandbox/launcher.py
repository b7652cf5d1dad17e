"""Confines itself, and then starts one program after another, as a script of its own.

Its children inherit the confinement, so a run costs no more than an unconfined one. Nothing of
the harness is in this process for them to reach. Standard input is a pipe that only the harness
holds open: when that ends, so does the whole process group.

The socket named on the command line brings messages, each a length and then marshalled data. The
first is the policy. Each later one is a program, with its three streams, and gets two replies.
"""

import _socket  # Importing `socket` would nearly double the time to start.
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
SPARE_DESCRIPTORS = 64  # Left for the streams and the sockets.
THREAD_STACK = 1 << 20  # By default a thread would reserve as much as a program's stack.
# From <linux/seccomp.h>.
NO_SPECTRE_MITIGATION, NEW_LISTENER = 4, 8
RECEIVE_CALL, ANSWER_CALL, ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40182103
CALL = "=Q40xQ24x"  # Of a `seccomp_notif`: its id, and the call's third argument.

_libc = ctypes.CDLL(None, use_errno=True)


def system_call(number: int, *arguments: int | bytes | None) -> int:
    words = (
        ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in arguments
    )
    if (result := int(_libc.syscall(ctypes.c_long(number), *words))) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


class UnnamedFiles:
    """Makes each file that a program opens with O_TMPFILE, in the scratch folder.

    C's `tmpfile` asks for one in /tmp, whatever TMPDIR says, and Landlock cannot allow that without
    opening all of /tmp. The path in the call is never looked at. Create this before confining
    the main thread, since the filter forbids the requests that answer a call.
    """

    def __init__(self, ioctl: int, folder: str) -> None:
        self._ioctl, self._folder, self._listener = ioctl, folder, -1
        self._waiting = _thread.allocate_lock()
        self._waiting.acquire()
        _thread.start_new_thread(self._serve, ())

    def listen_to(self, listener: int) -> None:
        self._listener = listener
        self._waiting.release()

    def _serve(self) -> None:
        self._waiting.acquire()
        while True:
            call = ctypes.create_string_buffer(struct.calcsize(CALL))
            try:
                self._request(RECEIVE_CALL, ctypes.addressof(call))
                self._answer(*struct.unpack(CALL, call.raw))
            except (FileNotFoundError, InterruptedError):
                continue  # The caller has ended, or a signal came.

    def _answer(self, call: int, flags: int) -> None:
        try:
            descriptor, error = self._give_a_file(call, flags), 0
        except OSError as refusal:
            descriptor, error = 0, -(refusal.errno or 1)
        self._request(ANSWER_CALL, struct.pack("=QqiI", call, descriptor, error, 0))

    def _give_a_file(self, call: int, flags: int) -> int:
        unnamed = os.O_TMPFILE | os.O_RDWR  # type: ignore[attr-defined,unused-ignore]
        ours = os.open(self._folder, unnamed | flags & (os.O_EXCL | os.O_APPEND), 0o600)
        try:
            addition = struct.pack("=QIIII", call, 0, ours, 0, flags & os.O_CLOEXEC)
            return self._request(ADD_DESCRIPTOR, addition)
        finally:
            os.close(ours)

    def _request(self, request: int, argument: int | bytes) -> int:
        return system_call(self._ioctl, self._listener, request, argument)


def add_rules(calls: dict[str, int], ruleset: int, rules: list[tuple[str, int]]) -> None:
    """Add Landlock's rules, and leave their paths open as far as the limit on files allows.

    A rule is bound to an inode. On 9p, which serves WSL2's Windows drives, a path that nobody
    holds open gets a new inode at each use.
    """
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = min(soft + len(rules), hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
    for path, rights in rules:
        try:
            opened = os.open(path, os.O_PATH)  # type: ignore[attr-defined,unused-ignore]
        except OSError:
            continue
        system_call(calls["landlock_add_rule"], ruleset, 1, struct.pack("=Qi", rights, opened), 0)
        if opened > most - SPARE_DESCRIPTORS:
            os.close(opened)


def confine(
    calls: dict[str, int], handled: int, rules: list[tuple[str, int]], bpf: bytes, scratch: str
) -> None:
    """Apply Landlock and seccomp to this thread, and give up root's capabilities."""
    unnamed_files = UnnamedFiles(calls["ioctl"], scratch)
    for option, value in (38, 1), (4, 0), (36, 1):  # No new privileges, not dumpable, subreaper.
        system_call(calls["prctl"], option, value, 0, 0, 0)
    ruleset = system_call(calls["landlock_create_ruleset"], struct.pack("=Q", handled), 8, 0)
    add_rules(calls, ruleset, rules)
    system_call(calls["landlock_restrict_self"], ruleset, 0)
    os.close(ruleset)
    system_call(calls["capset"], struct.pack("=Ii", 0x20080522, 0), bytes(24))
    code = ctypes.create_string_buffer(bpf)
    program = struct.pack("HP", len(bpf) // 8, ctypes.addressof(code))
    # Older kernels would slow the program with Spectre mitigations.
    flags = NO_SPECTRE_MITIGATION
    try:
        unnamed_files.listen_to(system_call(calls["seccomp"], 1, flags | NEW_LISTENER, program))
    except OSError:
        # A process can have only one listener, and a container may be it. O_TMPFILE then fails.
        system_call(calls["seccomp"], 1, flags, program)


def end_with_the_harness() -> None:
    os.read(0, 1)
    os.killpg(0, SIGKILL)


def receive(channel: _socket.socket) -> tuple[bytes, list[int]]:
    length, extras, _, _ = channel.recvmsg(8, _socket.CMSG_SPACE(12))
    streams = [stream for _, _, data in extras for stream in struct.unpack("3i", data)]
    for stream in streams:
        os.set_inheritable(stream, False)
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
    _thread.stack_size(THREAD_STACK)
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
        actions = [(os.POSIX_SPAWN_DUP2, stream, place) for place, stream in enumerate(streams)]
        try:
            os.chdir(cwd)
            argv = [*prefix, *argv]
            pid = os.posix_spawn(
                argv[0], argv, env, file_actions=actions, setsigdef=(SIGPIPE, SIGXFSZ)
            )
        except OSError as error:
            pid = -(error.errno or 1)
        for stream in streams:
            os.close(stream)
        channel.sendall(struct.pack(STARTED, pid))
        if pid > 0:
            _, status, usage = os.wait4(pid, 0)
            # A child's peak starts at ours, which is a few MB.
            seconds = usage.ru_utime + usage.ru_stime
            channel.sendall(struct.pack(ENDED, status, seconds, usage.ru_maxrss, any_left()))


if __name__ == "__main__":
    try:
        main()
    finally:
        # When the harness dies, this thread may notice first. Its exit would end the other one.
        os.killpg(0, SIGKILL)
