// Drives Firefox and WebKit as the system installs them, which Playwright cannot.
// Each driver gives `goto(address)`, `run(script, args)` and `quit()`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { eventually, folderWith, program } from "./support.mjs";

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a program with a home of its own, and gives a function that ends it and its children. */
function start(file, args, home) {
  const child = spawn(file, args, { stdio: "ignore", detached: true, env: { ...process.env, HOME: home } });
  const ended = once(child, "exit");
  return async () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid);
    await ended;
  };
}

/** Speaks Marionette, in which each message is its length, a colon and JSON. */
export async function firefox() {
  const port = await freePort();
  const profile = folderWith({ "user.js": `user_pref("marionette.port", ${port});` });
  const file = program("FIREFOX", ["firefox-esr", "firefox"]);
  const stop = start(file, ["--headless", "--marionette", "--no-remote", "--profile", profile], profile);
  try {
    const socket = await eventually(async () => {
      const socket = net.connect(port, "127.0.0.1");
      await once(socket, "connect");
      return socket;
    });
    const chunks = socket[Symbol.asyncIterator]();
    let bytes = Buffer.alloc(0);
    const receive = async () => {
      for (;;) {
        const start = bytes.indexOf(":") + 1;
        const end = start && start + parseInt(bytes.toString("latin1", 0, start));
        if (start && bytes.length >= end) {
          const message = JSON.parse(bytes.subarray(start, end));
          bytes = bytes.subarray(end);
          return message;
        }
        bytes = Buffer.concat([bytes, (await chunks.next()).value]);
      }
    };
    const send = async (command, parameters) => {
      const message = JSON.stringify([0, 0, `WebDriver:${command}`, parameters]);
      socket.write(`${Buffer.byteLength(message)}:${message}`);
      const [, , error, result] = await receive();
      if (error) throw new Error(error.message);
      return result?.value;
    };
    await receive();
    await send("NewSession", {});
    return {
      goto: (url) => send("Navigate", { url }),
      run: (script, args) => send("ExecuteScript", { script, args }),
      quit: () => (socket.destroy(), stop()),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Speaks WebDriver, on a screen that nobody sees. */
export async function webkit() {
  const port = await freePort();
  const driver = [program("WEBKIT_DRIVER", ["WebKitWebDriver"]), `--port=${port}`];
  const stop = start(program("XVFB_RUN", ["xvfb-run"]), ["--auto-servernum", ...driver], folderWith());
  const send = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(value.message);
    return value;
  };
  try {
    await eventually(() => send("GET", "status"));
    const session = `session/${(await send("POST", "session", { capabilities: {} })).sessionId}`;
    return {
      goto: (url) => send("POST", `${session}/url`, { url }),
      run: (script, args) => send("POST", `${session}/execute/sync`, { script, args }),
      quit: () => send("DELETE", session).finally(stop),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
