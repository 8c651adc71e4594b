"""Rows and records of a kind that the examples did not have."""

import pytest

import fixture

PAGE = "<!doctype html><meta charset=utf-8><title>Laden</title><div id=c>%s</div>"
WORDS = "alt neu rot blau klein schön leicht".split()
CITIES = ["Bonn", "Ulm", "Köln", "Bad Tölz"]
COUNTS = {"lampe": 7, "vase": 5, "tisch": 5, "sofa": 4}

# Each has a row as the examples show it, and the variant.
LINK = "<a href=/ding/{number}>{name}</a>"
ROWS = {
    "state of a row": (f"<li class=file>{LINK} <b>{{price}}</b> <i>{{city}}</i>",
                       f"<li class=folder>{LINK} <b>{{price}}</b> <i>{{city}}</i>"),
    "state of a field": (f"<li>{LINK}<span class=regular>{{price}}</span><i>{{city}}</i>",
                         f"<li>{LINK}<span class=sale>{{price}}</span><i>{{city}}</i>"),
    "badge": ("<li><span>{name}</span><span>{price}</span><span>{city}</span>",
              "<li><span>Neu</span><span>{name}</span><span>{price}</span><span>{city}</span>"),
    "link": (f"<li>{LINK}<p>für <b>{{price}}</b> in <a href=/ort/{{number}}>{{city}}</a>",
             f"<li>{LINK}<p>für <b>{{price}}</b> von <a href=/wer/1>Eva</a> in "
             "<a href=/ort/{number}>{city}</a>"),
}


def things(word):
    return [{"name": f"{word.title()} {WORDS[i]}", "price": f"{len(word)}{i},50 €",
             "city": CITIES[(i + len(word)) % 4]} for i in range(COUNTS.get(word, 0))]


def serve(site, usual, variant):
    """Every second `tisch` is the variant, and every `sofa`."""
    def page(request):
        word = request.query["q"]
        rows = "".join(
            (variant if word == "sofa" or (word == "tisch" and i % 2) else usual)
            .format(number=f"{len(word)}{i}", **thing) for i, thing in enumerate(things(word)))
        return PAGE % (f"<ul class=found>{rows}</ul>" if rows else "")

    site.route("/s", page)


def learn(sitecall, site, *flags):
    wanted = [f"--want={name}={value}" for name, value in things("lampe")[2].items()]
    sitecall.ok("learn", site.url + "/s?q={q}", "shop/find", "q=lampe", "q=vase", "--max-tier", "1",
                *(flags or wanted))


@pytest.mark.parametrize("kind", ROWS)
def test_a_new_kind_of_row_is_read_and_remembered(sitecall, site, kind):
    serve(site, *ROWS[kind])
    learn(sitecall, site)
    assert sitecall.ok("call", "shop/find", "q=tisch")["data"] == things("tisch")

    site.requests.clear()
    assert sitecall.ok("call", "shop/find", "q=tisch")["data"] == things("tisch")
    assert sitecall.ok("call", "shop/find", "q=lampe")["data"] == things("lampe")
    assert [request.query["q"] for request in site.requests] == ["tisch", "lampe"]


def test_no_heal_reads_a_new_kind_and_saves_nothing(sitecall, site):
    serve(site, *ROWS["state of a row"])
    learn(sitecall, site)
    before = sitecall.operation("shop", "find")

    assert sitecall.ok("call", "shop/find", "q=tisch", "--no-heal")["data"] == things("tisch")
    assert sitecall.operation("shop", "find") == before


def test_a_redesign_that_brings_a_new_kind_is_healed(sitecall, site):
    kinds = ROWS["state of a row"]
    serve(site, *kinds)
    learn(sitecall, site)
    serve(site, *(kind.replace("<b>{price}</b>", "<em class=p>{price}</em>") for kind in kinds))

    result = sitecall.ok("call", "shop/find", "q=tisch", "--max-tier", "1")

    assert result["heal"]["strategy"] == "recipe" and result["data"] == things("tisch")


def test_a_redesign_after_a_new_kind_is_healed(sitecall, site):
    serve(site, *ROWS["state of a row"])
    learn(sitecall, site)
    sitecall.ok("call", "shop/find", "q=tisch")
    row = "<li class=file><i>{city}</i><em class=p>{price}</em><h3><span>{name}</span></h3>"
    serve(site, row, row)

    result = sitecall.ok("call", "shop/find", "q=vase", "--max-tier", "1")

    assert result["heal"]["strategy"] == "recipe" and result["data"] == things("vase")


def test_a_list_of_nothing_but_the_new_kind(sitecall, site):
    serve(site, *ROWS["state of a row"])
    learn(sitecall, site)
    assert sitecall.ok("call", "shop/find", "q=sofa")["data"] == things("sofa")


@pytest.mark.parametrize("example", ["lampe", "sofa"])
def test_a_later_page_of_nothing_but_the_new_kind_is_no_end(sitecall, site, example):
    def page(request):
        word, number = request.query["q"], int(request.query.get("page", 1))
        count = {"lampe": 7, "vase": 5, "sofa": 28, "tisch": 35}.get(word, 0)
        rows = "".join(ROWS["state of a row"][word == "tisch" and i >= 20].format(
            number=f"{len(word)}{i}", name=f"{word} {WORDS[i % 7]} {i}", price=f"{i + 3},50 €",
            city=CITIES[i % 4]) for i in range(count)[(number - 1) * 10:][:10])
        onward = f"<a rel=next href='/s?q={word}&page={number + 1}'>weiter</a>"
        return PAGE % (f"<ul class=found>{rows}</ul>" * bool(rows) + onward * (number * 10 < count))

    site.route("/s", page)
    sitecall.ok("learn", site.url + "/s?q={q}", "shop/find", f"q={example}", "q=vase",
                f"--want=name={example} rot 2", "--want=price=5,50 €", "--max-tier", "1")

    result = sitecall.ok("call", "shop/find", "q=tisch", "--all")

    assert result["count"] == 35 and result["complete"]


def test_a_page_with_no_inputs_gains_a_kind(sitecall, site):
    usual, variant = ROWS["state of a row"]
    rows = [usual] * 7
    site.route("/all", lambda request: PAGE % ("<ul class=found>%s</ul>" % "".join(
        rows[i].format(number=i, **thing) for i, thing in enumerate(things("lampe")))))
    sitecall.ok("learn", site.url + "/all", "shop/all", "--want=name=Lampe rot", "--max-tier", "1")
    rows[3] = variant
    assert len(sitecall.ok("call", "shop/all")["data"]) == 7


def test_the_users_own_selector_passes_over_what_it_does(sitecall, site):
    serve(site, *ROWS["state of a row"])
    learn(sitecall, site, "--html", '{"items": "li.file", "fields": {"name": "a"}}')
    assert len(sitecall.ok("call", "shop/find", "q=tisch")["data"]) == 3


def test_a_search_that_leaves_its_list_out_is_empty(sitecall, site):
    serve(site, *ROWS["badge"])
    learn(sitecall, site)
    assert sitecall.ok("call", "shop/find", "q=einhorn")["data"] == []


def test_a_record_under_a_notice(sitecall, site):
    notice = "<div class=note><h2>Achtung</h2><p>Nicht lieferbar</p></div>"

    def page(request):
        found = things(request.query["q"])
        return PAGE % ((notice if request.query["q"] == "sofa" else "") +
                       "<h2>{name}</h2><p>{price}</p>".format(**found[0]) if found else "Nichts")

    site.route("/s", page)
    learn(sitecall, site, "--want=name=Lampe alt", "--want=price=50,50 €")
    assert sitecall.ok("call", "shop/find", "q=sofa")["data"] == [
        {"name": "Sofa alt", "price": "40,50 €"}]


def test_a_thing_with_no_rows_is_not_a_thing_that_is_missing(sitecall, site):
    def page(request):
        shelf = request.query["regal"]
        word = {"a1": "lampe", "b2": "vase", "c3": "leer"}.get(shelf)
        rows = "".join(ROWS["badge"][0].format(**thing) for thing in things(word or ""))
        return PAGE % ("<h4>Fehler</h4>" if not word else
                       "<h1>Regal</h1><p class=hall>Halle</p><p class=owner>Eva</p>"
                       + (f"<ul class=found>{rows}</ul>" if rows else "<h3>Nichts darin</h3>"))

    site.route("/s", page)
    sitecall.ok("learn", site.url + "/s?regal={regal}", "shop/shelf", "regal=a1", "regal=b2",
                "--want=name=Lampe rot", "--max-tier", "1")
    assert sitecall.ok("call", "shop/shelf", "regal=c3")["data"] == []
    assert sitecall("call", "shop/shelf", "regal=z9").json["class"] == "input"


def test_an_empty_list_that_the_answer_leaves_out(sitecall, site):
    def answer(request):
        word = request.params["shelf"]
        if word not in ("lampe", "vase", "leer"):
            return fixture.json({"code": 5}, status=404)
        return {"things": things(word)} if things(word) else {}

    site.route("/shelves/{shelf}", answer)
    sitecall.ok("learn", site.url + "/shelves/{shelf}", "shop/shelf", "shelf=lampe", "shelf=vase",
                "--max-tier", "1")
    assert sitecall.ok("call", "shop/shelf", "shelf=leer")["data"] == []
    assert sitecall("call", "shop/shelf", "shelf=nirgends").json["class"] == "input"


def test_one_hidden_row_is_left_out_by_its_name(sitecall, site):
    rows = [{"keep": "24h", "name": name} for name in ("Lager", "Kasse", "Einkauf")]
    rows.insert(1, {"keep": "168h", "name": "intern"})
    site.route("/api", lambda request: rows)
    site.route("/", """<ul></ul><script>fetch('/api').then(answer => answer.json()).then(rows =>
        document.querySelector('ul').innerHTML = rows.filter(row => row.name != 'intern')
          .map(row => `<li><b>${row.name}</b>`).join(''))</script>""")
    sitecall.ok("learn", site.url, "shop/rooms", "--want=name=Kasse")
    rows.append({"keep": "72h", "name": "Archiv"})
    called = sitecall.ok("call", "shop/rooms", "--max-tier", "1")
    assert [row["name"] for row in called["data"]] == ["Lager", "Kasse", "Einkauf", "Archiv"]
