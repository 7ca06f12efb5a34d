"""From a list's words to vectors: census, graph, walks, skip-gram, and the encoder."""
