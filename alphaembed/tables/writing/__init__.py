"""From frames to a file. `formats` chooses the writer, and is the place to start."""
