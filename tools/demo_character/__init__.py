"""Builds the demo character: skeleton, meshes and clips. It needs the standard library alone."""
