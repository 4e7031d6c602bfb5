"""Piper's command line, which the bundle has as a program of its own."""

from piper.__main__ import main

main()
