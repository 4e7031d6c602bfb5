"""Icons and export templates, installed as `vistdesk.resources`."""
