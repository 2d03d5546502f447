"""Splits the linked runtime into runtime.wasm and extras.wasm, which only some packs need, and shrinks both.

    split.py BINARYEN_FOLDER LINKED.wasm

The extras are the hooks of the nodes below, the calls below, and all that nothing else calls.
"""
import hashlib
import re
import subprocess
import sys
from pathlib import Path

EXTRA_NODES = ["BodyIk", "DistanceMatch", "FootLock", "MotionMatching", "OrientationWarp", "Ragdoll", "StrideWarp",
               "TurnInPlace"]
# The package reaches these only through a Sender, a Receiver or a Ragdoll, which cannot exist without the extras.
EXTRA_CALLS = "|".join([
    r"^lissom_character_(start_sending|start_receiving|write_packet|read_packet|restore_received|keep_local)$",
    r"^_ZN6lissom7network.*(6Sender|8Receiver|6Stream)",
    r"^lissom_character_(\w*ragdoll\w*|get_up)$"])
FEATURES = [f"--enable-{name}" for name in ["simd", "bulk-memory", "sign-ext", "mutable-globals", "multivalue",
                                            "nontrapping-float-to-int", "reference-types"]]
NAME = r"\$([^\s()]+)"


def hooks_of(node: str, table: set[str]) -> set[str]:
    hooks = {name for name in table if re.search(rf"9node_typeINS_12_GLOBAL__N_1{len(node)}{node}E", name)}
    if not hooks:
        sys.exit(f"split.py: the module has no node {node}")
    return hooks


def extra_functions(text: str) -> set[str]:
    """From the module's text: the functions that no other export or address reaches."""
    head, *bodies = text.split("\n (func ")
    calls = {re.findall(NAME, body[:body.find("\n")])[0]: re.findall(rf"\(call {NAME}", body) for body in bodies}
    table = {name for line in re.findall(r"\(elem .*", head) for name in re.findall(NAME, line)}
    hooks = {hook for node in EXTRA_NODES for hook in hooks_of(node, table)}
    entries = table | set(re.findall(rf'\(export "[^"]*" \(func {NAME}', head))
    waiting = [name for name in entries - hooks if not re.search(EXTRA_CALLS, name)]
    while waiting:
        waiting += calls.pop(waiting.pop(), [])
    return set(calls)


def main() -> None:
    binaryen, linked = map(Path, sys.argv[1:])

    def run(tool: str, *words: str) -> str:
        return subprocess.run([binaryen / tool, *FEATURES, *words], check=True, stdout=subprocess.PIPE,
                              text=True).stdout

    Path("extras.txt").write_text("\n".join(sorted(extra_functions(run("wasm-dis", str(linked))))))
    # Each half imports the other under this name, so that halves of different builds refuse to link.
    build = hashlib.sha256(linked.read_bytes()).hexdigest()[:8]
    run("wasm-split", str(linked), "--split-funcs=@extras.txt", f"--import-namespace={build}",
        f"--placeholder-namespace={build}", "-o1", "runtime.wasm", "-o2", "extras.wasm")
    for module in ["runtime.wasm", "extras.wasm"]:
        run("wasm-opt", "--flatten", "--rereloop", "-Oz", "-Oz", "--low-memory-unused", "--zero-filled-memory",
            "--strip-producers", "--strip-target-features", module, "-o", module)


if __name__ == "__main__":
    main()
