// Uses the server's page as a person would. Prints what it saw, as JSON.
//
//   node page.js BROWSER URL TOKEN FOLDER      FOLDER gets wide.png and narrow.png
import {readFile} from "node:fs/promises";
import {chromium} from "playwright-core";

const [executablePath, url, token, folder] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
const seen = { faults: [], origins: [] };
page.on("pageerror", (error) => seen.faults.push(String(error)));
page.on("dialog", (dialog) => seen.faults.push(dialog.message()) && dialog.dismiss());
page.on("request", (request) => seen.origins.push(new URL(request.url()).origin));

await page.goto(url);
await page.fill("#token", "wrong");
await page.press("#token", "Enter");
seen.refusal = await page.textContent("#door-problem:not(:empty)");
await page.fill("#token", token);
await page.press("#token", "Enter");

const card = page.locator("[data-op=find]");
async function call(word) {
  await card.locator("[data-param=q]").fill(word);
  await card.getByRole("button", { name: "Call" }).click();
}
await call("down");
seen.failure = await card.locator(".problem").textContent();
await card.getByLabel("All pages").check();
await call("=<img src=x onerror=alert(1)>");
await card.getByText("2 calls", { exact: true }).waitFor();
seen.cells = await card.locator("tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
seen.legend = await card.locator("figcaption span").allTextContents();
seen.description = await card.locator("h3 + p").textContent();
seen.images = await page.locator("img").count();

const [download] = await Promise.all([page.waitForEvent("download"), card.locator(".download").click()]);
seen.csv = await readFile(await download.path(), "utf8");

await page.screenshot({ path: `${folder}/wide.png` });
await page.setViewportSize({ width: 380, height: 900 });
await page.screenshot({ path: `${folder}/narrow.png`, fullPage: true });
seen.overflows = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
await browser.close();
console.log(JSON.stringify(seen));
