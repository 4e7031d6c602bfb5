"""Find the packages. pyproject.toml can list them or find them, but not find some and list the two that lie outside."""

from setuptools import find_packages, setup

OUTSIDE = ["vistdesk.models", "vistdesk.resources"]

setup(packages=find_packages(include=["vistdesk", "vistdesk.*"], exclude=[f"{name}*" for name in OUTSIDE]) + OUTSIDE)
