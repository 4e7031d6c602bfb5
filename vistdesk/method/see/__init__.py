"""Find out what the photos show, and what day it was."""
