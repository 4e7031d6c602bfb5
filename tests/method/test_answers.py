import pytest

from vistdesk.method.write.answers import first_line, first_sentence, is_usable

SAID = "Of course, we flew Zoë's kite at 30° by St. Ives."


@pytest.mark.parametrize(
    "form",
    [
        *("{}", "{} Then more.", "Sure! {}", "Certainly!\n\n{}", "Sure! Here's a sentence for your story.\n\n{}"),
        *("```text\n{}\n```", "---\n{}", "## Our Day Out\n\n{}", 'Here is the sentence: "{}"', "Option 1: {}", "1. {}"),
        *("> {}", "_{}_", "**{}**", "'{}'", "{} (12 words)", "{} 👨‍👩‍👧", "{}<|im_end|>", "<answer>{}</answer>"),
        *(
            "<thinking>\nHm.</thinking>{}",
            "They want a story.\n</think>\n\n{}",
            "[THINK]Hm.[/THINK]{}",
            "Try this:\n{}",
        ),
    ],
)
def test_a_sentence_is_found_however_it_is_dressed(form):
    assert first_sentence(form.format(SAID)) == SAID


@pytest.mark.parametrize(
    "answer", ["# Kite Day", '"Kite Day" 🪁', 'How about "Kite Day"?', "Sure! Here's a title\nKite Day"]
)
def test_a_title_too(answer):
    assert first_line(answer) == "Kite Day"


@pytest.mark.parametrize(
    "answer", ["I'm sorry, I can't see any image.", "I cannot help with that.", "<think>Let me see"]
)
def test_a_refusal_or_an_unfinished_thought_is_no_answer(answer):
    assert (is_usable(first_sentence(answer), 3), is_usable(SAID, 3)) == (False, True)
