"""Presses keys in the window example and takes a screenshot: drive_window.py PROGRAM OUT.png, under an X server."""
import subprocess
import sys
import threading

from PIL import ImageGrab


def xdotool(*arguments: str) -> None:
    subprocess.run(["xdotool", *arguments], check=True, timeout=60)


def drive(window: "subprocess.Popen[str]", screenshot: str) -> None:
    def wait_for(event: str) -> None:
        assert window.stdout is not None
        assert any(line.startswith(event) for line in window.stdout), f"the window never had the event {event}"

    xdotool("search", "--sync", "--onlyvisible", "--name", "^lissom", "windowfocus", "--sync")
    xdotool("keydown", "Left", "keydown", "Up", "keydown", "Shift_L", "key", "e")
    wait_for("@state_entered run")
    wait_for("step")
    xdotool("keyup", "Left")
    wait_for("@montage_completed")
    picture = ImageGrab.grab(xdisplay="")
    picture.save(screenshot)
    xdotool("key", "Escape")
    assert window.wait() == 0

    # The sky and the floor are four flat colours; the character's facets are many more.
    assert len(set(picture.getdata())) > 100, "the window shows no character"


with subprocess.Popen([sys.argv[1]], stdout=subprocess.PIPE, text=True) as process:
    watchdog = threading.Timer(120, process.kill)
    watchdog.start()
    try:
        drive(process, sys.argv[2])
    finally:
        watchdog.cancel()
        process.kill()
