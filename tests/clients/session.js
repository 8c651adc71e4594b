// An agent's session through an official MCP client. Prints what it saw, as JSON.
//
//   node session.js CLIENT SEARCH_URL RELEASE_URL SERVER_COMMAND...
//   node session.js CLIENT SEARCH_URL RELEASE_URL MCP_URL TOKEN
//
// The site "slow" must be installed; its operation answers once RELEASE_URL has been fetched.

const [name, searchUrl, releaseUrl, command, ...args] = process.argv.slice(2);

const clients = {
  sdk: ["@modelcontextprotocol/sdk/client/index.js", "@modelcontextprotocol/sdk/client/stdio.js", {}],
  client: [
    "@modelcontextprotocol/client",
    "@modelcontextprotocol/client/stdio",
    { versionNegotiation: { mode: "auto" } },
  ],
};
const [clientModule, transportModule, options] = clients[name];
const { Client } = await import(clientModule);
const { StdioClientTransport } = await import(transportModule);

const client = new Client({ name: "sitecall-tests", version: "1" }, options);
const httpModule = name === "sdk" ? "@modelcontextprotocol/sdk/client/streamableHttp.js" : clientModule;
const { StreamableHTTPClientTransport } = await import(httpModule);
await client.connect(
  URL.canParse(command)
    ? new StreamableHTTPClientTransport(new URL(command), {
        requestInit: { headers: { Authorization: `Bearer ${args[0]}` } },
      })
    : new StdioClientTransport({ command, args, env: process.env }),
);

async function ask(tool, input) {
  return (await client.callTool({ name: tool, arguments: input })).structuredContent;
}

async function call(tool, input) {
  let answer = await ask(tool, input);
  while (answer.class === "pending") answer = await ask("get_job", { job: answer.job });
  if (!answer.ok) throw new Error(`${tool}: ${JSON.stringify(answer)}`);
  return answer;
}

const revision = client.transport.protocolVersion;
const tools = (await client.listTools()).tools.map((tool) => tool.name);
const learned = await call("learn_site", { url: searchUrl, args: { q: "heron" }, args2: { q: "otter" } });
const search = { site: learned.site, op: learned.op, args: { q: "badger" } };
const whole = await call("call_operation", search);

const pieces = [await call("call_operation", { ...search, view: { maxChars: 1000 } })];
while (pieces.at(-1).more) pieces.push(await call("get_result", pieces.at(-1).more));

const pending = await ask("call_operation", { site: "slow", op: "wait" });
await fetch(releaseUrl);
const collected = await call("get_job", { job: pending.job });

await client.close();
console.log(JSON.stringify({ revision, tools, whole, pieces, pending, collected }));
