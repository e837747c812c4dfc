"""The parts of the window around the canvas, and how they are laid out."""
