"""The only package that calls OpenGL."""
