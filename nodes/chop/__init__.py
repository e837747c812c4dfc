"""Channel operators: named rows of numbers, in NumPy."""
