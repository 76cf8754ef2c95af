"""Behind nvccw, nvcc has the streams, signals and exit status that it would have alone."""

import contextlib
import functools
import os
import pty
import signal
import subprocess
import time
from subprocess import PIPE

import pytest
from project import NVCCW

COMPILE = ["-c", "k.cu"]


def fake(project, body):
    return project.use(project.recorder(body=body))


def test_arguments_arrive_intact(project):
    odd = ["-DA=a b", '-DB="q"', "-DC=$HOME `x` %PATH% &", "-DD=é 目录 \\", "-I*"]
    fake(project, "").nvccw(*odd, *COMPILE).succeeds()
    assert project.calls[-1]["argv"][1:] == [*odd, *COMPILE]


@pytest.mark.parametrize("status", [0, 1, 42, 255])
def test_the_exit_status_is_nvccs(project, status):
    assert fake(project, f"sys.exit({status})").nvccw(*COMPILE).status == status


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL, signal.SIGSEGV])
def test_death_by_a_signal_is_passed_on(project, number):
    assert fake(project, f"os.kill(os.getpid(), {int(number)})").nvccw(*COMPILE).status == -number


def test_the_three_streams_stay_apart_and_unchanged(project):
    fake(project, "os.write(1, sys.stdin.buffer.read()); os.write(2, b'no end \\xff\\0')")
    with project.start(NVCCW, *COMPILE, stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
        assert process.communicate(b"in\r\n\0") == (b"in\r\n\0", b"no end \xff\0")


def test_joined_streams_keep_their_order(project):
    fake(project, "for i in range(500): os.write(1 + i % 2, b'%d ' % i)")
    with project.start(NVCCW, *COMPILE, stdout=PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdout.read().split() == [b"%d" % i for i in range(500)]


def test_output_is_live(project):
    fake(project, "os.write(2, b'early'); sys.stdin.read()")
    with project.start(NVCCW, *COMPILE, stdin=PIPE, stderr=PIPE) as process:
        assert process.stderr.read(5) == b"early"
        assert process.poll() is None


def test_real_nvcc_keeps_its_colour_on_a_terminal(project):
    def on_terminal(compiler):
        ours, theirs = pty.openpty()
        env = {"TERM": "xterm"}
        project.start(compiler, "-c", "h.cpp", env=env, stdout=theirs, stderr=theirs).wait()
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal:
            return terminal.read(4000)

    project.use("12.9", gcc=13).write("h.cpp", "int x = undeclared;\n")
    assert b"\033[" in on_terminal(project.nvcc)
    assert on_terminal(NVCCW) == on_terminal(project.nvcc)


@pytest.mark.parametrize("line", ["--help", "-c k.cu"])
def test_all_output_reaches_a_slow_terminal(project, line):
    fake(project, "sys.stderr.write('k.cu(1): warning: one of many\\n' * 3000 + 'the end')")
    ours, theirs = pty.openpty()
    with project.start(NVCCW, *line.split(), stdout=theirs, stderr=theirs):
        os.close(theirs)
        received = b""
        with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
            while chunk := terminal.read(2048):  # it ends in EIO
                received += chunk
                time.sleep(0.005)
    assert received.count(b"one of many") == 3000 and received.endswith(b"the end")


@pytest.mark.parametrize("how", ["blocked", "ignored"])
def test_an_inherited_sigchld_does_not_hang_it(project, how):
    def inherit():
        if how == "blocked":
            signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        else:
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    assert fake(project, "sys.exit(7)").nvccw(*COMPILE, preexec_fn=inherit).status == 7


def test_a_signal_ends_it_while_its_reader_has_stopped(project):
    fake(project, "while True: os.write(2, b'warning\\n' * 1000)")
    with project.start(NVCCW, "-c", "k.cu", stderr=subprocess.PIPE) as process:
        process.stderr.read(1)
        time.sleep(0.5)  # for the pipe to fill
        process.terminate()
        assert process.wait(timeout=60) == -signal.SIGTERM


def test_real_nvcc_reads_stdin(project):
    result = project.use("12.9", gcc=13).nvccw("-x", "cu", "-E", "-", stdin="int from_stdin;\n")
    assert "int from_stdin;" in result.succeeds().out


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_reaches_nvcc_which_decides_the_outcome(project, number, send):
    wait = f"signal.pthread_sigmask(signal.SIG_BLOCK, [{int(number)}]); os.write(2, b'!')"
    fake(project, f"import signal; {wait}; signal.sigwait([{int(number)}]); sys.exit(7)")
    default = functools.partial(signal.signal, number, signal.SIG_DFL)  # nohup may have ignored it
    with project.start(
        NVCCW, *COMPILE, stderr=PIPE, start_new_session=True, preexec_fn=default
    ) as process:
        assert process.stderr.read(1) == b"!"
        send(process.pid, number)
        assert process.wait(60) == 7


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGQUIT])
def test_an_ignored_signal_stays_ignored_in_the_same_group(project, number):
    fake(project, f"os.killpg(0, {int(number)}); print(os.getpgrp() == os.getppid())")
    ignore = functools.partial(signal.signal, number, signal.SIG_IGN)
    result = project.nvccw(*COMPILE, preexec_fn=ignore, start_new_session=True)
    assert result.succeeds().out == "True\n"


def test_a_script_without_its_first_line_is_run_by_the_shell(project):
    project.use(project.write("bin/nvcc", 'echo "$@"\n', executable=True))
    assert project.nvccw(*COMPILE).succeeds().out == "-c k.cu\n"


def test_makes_jobserver_stays_open(project):
    ends = "os.environ['MAKEFLAGS'].split('auth=')[1].split()[0]"
    fake(project, f"e = {ends}; 'fifo' in e or [os.fstat(int(fd)) for fd in e.split(',')]")
    project.write("Makefile", f"all:\n\t+{NVCCW} -c k.cu\n")
    project.run("make", "-j3").succeeds()


def test_a_server_that_nvcc_leaves_running_is_not_waited_for(project):
    fake(project, "os.fork() or sys.stdin.read()")
    with project.start(NVCCW, *COMPILE, stdin=PIPE, stderr=PIPE) as process:
        assert process.wait(60) == 0


def test_off_mode_changes_nothing(project):
    fake(project, "").nvccw("-G0", "-o", "gone/k.o", *COMPILE, env={"NVCCW_MODE": "off"})
    assert project.calls[-1]["argv"][1:] == ["-G0", "-o", "gone/k.o", *COMPILE]
    assert not (project.path / "gone").exists()


def test_cmakes_odd_probe_gets_nvccs_own_answer(project):
    result = project.use("12.4", gcc=16).nvccw("-v", "__cmake_determine_cuda")
    assert "#$ TOP=" in result.err and result.said == ""


def test_a_repair_that_needs_a_second_run_is_explained_once_stdin_is_spent(project):
    source = "template <class T> concept Any = true;\n"
    args = "-std=c++20", "-x", "cu", "-c", "-", "-o", "k.o"
    said = project.use("12.9", gcc=9).nvccw(*args, stdin=source).fails().said
    assert "error NW107" in said and "reads from stdin" in said
