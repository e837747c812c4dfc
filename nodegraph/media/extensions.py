"""What a file's name says that it holds, for choosing who reads it. The reader itself goes by the content."""

STILLS = frozenset(
    {".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp", ".avif", ".j2c", ".jp2", ".tga"}
    | {".ppm", ".pgm", ".exr", ".hdr", ".npy"}
)
CLIPS = frozenset(
    {".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".gif", ".mpg", ".mpeg"}
    | {".mts", ".ts", ".mxf", ".ogv", ".wmv", ".flv", ".3gp", ".m2ts", ".y4m"}
)
MESHES = frozenset((".npz", ".ply", ".obj", ".gltf", ".glb"))
