"""Playing a graph live: clock, output window and devices."""
