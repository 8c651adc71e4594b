// client.js PROGRAM URL ROUNDS: prints the median microseconds of a call of tiny/rows through the
// Node client, and of a bare request for its URL.
import {Agent, get} from 'node:http';
import {Sitecall} from '../../packages/node/index.js';

const [program, address, rounds] = process.argv.slice(2);
const client = new Sitecall({program});
const agent = new Agent({keepAlive: true});
const ways = [() => client.call('tiny', 'rows'),
  () => new Promise(resolve => get(address, {agent}, response => response.resume().on('end', resolve)))];
const times = ways.map(() => []);
for (let round = 0; round < Number(rounds); round++) {
  for (const [index, way] of ways.entries()) {
    const started = performance.now();
    await way();
    times[index].push((performance.now() - started) * 1000);
  }
}
console.log(JSON.stringify(times.map(each => each.sort((one, other) => one - other)[each.length >> 1])));
await client.close();
