

def test_looking_counts_photos(album, copies, scripted):
    steps = pipeline.update(new_story(copied(gather(album(8)), copies).photos), scripted.models(), copies)
    assert next(progress for progress in steps if progress.stage == "see").label.endswith("(1 of 8)")
