"""Make a film of a story. The voice and the encoder are programs of their own, which are run and never linked."""
