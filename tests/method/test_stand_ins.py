from vistdesk.method.write.prompts import Beat, Brief, Request, Shown
from vistdesk.method.write.stand_ins import StandIns


def test_hard_names_go_in_as_plain_ones_and_come_back_as_typed():
    brief, beat = Brief((Shown("A café."),), "Inès's visit"), Beat(1, place="冰島", people="Robin, प्रिया, Zoë")
    stand_ins = StandIns(brief, [beat], ["Åsa found the café"])
    text = "In 冰島, Robin, प्रिया, Zoë and Åsa found the café for Inès's visit."
    plain = stand_ins.put_in(Request(text, 9, cost=lambda judged: judged == text))
    assert plain.prompt == "In Richmond, Robin, Morgan, Casey and Taylor found the café for Jamie's visit."
    assert (stand_ins.taken_out(plain.prompt), plain.cost(plain.prompt)) == (text, True)
