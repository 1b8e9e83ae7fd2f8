#!/usr/bin/env python3
"""Times a keystroke in each page of a wiki until that page's diagnostics arrive, against one `check` of the wiki.

usage: bench/lsp.py BINARY [WIKI]

The keystrokes add a letter to a comment at the end of the page, so the page is computed again, but the rules of its
calculators stay. Nothing is saved. It fails if a page takes more than a tenth of a `check`.
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

RUNS = 3


class Server:
    def __init__(self, binary):
        self.process = subprocess.Popen([binary, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        refresh = {"workspace": {"inlayHint": {"refreshSupport": True}}}
        self.send("initialize", {"capabilities": refresh}, id=0)
        self.wait(lambda message: message.get("id") == 0)
        self.send("initialized", {})

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait(self, is_wanted):
        while True:
            length = int(self.process.stdout.readline().split()[1])
            self.process.stdout.readline()
            if is_wanted(json.loads(self.process.stdout.read(length))):
                return

    def wait_for_whole_check(self):
        self.wait(lambda message: message.get("method") == "workspace/inlayHint/refresh")

    def keystroke(self, uri, version, text):
        start = time.perf_counter()
        document = {"uri": uri, "version": version}
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        self.wait(lambda message: document.items() <= (message.get("params") or {}).items())
        return time.perf_counter() - start


def time_check(binary, wiki):
    start = time.perf_counter()
    subprocess.run([binary, "check", wiki], check=True, capture_output=True)
    return time.perf_counter() - start


def main(binary, wiki="."):
    check = min(time_check(binary, wiki) for _ in range(RUNS))
    server, content, times = Server(binary), Path(wiki, "content").resolve(), []
    pages = sorted(content.rglob("*.md"))
    for page in pages:
        document = {"uri": page.as_uri(), "version": 0, "languageId": "markdown", "text": page.read_text("utf-8")}
        server.send("textDocument/didOpen", {"textDocument": document})
    server.wait_for_whole_check()
    for page in pages:
        text = page.read_text("utf-8") + "\n<!-- "
        best = min(server.keystroke(page.as_uri(), run, f"{text}{'x' * run} -->\n") for run in range(1, RUNS + 1))
        times.append((best, page.relative_to(content).as_posix()))
    server.process.kill()

    times.sort()
    median = statistics.median(seconds for seconds, _ in times)
    rows = [("`check`", check), ("a keystroke, in the median page", median)]
    rows += [("at the ninth decile", times[len(times) * 9 // 10][0]), (f"in the slowest, `{times[-1][1]}`", times[-1][0])]
    print("| | ms | ratio to `check` |\n|---|--:|--:|")
    for name, seconds in rows:
        print(f"| {name} | {seconds * 1000:.0f} | {seconds / check:.3f} |")
    print(f"\n{sum(seconds <= check / 10 for seconds, _ in times)} of {len(times)} pages take a tenth or less.")
    return times[-1][0] > check / 10


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
