import pytest

from vistdesk.inference.chat.lineup import Lineup, base_url
from vistdesk.system.errors import VistdeskError


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/", "/v1/chat/completions", " "])
@pytest.mark.parametrize("scheme", ["", "http://", " HTTP://"])
def test_an_address_as_people_type_it(scheme, ending):
    assert base_url(f"{scheme}localhost:8080{ending}") == "http://localhost:8080/v1"


@pytest.mark.parametrize("typed", ["ftp://a.example", "a b", "http://", "a:port", "http://[::1", "localhost\\.example"])
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(VistdeskError, match="not a server's address"):
        Lineup(writer_server=typed)


def test_a_password_is_refused_and_not_repeated():
    with pytest.raises(VistdeskError, match=r"^(?!.*hunter).*VISTDESK_API_KEY"):
        Lineup(writer_server="http://localhost:hunter@a.example")


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:1", "127.0.0.1", "[::1]:8080"])
def test_nothing_is_said_to_leave_for_this_computer(host):
    assert Lineup(captioner_server=host, writer_server=host).warning == Lineup().warning == ""


@pytest.mark.parametrize("host", ["localhost.example", "192.0.2.7", "127.0.0.1.example"])
def test_what_leaves_is_named_with_where_it_goes(host):
    assert Lineup(captioner_server=host).warning == f"Your photos leave this computer: they are sent to {host}."
    assert Lineup(writer_server=host).warning.startswith("What your photos show")
    assert not Lineup(writer_server=host).photos_go_to


@pytest.mark.parametrize("model", ["big:cloud", "big:120b-cloud", "Big:CLOUD"])
def test_a_cloud_model_of_a_local_ollama_is_said_to_run_elsewhere(model):
    assert Lineup(captioner=model, captioner_server="localhost").photos_go_to == "ollama.com"
    assert Lineup(writer=model, writer_server="localhost").warning.endswith("sent to ollama.com.")
    assert Lineup(writer=model, writer_server="a.example").warning.endswith("a.example and on to ollama.com.")
    assert Lineup(writer=model).warning == ""


@pytest.mark.parametrize(
    ("server", "model", "host"),
    [("", "a/b", ""), ("localhost", "b", ""), ("localhost", "b:cloud", "ollama.com"), ("a.example", "", "a.example")],
)
def test_a_writer_on_another_computer_sees_photos_only_by_choice(server, model, host):
    unasked, asked = (Lineup(writer=model, writer_server=server, send_photos_to_writer=sent) for sent in (False, True))
    assert (unasked.writer_may_see, unasked.photos_go_to) == (not host, "")
    assert (asked.writer_may_see, asked.photos_go_to) == (True, host)
