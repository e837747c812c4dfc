"""One file for each shader operator, in a folder named for its category."""
