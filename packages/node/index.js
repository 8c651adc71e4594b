// A client for sitecall. index.d.ts describes it.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {existsSync} from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import {createInterface} from 'node:readline';
import {fileURLToPath} from 'node:url';

/** @typedef {import('./index.d.ts').Result} Result */
/** @typedef {import('./index.d.ts').Arguments} Arguments */
/** @typedef {import('./index.d.ts').CallOptions} CallOptions */

const OWN_PROGRAM = fileURLToPath(new URL('bin/sitecall', import.meta.url));
// Less than the time after which the server closes an idle connection.
const IDLE_MS = 20000;

export class Failure extends Error {
  /** @param {Result} result @param {unknown} [cause] */
  constructor(result, cause) {
    super(`${result.class}: ${result.reason}; next: ${result.next}`, cause ? {cause} : {});
    Object.assign(this, {name: 'Failure', class: result.class, reason: result.reason, next: result.next, result});
  }
}

/** @param {unknown} cause */
const unanswered = cause => cause instanceof Failure ? cause : new Failure({
  ok: false, class: 'error', reason: `the server gave no whole answer (${cause})`,
  next: 'check that it is running; after a write, check the site before sending it again',
}, cause);

/** @param {http.IncomingMessage} response @returns {Promise<Result>} */
const read = response => new Promise((resolve, reject) => {
  let text = '';
  response.on('data', piece => { text += piece; }).on('error', reject).on('end', () => resolve(text));
}).then(JSON.parse);

/** @param {string} kind @param {string} site @param {string} op */
const pathOf = (kind, site, op) => `/v1/${kind}/${encodeURIComponent(site)}/${encodeURIComponent(op)}`;

export class Sitecall {
  #settings;
  #server;
  #child;

  /** @param {import('./index.d.ts').Settings} settings */
  constructor(settings = {}) {
    this.#settings = settings;
  }

  /** @returns {Promise<{url: string, token: string}>} */
  async #start() {
    const {program = existsSync(OWN_PROGRAM) ? OWN_PROGRAM : 'sitecall', flags = []} = this.#settings;
    const child = spawn(program, ['serve', '--for-parent', '--port=0', ...flags],
      {stdio: ['pipe', 'pipe', 'inherit'], detached: true});
    await once(child, 'spawn');
    this.#child = child;
    const {value = ''} = await createInterface({input: child.stdout})[Symbol.asyncIterator]().next();
    for (const handle of [child, child.stdin, child.stdout]) handle.unref();
    const facts = JSON.parse(value);
    if (!facts.ok) throw new Failure(facts);
    return facts;
  }

  async #connect() {
    const {url, token = process.env.SITECALL_TOKEN ?? ''} = this.#settings.url ? this.#settings : await this.#start();
    const address = new URL(url);
    const scheme = address.protocol === 'https:' ? https : http;
    return {
      scheme, address, prefix: address.pathname.replace(/\/$/, ''),
      agent: new scheme.Agent({keepAlive: true, timeout: IDLE_MS}),
      headers: {Authorization: `Bearer ${token.trim()}`, 'Content-Type': 'application/json'},
    };
  }

  /** @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<http.IncomingMessage>} */
  async #send(method, path, body) {
    const {scheme, address, prefix, agent, headers} = await (this.#server ??= this.#connect());
    return new Promise((resolve, reject) => scheme
      .request(address, {method, path: prefix + path, agent, headers}, response => resolve(response.setEncoding('utf8')))
      .on('error', reject).end(JSON.stringify(body)));
  }

  /** @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<Result>} */
  async request(method, path, body) {
    const result = await this.#send(method, path, body).then(read).catch(error => { throw unanswered(error); });
    if (result.class === 'pending') return this.request('GET', result.nextRequest.path);
    if (result.ok === false && !result.results) throw new Failure(result);
    return result;
  }

  /** @param {string} site @param {string} op @param {Arguments} [args] @param {CallOptions} [options] */
  call(site, op, args, options) {
    return this.request('POST', pathOf('call', site, op), {args, ...options});
  }

  /** @param {string} site @param {string} op @param {Arguments} [args] @param {CallOptions} [options] */
  write(site, op, args, options) {
    return this.request('POST', pathOf('write', site, op), {args, ...options});
  }

  /** @param {string} url @param {object} [options] */
  learn(url, options) {
    return this.request('POST', '/v1/learn', {url, ...options});
  }

  /** @param {string} site @param {string} op @param {Arguments} [args] @param {CallOptions} [options] */
  async* rows(site, op, args, options) {
    const response = await this.#send('POST', `${pathOf('call', site, op)}?format=jsonl`, {args, all: true, ...options})
      .catch(error => { throw unanswered(error); });
    if (response.statusCode !== 200) throw new Failure(await read(response).catch(error => { throw unanswered(error); }));
    // A stream that is cut throws away what it has buffered, so the lines are kept here.
    const lines = [''];
    let wake = () => {};
    let closed = false;
    response.on('error', () => {}).on('close', () => { closed = true; wake(); }).on('data', piece => {
      for (const line of (lines.pop() + piece).split('\n')) lines.push(line);
      wake();
    });
    try {
      // The last line of a list that breaks off is its failure, so one line is held back.
      while (lines.length > 2 || !closed) {
        if (lines.length <= 2) await new Promise(resolve => { wake = resolve; });
        for (const line of lines.splice(0, lines.length - 2)) yield JSON.parse(line);
      }
    } finally {
      if (!closed) response.destroy();
    }
    const last = lines.slice(0, -1).map(line => JSON.parse(line));
    if (!response.complete) throw last[0]?.ok === false ? new Failure(last[0]) : unanswered('it broke off');
    yield* last;
  }

  async close() {
    const server = await this.#server?.catch(() => {});
    const child = this.#child;
    this.#server = this.#child = undefined;
    server?.agent.destroy();
    if (!child || child.exitCode !== null || child.signalCode) return;
    child.ref();
    child.kill();
    await once(child, 'exit');
  }
}
