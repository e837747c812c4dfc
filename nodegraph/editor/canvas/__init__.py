"""The canvas: a board drawn on a drawlist, with its minimap and its search."""
