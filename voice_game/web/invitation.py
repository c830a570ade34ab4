"""Formats the address and room code for speech, the terminal and the scoreboard."""

from dataclasses import dataclass
from functools import cached_property

import segno

from voice_game.core.effects import say
from voice_game.dialog.catalog import load_catalog
from voice_game.dialog.responses import render_response

HALF_BLOCKS = " ▄▀█"  # indexed by 2 * top + bottom


def _render_response(key: str, **values: str) -> str:
    return render_response(say(key, **values), load_catalog())


@dataclass(frozen=True)
class Invitation:
    host: str
    port: int
    code: str

    @property
    def address(self) -> str:
        return f"{self.host}:{self.port}"

    @property
    def grouped_code(self) -> str:
        return f"{self.code[:3]} {self.code[3:]}"

    @cached_property
    def qr(self) -> segno.QRCode:
        # Capitals pack more tightly, so the longest address still fits in 25 modules.
        return segno.make_qr(f"HTTP://{self.address}/{self.code}", version=2, error="L")

    @cached_property
    def image(self) -> str:
        return self.qr.svg_data_uri(light="white")

    def format_speech(self) -> str:
        """Return the invitation digit by digit, with pauses, and with the code twice."""
        host = _render_response("dot").join(" ".join(part) for part in self.host.split("."))
        code = f"{' '.join(self.code[:3])}, {' '.join(self.code[3:])}"
        return _render_response("invitation", host=host, port=" ".join(str(self.port)), code=code)

    def format_line(self) -> str:
        return f"Open {self.address} and enter the room code {self.grouped_code}."

    def format_qr_text(self) -> str:
        """Return the QR code and address as 13 rows of equal width, so that they can be centred.

        The terminal's background is the quiet zone, whether it is dark or light.
        """
        modules = [*self.qr.matrix, bytearray(len(self.qr.matrix))]
        rows = [
            "".join(HALF_BLOCKS[2 * top + bottom] for top, bottom in zip(upper, lower, strict=True))
            for upper, lower in zip(modules[::2], modules[1::2], strict=True)
        ]
        labels = {4: "Scan this, or open", 5: self.address, 7: "Room code", 8: self.grouped_code}
        return "\n".join(
            f"    {row}    {labels.get(index, ''):21}" for index, row in enumerate(rows)
        )
