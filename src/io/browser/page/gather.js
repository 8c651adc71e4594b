// Gathers the rows of virtual lists, which draw only those in view and leave room for the rest. It
// works on what see.js has just left in `globalThis.sight`, and leaves the rows for its next look in
// `globalThis.gathered`. Each call does one turn of the scrolling.
/**
 * @param {{items: ?string, maxRows: number, mayFetch: boolean, fetched: boolean, refused: boolean,
 *   isLate: boolean}} news `items` selects the rows that are wanted. Since the last turn the page has
 *   `fetched` data; at any time it was `refused` a request.
 * @returns {Promise<?string>} What to do before the next turn: "go" on, or let the page "settle".
 *   Null at the end.
 */
async (news) => {
  /**
   * @typedef {{look: Look, top: number, bottom: number, left: number}} Row Look is see.js's.
   *
   * @typedef {object} List
   * @property {Look[]} line The element that holds the rows, and then its ancestors.
   * @property {Row[]} rows Those that are drawn, from the top down.
   * @property {number} least The least room that could be a row's.
   * @property {Element} scroller
   * @property {number} above The room for rows that are not drawn.
   * @property {number} below
   */
  const LEAST_ROOM = 0.75; // of the distance between two rows
  const LARGEST_ROW = 0.6; // of all that is drawn; a larger one is a table's body, say
  const MAX_NEIGHBOURS = 20; // a box among more than this many is itself a row
  const SLACK_PX = 2;
  const FRAME_MS = 100;

  const { whole, lookAt, markup } = globalThis.sight;
  const page = document.scrollingElement ?? document.documentElement;
  const inner = (/** @type {Look} */ look) => (look.children ?? []).filter((child) => child.seen && child.node instanceof Element);
  const hasContent = (/** @type {Look} */ look) => look.letters > 0 || look.node.localName === 'img' || inner(look).some(hasContent);
  const boxOf = (/** @type {?Look} */ look) => look && (look.box ?? boxOf(inner(look)[0]));
  const floats = (/** @type {Look} */ look) => /sticky|fixed/.test(getComputedStyle(look.node).position);
  const textOf = (/** @type {Look} */ look) => look.node instanceof Text ? look.node.data
    : (look.node.getAttribute('src') ?? '') + (look.children ?? []).filter((child) => child.seen).map(textOf).join('');
  const wordingOf = (/** @type {string} */ text) => text.replace(/\p{Nd}+/gu, '');
  const pixelsOf = (/** @type {?Look} */ look) => (look?.node.getAttribute('style')?.match(/[\d.e+]+px/g) ?? []).map(parseFloat);
  const viewOf = (/** @type {Element} */ scroller) =>
    scroller === page ? new DOMRect(0, 0, innerWidth, innerHeight) : scroller.getBoundingClientRect();
  const scrolls = (/** @type {Element} */ node) => node !== page && node.scrollHeight > node.clientHeight + SLACK_PX &&
    /auto|scroll|hidden/.test(getComputedStyle(node).overflowY) &&
    (node !== document.body || getComputedStyle(document.documentElement).overflowY !== 'visible');

  /** Recycled elements stand in any order. @param {Look} holder @returns {Row[]} */
  const rowsIn = (holder) => inner(holder).filter((look) => hasContent(look) && boxOf(look))
    .map((look) => ({ look, top: boxOf(look).top, bottom: boxOf(look).bottom, left: boxOf(look).left }))
    .sort((one, other) => one.top - other.top || one.left - other.left);

  /** Splits rows wherever another would fit between. @param {Row[]} rows @param {number} least @returns {Row[][]} */
  function runsOf(rows, least) {
    const runs = [];
    let bottom = -Infinity;
    for (const row of rows) {
      if (row.top - bottom >= least) runs.push([]);
      runs.at(-1).push(row);
      bottom = Math.max(bottom, row.bottom);
    }
    return runs;
  }

  const longestOf = (/** @type {Row[][]} */ runs) => runs.reduce((longest, run) => run.length > longest.length ? run : longest, []);

  /**
   * How far the empty room that a script has sized goes on past `edge`: a tall box, padding or a spacer.
   * @param {Look[]} line @param {number} edge @param {number} sign 1 for downwards, and -1 for upwards.
   * @returns {number}
   */
  function roomPast(line, edge, sign) {
    const [near, far] = sign > 0 ? ['top', 'bottom'] : ['bottom', 'top'];
    const past = (/** @type {DOMRect} */ box, /** @type {string} */ side) => (box[side] - edge) * sign;
    let room = 0;
    for (const [level, look] of line.entries()) {
      const others = inner(look).filter((child) => child.box && child !== line[level - 1]);
      if (level && others.length > MAX_NEIGHBOURS) break;
      const spacers = others.filter((child) => !hasContent(child) && [child, inner(child)[0]].flatMap(pixelsOf).length);
      const ahead = others.filter((child) => past(child.box, far) > SLACK_PX && hasContent(child));
      const end = Math.min(...ahead.map((child) => past(child.box, near)).filter((start) => start > -SLACK_PX));
      if (end === Infinity && ahead.length) break;
      const { style } = look.node;
      const padding = parseFloat(style?.[`padding-${far}`]) || parseFloat(style?.[`margin-${far}`]) || 0;
      const isSized = look.box && pixelsOf(look).some((size) => Math.abs(size - look.box.height) <= SLACK_PX);
      room = Math.min(end, Math.max(room + padding, isSized ? past(look.box, far) : 0, ...spacers.map((child) => past(child.box, far))));
      if (end < Infinity || (room > 0 && scrolls(look.node))) break;
    }
    return room;
  }

  /** @param {Look[]} line @returns {?List} */
  function measure(line) {
    const all = line[0].children?.length > 1 ? rowsIn(line[0]) : [];
    const least = LEAST_ROOM * all.reduce((pitch, row, index) =>
      index && row.top - all[index - 1].top > SLACK_PX ? Math.min(pitch, row.top - all[index - 1].top) : pitch, Infinity);
    if (least === Infinity) return null;
    const rows = longestOf(runsOf(all, least));
    const [top, bottom] = [rows[0].top, rows.reduce((lowest, row) => Math.max(lowest, row.bottom), -Infinity)];
    if (rows.some((row) => row.bottom - row.top > LARGEST_ROW * (bottom - top))) return null;
    const [above, below] = [roomPast(line, top, -1), roomPast(line, bottom, 1)];
    if (Math.max(above, below) < least) return { line, rows, least, scroller: page, above: 0, below: 0 };
    const scroller = line.find((look) => scrolls(look.node))?.node ?? page;
    const view = viewOf(scroller);
    // Room that is in view, and still has no rows, is only the layout's.
    return {
      line, rows, least, scroller,
      above: above >= least && top <= view.top + least && scroller.scrollTop ? above : 0,
      below: below >= least && bottom >= view.top + scroller.clientHeight - least ? below : 0,
    };
  }

  /** @param {Look[]} line @param {boolean} isInRoom Something around it may give it room. @returns {List[]} */
  function listsIn(line, isInRoom) {
    const children = inner(line[0]);
    const hasRoom = isInRoom || line[0].sized || children.some((child) => child.holdsSized && !child.letters);
    const list = hasRoom ? measure(line) : null;
    if (list?.above || list?.below) return [list];
    const passesOn = hasRoom && children.length <= MAX_NEIGHBOURS;
    return children.filter((child) => passesOn || child.holdsSized).flatMap((child) => listsIn([child, ...line], passesOn));
  }

  /** @param {List[]} lists @returns {List[]} */
  function wanted(lists) {
    try {
      const items = [...document.querySelectorAll(news.items)];
      const holds = (/** @type {Node} */ node) => items.some((item) => node.contains(item) || item.contains(node));
      return items.length ? lists.filter((list) => holds(list.line[0].node)) : lists;
    } catch {
      return lists; // the selector has something of our own in it
    }
  }

  /** @param {Element} scroller @param {number} distance */
  async function scroll(scroller, distance) {
    scroller.scrollBy({ top: distance, behavior: 'instant' });
    await new Promise((resolve) => {
      requestAnimationFrame(() => requestAnimationFrame(resolve));
      setTimeout(resolve, FRAME_MS);
    });
  }

  /**
   * Scrolls so that the last row taken stays drawn, and takes those that follow it. Heights may be
   * measured on the way, so that row is known by its text before its place.
   * @param {List} list @returns {AsyncGenerator<string>}
   */
  async function* gather({ line, rows: first, least, scroller, above, below }) {
    const holder = line[0].node;
    const start = scroller.scrollTop;
    const moved = () => scroller.scrollTop - start;
    const keep = (/** @type {Row} */ row) => ({
      text: textOf(row.look), top: row.top + moved(), bottom: row.bottom + moved(), left: row.left,
      html: markup(row.look, scroller === page ? 0 : moved()),
    });
    const all = rowsIn(lookAt(holder));
    const isApart = (/** @type {Row} */ row) => floats(row.look) || !first.some(({ look }) => look.node === row.look.node);
    const apart = all.filter(isApart).map(keep);
    const taken = above ? [] : all.filter((row) => !isApart(row)).map(keep);
    const margin = scroller.scrollHeight - (first.at(-1).bottom + below);
    let end = Infinity; // of an endless list, as it stood before it fetched more
    let isCut = false;
    let isHasty = true;

    /** @returns {{anchor?: Row, fresh?: Row[]}} The last row taken as it is now, and those after it. */
    function read() {
      const runs = runsOf(rowsIn(lookAt(holder)).filter((row) => !floats(row.look)), least);
      const last = taken.at(-1);
      if (!last) return { fresh: longestOf(runs) };
      const distance = (/** @type {Row} */ row) => Math.hypot(row.top + moved() - last.top, row.left - last.left);
      const nearest = runs.flat().sort((one, other) => distance(one) - distance(other));
      const anchor = nearest.find((row) => textOf(row.look) === last.text) ?? nearest.find((row) => distance(row) <= SLACK_PX);
      const run = runs.find((each) => each.includes(anchor));
      return { anchor, fresh: run?.slice(run.indexOf(anchor) + 1) };
    }

    /** Rows that wait for their data all look the same. @param {Row[]} rows @param {number} count @returns {number} */
    const firstOfAlike = (rows, count) => rows.map((row) => textOf(row.look))
      .findIndex((text, index, texts) => texts.slice(index, index + count).filter((each) => each === text).length === count);

    while (!isCut) {
      const height = scroller.scrollHeight;
      const view = viewOf(scroller);
      const last = taken.at(-1);
      await scroll(scroller, (last ? last.bottom - view.height / 4 : first[0].top - above) - moved() - view.top);
      let { fetched } = news = yield 'go';
      let { anchor, fresh } = read();
      const hasChanged = () => anchor && wordingOf(textOf(anchor.look)) !== wordingOf(last.text);
      if (!isHasty || !anchor || hasChanged() || !fresh.length || firstOfAlike(fresh, 2) >= 0) {
        news = yield 'settle';
        fetched ||= news.fetched;
        ({ anchor, fresh } = read());
      }
      // What was taken last only stood in for rows, so those are read again at leisure.
      if (isHasty && hasChanged()) {
        while (taken.length && wordingOf(taken.at(-1).text) === wordingOf(last.text)) taken.pop();
        isHasty = false;
        continue;
      }
      if (fetched && scroller.scrollHeight > height) end = Math.min(end, height - margin);
      if (fresh?.length === 0) break;
      const standIn = firstOfAlike(fresh ?? [], 3);
      const sound = (fresh ?? []).slice(0, standIn < 0 ? undefined : standIn)
        .filter((row) => row.top + moved() < end - least).slice(0, Math.max(news.maxRows - taken.length, 0));
      isCut = sound.length !== fresh?.length || news.isLate || (fetched && !news.mayFetch);
      taken.push(...sound.map(keep));
    }

    const lineNow = line.reduceRight((found, { node }) =>
      [found[0]?.children?.find((child) => child.node === node) ?? lookAt(node), ...found], []);
    const hasGained = above || taken.length > first.length;
    const left = taken.length ? roomPast(lineNow, taken.at(-1).bottom - moved(), 1) : Infinity;
    isCut ||= hasGained ? left >= least || news.refused : scroller !== page && left >= scroller.clientHeight;
    await scroll(scroller, -moved());
    if (hasGained) news = yield 'settle';

    const texts = new Set(taken.map((row) => row.text));
    const others = apart.filter((row) => !texts.has(row.text));
    const isHead = (/** @type {{top: number}} */ row) => row.top < (first[0].top + first.at(-1).top) / 2;
    const html = [...others.filter(isHead), ...taken, ...others.filter((row) => !isHead(row))].map((row) => row.html).join('');
    const added = taken.length + others.length - rowsIn(lookAt(holder)).length;
    if (holder.isConnected) globalThis.gathered.set(holder, hasGained && taken.length ? { html, added, isCut } : { isCut });
    else globalThis.gathered.set(scroller, { isCut: true });
  }

  /** @returns {AsyncGenerator<string>} */
  async function* turns() {
    globalThis.gathered = new Map();
    for (const list of wanted(listsIn([whole], false))) {
      news = yield 'go';
      if (news.isLate) globalThis.gathered.set(list.line[0].node, { isCut: true });
      else yield* gather(list);
    }
  }

  globalThis.turns ??= turns();
  return (await globalThis.turns.next(news)).value ?? null;
}
