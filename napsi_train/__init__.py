"""Data, networks, training, export and evaluation. Needs the `train` extra."""
