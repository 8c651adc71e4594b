// Runs before a page's own scripts, and keeps track of the work that the page has scheduled and of
// when its text last changed. A page with no work due and no request open can change no more, so
// nobody has to wait for it.
() => {
  /**
   * @typedef {object} Timer Times are by performance.now().
   * @property {number} born
   * @property {number} delay
   * @property {number} due
   * @property {boolean} repeats
   * @property {number[]} runs The last two runs of it, or of the timers that led to it.
   * @property {Function|string} callback
   *
   * @typedef {object} Question All are milliseconds but the last two.
   * @property {number} quiet How long nothing has happened.
   * @property {number} horizon How long after that a timer still matters.
   * @property {number} recent Timers younger than this follow a request with an argument.
   * @property {boolean} strict Every timer matters, however often it has run in vain.
   * @property {string[]} values The arguments, if the page is to say whether it shows them.
   */
  if (window !== top) return;
  const LONGEST_TURN_MS = 250;
  const TRIAL_MS = 300; // how long a repeating timer may run in vain before it is ignored
  const NEAR_MS = 800;
  // The pause between two polls of a search. Caches set timers of two seconds after every answer, so
  // those count only on a page that looks unfinished.
  const POLL_MS = 1600;
  const SLOW_POLL_MS = 3000;
  const WAITING_PAGE_MS = 6000;
  const LEAVING_MS = 10000;
  const RELOAD_MS = 3000;
  const SPARSE_TEXTS = 10;
  const SPARSE_LETTERS = 300;
  const TICKER_CHANGES = 3;
  const TICKER_LETTERS = 200;
  const LONGEST_COUNTDOWN = 10;
  const ECHOES = 3; // fewer may be a heading and a breadcrumb above rows that are yet to come
  const NAVIGATES = /location(\.href)?\s*=[^=]|location\.(replace|assign)\(|\.submit\(/;

  /** @type {Map<string, Timer>} */
  const timers = new Map();
  const now = performance.now.bind(performance);
  const whenIdle = requestIdleCallback.bind(window);
  /** @type {?Timer} */
  let running = null;

  /** @param {string} schedule @param {string} cancel @param {string} kind @param {boolean} repeats */
  function watch(schedule, cancel, kind, repeats) {
    window[schedule] = new Proxy(window[schedule], {
      apply(original, self, [callback, ...rest]) {
        if (typeof callback !== 'function' && kind !== 'timer') {
          return Reflect.apply(original, self, [callback, ...rest]);
        }
        const delay = kind === 'timer' ? Number(rest[0]) || 0 : 0;
        const goesOn = running && !repeats && String(running.callback) === String(callback);
        const timer = { born: now(), delay, due: now() + delay, repeats, runs: goesOn ? running.runs : [], callback };
        const id = Reflect.apply(original, self, [function (...values) {
          if (repeats) timer.due = now() + delay;
          else timers.delete(key);
          timer.runs = [now(), timer.runs[0]];
          running = timer;
          try {
            return typeof callback === 'function' ? callback.apply(this, values) : (0, eval)(callback);
          } finally {
            running = null;
          }
        }, ...rest]);
        const key = `${kind} ${id}`;
        timers.set(key, timer);
        return id;
      },
    });
    window[cancel] = new Proxy(window[cancel], {
      apply(original, self, values) {
        timers.delete(`${kind} ${values[0]}`);
        return Reflect.apply(original, self, values);
      },
    });
  }

  watch('setTimeout', 'clearTimeout', 'timer', false);
  watch('setInterval', 'clearInterval', 'timer', true);
  watch('requestAnimationFrame', 'cancelAnimationFrame', 'frame', false);
  watch('requestIdleCallback', 'cancelIdleCallback', 'idle', false);

  /** @type {ShadowRoot[]} */
  const shadows = [];
  /** @type {WeakMap<Node, string>} */
  const lastData = new WeakMap();
  /** @type {WeakMap<Node, number>} */
  const rewrites = new WeakMap();
  const wordings = new Set();
  /** @type {Text[]} */
  let texts = [];
  /** @type {number[]} */
  let numbers = [];
  let mostTexts = 0;
  let isSparse = true;
  let touchedAt = 0;
  let isTouched = true;
  let changedAt = 0;
  let changes = 0;

  const observer = new MutationObserver(() => {
    touchedAt = now();
    isTouched = true;
  });
  const observe = (/** @type {Node} */ root) =>
    observer.observe(root, { subtree: true, childList: true, characterData: true });
  document.addEventListener('readystatechange', () => {
    touchedAt = now();
    isTouched = true;
    observe(document);
  }, { once: true });
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(original, self, values) {
      const root = Reflect.apply(original, self, values);
      shadows.push(root);
      observe(root);
      return root;
    },
  });

  /** @returns {Text[]} */
  function findTexts() {
    const found = [];
    for (const root of [document.body, ...shadows].filter((node) => node?.isConnected)) {
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
      for (let node = walker.nextNode(); node; node = walker.nextNode()) {
        if (/\S/.test(node.data) && !/^(no)?script$|^style$/.test(node.parentNode.localName)) found.push(node);
      }
    }
    return found;
  }

  /**
   * A clock changes only its digits, and a ticker rewrites one short text over and over.
   * @param {Text} node @returns {boolean}
   */
  function isNews(node) {
    if (lastData.get(node) === node.data) return false;
    lastData.set(node, node.data);
    const wording = node.data.replace(/\p{Nd}+/gu, '0');
    if (wordings.has(wording)) return false;
    wordings.add(wording);
    const count = (rewrites.get(node.parentNode) ?? 0) + 1;
    rewrites.set(node.parentNode, count);
    return count <= TICKER_CHANGES || wording.length > TICKER_LETTERS;
  }

  /** A page that counts the seconds down is about to do something. @returns {boolean} */
  function countsDown() {
    const earlier = numbers;
    numbers = isSparse ? texts.flatMap((node) => node.data.match(/\d+/g) ?? []).map(Number) : [];
    const moved = earlier.map((from, index) => [from, numbers[index]]).filter(([from, to]) => from !== to);
    return moved.length === 1 && moved[0][0] <= LONGEST_COUNTDOWN && moved[0][1] === moved[0][0] - 1;
  }

  const isShown = (/** @type {Text} */ node) => node.parentElement?.checkVisibility() ?? true;

  function readText() {
    texts = findTexts();
    let shown = 0;
    let letters = 0;
    isSparse = !texts.some((node) => isShown(node) &&
      (++shown >= SPARSE_TEXTS || (letters += node.data.trim().length) >= SPARSE_LETTERS));
    const signs = [texts.filter(isNews).length > 0, texts.length > mostTexts, countsDown()];
    mostTexts = Math.max(mostTexts, texts.length);
    isTouched = false;
    if (!signs.includes(true)) return;
    changedAt = touchedAt;
    changes++;
  }

  /**
   * On a busy machine a request is reported late, and the question about it arrives late. The page's
   * own record says when it really left.
   * @param {number} recent @returns {number}
   */
  function trueAge(recent) {
    const reported = now() - recent;
    const sent = recent < 0 ? undefined : performance.getEntriesByType('resource').findLast((entry) =>
      /^(fetch|xmlhttprequest)$/.test(entry.initiatorType) && entry.startTime <= reported);
    return sent && reported - sent.startTime <= POLL_MS ? now() - sent.startTime : recent;
  }

  /** @param {Timer} timer @param {Question} question @param {boolean} isBusy @returns {boolean} */
  function matters(timer, { quiet, horizon, recent, strict }, isBusy) {
    const since = now() - quiet;
    const wait = timer.due - since;
    if (strict) return wait <= horizon;
    if (quiet >= TRIAL_MS && timer.runs[timer.repeats ? 0 : 1] > since) return false;
    const mayPoll = timer.born >= now() - recent && timer.delay <= (isBusy || isSparse ? SLOW_POLL_MS : POLL_MS);
    if (mayPoll && wait <= SLOW_POLL_MS) return true;
    if (timer.repeats || timer.runs.length) return wait <= (isSparse ? horizon : Math.min(horizon, NEAR_MS));
    if (horizon < NEAR_MS) return wait <= horizon;
    return wait <= (isSparse && horizon > NEAR_MS ? WAITING_PAGE_MS : horizon) ||
      (wait <= LEAVING_MS && NAVIGATES.test(String(timer.callback)));
  }

  /**
   * Whether a refresh will soon replace the page. A full page that reloads itself now and then is
   * only keeping up to date.
   * @param {?string} header @returns {boolean}
   */
  function isLeaving(header) {
    const order = document.querySelector('meta[http-equiv=refresh i]')?.content ?? header ?? '';
    const [, seconds, url] = order.match(/^\s*([\d.]+)[\s;,]*(?:url\s*=\s*)?['"]?([^'"]*)/i) ?? [];
    const leadsOn = url && URL.canParse(url, document.baseURI) && new URL(url, document.baseURI).href !== location.href;
    const wait = parseFloat(seconds) * 1000;
    // One that led to a download has left the page in place.
    const isOver = now() > performance.getEntriesByType('navigation')[0]?.loadEventEnd + wait + NEAR_MS;
    return wait <= (leadsOn || isSparse ? LEAVING_MS : RELOAD_MS) && !(isOver && document.readyState === 'complete');
  }

  /** @param {string[]} values @returns {boolean} */
  function echoes(values) {
    let count = 0;
    const lowered = values.map((value) => value.toLowerCase());
    return values.length > 0 && texts.some((node) =>
      lowered.some((value) => node.data.toLowerCase().includes(value)) && isShown(node) && ++count >= ECHOES);
  }

  /** @param {Question & {refresh: ?string, waits: boolean}} question @returns {Promise<object>} */
  async function report(question) {
    const asked = now();
    const isBehind = question.waits &&
      (await new Promise((resolve) => whenIdle(resolve, { timeout: LONGEST_TURN_MS }))).didTimeout;
    if (isTouched) readText();
    const quiet = Math.min(question.quiet + now() - asked, now() - changedAt);
    const moving = document.getAnimations().filter((animation) => animation.playState === 'running');
    const ends = (/** @type {Animation} */ animation) => animation.effect?.getComputedTiming().endTime < Infinity;
    const spins = (/** @type {Animation} */ animation) => !ends(animation) &&
      animation.effect.getKeyframes().some((frame) => /rotate/.test(frame.transform) || frame.rotate);
    const signs = [...document.querySelectorAll('[aria-busy=true], progress:indeterminate')];
    const busy = moving.some(spins) || signs.some((element) => element.checkVisibility());
    const recent = trueAge(question.recent);
    const isWorking = isBehind || moving.some(ends);
    return {
      changes,
      changedAgo: Math.round(now() - changedAt),
      due: (isWorking && quiet < (question.strict ? question.horizon : Math.min(question.horizon, NEAR_MS))) ||
        [...timers.values()].some((timer) => matters(timer, { ...question, quiet, recent }, busy)),
      unscheduled: !isBehind && moving.length === 0 && timers.size === 0,
      leaving: isLeaving(question.refresh),
      loaded: document.readyState === 'complete',
      sparse: isSparse,
      busy,
      echoes: echoes(question.values),
    };
  }

  Object.defineProperty(window, Symbol.for('report'), { value: report });
}
