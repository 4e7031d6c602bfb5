"""The writer's loss on the corpus's held-out stories, with its weights at eight bits and at four."""

import argparse
from dataclasses import replace

import torch
from torch.nn.functional import cross_entropy

from models.training.adapter.packing import pack
from models.training.corpus import SIMPLE_STORIES, read_corpus
from models.training.writer import lessons
from vistdesk.inference.hub import downloads
from vistdesk.inference.hub.catalog import LANGUAGE
from vistdesk.inference.models.language import AdapterWriter
from vistdesk.inference.runtime.devices import pick_kernel
from vistdesk.inference.runtime.llama import Memory, Pass
from vistdesk.inference.runtime.threads import one_torch_thread
from vistdesk.system.progress import unreported


@one_torch_thread()
@torch.inference_mode()
def held_out_loss(writer: AdapterWriter) -> float:
    model, losses = writer.model, []
    held_out = [story for story in read_corpus(SIMPLE_STORIES) if story.held_out]
    for one in (pack(lessons(story), writer.vocabulary.encode) for story in held_out):
        (states,) = model.run([Pass(model.embed(one.tokens), one.positions, one.mask, Memory())])
        losses.append(cross_entropy(model.logits(states[one.sources]), one.labels, reduction="none"))
    return float(torch.cat(losses).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bits", type=int, nargs="+", choices=(8, 4), default=(8, 4))
    wanted = parser.parse_args().bits
    folder, kernel = downloads.fetch([LANGUAGE], unreported)[LANGUAGE], pick_kernel(torch.device("cpu"))
    for bits in wanted:
        print(f"{bits} bits: {held_out_loss(AdapterWriter(folder, replace(kernel, weight_bits=bits))):.3f}", flush=True)


if __name__ == "__main__":
    main()
