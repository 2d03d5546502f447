"""Generates the raw layers for TypeScript, C# and Python from the annotated C headers."""
