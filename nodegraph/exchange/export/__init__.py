"""Writing a graph for another program. Each writer reads the engine's own plan, through `program.Program`."""
