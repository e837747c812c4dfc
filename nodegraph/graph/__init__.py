"""The graph model: nodes, wires, parameters, edits and files. It needs no GPU."""
