"""The models behind the pipeline: the only package that imports torch."""
