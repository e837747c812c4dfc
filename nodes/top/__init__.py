"""Image operators that need logic."""
