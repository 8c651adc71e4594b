// Gets a consent banner out of the way, and never accepts. A banner floats over the page, has no
// field to type in, and is about cookies. It is declined where a button clearly does that, and
// otherwise hidden, which sends nothing.
/**
 * @param {{declines: boolean, strict: boolean, isFrame: boolean, values: string[], known: number}} options
 *   With `strict`, a step may have opened a dialog that merely speaks of cookies. `values` are the
 *   run's arguments. `known` is the place in `seenFrames` of a frame that proved a banner, or -1.
 * @returns {{declined?: boolean, isBanner?: boolean, frames?: number}} Frames that float over the
 *   page are left in `globalThis.seenFrames`, to be asked in their turn.
 */
({ declines, strict, isFrame, values, known }) => {
  const MAX_TEXT = 4000;
  const MAX_LINKS = 12;
  const MIN_PROSE = 20;
  const MAX_BUTTON_TEXT = 60;
  const PLACES = [0.02, 0.12, 0.3, 0.5, 0.7, 0.88, 0.98];
  const TOPIC = /cookie|куки|çerez|eväste|süti|ciasteczk|kakor|informasjonskaps|slapuk|sīkdat|küpsis|kolačić|piškot|бисквитк|témoins|クッキー|쿠키|คุกกี้|کوکی|עוגיות|تعريف الارتباط/i;
  const MARKED = /consent|gdpr|\bcmp|cookie[-_ ]?(banner|notice|bar\b|law|wall|polic|popup|pref|dialog|modal|message|hinweis|bot)|onetrust|didomi|usercentrics|sp_message|truste|iubenda/i;
  const DECLINES = new RegExp('reject|declin|deny|refus|disagree|necessary|essential|without accept|ablehn|notwendig|erforderlich|' +
    'sans accepter|nécessaire|rechaz|necesari|rifiut|necessar|senza accett|rejeit|recus|weiger|noodzakelijk|avvis|avböj|afvis|' +
    'nødvendig|nödvändig|hylkää|välttämät|odrzu|niezbędn|odmítn|elutas|reddet|отклон|отказ|відхил|απόρριψ|拒否|拒绝|拒絕|거부|tolak', 'i');
  const NOT_FREE = /subscri|abonn|\bpay|suscri|abbon|[€$£]/i;
  const BUTTON = 'button, [role=button], input:is([type=submit], [type=button]), a:not([href]), a[href^="#"], a[href^="javascript:"]';
  const TYPED = 'textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=submit], [type=button])';

  const attribute = (/** @type {Element} */ element, /** @type {string} */ name) =>
    Element.prototype.getAttribute.call(element, name) ?? '';
  const isDrawn = (/** @type {Element} */ element) => element.checkVisibility({ visibilityProperty: true });
  /** @param {Element} element @returns {Element[]} */
  const lineOf = (element) => (element ? [element, ...lineOf(element.parentElement ?? element.getRootNode().host)] : []);
  /** @param {Element} scope @returns {Element[]} */
  const inside = (scope) => [...scope.querySelectorAll('*'), ...scope.shadowRoot?.querySelectorAll('*') ?? []]
    .flatMap((each) => (each.shadowRoot ? [each, ...[...each.shadowRoot.children].flatMap((child) => [child, ...inside(child)])] : [each]));
  const marksOf = (/** @type {Element} */ element) =>
    ['id', 'class', 'aria-label', 'title', 'name', 'data-testid', 'action', 'src'].map((name) => attribute(element, name)).join(' ');
  const labelOf = (/** @type {Element} */ button) => (button.innerText || button.value || '').trim();

  /** @param {number} x @param {number} y @returns {?Element} */
  function topAt(x, y) {
    let hit = document.elementFromPoint(x, y);
    for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
    return hit;
  }

  /** @returns {Element[]} */
  function floatingLayers() {
    const floats = (/** @type {Element} */ each) => !each.matches('html, body') &&
      (each.matches('dialog, [aria-modal=true], [role=dialog], [role=alertdialog]') || /fixed|sticky/.test(getComputedStyle(each).position));
    const hits = new Set(PLACES.flatMap((x) => PLACES.map((y) => topAt(x * innerWidth, y * innerHeight))));
    return [...new Set([...hits].map((hit) => lineOf(hit).findLast(floats)).filter(Boolean))];
  }

  /** @param {Element} layer */
  function study(layer) {
    const parts = [layer, ...inside(layer)].filter(isDrawn);
    const ownText = (/** @type {Element} */ each) => [...each.childNodes].map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : '')).join('');
    const prose = parts.filter((each) => !each.closest(`a, ${BUTTON}`)).map(ownText).join(' ').replace(/\s+/g, ' ');
    const buttons = parts.filter((each) => each.matches(BUTTON));
    const links = parts.filter((each) => each.matches('a[href]'));
    const saysNo = (/** @type {Element} */ each) => labelOf(each).length <= MAX_BUTTON_TEXT && !NOT_FREE.test(labelOf(each)) &&
      DECLINES.test(`${labelOf(each)} ${marksOf(each)} ${attribute(each, 'value')}`);
    const isMarked = parts.some((each) => !each.matches(`a, img, input, ${BUTTON}`) && MARKED.test(marksOf(each)));
    return {
      layer, isMarked,
      decliner: buttons.find(saysNo) ?? (isMarked ? links.find(saysNo) : undefined),
      frames: parts.filter((each) => each.matches('iframe')),
      isOnTopic: TOPIC.test(prose) && prose.length >= MIN_PROSE,
      hasPolicy: links.length > 0,
      hasButton: buttons.length > 0,
      isPlain: prose.length <= MAX_TEXT && !parts.some((each) => each.matches(TYPED)) &&
        !values.some((value) => TOPIC.test(value) && !isMarked) &&
        (links.length <= MAX_LINKS || MARKED.test(marksOf(layer))),
      holdsPage: parts.some((each) => each.matches('main, [role=main], table, article')) && !MARKED.test(marksOf(layer)),
    };
  }

  /** A backdrop is a layer with nothing to read. @param {Element[]} banners */
  function hide(banners) {
    const conceal = (/** @type {HTMLElement} */ each) => each.style.setProperty('display', 'none', 'important');
    const isBackdrop = (/** @type {HTMLElement} */ each) => !each.innerText?.trim() && each.offsetWidth >= innerWidth / 2 &&
      each.offsetHeight >= innerHeight / 2 && !inside(each).some((part) => part.matches('iframe, canvas, input, img'));
    for (const banner of banners) {
      [banner, ...inside(banner)].filter((each) => each.matches('dialog[open]')).forEach((dialog) => dialog.close());
      conceal(banner);
    }
    floatingLayers().filter(isBackdrop).forEach(conceal);
    for (const each of [document.documentElement, document.body, ...document.body.children]) {
      each.removeAttribute('inert');
      if (each.matches('html, body') && getComputedStyle(each).overflowY === 'hidden') each.style.setProperty('overflow-y', 'auto', 'important');
    }
  }

  if (!document.body) return {};
  const isSmall = document.getElementsByTagName('*').length < MAX_TEXT / 10;
  const found = isFrame ? [study(document.body)].filter((each) => each.isOnTopic || each.isMarked)
    : floatingLayers().map(study).filter((each) => each.isPlain && !each.holdsPage);
  const isCertain = (/** @type {ReturnType<study>} */ each) => each.isMarked || (each.isOnTopic && each.decliner && each.hasPolicy);
  const banners = found.filter((each) => (each.isMarked && (each.hasButton || each.frames.length)) ||
    (each.isOnTopic && each.hasButton && (!strict || each.decliner)));
  // Some sites show the question as a page of its own.
  const walls = declines && isSmall && !banners.length ? [study(document.body)].filter((each) => each.isMarked && each.isOnTopic &&
    each.decliner && lineOf(each.decliner).some((around) => MARKED.test(marksOf(around)))) : [];
  const decliner = declines && [...banners.filter((each) => isFrame || isCertain(each)), ...walls].find((each) => each.decliner)?.decliner;
  if (decliner) {
    decliner.click();
    return { declined: true };
  }
  if (isFrame) return { isBanner: banners.length > 0 };
  const framed = found.filter((each) => each.frames.length && !each.hasButton);
  const isKnown = (/** @type {ReturnType<study>} */ each) => each.frames.includes(globalThis.seenFrames?.[known]);
  const hidden = [...banners.filter((each) => !declines || !framed.includes(each)), ...framed.filter(isKnown)];
  globalThis.seenFrames = framed.filter((each) => !hidden.includes(each)).flatMap((each) => each.frames);
  if (hidden.length) hide(hidden.map((each) => each.layer));
  return { frames: globalThis.seenFrames.length };
}
