// Calls awr with the TypeScript SDK, and prints {tools, results} as JSON.
//
//   node call.mjs SERVER CALLS
//
// SERVER is "stdio" or the address of /mcp. CALLS is a JSON list of {name, arguments}, in which
// a browser_id stands for the one that was last returned.

import { createRequire } from "node:module";

// scripts/install-test-deps.sh keeps node_modules in .tools, where Go does not look for packages.
const load = createRequire(new URL("../../.tools/mcp-client/", import.meta.url));
/** @type {typeof import("../../.tools/mcp-client/node_modules/@modelcontextprotocol/client/dist/index.cjs")} */
const { Client, StreamableHTTPClientTransport } = load("@modelcontextprotocol/client");
/** @type {typeof import("../../.tools/mcp-client/node_modules/@modelcontextprotocol/client/dist/stdio.cjs")} */
const { StdioClientTransport } = load("@modelcontextprotocol/client/stdio");

const [server, list] = process.argv.slice(2);
/** @type {{name: string, arguments: Record<string, unknown>}[]} */
const calls = JSON.parse(list);
const env = /** @type {Record<string, string>} */ (process.env);

const client = new Client({ name: "awr-test", version: "1" });
await client.connect(
  server === "stdio"
    ? new StdioClientTransport({ command: "awr", args: ["serve", "--stdio"], env })
    : new StreamableHTTPClientTransport(new URL(server), { requestInit: { headers: { Authorization: `Bearer ${env.AWR_TOKEN}` } } }),
);
const { tools } = await client.listTools();
const results = [];
let browserID;
for (const call of calls) {
  if ("browser_id" in call.arguments) call.arguments.browser_id = browserID;
  const result = await client.callTool(call);
  browserID = /** @type {{browser_id?: string} | undefined} */ (result.structuredContent)?.browser_id ?? browserID;
  results.push(result);
}
await client.close();
console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), results }));
