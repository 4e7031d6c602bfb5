"""The formats that are laid out, and the graph's."""

import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from functools import reduce
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from docx import Document
from lxml import etree
from PIL import Image
from pypdf import PdfReader, mult

from tests.camera import make_trip, scene
from tests.scripted import make_photo, tell
from vistdesk.album.gathering import copied, gather
from vistdesk.export.job import Job
from vistdesk.export.layout.lines import curled
from vistdesk.export.saving import export
from vistdesk.library.store import Library
from vistdesk.story import edits
from vistdesk.story.presentation import presented
from vistdesk.story.stretch import sentences, stretched
from vistdesk.story.value import Chapter, Story, new_story
from vistdesk.system.errors import VistdeskError

JGRAPHT = Path("/usr/share/java/jgrapht-io.jar")
MARKUP = '= Zoë & <b> #read("x") *a* $b$ ]] {{ 1 }}'


@pytest.fixture
def marked(story):
    photo = story.moments[0].photo.id
    story = edits.with_caption(edits.with_sentence(story, photo, "photo", f"{MARKUP}\x01"), photo, f"{MARKUP}\x01")
    return stretched(edits.with_title(story, MARKUP), 7)


@pytest.fixture
def trip(tmp_path, scripted, copies):
    return tell(new_story(copied(gather([make_trip(tmp_path / "trip")]), copies).photos), scripted.models(), copies)


def words_in(path):
    if path.suffix == ".pdf":
        return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())
    return " ".join(p.text for p in Document(path).paragraphs) if path.suffix == ".docx" else path.read_text("utf-8")


@pytest.mark.parametrize("suffix", [".pdf", ".docx", ".txt"])
def test_markup_stays_text_and_the_length_is_kept(marked, copies, home, suffix):
    (path,) = export(Job(marked, copies, home / f"a{suffix}")).files
    text, shown = words_in(path), sentences(marked)
    assert text.count(curled(MARKUP) if suffix == ".pdf" else MARKUP) == 2 + (suffix == ".pdf")  # its closing page
    assert all((sentence.text in text) == (sentence in shown) for sentence in sentences(stretched(marked, 9))[1:])
    assert list(home.iterdir()) == [path]


@pytest.mark.parametrize(
    ("paper", "points"), [("a4", (595, 842)), ("letter", (612, 792)), ("square", (595, 595)), ("landscape", (842, 595))]
)
def test_a_book_has_its_paper_and_each_photo_after_its_cover(story, copies, home, paper, points):
    for i, photo in enumerate(story.photos):
        Image.new("RGB", (64, 48), (50 * i, 0, 0)).save(copies / photo.copy)
    story = presented(story, cover=3, dedication="For Ann", date="Summer 1966", full_page=[])
    pages = PdfReader(export(Job(story, copies, home / "a.pdf", paper=paper)).target, strict=True).pages
    assert [round(each.image.getpixel((1, 1))[0] / 50) for page in pages for each in page.images] == [2, 0, 1, 2, 3, 4]
    assert (round(pages[0].mediabox.width), round(pages[0].mediabox.height)) == points
    assert pages[1].extract_text() == "For Ann"
    assert all("SUMMER1966" in "".join(pages[i].extract_text().split()) for i in (0, -1))
    document = Document(export(Job(story, copies, home / "a.docx", paper=paper)).target)
    assert (round(document.sections[0].page_height.pt), len(document.inline_shapes)) == (points[1], 5)


def test_a_book_for_print_has_bleed_and_takes_the_originals_that_are_unchanged(tmp_path, scripted, copies, home):
    files = [make_photo(tmp_path / f"{i}.jpg", i, (2100, 2970)) for i in range(4)]
    files.append(make_photo(tmp_path / "small.jpg", 9, (420, 594)))
    story = tell(new_story(copied(gather(files), copies).photos), scripted.models(), copies)
    story = presented(story, cover=2, dedication="", date="", full_page=[1, 2, 3, 4, 5])
    story = edits.cropped(story, story.photos[3].id, (0.2, 0.2, 0.9, 0.9))
    files[1].unlink()
    scene(1).resize((2100, 2970)).save(files[2])
    exported = export(Job(story, copies, home / "a.pdf", for_print=True))
    pages = PdfReader(exported.target).pages
    # In pixels an inch. A display copy has 175.
    assert [round(page.images[0].image.height / page.mediabox.height * 72) for page in pages[1:6]] == [
        254,
        175,
        175,
        178,
        51,
    ]
    assert [round(side) for side in (*pages[1].trimbox, *pages[1].bleedbox)] == [9, 9, 604, 851, 0, 0, 613, 860]
    assert len(pages) % 2 == 0
    assert [caution.text.partition(": ")[2] for caution in exported.cautions] == ["photo 5 (50)."]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's count of memory")
def test_a_long_book_keeps_no_photo_in_memory(trip, copies, home):
    """Forty of this size would take 380 MB decoded."""
    for number, photo in enumerate(trip.photos):
        Image.new("RGB", (2048, 1536), (6 * number, 90, 90)).save(copies / photo.copy)
    moments = (replace(m, photo=replace(m.photo, width=2048, height=1536, place=None)) for m in trip.moments)
    Library().add(reduce(Story.with_moment, moments, trip), copies)
    program = "import sys, vistdesk; vistdesk.load(1).export(sys.argv[1]); print(open('/proc/self/status').read())"
    status = subprocess.run([sys.executable, "-c", program, home / "a.pdf"], capture_output=True, text=True, check=True)
    assert int(re.search(r"VmHWM:\s+(\d+)", status.stdout)[1]) < 300_000


def test_there_is_a_card_for_each_photo_or_one_collage_and_neither_replaces_a_photo(story, copies, home):
    names = [path.name for path in export(Job(story, copies, home / "a.jpg")).files]
    assert names == ["a-2.jpg", "a-3.jpg", "a-4.jpg", "a-5.jpg", "a.jpg"]
    assert all(Image.open(home / name).width == 1080 <= 2 * Image.open(home / name).height <= 3840 for name in names)
    export(Job(story, copies, home / "a.jpg", collage=True))
    assert [(path.name, Image.open(path).width) for path in home.iterdir()] == [("a.jpg", 1600)]
    before = make_photo(home / "b-3.jpg").read_bytes()
    for name in ("b.jpg", "b-3.jpg"):
        with pytest.raises(VistdeskError, match=r"b-3\.jpg is"):
            export(Job(story, copies, home / name))
    assert ((home / "b-3.jpg").read_bytes(), len(list(home.iterdir()))) == (before, 2)


def test_a_collage_of_forty_is_wider_and_has_at_most_20_megapixels(trip, copies, home):
    for moment in trip.moments:
        trip = edits.with_sentence(trip, moment.photo.id, "photo", "far and wide " * 30)
    width, height = Image.open(export(Job(trip, copies, home / "a.jpg", collage=True)).target).size
    assert 1600 < width <= 20_020_000 / height


def test_forty_photos_that_do_not_compress_make_a_book_under_10_mb(trip, copies, home):
    noise = np.random.default_rng(0).integers(0, 256, (640, 900, 3), np.uint8)
    for number, photo in enumerate(trip.photos):
        Image.fromarray(noise[number : number + 600]).save(copies / photo.copy, quality=95)
    (path,) = export(Job(trip, copies, home / "a.pdf")).files
    assert path.stat().st_size < 10_000_000 < sum(copy.stat().st_size for copy in copies.iterdir())
    assert all(chapter.heading.text in words_in(path) for chapter in trip.chapters)


def test_each_chapter_gets_a_picture_and_none_replaces_a_photo(story, copies, home):
    story = replace(story, chapters=(Chapter(story.moments[:2]), Chapter(story.moments[2:])))
    for _ in range(2):
        assert export(Job(story, copies, home / "a.png")).files == [home / "a-2.png", home / "a.png"]
    Image.new("RGB", (9, 9)).save(home / "b-2.png")
    for name, cause in (("b.png", "another file"), ("b-2.png", "a photo")):
        with pytest.raises(VistdeskError, match=rf"b-2\.png is {cause}"):
            export(Job(story, copies, home / name))
    export(Job(replace(story, chapters=story.chapters[:1]), copies, home / "a-2.png"))
    with pytest.raises(VistdeskError, match="picture 2 would replace it"):
        export(Job(story, copies, home / "a.png"))
    assert {path.name: Image.open(path).width for path in home.iterdir()} == {
        "a.png": 1080,
        "a-2.png": 1080,
        "b-2.png": 9,
    }


@pytest.mark.parametrize("words", ["far and wide " * 76, "Привет" * 166])
def test_the_longest_sentences_stay_on_the_page(story, copies, home, words):
    photo = story.moments[0].photo.id
    story = edits.with_sentence(edits.with_sentence(story, photo, "photo", words), photo, "bridge", words)
    places = []

    def note(text, outer, inner, *font):
        places.extend([mult(inner, outer)[4:]] if text.strip() else [])

    for page in PdfReader(export(Job(edits.turned(story, photo, 1), copies, home / "a.pdf")).target).pages:
        page.extract_text(visitor_text=note)
    assert len(places) > 20
    assert all(40 < x < 555 and 20 < y < 800 for x, y in places)


def test_an_export_keeps_an_older_files_permissions(story, copies, home):
    (home / "a.json").touch(0o600)
    before = (home / "a.json").stat().st_mode
    assert export(Job(story, copies, home / "a.json")).target.stat().st_mode == before


def test_a_character_that_no_font_has_is_named(story, copies, home):
    assert export(Job(edits.with_title(story, "Zoë #"), copies, home / "a.png")).cautions == []
    assert (
        "has \U0003fff0."
        in export(Job(edits.with_title(story, "Zoë \U0003fff0"), copies, home / "a.png")).cautions[0].text
    )


def test_the_graph_is_exported_with_its_path(marked, copies, home):
    graph = marked.chapters[0].graph
    network = nx.read_graphml(export(Job(marked, copies, home / "a.graphml")).target)
    assert [node for node, on_path in network.nodes("on_path") if on_path] == list(graph.path)
    assert set(network.edges(data="weight")) == {(e.source, e.target, e.weight) for e in graph.edges}
    assert MARKUP in dict(network.nodes("text")).values()
    picture = ElementTree.parse(export(Job(marked, copies, home / "a.svg")).target)
    assert picture.findtext("{*}title") == MARKUP
    assert len(picture.findall(".//{*}path[@class='path']")) == len(graph.path) - 1
    assert len(picture.findall("{*}g/{*}g")) == len(graph.nodes)


def test_graphml_declares_each_key_once_and_uses_it_where_it_is_for(story, copies, home):
    root = ElementTree.parse(export(Job(story, copies, home / "a.graphml")).target)
    keys = [(key.get("id"), key.get("for")) for key in root.iterfind("{*}key")]
    assert len(dict(keys)) == len(keys)
    for kind in ("graph", "node", "edge"):
        assert {dict(keys)[data.get("key")] for data in root.iterfind(f".//{{*}}{kind}/{{*}}data")} == {kind}
    edges = nx.read_graphml(home / "a.graphml").edges(data="on_path")
    assert sum(on_path for *_, on_path in edges) == len(story.chapters[0].graph.path) - 1


@pytest.mark.skipif(not JGRAPHT.exists(), reason="the GraphML schema comes with Debian's libjgrapht-java")
def test_graphml_follows_its_schema(story, copies, home):
    class FromTheJar(etree.Resolver):
        def resolve(self, url, name, context):
            return self.resolve_string(jar.read(url.rpartition("/")[2]), context)

    with zipfile.ZipFile(JGRAPHT) as jar:
        (parser := etree.XMLParser()).resolvers.add(FromTheJar())
        schema = etree.XMLSchema(etree.fromstring(jar.read("graphml.xsd"), parser))
    schema.assertValid(etree.parse(export(Job(story, copies, home / "a.graphml")).target))


@pytest.mark.parametrize(
    ("words", "runs", "leftwards"),
    [
        ("רחלה ב Rome היום!", [("רחלה ב ", True), ("Rome", None), (" היום!", True)], True),
        ("We said رِحْلَة سعيدة twice.", [("We said ", None), ("رِحْلَة سعيدة", True), (" twice.", None)], False),
    ],
)
def test_word_is_told_which_runs_go_leftwards(story, copies, home, words, runs, leftwards):
    title = Document(export(Job(edits.with_title(story, words), copies, home / "a.docx")).target).paragraphs[0]
    assert [(run.text, run.font.rtl) for run in title.runs] == runs
    assert bool(title._p.xpath("w:pPr/w:bidi")) == leftwards
