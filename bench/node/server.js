// server.js URL: a plain Node server that fetches URL for each request and answers with its rows.
// Prints its address.
import {createServer} from 'node:http';

const address = process.argv[2];
const cheerio = address.endsWith('.html') && await import('cheerio');

/** @param {Response} answer @returns {Promise<object[]>} */
async function rowsOf(answer) {
  if (!cheerio) return (await answer.json()).items.map(({id, title, url, price}) => ({id, title, url, price}));
  const $ = cheerio.load(await answer.text());
  return $('li.product').toArray().map(item => {
    const title = $(item).find('.title');
    return {title: title.text(), url: new URL(title.attr('href'), address), price: $(item).find('.price').text()};
  });
}

const server = createServer(async (request, response) => {
  response.setHeader('Content-Type', 'application/json');
  response.end(JSON.stringify({ok: true, data: await rowsOf(await fetch(address))}));
}).listen(0, '127.0.0.1', () => console.log(JSON.stringify({url: `http://127.0.0.1:${server.address().port}`})));
