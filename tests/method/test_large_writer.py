"""A large model as the writer, on a stand-in server at the loopback address."""

import re
from dataclasses import replace

import pytest

from tests.model_server import completion
from tests.scripted import tell
from vistdesk.inference.chat.server import ServerChat
from vistdesk.method.write.answers import numbered
from vistdesk.method.write.large import LargeWriter
from vistdesk.story import edits
from vistdesk.story.value import Idea, Settings
from vistdesk.system.errors import VistdeskError


def question(request):
    content = request["messages"][-1]["content"]
    return content if isinstance(content, str) else content[-1]["text"]


def pictures(request):
    return str(request["messages"]).count("'type': 'image_url'")


def wanted(request):
    """The numbers in the last list of the question."""
    return re.findall(r"^(\d+)\.", question(request).split("\n\n")[-2], re.MULTILINE)


def answering(form="{n}. Line {n} was about kites.", most=None):
    def reply(request):
        if "title" in question(request).splitlines()[-1]:
            return completion('**"Kite Day"**')
        if "likely led to it" in question(request):
            return completion("\n".join(f"{n}. to pack, to walk; to rest, gets windy" for n in wanted(request)))
        return completion("\n".join(form.format(n=n) for n in wanted(request)[:most]))

    return reply


def for_sentences(server):
    return [request for request in server.requests if "one sentence for each photo" in question(request)]


@pytest.fixture
def write(server, scripted, copies):
    server.reply = answering()

    def told(story, can="completion vision", may_see=True):
        server.play_ollama({"big": can})
        writer = LargeWriter(ServerChat(server.address, "big"), may_see=may_see)
        return tell(story, replace(scripted.models(), writer=writer), copies)

    return told


def test_a_chapter_is_one_request_with_all_the_evidence(write, server, draft):
    draft = edits.with_note(replace(draft, settings=Settings(people="Zoë")), draft.moments[1].photo.id, "a gale blew")
    story = write(draft)
    (request,) = for_sentences(server)
    assert [moment.sentence.text for moment in story.moments] == [f"Line {n} was about kites." for n in range(1, 6)]
    assert all(text in question(request) for text in ("kite day", "A kite number 4.", "Zoë", "a gale blew", "to "))
    assert (story.title.text, story.moments[3].bridge.sentence.text) == ("Kite Day", "Line 4 was about kites.")
    assert story.moments[0].commonsense.before[0] == "to pack"
    assert len([each for each in server.requests if "extra sentence" in question(each)]) == 1


@pytest.mark.parametrize(
    ("can", "may_see", "sent"),
    [("completion vision", True, 5), ("completion vision", False, 0), ("completion", True, 0)],
)
def test_pictures_go_only_to_a_model_that_can_and_may_see(write, server, draft, can, may_see, sent):
    write(draft, can, may_see)
    assert sum(map(pictures, server.requests)) == sent


def test_one_sentence_is_asked_for_among_those_that_stand(write, server, story):
    photo = story.moments[2].photo.id
    after = write(edits.banned(edits.another_sentence(story, photo, "photo"), photo, Idea("after", "to juggle")))
    request = for_sentences(server)[0]
    assert wanted(request) == ["3"]
    assert all(text in question(request) for text in ("to juggle", *(m.sentence.text for m in story.moments)))
    assert [old.sentence == new.sentence for old, new in zip(story.moments, after.moments, strict=True)].count(
        False
    ) == 1


def test_lines_that_were_left_out_are_asked_for_again(write, server, draft):
    server.reply = answering(most=2)
    assert write(draft).moments[4].sentence.text == "Line 5 was about kites."
    assert ["".join(wanted(request)) for request in for_sentences(server)] == ["12345", "345", "5"]


@pytest.mark.parametrize(
    "form",
    [
        '**{n}.** "Line {n} was about kites."',
        "Photo {n}: Line {n} was about kites. 🪁",
        "<think>\n{n}. Perhaps some other line.\n</think>\nSure! Here it is:\n\n{n}) Line {n} was about kites.",
        "- {n}. (with: Noor (our daughter); ideas: to rest) Line {n} was about kites.",
    ],
)
def test_a_line_is_found_however_it_is_dressed(write, server, draft, form):
    server.reply = answering(form, most=1 if "think" in form else None)
    assert [moment.sentence.text for moment in write(draft).moments[:2]] == [
        "Line 1 was about kites.",
        "Line 2 was about kites.",
    ]


def test_a_model_that_numbers_nothing_is_explained(write, server, draft):
    server.reply = answering("It was a day for kites.")
    with pytest.raises(VistdeskError, match="did not number its lines"):
        write(draft)


@pytest.mark.parametrize(
    ("answer", "asked", "found"),
    [
        ("Kites.", [3], {3: "Kites."}),
        ("1. Kites.", [3], {3: "Kites."}),
        ("1. Kites.\n2. Gulls.", [2, 4], {2: "Kites.", 4: "Gulls."}),
        ("1. Kites.\n2. Gulls.\n3. Tea.", [2], {2: "Gulls."}),
        ("1. Kites.\n2. Gulls.", [3], {}),
    ],
)
def test_no_line_goes_to_another_photo(answer, asked, found):
    assert numbered(answer, asked) == found
