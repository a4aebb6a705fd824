import { createRequire } from "node:module";

// scripts/install-linters.sh keeps node_modules in .tools, where Go does not look for packages.
const require = createRequire(new URL("../../.tools/npm/", import.meta.url));
const js = require("@eslint/js");
const globals = require("globals");

export default [
  { ignores: [".tools/", "dist/", "out/", "**/testdata/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  {
    // These files are joined into one function. Only tsc sees them together, so it checks their names.
    files: ["browser/internal/script/**/*.js", "browser/internal/handoff/banner.js"],
    rules: { "no-undef": "off" },
  },
  {
    files: ["internal/server/chat/**/*.js", "internal/base/liveview/**/*.js"],
    languageOptions: { sourceType: "module" },
  },
  {
    files: ["**/*.cjs", "**/*.mjs"],
    languageOptions: { globals: globals.node },
  },
];
