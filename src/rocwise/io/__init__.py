"""Tables in and files out: frames, files, and data larger than memory."""
