// Runs before a page's own scripts, and keeps track of the work that the page has scheduled. A page
// with none and no request open can send nothing more, so nobody has to wait for it.
() => {
  const due = new Map(); // "kind id" -> when it runs, by performance.now()
  const now = performance.now.bind(performance);
  const whenIdle = requestIdleCallback.bind(window);
  const LONGEST_TURN_MS = 250;

  function watch(schedule, cancel, kind, repeats) {
    window[schedule] = new Proxy(window[schedule], {
      apply(original, self, [callback, ...rest]) {
        if (typeof callback !== 'function' && kind !== 'timer') {
          return Reflect.apply(original, self, [callback, ...rest]);
        }
        const delay = kind === 'timer' ? Number(rest[0]) || 0 : 0;
        const id = Reflect.apply(original, self, [function (...values) {
          if (repeats) due.set(key, now() + delay);
          else due.delete(key);
          return typeof callback === 'function' ? callback.apply(this, values) : (0, eval)(callback);
        }, ...rest]);
        const key = `${kind} ${id}`;
        due.set(key, now() + delay);
        return id;
      },
    });
    window[cancel] = new Proxy(window[cancel], {
      apply(original, self, values) {
        due.delete(`${kind} ${values[0]}`);
        return Reflect.apply(original, self, values);
      },
    });
  }

  watch('setTimeout', 'clearTimeout', 'timer', false);
  watch('setInterval', 'clearInterval', 'timer', true);
  watch('requestAnimationFrame', 'cancelAnimationFrame', 'frame', false);
  watch('requestIdleCallback', 'cancelIdleCallback', 'idle', false);

  const ends = (animation) =>
    animation.playState === 'running' && animation.effect?.getComputedTiming().endTime < Infinity;

  async function isStill(horizon) {
    const turn = await new Promise((resolve) => whenIdle(resolve, { timeout: LONGEST_TURN_MS }));
    return !turn.didTimeout && document.readyState === 'complete' &&
      !document.getAnimations().some(ends) &&
      [...due.values()].every((time) => time > now() + horizon);
  }

  Object.defineProperty(window, Symbol.for('isStill'), { value: isStill });
}
