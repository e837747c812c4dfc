"""Work that runs the same from the command line, the editor or a worker."""
