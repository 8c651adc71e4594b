// Validates a server's OpenAPI document, generates its types, and compiles and runs a program
// that uses them. Prints the program's output.
//
//   node generated.js URL TOKEN PROGRAM.mts      the program imports "./api.js"
import { execFileSync } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { Validator } from "@seriousme/openapi-schema-validator";
import generate, { astToString } from "openapi-typescript";

const [url, token, program] = process.argv.slice(2);
const answer = await fetch(`${url}/openapi.json`, { headers: { Authorization: `Bearer ${token}` } });
const document = await answer.json();
const verdict = await new Validator().validate(structuredClone(document));
if (!verdict.valid) throw new Error(JSON.stringify(verdict.errors));

const modules = fileURLToPath(new URL("node_modules", import.meta.url));
const run = (...words) => execFileSync("node", words, { cwd: dirname(program), stdio: "inherit" });
symlinkSync(modules, `${dirname(program)}/node_modules`);
writeFileSync(`${dirname(program)}/api.ts`, astToString(await generate(document, { defaultNonNullable: false })));
run(`${modules}/typescript/bin/tsc`, "--strict", "--skipLibCheck", "--module", "nodenext", program);
run(program.replace(/\.mts$/, ".mjs"));
