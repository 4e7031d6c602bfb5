"""How good the stories are. docs/quality.md has the commands and the figures."""
