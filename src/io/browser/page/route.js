// Moves a single-page application to `url` without loading it. Returns whether that was possible.
({ url, by }) => {
  if (by === 'link') {
    // Only the application's own link goes through its router.
    const link = [...document.links].find((each) => each.href === new URL(url).href && !each.target);
    link?.click();
    return Boolean(link);
  }
  if (new URL(url).origin !== location.origin) return false;
  history.pushState({}, '', url);
  dispatchEvent(new PopStateEvent('popstate', { state: history.state }));
  return true;
}
