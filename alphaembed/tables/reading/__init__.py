"""From a file to a `Table`. `formats` chooses the reader, and is the place to start."""
