// Starts the Chromium that CHROMIUM names, or else the one on PATH.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Without these it calls its maker's servers at every start. */
const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
];

export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((own) => join(own, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) {
    throw new Error("there is no `chromium` on PATH; install it, or name it in CHROMIUM");
  }
  return chromium.launch({ executablePath, args: OFFLINE });
}
