"""Cameras, lights, materials and geometry, and the render that draws them."""
