// Errands through an official MCP client, from two front pages alone. Every address, label and
// name that a call uses comes from an earlier answer. Prints each errand's calls, bytes and last answer.
//
//   node errands.js WIKI_URL GITEA_URL SERVER_COMMAND...

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [wiki, gitea, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "sitecall-tests", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));

async function errand(steps) {
  const spent = { calls: 0, bytes: 0 };
  const answer = await steps(async (tool, input) => {
    const result = await client.callTool({ name: tool, arguments: input }, undefined, { timeout: 200_000 });
    spent.calls++;
    spent.bytes += Buffer.byteLength(result.content[0].text);
    if (!result.structuredContent.ok) throw new Error(`${tool}: ${result.content[0].text}`);
    return result.structuredContent;
  });
  return { ...spent, answer };
}

function link(page, pattern) {
  const found = Object.entries(page.links).find(([label]) => pattern.test(label));
  if (!found) throw new Error(`no link is like ${pattern}: ${JSON.stringify(page.links)}`);
  return { url: new URL(found[1], page.url).href };
}

const otters = await errand(async (call) => {
  const { nextCall } = await call("find_sites", { query: wiki });
  const { site, operations } = await call(nextCall.tool, nextCall.args);
  const search = operations.find((each) => /\(query/.test(each.signature));
  const view = { fields: search.returns.slice(0, 1) };
  return call("call_operation", { site, op: search.name, args: { query: "otter" }, view });
});

const ottersByPage = await errand(async (call) => {
  const { url, forms } = await call("inspect_page", { url: wiki });
  if (!forms.some((form) => Object.values(form.fields).includes("search"))) throw new Error("no search box");
  return call("learn_site", { url, search: "otter", maxChars: 4500 });
});

const closed = await errand(async (call) => {
  const front = await call("inspect_page", { url: gitea });
  const repository = await call("inspect_page", link(front, /field-notes$/));
  const issues = await call("inspect_page", link(repository, /^Issues\s*\d/));
  return call("get_rows", link(issues, /Closed/));
});

const filed = await errand(async (call) => {
  const front = await call("inspect_page", { url: gitea });
  const issue = await call("inspect_page", link(front, /field-notes#/));
  const { url, forms } = await call("inspect_page", link(issue, /New Issue/));
  const [title] = Object.keys(forms[0].fields);
  const { site, op, params } = await call("learn_site", { url, write: true, fill: { [title]: "Gate open" } });
  return call("call_write_operation", { site, op, args: { [params[0].split(":")[0]]: "Fence down" } });
});

await client.close();
console.log(JSON.stringify({ otters, ottersByPage, closed, filed }));
