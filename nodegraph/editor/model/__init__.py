"""What the editor knows and decides, with no window: geometry, gestures, search, the open document."""
