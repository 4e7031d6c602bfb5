"""Write resources/phrases.npz. Run it after changing resources/highlights.txt, picking's phrases or the model.

python packaging/embed_phrases.py
"""

import numpy as np

from vistdesk.album.pick.meaning import phrases
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.hub.catalog import SIGLIP
from vistdesk.inference.loading import load_image_text
from vistdesk.inference.models.phrases import FILE
from vistdesk.system.folders import resource
from vistdesk.system.progress import unreported


def main() -> None:
    model = load_image_text(Lineup("cpu"), unreported, download=True)
    assert model
    vectors = model.embed_texts(phrases()).astype(np.float16)
    np.savez_compressed(resource(FILE), revision=SIGLIP.revision, phrases=phrases(), vectors=vectors)


if __name__ == "__main__":
    main()
