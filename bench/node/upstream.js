// upstream.js FOLDER: a site that is quick enough not to be what a load test measures. It serves the
// folder's files, and at /echo?n=N one row with that N. Prints its address.
import {readFileSync, readdirSync} from 'node:fs';
import {createServer} from 'node:http';

const folder = process.argv[2];
const files = new Map(readdirSync(folder).map(name => [`/${name}`, readFileSync(`${folder}/${name}`)]));
const server = createServer(({url}, response) => {
  response.setHeader('Content-Type', url.endsWith('.html') ? 'text/html; charset=utf-8' : 'application/json');
  response.end(files.get(url) ?? JSON.stringify([{n: url.split('=')[1]}]));
}).listen(0, '127.0.0.1', () => console.log(JSON.stringify({url: `http://127.0.0.1:${server.address().port}`})));
