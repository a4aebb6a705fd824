// Stands in for Playwright's cli.js. playwright-go runs that file twice, first only to ask
// its version, and loading the whole driver for that would double a cold start.

const path = require("node:path");

const driver = path.join(__dirname, "..", "..", "package");

if (process.argv[2] === "--version") {
  console.log(require(path.join(driver, "package.json")).version);
} else {
  // Node 22 and later can keep the compiled driver between runs.
  require("node:module").enableCompileCache?.(path.join(__dirname, "compiled"));
  require(path.join(driver, "cli.js"));
}
