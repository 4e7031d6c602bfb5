"""Turn a story into a file, one module for each format."""
