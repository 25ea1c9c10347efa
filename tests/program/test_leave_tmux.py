"""--leave-tmux, with a real tmux that has a shell in its pane."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.fake_terminal import read_capture
from tests.support.program import COMMAND, STILL, Program, columns_of, need, rows_of, run, well_cells
from tests.support.sshd import sshd, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("diagnostics")]

GAME = shlex.join([*COMMAND, *STILL])
LEAVING = f"{GAME} --leave-tmux"
SESSION = "it's #1 $HOME; x"
TIP = "--leave-tmux"


class Tmux:
    """A tmux server of our own, with one session."""

    def __init__(self, folder, stack):
        self.folder = folder
        self.temporary = folder / "tmp"
        self.temporary.mkdir()
        self.command = [need("tmux"), "-u", "-S", str(folder / "a, b's"), "-f", os.devnull]
        self._stack = stack
        environment = {"LC_ALL": "C.UTF-8", "PS1": "$ ", "TMPDIR": str(self.temporary), "SHELL": "/bin/sh"}
        start = ["new-session", "-d", "-s", SESSION, "-x", "80", "-y", "24", "exec /bin/sh"]
        subprocess.run([*self.command, *start], env=os.environ | environment, check=True)
        stack.callback(subprocess.run, [*self.command, "kill-server"], capture_output=True)

    def __call__(self, *words):
        return subprocess.run([*self.command, *words], capture_output=True, encoding="utf-8", check=True).stdout

    def clients(self):
        return self("list-clients", "-F", "#{client_tty} #{session_id} #{pane_id}").splitlines()

    def attach(self, *words, through=None, **options):
        """Attach a terminal that speaks the kitty protocol."""
        count = len(self.clients())
        argv = [*self.command, *(words or ["attach"])]
        if through:
            argv = [*through, shlex.join(argv)]
        terminal = self._stack.enter_context(Program(argv=argv, kitty=True, **options))
        terminal.until(lambda: len(self.clients()) > count)
        return terminal

    def line_for(self, script):
        """Return a short line that runs `script` in the pane's shell and then prints its status."""
        (self.folder / "script").write_bytes(os.fsencode(script))
        return f". {self.folder}/script; echo status=$?\r"

    def type(self, terminal, script):
        terminal.send(self.line_for(script).encode())

    def text(self):
        return self("capture-pane", "-p", "-J", "-S", "-")

    def picture(self):
        return read_capture(self("capture-pane", "-p", "-e", "-N").encode())

    def status(self, terminal=None):
        """Wait for the command in the pane to end, and return its status."""
        (terminal.until if terminal else wait_for)(lambda: re.search(r"status=\d", self.text()))
        return int(re.findall(r"status=(\d+)", self.text())[-1])


@pytest.fixture
def tmux():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:  # A socket's path has to be short.
        yield Tmux(Path(folder), stack)


@pytest.fixture
def ssh(tmp_path):
    with sshd(tmp_path, f"AuthorizedKeysFile {tmp_path}/user.pub\n") as login:
        yield login("-tq")


def play_outside(terminal):
    """Hold Left and then rotate, which takes the piece to the wall only with key releases."""
    terminal.until(terminal.reports_releases)
    terminal.until_piece()
    terminal.tap("tab")
    terminal.press("left")
    terminal.tap("x")
    terminal.until(lambda: columns_of(cells := terminal.piece())[:1] == [0] and len(rows_of(cells)) > 2)
    terminal.release("left")
    terminal.until("Input kitty keyboard")


def lock_a_piece(terminal):
    terminal.tap("space")
    terminal.tap("down")
    terminal.until(lambda: len(terminal.piece()) == 8)


def play_inside(tmux, terminal):
    terminal.until("Input key repeat")
    terminal.tap("q")
    return tmux.status(terminal)


def assert_returned(tmux, terminal, clients):
    """Check that the same client shows the same pane, and that after detaching nothing is left behind."""
    terminal.until(lambda: tmux.clients() == clients)
    assert not any(terminal.flags)
    terminal.send(b"echo typed-$((6 * 7))\r")
    terminal.until("typed-42")
    assert list(tmux.temporary.iterdir()) == []
    tmux("detach-client", "-t", clients[0].split()[0])
    assert (terminal.finish(), terminal.left_behind(), terminal.unread_input()) == (0, [], b"")


def with_process_id(tmux, command):
    """Return a command that writes its process id to the file "pid" first."""
    return shlex.join(["sh", "-c", f"echo $$ > {tmux.folder}/pid; exec {command}"])


def stored_games():
    return json.loads(run("scores", "--json").stdout)


def test_over_ssh_it_gets_key_releases_and_returns_to_the_pane(ssh, tmux):
    tmux("split-window", "-d", "-h", "-l", "5", "-t", "$0", "exec /bin/sh")
    terminal = tmux.attach(through=ssh)
    clients = tmux.clients()
    tmux.type(terminal, f"echo earlier text; {LEAVING}")
    play_outside(terminal)
    assert tmux.clients() == []
    tmux("select-pane", "-t", ":.+")
    lock_a_piece(terminal)
    terminal.tap("q")
    terminal.until("status=0")
    assert re.search(r"earlier text.*\n.*Master", terminal.text())
    assert_returned(tmux, terminal, clients)


@pytest.mark.parametrize("victims", [["game"], ["lender"], ["lender", "game"]], ids="+".join)
def test_it_returns_after_a_kill(tmux, victims):
    terminal = tmux.attach()
    clients = tmux.clients()
    tmux.type(terminal, with_process_id(tmux, LEAVING))
    play_outside(terminal)
    children = subprocess.run([need("pgrep"), "-P", str(terminal.pid)], capture_output=True, check=True).stdout
    processes = {"game": int((tmux.folder / "pid").read_text()), "lender": int(children)}
    for victim in victims:
        os.kill(processes[victim], signal.SIGKILL)
    assert tmux.status(terminal) == (137 if "game" in victims else 129)
    assert_returned(tmux, terminal, clients)


@pytest.mark.parametrize("was_on", [True, False])
def test_after_a_kill_the_mouse_wheel_scrolls_as_before(tmux, was_on):
    terminal = tmux.attach()
    send = terminal.send
    answer = b"?1007;1$y" if was_on else b"?1007;2$y"
    terminal.send = lambda data: send(re.sub(rb"\?1007;\d\$y", answer, data))
    tmux.type(terminal, with_process_id(tmux, LEAVING))
    terminal.until(terminal.reports_releases)
    os.kill(int((tmux.folder / "pid").read_text()), signal.SIGKILL)
    terminal.until("status=137")
    assert (b"\x1b[?1007h" in terminal.output()) == was_on


def test_a_fault_is_reported_in_the_pane(tmux):
    code = "from termtetris.cli import main; from termtetris.ui.app import App; App.run = None; main()"
    terminal = tmux.attach()
    clients = tmux.clients()
    tmux.type(terminal, shlex.join([sys.executable, "-c", code, "--leave-tmux"]))
    assert tmux.status(terminal) == 1
    assert b"\x1b[>31u" in terminal.output()
    assert "stopped by a fault in the program" in tmux.text()
    assert_returned(tmux, terminal, clients)


def test_it_follows_a_resize_ignores_ctrl_z_and_obeys_ctrl_c(tmux):
    terminal = tmux.attach()
    clients = tmux.clients()
    tmux.type(terminal, LEAVING)
    play_outside(terminal)
    terminal.send(b"\x1b[122;5u\x1b[122;5:3u")
    terminal.tap("right")
    terminal.until(lambda: columns_of(terminal.piece()) == [1])
    terminal.resize(120, 24)
    terminal.until(lambda: any(line.find("▝") > 40 for line in terminal.text().splitlines()))
    terminal.send(b"\x1b[99;5u")
    assert tmux.status(terminal) == 130
    assert_returned(tmux, terminal, clients)


def test_a_dropped_link_saves_the_game(ssh, tmux):
    terminal = tmux.attach(through=ssh)
    tmux.type(terminal, LEAVING)
    play_outside(terminal)
    lock_a_piece(terminal)
    os.kill(terminal.pid, signal.SIGKILL)
    assert tmux.status() == 129
    assert [game["mode"] for game in stored_games()] == ["master"]
    assert (tmux.clients(), list(tmux.temporary.iterdir())) == ([], [])


def test_it_keeps_the_folder_arguments_environment_and_output(tmux, home):
    awkward = "a 'b\" ;#$HOME\n\udcff"
    folder = home / awkward
    folder.mkdir()
    terminal = tmux.attach()
    setting_up = f"cd {shlex.quote(str(folder))}; export XDG_DATA_HOME={home}/elsewhere"
    (folder / awkward).write_text('extends = "master"\n')
    tmux.type(terminal, f"{setting_up}; {LEAVING} --log 'a; #b $c' --mode {shlex.quote('./' + awkward)} > result")
    play_outside(terminal)
    lock_a_piece(terminal)
    terminal.tap("q")
    assert tmux.status(terminal) == 0
    assert re.fullmatch(r"[^\x1b]+; saved as game 1\n", (folder / "result").read_text())
    assert json.loads((folder / "a; #b $c").read_text())["frames"] > 0
    assert ((home / "elsewhere").exists(), stored_games()) == (True, [])


@pytest.mark.parametrize("shell", ["fish", "tcsh"])
def test_the_default_shell_does_not_matter(tmux, shell):
    tmux("set", "-g", "default-shell", need(shell))
    terminal = tmux.attach()
    clients = tmux.clients()
    tmux.type(terminal, LEAVING)
    terminal.until(terminal.reports_releases)
    terminal.tap("q")
    assert tmux.status(terminal) == 0
    assert_returned(tmux, terminal, clients)


def test_only_the_client_that_typed_leaves(tmux):
    terminal = tmux.attach()
    [own] = tmux.clients()
    tmux.attach()
    tmux.attach("new-session", "-t", "$0")
    tmux.attach("new-session", "exec /bin/sh")
    clients = set(tmux.clients())
    tmux.type(terminal, LEAVING)
    terminal.until(terminal.reports_releases)
    assert set(tmux.clients()) == clients - {own}
    terminal.tap("q")
    terminal.until("status=0")
    assert set(tmux.clients()) == clients


def test_a_pane_whose_only_commands_are_two_games(tmux):
    terminal = tmux.attach("new-session", f"{LEAVING} && {shlex.join(COMMAND)} doctor --leave-tmux")
    terminal.until(terminal.reports_releases)
    terminal.tap("q")
    terminal.until("left for this test")
    terminal.tap("q")
    assert (terminal.finish(), terminal.left_behind()) == (0, [])


def test_a_host_keeps_its_socket(tmux):
    terminal = tmux.attach()
    tmux.type(terminal, shlex.join([*COMMAND, "versus", "--host", "0", "--leave-tmux"]))
    terminal.until(lambda: terminal.reports_releases() and re.search(r"127\.0\.0\.1:\d+", terminal.text()))
    with Program("versus", "--join", re.search(r"127\.0\.0\.1:\d+", terminal.text())[0], "--profile", "ada"):
        terminal.until("ada")
        terminal.tap("q")
        assert tmux.status(terminal) == 0


def test_the_setting_leaves_and_the_flag_overrules_it(tmux, own):
    own("config.toml", "[input]\nleave_tmux = true\n[looks]\ndiagnostics = true\n")
    terminal = tmux.attach()
    tmux.type(terminal, f"{GAME} && {GAME} --no-leave-tmux")
    terminal.until(terminal.reports_releases)
    terminal.tap("q")
    terminal.until(lambda: well_cells(tmux.picture()))
    assert play_inside(tmux, terminal) == 0
    assert terminal.output().count(b"\x1b[>31u") == 1


def test_a_mistake_is_reported_before_anything_is_detached(tmux):
    terminal = tmux.attach()
    tmux.type(terminal, f"{LEAVING} --mode mister")
    assert tmux.status(terminal) == 1
    assert "did you mean 'master'?" in tmux.text()
    assert b"\x1b[?1049l" not in terminal.output()


def test_outside_tmux_the_flag_does_nothing():
    with Program(*STILL, "--leave-tmux") as program:
        program.until("Input key repeat")
        program.tap("q")
        assert program.finish() == 0
        assert b"tmux" not in program.output()


def test_a_kiosk_refuses_the_flag():
    done = run("--kiosk", "--leave-tmux")
    assert (done.returncode, "--leave-tmux does not go with --kiosk" in done.stderr) == (2, True)


def refusal(tmux, script=LEAVING):
    """Play in the pane without the help of a client, and return the one warning."""
    tmux("send-keys", "-l", tmux.line_for(script))
    wait_for(lambda: "Input key repeat" in tmux.text())
    tmux("send-keys", "q")
    assert tmux.status() == 0
    [warning] = re.findall(r"termtetris: .*", tmux.text())
    return warning


def test_it_stays_without_a_client(tmux):
    assert "no attached terminal shows this pane" in refusal(tmux)


def test_it_stays_with_a_read_only_client(tmux):
    terminal = tmux.attach("attach", "-r")
    # tmux takes no send-keys on behalf of a read-only client, so the game is ended with a signal.
    tmux("new-window", f"{with_process_id(tmux, LEAVING)}; echo status=$?; read line")
    terminal.until("Input key repeat")
    os.kill(int((tmux.folder / "pid").read_text()), signal.SIGINT)
    assert tmux.status(terminal) == 130
    assert "attached read-only" in tmux.text()


def test_it_stays_with_a_control_client(tmux):
    with subprocess.Popen([*tmux.command, "-C", "attach"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL):
        wait_for(tmux.clients)
        assert "control mode" in refusal(tmux)


def test_it_stays_in_a_nested_tmux(tmux):
    tmux.attach(env={"TERM": "screen-256color"})
    assert "inside another tmux" in refusal(tmux)


def test_it_stays_where_detaching_would_end_the_session(tmux):
    tmux.attach()
    tmux("set", "destroy-unattached", "on")
    assert "destroy-unattached" in refusal(tmux)


def test_it_stays_without_the_tmux_program(tmux):
    assert "no tmux program" in refusal(tmux, f"PATH={tmux.folder} {LEAVING}")


def test_it_stays_with_a_tmux_that_is_too_old(tmux):
    old = tmux.folder / "tmux"
    old.write_text(
        f'#!/bin/sh\n[ "$3" = detach-client ] && echo unknown option -- E >&2 && exit 1\nexec {need("tmux")} "$@"\n'
    )
    old.chmod(0o700)
    tmux.attach()
    assert "2.4 or later" in refusal(tmux, f"PATH={tmux.folder} {LEAVING}")


@pytest.mark.parametrize(("socket", "words"), [("gone", b"not running"), ("a, b's", b"not a pane")])
def test_a_stale_variable_detaches_nobody(tmux, socket, words):
    tmux.attach()
    clients = tmux.clients()
    with Program(*STILL, "--leave-tmux", env={"TMUX": f"{tmux.folder / socket},1,0", "TMUX_PANE": "%0"}) as program:
        program.until("Input key repeat")
        assert tmux.clients() == clients
        program.tap("q")
        assert (program.finish(), program.output().count(words)) == (0, 1)


def test_the_tip_is_said_once(tmux):
    terminal = tmux.attach()
    for number in range(2):
        tmux.type(terminal, GAME)
        terminal.until(lambda: "Input key repeat" in tmux.text())
        terminal.tap("q")
        terminal.until(lambda number=number: tmux.text().count("status=0") == number + 1)
        assert tmux.text().count(TIP) == 1


@pytest.mark.parametrize(
    ("term", "script"),
    [("linux", GAME), ("xterm-256color", f"XDG_DATA_HOME={os.devnull} {GAME}")],
    ids=["a terminal without releases", "an unwritable home"],
)
def test_the_tip_is_left_out(tmux, term, script):
    terminal = tmux.attach(env={"TERM": term})
    tmux.type(terminal, script)
    assert play_inside(tmux, terminal) == 0
    assert TIP not in tmux.text()


def test_doctor_gives_the_tip_once(tmux):
    terminal = tmux.attach()
    tmux.type(terminal, shlex.join([*COMMAND, "doctor"]))
    terminal.until("DOCTOR")
    terminal.tap("q")
    assert tmux.status(terminal) == 0
    assert tmux.text().count(TIP) == 1


def test_doctor_outside_reports_the_outer_terminal(tmux):
    terminal = tmux.attach(env={"TERM": "xterm", "SSH_CONNECTION": "a b c d"})
    tmux.type(terminal, shlex.join([*COMMAND, "doctor", "--leave-tmux"]))
    terminal.until(terminal.reports_releases)
    terminal.tap("x")
    terminal.tap("q")
    assert tmux.status(terminal) == 0
    assert all(words in tmux.text() for words in ("kitty keyboard", "xterm, 8 colours", "this is an SSH login"))
    assert TIP not in tmux.text()
