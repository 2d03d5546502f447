"""The checks of `./dev check` that need more than a shell script."""
