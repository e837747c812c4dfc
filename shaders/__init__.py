"""Shader operators, one file each, and lib/ for shared functions."""
