from PIL import Image

from vistdesk.inference.remembering import RememberingCaptioner


def test_a_picture_is_looked_at_once_but_again_when_turned(scripted):
    captioner, picture = RememberingCaptioner(scripted), Image.new("RGB", (4, 2))
    captions = [captioner.see(each).caption for each in (picture, picture.copy(), picture.rotate(90, expand=True))]
    assert captions == ["A kite number 0.", "A kite number 0.", "A tall kite number 0."]
    assert len(scripted.asked("see")) == 2
