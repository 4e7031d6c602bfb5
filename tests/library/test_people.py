from dataclasses import replace

import pytest

from tests.library.test_erasing import holding
from vistdesk.library.store import Library
from vistdesk.story.cast import Person, cast_of
from vistdesk.story.edits import with_settings
from vistdesk.system.errors import VistdeskError


def test_people_come_back_the_latest_first_and_keep_their_relations():
    Library().remember(*cast_of("our daughter Emma, Tom (me), my aunt Zoë, me"))
    Library().remember(Person("ZOË"), Person("Zoe", "my cousin", teller=True))
    assert Library().people() == [
        Person("ZOË", "my aunt"),
        Person("Zoe", "my cousin", teller=True),
        Person("Emma", "our daughter"),
        Person("Tom"),
    ]


def test_a_forgotten_name_leaves_no_trace(home):
    Library().remember(Person("Xiomara"), Person("Tom"))
    assert [Library().forget("xiomara"), Library().forget("xiomara")] == [True, False]
    assert (Library().people(), holding("xiomara", home)) == ([Person("Tom")], [])


@pytest.mark.parametrize("name", [" ", "x" * 201, "\udcff"])
def test_with_one_bad_name_nobody_is_remembered(name):
    with pytest.raises(VistdeskError, match="name"):
        Library().remember(Person(name), Person("Tom"))
    assert Library().people() == []


def test_a_person_goes_with_the_last_story_that_has_them(draft, copies, home):
    library = Library()
    for people in ("Tom", "Tom and my aunt Xiomara"):
        library.add(with_settings(draft, replace(draft.settings, people=people)), copies)
        library.remember(*cast_of(people), Person("Lina"))
    library.set_deleted(2, True)
    assert library.tidy()
    assert (library.people(), holding("xiomara", home)) == ([Person("Tom"), Person("Lina")], [])
