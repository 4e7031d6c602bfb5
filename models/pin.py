"""Print a base model's entry for the catalog: python -m models.pin OWNER/NAME FILE..."""

import hashlib
import sys

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

from vistdesk.inference.hub.catalog import BaseModel, File


def pin(repo: str, names: list[str]) -> BaseModel:
    """The hub gives a large file's SHA-256 as its ETag. A small one's is Git's hash, so those are downloaded."""
    files = []
    for name in names:
        remote = get_hf_file_metadata(hf_hub_url(repo, name))
        digest = remote.etag or ""
        if len(digest) != 64:
            with open(hf_hub_download(repo, name), "rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
        files.append(File(name, remote.size or 0, digest))
    return BaseModel(repo, remote.commit_hash or "", tuple(files))


if __name__ == "__main__":
    print(pin(sys.argv[1], sys.argv[2:]))
