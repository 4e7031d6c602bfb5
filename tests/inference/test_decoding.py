"""The tree decoder, against a tiny Llama with random weights run the plain way."""

import pytest
import torch
from transformers import LlamaConfig, LlamaForCausalLM

from models.training.adapter.lora import token_losses
from models.training.adapter.packing import Lesson, pack
from tests.inference.tiny import llama_from
from vistdesk.inference.runtime.decoding import Decoder, Request, together

ALPHABET = "\0\n abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ:"


class Letters:
    end = 0

    def encode(self, text, **options):
        return [ALPHABET.index(letter) for letter in text]

    def decode(self, tokens, **options):
        return "".join(ALPHABET[token] for token in tokens if token)


@pytest.fixture(scope="module")
def llama():
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=len(ALPHABET),
        hidden_size=64,
        head_dim=64,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        initializer_range=0.3,
    )
    return LlamaForCausalLM(config).eval().requires_grad_(False)


class Alone:
    def __init__(self, model, interrupt=lambda: None):
        self.decoder, self.run = Decoder(model, Letters()), lambda work: together(model, [work], interrupt)[0]

    def complete(self, *arguments):
        return self.run(self.decoder.complete(*arguments))


@pytest.fixture
def model(llama, tmp_path):
    return llama_from(llama, tmp_path)


@pytest.fixture
def decoder(model):
    return Alone(model)


def plainly(llama, prompt, limit):
    tokens, scores = Letters().encode(prompt), []
    while len(scores) < limit and not (scores and tokens[-1] < 2):
        values, order = llama(torch.tensor([tokens])).logits[0, -1].log_softmax(0).sort(descending=True)
        tokens.append(int(order[0]))
        scores.append(float(values[0]))
    return " ".join(Letters().decode(tokens[len(prompt) :]).split()), sum(scores) / len(scores), tokens[-1] < 2


def test_branches_and_a_reused_cache_give_what_plain_decoding_gives(llama, decoder):
    rounds = [["the cat:", "the cow:", "a dog:", "the"], ["a dog: ran", "the cow:"], ["Zebra:"], ["Zebra:"]]
    for prompts in rounds:
        for prompt, drafts in zip(prompts, decoder.complete([Request(p, 8, 3) for p in prompts]), strict=True):
            text, score, finished = plainly(llama, prompt, 8)
            first = drafts[0]
            assert (first.text, first.score, first.finished) == (text, pytest.approx(score, abs=1e-3), finished)


def test_samples_follow_the_seed_and_come_once(decoder):
    def texts(seed):
        return [draft.text for draft in decoder.complete([Request("the cat:", 8, 6)], seed)[0]]

    assert texts(1) == texts(1) != texts(2)
    assert len(set(texts(1))) == len(texts(1)) > 1


def test_the_likeliest_answer_is_heard_as_it_grows_and_hearing_changes_no_answer(llama, decoder):
    heard = []
    drafts = decoder.complete([Request("the cat:", 8, 4, hear=heard.append), Request("a dog:", 8)], 1)
    assert heard == [plainly(llama, "the cat:", length + 1)[0] for length in range(len(heard))]
    assert (len(heard) > 1, heard[-1]) == (True, drafts[0][0].text)
    assert drafts == decoder.complete([Request("the cat:", 8, 4), Request("a dog:", 8)], 1)


def test_drafts_avoid_what_is_costly_and_report_the_models_own_score(llama, decoder):
    letter = plainly(llama, "the cat:", 6)[0][0]
    drafts = decoder.complete([Request("the cat:", 6, 4, lambda text: 100 * text.count(letter))])[0]
    assert drafts
    assert not [draft for draft in drafts if letter in draft.text]
    (narrow,) = decoder.complete([Request("the cat:", 6, 1, lambda text: 5)])[0]
    assert (narrow.text, narrow.score) == pytest.approx(plainly(llama, "the cat:", 6)[:2], abs=1e-3)


def test_a_drafts_reading_is_the_halfway_state_that_training_reads(llama, decoder):
    ((draft,),) = decoder.complete([Request("the cat:", 3, read=True)])
    tokens = llama.generate(torch.tensor([Letters().encode("the cat:")]), max_new_tokens=3, eos_token_id=[0, 1])
    halfway = torch.nn.functional.normalize(llama(tokens, output_hidden_states=True).hidden_states[1][0, 8:])
    assert draft.reading == pytest.approx(torch.cat([halfway.mean(0), halfway[-1]]).numpy(), abs=1e-4)
    (again,) = decoder.run(decoder.decoder.readings([("the cat:", Letters().decode(tokens[0, 8:].tolist()))]))
    assert again == pytest.approx(draft.reading, abs=1e-4)


@pytest.mark.parametrize("steps", range(4))
def test_an_interrupted_decoder_answers_the_next_request_rightly(llama, model, steps):
    fuse = iter([*[1] * steps, 0, *[1] * 20])
    decoder = Alone(model, lambda: 1 / next(fuse))
    with pytest.raises(ZeroDivisionError):
        decoder.complete([Request("the cat:", 8, 3)])
    assert decoder.complete([Request("the cat:", 8)])[0][0].text == plainly(llama, "the cat:", 8)[0]


def test_decoders_that_run_together_answer_as_each_does_alone(llama, model):
    asked = [("the cat:", 8), ("Zebra:", 2), ("a dog: ran", 5)]
    answers = together(model, [Decoder(model, Letters()).complete([Request(*each)]) for each in asked])
    assert [draft.text for ((draft,),) in answers] == [plainly(llama, prompt, limit)[0] for prompt, limit in asked]


def test_packed_lessons_have_the_losses_of_separate_ones(llama):
    lessons = [
        Lesson("a", "the cat:", "sat"),
        Lesson("b", "the cat: sat\nthen:", "ran"),
        Lesson("c", "the cow:", "ate"),
    ]
    separate = []
    for lesson in lessons:
        tokens = torch.tensor(Letters().encode(f"{lesson.prompt} {lesson.target}\n"))
        losses = torch.nn.functional.cross_entropy(llama(tokens[None]).logits[0, :-1], tokens[1:], reduction="none")
        separate += losses[len(lesson.prompt) - 1 :].tolist()
    packed = pack(lessons, Letters().encode)
    assert token_losses(llama, packed).tolist() == pytest.approx(separate, abs=1e-4)
    assert len(packed.tokens) == len("the cat: sat\nthen: ran") + len("ow: ate")
