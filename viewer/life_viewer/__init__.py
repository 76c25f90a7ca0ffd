"""The window and the command line of Infinite Life."""
