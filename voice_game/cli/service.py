"""`voice-game service`: start the game at boot, as a systemd user unit.

It is a user unit, with lingering, because the sound server belongs to the user's session.
"""

import os
import shutil
import subprocess
import sys
from argparse import Namespace

import platformdirs

from voice_game.core.errors import UserError
from voice_game.core.files import write_atomically

UNIT_NAME = "voice-game.service"
UNIT_TEMPLATE = """\
[Unit]
Description=Voice Game
Wants=pipewire.service pipewire-pulse.service
After=pipewire.service pipewire-pulse.service pulseaudio.service
StartLimitIntervalSec=120
StartLimitBurst=4

[Service]
ExecStart={python} -P -m voice_game play --service
{environment}Restart=on-failure
RestartSec=5
SuccessExitStatus=130

[Install]
WantedBy=default.target
"""


def run(args: Namespace) -> None:
    if not shutil.which("systemctl"):
        raise UserError("Starting at boot needs systemd: on this machine, start the game yourself.")
    unit = platformdirs.user_config_path() / "systemd/user" / UNIT_NAME
    if args.action == "remove":
        if unit.exists():
            _run_command("systemctl", "--user", "disable", "--now", UNIT_NAME)
            unit.unlink()
        print("The game will not start at boot.")
        return
    variables = [name for name in ("VOICE_GAME_HOME", "VOICE_GAME_CACHE") if name in os.environ]
    environment = "".join(
        f"Environment={_quote_for_systemd(f'{n}={os.environ[n]}')}\n" for n in variables
    )
    write_atomically(
        unit,
        UNIT_TEMPLATE.format(
            python=_quote_for_systemd(sys.executable), environment=environment
        ).encode(),
    )
    _run_command("loginctl", "enable-linger")
    _run_command("systemctl", "--user", "daemon-reload")
    _run_command("systemctl", "--user", "enable", "--now", UNIT_NAME)
    print("The game is starting, and will start at every boot.")


def _quote_for_systemd(text: str) -> str:
    for special, escaped in ("\\", "\\\\"), ('"', '\\"'), ("%", "%%"), ("\n", "\\n"):
        text = text.replace(special, escaped)
    return f'"{text}"'


def _run_command(*command: str) -> None:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        cause = result.stderr.strip().partition("\n")[0].rstrip(".")
        raise UserError(
            f"`{' '.join(command)}` failed ({cause}): log in as yourself and try again."
        )
