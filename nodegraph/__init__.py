"""A node-graph environment for real-time visuals."""
