"""One attempt at each task of real applications. README.md gives the rules."""
