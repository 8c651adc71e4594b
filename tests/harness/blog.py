"""A German blog whose posts a test can change, with its list, page and comments installed."""

import hashlib

import fixture

from .specs import operation

PAGE_SIZE = 2


class Blog:
    def __init__(self, sitecall, site):
        self.site = site
        self.posts = {number: {"title": f"Post {number}", "text": f"Text {number}", "comments": []}
                      for number in range(1, 6)}
        self.posts[1]["comments"].append({"id": 10, "text": "First"})
        site.route("/posts", self.list_page)
        site.route("/post/{n}", self.post_page)
        site.route("/post/{n}/comments",
                   lambda request: {"items": self.posts[int(request.params["n"])]["comments"]})
        fields = {"title": "a", "url": "a@href", "comments": "i", "price": "b", "posted": "time"}
        sitecall.install(
            "blog",
            operation("posts", site.url + "/posts?page={page}",
                      params=[{"name": "page", "default": "1"}],
                      paging={"param": "page", "nextLink": "a[rel=next]@href"},
                      response={"html": {"items": "li", "fields": fields}}),
            operation("post", site.url + "/post/{n}", {"n": "1"},
                      response={"html": {"items": "main", "fields": {"day": "h2", "body": "div"}},
                                "extract": "[0]"}),
            operation("comments", site.url + "/post/{n}/comments", {"n": "1"},
                      response={"extract": "items"}))

    def list_page(self, request):
        page = int(request.query["page"])
        shown = list(self.posts.items())[PAGE_SIZE * (page - 1):PAGE_SIZE * page]
        rows = "".join(
            f'<li><a href="/post/{number}">{post["title"]}</a><i>{len(post["comments"])}</i>'
            f'<b>{number}.100 €</b><time datetime="2026-03-0{number}T09:30:00Z">gestern</time>'
            for number, post in shown)
        more = f'<a rel=next href="/posts?page={page + 1}">Weiter</a>'
        return (f'<html lang="de"><ul>{rows}</ul>'
                f'{more if PAGE_SIZE * page < len(self.posts) else ""}</html>')

    def post_page(self, request):
        number = int(request.params["n"])
        if number not in self.posts:
            return fixture.html("Nicht gefunden", 404)
        page = (f'<html lang="de"><main><h2>{number}. März 2026</h2><div>'
                f'<p>{self.posts[number]["text"]}<p><a href="/more">More</a></div></main></html>')
        tag = f'"{hashlib.sha256(page.encode()).hexdigest()}"'
        return fixture.html(page, 304 if request.headers.get("if-none-match") == tag else 200,
                            {"ETag": tag})
