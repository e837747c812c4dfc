"""From a graph to pixels: plan, then run."""
