"""Which recorded answers each bundled operation was made from, and the request that it sends."""

import gzip
import json
from typing import NamedTuple, Optional

from .program import ROOT, shared_data

SPECS = {path.stem: json.loads(path.read_text()) for path in (ROOT / "specs/public").glob("*.json")}
FLIGHTS = "origin=SFO destination=FRA date=2027-08-17"
FLIGHTS_URL = ("www.google.com/travel/flights?q=Flights from SFO to FRA on 2027-08-17 one way"
               "&hl=en-US&gl=US&curr=USD")
FLIGHT = {"airline": lambda row: row["airline"][0], "minutes": "durationMinutes"}
INSTAGRAM_URL = "www.instagram.com/api/v1/users/web_profile_info/?username=robertdowneyjr"
BOOK_URL = "www.goodreads.com/book/show/211721806"


class Case(NamedTuple):
    words: str
    url: str
    pages: str  # a host's folder and its recordings, of which the first dates the operation
    # How a row gives each label that has another name; None leaves a label out. Without this,
    # the labels are those of another operation's rows.
    labels: Optional[dict]
    body: Optional[dict] = None
    following: Optional[str] = None  # the first recording's next page

    @property
    def site(self):
        return self.words.split()[0]

    @property
    def operation(self):
        return next(op for op in SPECS[self.site]["operations"]
                    if op["name"] == self.words.split()[1])


CASES = [
    Case("airbnb search loc=France", "www.airbnb.com/s/France/homes?cursor=",
         "airbnb.com search-2025", {}, following=r"eyJ[\w=]+"),
    Case("amazon search k=charger", "www.amazon.com/s?k=charger&page=1",
         "amazon.com search-2026", {}, following="2"),
    Case("amazon product asin=B0DR8G428S", "www.amazon.com/dp/B0DR8G428S",
         "amazon.com product-2026", {"reviews": "({ratingsCount})".format_map}),
    Case("bbcgoodfood getRecipe slug=spaghetti", "www.bbcgoodfood.com/recipes/spaghetti",
         "bbcgoodfood.com recipe-1 recipe-2", {}),
    Case("crates-io crate name=libc", "crates.io/api/v1/crates/libc",
         "crates.io versions-2023", None),
    Case("crates-io versions name=libc", "crates.io/api/v1/crates/libc",
         "crates.io versions-2023", {}),
    Case("ebay search q=volkswagen", "www.ebay.com/sch/i.html?_nkw=volkswagen&_pgn=1",
         "ebay.com search-2026 search-2025-10", {}, following=r"\d+"),
    Case("goodreads getBook bookId=211721806", BOOK_URL, "goodreads.com book-2026 book-2024",
         {"rating": "avgRating"}),
    Case("goodreads getWorkId bookId=211721806", BOOK_URL, "goodreads.com book-2026", None),
    Case("goodreads getReviews bookId=211721806", BOOK_URL, "goodreads.com book-2026", None),
    Case("goodreads authorBooks authorId=3137322", "www.goodreads.com/author/show/3137322",
         "goodreads.com author-2026",
         {"rating": "{avgRating} avg rating — {ratingsCount} ratings".format_map,
          "editions": lambda row: row.get("editions") and row["editions"] + " editions"}),
    Case("goodreads editions legacyWorkId=1272463",
         "www.goodreads.com/work/editions/1272463?page=1",
         "goodreads.com editions-2025 editions-2024", {}, following="2"),
    Case("goodreads series seriesId=296697", "www.goodreads.com/series/296697",
         "goodreads.com series-2025",
         # The book without a number is labelled with the heading of its hidden dialog.
         {"rating": "avgRating", "number": lambda row: row.get("number", "Shelve" + row["title"])}),
    Case("google-flights search " + FLIGHTS, FLIGHTS_URL, "google.com flights-data-2025", FLIGHT),
    Case("google-flights top " + FLIGHTS, FLIGHTS_URL, "google.com flights-data-2025", None),
    Case("instagram getProfile username=robertdowneyjr", INSTAGRAM_URL,
         "instagram.com posts-2022", None),
    Case("instagram getPosts username=robertdowneyjr", INSTAGRAM_URL,
         "instagram.com posts-2022", {}),
    Case("linkedin searchJobs keywords=quality", "www.linkedin.com/jobs-guest/jobs/api/"
         "seeMoreJobPostings/search?keywords=quality&location=Worldwide&start=0",
         "linkedin.com jobs-2026", {}),
    Case("pkg-go-dev package path=github.com/robfig/cron/v3",
         "pkg.go.dev/github.com/robfig/cron/v3", "pkg.go.dev package-2024",
         {"licence": lambda row: row["licenses"][0]}),
    Case("reddit hot sub=popular limit=100",
         "www.reddit.com/r/popular/hot.json?raw_json=1&limit=100&after=",
         "reddit.com listing-2026 listing-2016", {}, following=r"t3_\w+"),
    Case("remoteok jobs", "remoteok.com/api", "remoteok.com api-2026", {}),
    Case("rottentomatoes getMovie slug=shawshank_redemption",
         "www.rottentomatoes.com/m/shawshank_redemption", "rottentomatoes.com movie-2020",
         {"critics": "tomatometer", "audience": None}),
    Case("steam search term=celeste",
         "store.steampowered.com/search/results?term=celeste&l=english&cc=US&page=1",
         "store.steampowered.com search-2026", {"released": "releaseDate"}, following="2"),
    Case("steam game app=620", "store.steampowered.com/app/620/?l=english",
         "store.steampowered.com app-2022",
         {"released": "releaseDate", "developer": lambda row: row["developers"][0]}),
    Case("x getUser screen_name=XDevelopers",
         'api.x.com/graphql/6tXRska4Vx-MZLENLErFmg/UserByScreenName?variables={"screenName":'
         '"XDevelopers","__relay_internal__pv__appviewerisloggedinprovider":false}',
         "x.com user-2026",
         {"name": "core.name", "handle": "core.screen_name", "posts": "tweet_counts.tweets",
          "followers": "relationship_counts.followers"}),
    Case("youtube search q=test", "www.youtube.com/youtubei/v1/search?prettyPrint=false",
         "youtube.com videos-2026 videos-2025", {},
         body={"query": "test", "params": "EgIQAfABAQ%3D%3D"}),
    Case("youtube channelVideos channelId=UCTwECeGqMZee77BjdoYtI2Q",
         "www.youtube.com/youtubei/v1/browse?prettyPrint=false",
         "youtube.com channel-2026 channel-2025", {},
         body={"browseId": "UCTwECeGqMZee77BjdoYtI2Q", "params": "EgZ2aWRlb3PyBgQKAjoA"}),
]


def recording(host, name):
    """Returns what is known of a recorded answer, with its `body`."""
    folder = shared_data("recorded/" + host)
    page = json.loads((folder / "cases.json").read_text())["pages"][name]
    return {**page, "body": gzip.decompress((folder / page["file"]).read_bytes())}


def recordings(case):
    host, *names = case.pages.split()
    return [recording(host, name) for name in names]
