// rows.js PROGRAM SITE ROUNDS: prints the median milliseconds of a call of SITE/rows through the Node
// client.
import {Sitecall} from '../../packages/node/index.js';

const [program, site, rounds] = process.argv.slice(2);
const client = new Sitecall({program});
const times = [];
for (let round = 0; round < Number(rounds); round++) {
  const started = performance.now();
  await client.call(site, 'rows');
  times.push(performance.now() - started);
}
console.log(times.sort((one, other) => one - other)[times.length >> 1]);
await client.close();
