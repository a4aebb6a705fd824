// Stands in for Playwright's cli.js. playwright-go runs that file twice, first only to ask
// its version, and loading the whole driver for that would double a cold start.

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const driver = path.join(__dirname, "..", "..", "package");

if (process.argv[2] === "--version") {
  console.log(require(path.join(driver, "package.json")).version);
} else {
  // Chromium inherits this environment.
  for (const name of Object.keys(process.env)) if (/^AWR_SECRET_/i.test(name)) delete process.env[name];
  // The driver can exit before it has removed the profile of a browser that crashed.
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "awr-"));
  os.tmpdir = () => scratch;
  process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
  // Node 22 and later can keep the compiled driver between runs.
  require("node:module").enableCompileCache?.(path.join(__dirname, "compiled"));
  require(path.join(driver, "cli.js"));
}
