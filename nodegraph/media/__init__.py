"""The only package that calls codecs."""
