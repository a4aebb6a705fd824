// Stands in for Playwright's cli.js, to start the driver faster and to leave nothing behind.

const childProcess = require("node:child_process");
const fs = require("node:fs");
const Module = require("node:module");
const os = require("node:os");
const path = require("node:path");
const vm = require("node:vm");

const driver = path.join(__dirname, "..", "..", "package");

if (process.argv[2] === "--version") {
  console.log(require(path.join(driver, "package.json")).version);
} else {
  const { AWR_SCRATCH: temporary, AWR_DISPOSABLE: disposable } = process.env;
  // Chromium inherits this environment.
  for (const name of Object.keys(process.env)) if (/^AWR_SECRET_/i.test(name)) delete process.env[name];
  // The driver can exit before it has removed the profile of a browser that crashed.
  const scratch = fs.mkdtempSync(path.join(temporary || os.tmpdir(), "awr-"));
  os.tmpdir = () => scratch;
  if (disposable) startBrowserEarly(path.join(__dirname, `${disposable}.json`), scratch);
  process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  keepCompiledCode();
  require(path.join(driver, "cli.js"));
}

/**
 * Writes a file whole or not at all. Without it, the next start is only slower.
 * @param {string} file
 * @param {string | Buffer} content
 */
function remember(file, content) {
  try {
    fs.writeFileSync(`${file}.${process.pid}`, content);
    fs.renameSync(`${file}.${process.pid}`, file);
  } catch {
    fs.rmSync(`${file}.${process.pid}`, { force: true });
  }
}

/**
 * Starts a browser that keeps nothing while the driver loads, as the driver started it last time.
 * The driver is handed that one if it asks for the same again.
 * @param {string} record The file of the last command line.
 * @param {string} scratch
 */
function startBrowserEarly(record, scratch) {
  const { spawn } = childProcess;
  const profile = path.join(scratch, "profile");
  /** @param {string[]} line */
  const start = ([program, ...rest]) =>
    spawn(program, [`--user-data-dir=${profile}`, ...rest], { detached: true, stdio: ["ignore", "pipe", "pipe", "pipe", "pipe"] }).on("error", () => {});
  const last = fs.existsSync(record) ? fs.readFileSync(record, "utf8") : "";
  let browser = last.endsWith('"]') ? start(JSON.parse(last)) : undefined;

  function kill() {
    try {
      if (browser?.pid) process.kill(-browser.pid, "SIGKILL");
      // A full browser that is killed leaves the folder of this socket.
      fs.rmSync(path.dirname(fs.readlinkSync(path.join(profile, "SingletonSocket"))), { recursive: true });
    } catch {
      // It has ended by itself, or has no such socket.
    }
  }
  process.on("exit", kill);
  // There is nothing to save, so closing it in good order would only take time.
  process.stdin.on("close", () => process.exit());

  /** @type {any} */ (childProcess).spawn = (/** @type {string} */ program, /** @type {string[]} */ words) => {
    childProcess.spawn = spawn;
    const line = [program, ...words.filter((word) => !word.startsWith("--user-data-dir="))];
    if (JSON.stringify(line) !== last) remember(record, JSON.stringify(line));
    else if (browser?.pid && browser.exitCode === null && browser.signalCode === null) return browser;
    kill();
    return (browser = start(line));
  };
}

/** Has V8 take the driver's large bundles from the code that it compiled in an earlier run. */
function keepCompiledCode() {
  const loaders = /** @type {any} */ (Module)._extensions;
  const usual = loaders[".js"];
  loaders[".js"] = (/** @type {Module} */ loaded, /** @type {string} */ filename) => {
    if (!filename.endsWith("Bundle.js")) return usual(loaded, filename);
    const file = path.join(__dirname, `${path.basename(filename, ".js")}-${process.version}-${process.arch}.v8`);
    const cachedData = fs.existsSync(file) ? fs.readFileSync(file) : undefined;
    const script = new vm.Script(Module.wrap(fs.readFileSync(filename, "utf8")), { filename, cachedData });
    // By the end, it has compiled the functions that are really used.
    if (!cachedData || script.cachedDataRejected) process.on("exit", () => remember(file, script.createCachedData()));
    script.runInThisContext().call(loaded.exports, loaded.exports, Module.createRequire(filename), loaded, filename, path.dirname(filename));
  };
}
