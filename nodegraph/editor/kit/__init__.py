"""Dear PyGui made comfortable: the window, the theme, textures and widgets. Nothing here knows what a graph is."""
