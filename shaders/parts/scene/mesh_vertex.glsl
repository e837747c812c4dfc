void main() { gl_Position = TDWorldToProj(TDDeform(P)); }
