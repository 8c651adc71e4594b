// Adds the given items to the page's web storage, and returns all that it then holds.
(items) => {
  // A page that assigns to localStorage.key hides the method of that name.
  const { key, getItem, setItem } = Storage.prototype;
  const held = { origin: location.origin };
  for (const area of ['localStorage', 'sessionStorage']) {
    for (const [name, value] of items?.[area] ?? []) {
      try {
        setItem.call(window[area], name, value);
      } catch {
        // Over the quota: the site itself could not have kept it.
      }
    }
    const storage = window[area];
    held[area] = Array.from({ length: storage.length }, (_, index) => key.call(storage, index))
      .map((name) => [name, getItem.call(storage, name)]);
  }
  return held;
}
