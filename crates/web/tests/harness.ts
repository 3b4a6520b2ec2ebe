// Runs the real `frisson` command and a headless Chromium.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { env, platform } from "node:process";
import { createInterface } from "node:readline";

import { type Browser, chromium } from "playwright-core";

const SUFFIX = platform === "win32" ? ".exe" : "";
const FRISSON = env.FRISSON ?? join(import.meta.dirname, `../../../target/debug/frisson${SUFFIX}`);

export function frisson(...flags: string[]): string {
  return execFileSync(FRISSON, flags, { encoding: "utf8" });
}

export function launch(): Promise<Browser> {
  const names = ["chromium", "chromium-browser", "google-chrome", "chrome"];
  const folders = env.PATH?.split(delimiter) ?? [];
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name + SUFFIX)));
  const executablePath = env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("No Chromium is on PATH; install it, or set CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class Server {
  private constructor(
    private readonly process: ChildProcess,
    readonly url: URL,
  ) {}

  static start(path: string, store: string, port = "0", ...more: string[]): Promise<Server> {
    return Server.run("review", path, "--store", store, "--port", port, ...more);
  }

  static async run(...flags: string[]): Promise<Server> {
    const child = spawn(FRISSON, [...flags, "--no-open"]);
    let errors = "";
    child.stderr.on("data", (text: Buffer) => (errors += text.toString()));
    await once(child, "spawn");
    // A live command keeps stdout for its JSON.
    for await (const line of createInterface(flags[0] === "live" ? child.stderr : child.stdout)) {
      return new Server(child, new URL(line.slice(line.indexOf("http"))));
    }
    throw new Error(`frisson printed no address: ${errors}`);
  }

  /** An address on the server, with the token. */
  at(path: string): URL {
    return new URL(path + this.url.search, this.url);
  }

  send(text: string): void {
    this.process.stdin?.write(text);
  }

  /** Ends the process with no chance to tidy up. */
  async kill(): Promise<void> {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }
}
