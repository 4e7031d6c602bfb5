"""Trained weights, installed as `vistdesk.models`."""
