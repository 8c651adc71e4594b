// The page as it is drawn. What a stylesheet hides stays in, as it does in the server's HTML.
({ limit }) => {
  const doctype = document.doctype ? '<!DOCTYPE html>' : '';
  const html = doctype + (document.documentElement?.outerHTML ?? '');
  // One character past the limit is enough for the parser to refuse the page.
  return html.slice(0, limit + 1);
}
