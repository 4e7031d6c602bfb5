"""What every part needs of the computer: folders, logs, errors and safe writes."""
