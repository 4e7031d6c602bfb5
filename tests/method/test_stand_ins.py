from vistdesk.method.write.prompts import Brief
from vistdesk.method.write.stand_ins import StandIns


def test_hard_names_go_in_as_plain_ones_and_come_back_as_typed():
    brief = Brief(("A café.",), "Inès's visit", "we", "warm", place="冰島", people="Robin, प्रिया and Zoë")
    stand_ins = StandIns(brief, ["Åsa found the café"])
    text = "In 冰島, Robin, प्रिया, Zoë and Åsa found the café for Inès's visit."
    plain = stand_ins.put_in(text)
    assert plain == "In Richmond, Robin, Jamie, Morgan and Taylor found the café for Casey's visit."
    assert stand_ins.taken_out(plain) == text
