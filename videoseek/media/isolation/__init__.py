"""Decoding in a child process, since a hang in native code ends only with its process."""
