"""Scripts that make the demo character and the pictures in the manual."""
