"""`shape_field`: SVG to polygons (`svg`), those to a figure (`outline`), its palette (`inks`), and the `node`."""
