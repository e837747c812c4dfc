"""Points and meshes, with named attributes in GPU buffers."""
