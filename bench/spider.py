"""Scrapy's side of the crawl: prints each row of the list at argv[1], with its detail page."""

import sys
from typing import Any, Iterator

from scrapy import Spider  # type: ignore
from scrapy.crawler import CrawlerProcess  # type: ignore


class Shop(Spider):  # type: ignore
    name = "shop"
    start_urls = sys.argv[1:2]

    def parse(self, response: Any) -> Iterator[Any]:
        for item in response.css("li.item"):
            row = {"title": item.css("a::text").get(), "price": item.css("b::text").get(),
                   "url": response.urljoin(item.css("a::attr(href)").get())}
            yield response.follow(row["url"], self.detail, cb_kwargs={"row": row})
        yield from response.follow_all(css="a[rel=next]")

    def detail(self, response: Any, row: dict[str, str]) -> Iterator[Any]:
        yield {**row, "item": {"name": response.css("main h1::text").get(),
                               "text": response.css("main p::text").get()}}


process = CrawlerProcess({"LOG_ENABLED": False, "TELNETCONSOLE_ENABLED": False,
                          "REQUEST_FINGERPRINTER_IMPLEMENTATION": "2.7",
                          "FEEDS": {"stdout:": {"format": "jsonlines"}}})
process.crawl(Shop)
process.start()
